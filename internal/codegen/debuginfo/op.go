package debuginfo

// Op is an operation of a DWARF expression.
type Op struct {
	Code    OpCode
	Operand int64
}

// OpCode is DWARF's number for an operation.
type OpCode uint8

// The operations in use. Those up to OpPiece have an operand.
const (
	OpAddress     OpCode = 0x03 // of the symbol with that number
	OpConstant    OpCode = 0x11
	OpRegister    OpCode = 0x90 // the register itself
	OpFrameOffset OpCode = 0x91 // from the caller's SP
	OpContents    OpCode = 0x92 // of a register
	OpPiece       OpCode = 0x93 // ends the description of that many bytes

	OpLoad         OpCode = 0x06
	OpAnd          OpCode = 0x1a
	OpMinus        OpCode = 0x1c
	OpMul          OpCode = 0x1e
	OpOr           OpCode = 0x21
	OpPlus         OpCode = 0x22
	OpShl          OpCode = 0x24
	OpShr          OpCode = 0x25
	OpShra         OpCode = 0x26
	OpXor          OpCode = 0x27
	OpEqual        OpCode = 0x29
	OpGreaterEqual OpCode = 0x2a
	OpGreater      OpCode = 0x2b
	OpLessEqual    OpCode = 0x2c
	OpLess         OpCode = 0x2d
	OpNotEqual     OpCode = 0x2e
	OpStackValue   OpCode = 0x9f // the result is the value, rather than its address
)
