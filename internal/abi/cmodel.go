package abi

// CModel is what differs between the C types of the supported platforms. All of
// them are little-endian and LP64, and align a scalar to its size.
type CModel struct {
	Arch        Arch
	CharSigned  bool
	WCharSigned bool
	// X87 says that long double is the 80-bit format, padded to 16 bytes, rather
	// than IEEE binary128.
	X87 bool
	// WeaklyOrdered says that the processor may reorder any two accesses. Otherwise only a load may pass a store.
	WeaklyOrdered bool
	// UnnamedBitFieldsAlign says that a bit-field without a name aligns its
	// struct like one with a name.
	UnnamedBitFieldsAlign bool
	// VaList is the members of the struct behind va_list, and VaListIsArray says
	// that va_list is an array of one such struct.
	VaList        []VaListMember
	VaListIsArray bool
}

// VaListMember is a pointer or a 32-bit integer in va_list.
type VaListMember struct {
	Name    string
	Pointer bool
}

// CMaxAlign is the strictest alignment of a scalar type.
const CMaxAlign = 16

// HasC reports whether C can be compiled for Linux on arch.
func HasC(arch Arch) bool { return arch == AMD64 || arch == ARM64 }

// CModelOf returns the C types of Linux on arch.
func CModelOf(arch Arch) CModel {
	if arch == ARM64 {
		return CModel{
			Arch: arch, WeaklyOrdered: true, UnnamedBitFieldsAlign: true,
			VaList: []VaListMember{{"__stack", true}, {"__gr_top", true}, {"__vr_top", true}, {"__gr_offs", false}, {"__vr_offs", false}},
		}
	}
	return CModel{
		Arch: arch, CharSigned: true, WCharSigned: true, X87: true, VaListIsArray: true,
		VaList: []VaListMember{{"gp_offset", false}, {"fp_offset", false}, {"overflow_arg_area", true}, {"reg_save_area", true}},
	}
}
