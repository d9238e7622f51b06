package abi

// The facts of AAPCS64, the procedure call standard of AArch64.
const (
	// AAPCSArguments is how many registers of each class carry arguments.
	AAPCSArguments = 8
	// AAPCSLargestComposite is the size beyond which a value that is not homogeneous is passed by reference.
	AAPCSLargestComposite = 16
	// AAPCSMostMembers is how many members a homogeneous aggregate may have.
	AAPCSMostMembers = 4
)

// The offsets of the members of va_list. Each class of registers is saved in an
// area of which it has the end, and the negative offset from there of the next argument.
const (
	AAPCSStack       = 0
	AAPCSIntegersEnd = 8
	AAPCSVectorsEnd  = 16
	AAPCSNextInteger = 24
	AAPCSNextVector  = 28
)
