package native

const opcodeMask, jumpOpcode = 0x3F << 26, 0x13 << 26 // jirl

var stubCode = [...]uint32{
	0x1800000D, // pcaddi $t1, 0
	0x28C041AC, // ld.d $t0, $t1, 16
	0x4C000180, // jr $t0
}
