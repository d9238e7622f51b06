package native

const opcodeMask, jumpOpcode = 0x7F, 0x67 // jalr

var stubCode = [...]uint32{
	0x00000397, // auipc t2, 0
	0x0103B303, // ld t1, 16(t2)
	0x00030067, // jr t1
}
