package abi

// Class says where the System V ABI of x86-64 puts eight bytes of an argument or result.
type Class uint8

// The classes of the psABI's section on parameter passing.
const (
	NoClass      Class = iota // padding
	ClassInteger              // a general register
	ClassSSE                  // the low half of a vector register
	ClassSSEUp                // the high half of the one before
	ClassX87                  // the significand of a long double
	ClassX87Up                // its exponent
	ClassMemory
)

// The registers that carry arguments, and the layout of the area in which a
// variadic function saves them: the general registers, then the vector ones.
const (
	SysVIntegerArguments = 6
	SysVVectorArguments  = 8

	SysVSavedIntegersEnd = 8 * SysVIntegerArguments
	SysVSavedVectorsEnd  = SysVSavedIntegersEnd + 16*SysVVectorArguments
)

// The offsets of the members of va_list.
const (
	SysVNextInteger  = 0
	SysVNextVector   = 4
	SysVOverflowArea = 8
	SysVSaveArea     = 16
)

// SysVLargestInRegisters is the size beyond which a value is in memory. Wider
// vectors, which travel in registers only under AVX, count as memory too.
const SysVLargestInRegisters = 16

// Classes is the classes of the two eightbytes of a value. Start from the zero
// Classes, Merge each scalar of the value, and take the Settled result.
type Classes [2]Class

// InMemory is the Classes of a value that no register holds.
var InMemory = Classes{ClassMemory, ClassMemory}

// Merge adds something of the given class to the eightbyte that holds the byte at offset.
func (c *Classes) Merge(offset int64, class Class) {
	if offset >= SysVLargestInRegisters {
		*c = InMemory
		return
	}
	c[offset/8] = merged(c[offset/8], class)
}

// With returns c merged with the classes of another member.
func (c Classes) With(other Classes) Classes {
	return Classes{merged(c[0], other[0]), merged(c[1], other[1])}
}

func merged(a, b Class) Class {
	switch {
	case a == b || b == NoClass:
		return a
	case a == NoClass:
		return b
	case a == ClassMemory || b == ClassMemory:
		return ClassMemory
	case a == ClassInteger || b == ClassInteger:
		return ClassInteger
	case a >= ClassX87 || b >= ClassX87:
		return ClassMemory
	}
	return ClassSSE
}

// Settled returns c after the clean-up that follows merging.
func (c Classes) Settled() Classes {
	switch {
	case c[0] == ClassMemory || c[1] == ClassMemory || c[1] == ClassX87Up && c[0] != ClassX87:
		return InMemory
	case c[1] == ClassSSEUp && c[0] != ClassSSE:
		c[1] = ClassSSE
	}
	return c
}

// IsMemoryArgument reports whether an argument of these classes is on the stack
// even when registers are free.
func (c Classes) IsMemoryArgument() bool { return c[0] == ClassMemory || c[0] == ClassX87 }

// Registers counts argument registers.
type Registers struct{ Integer, Vector int }

// Registers returns how many registers a value of these classes takes.
func (c Classes) Registers() Registers {
	var n Registers
	for _, class := range c {
		switch class {
		case ClassInteger:
			n.Integer++
		case ClassSSE:
			n.Vector++
		}
	}
	return n
}

// Take adds an argument's registers to those used. It reports false, and adds
// none, if the argument must go on the stack, where it always goes whole.
func (used *Registers) Take(c Classes) bool {
	n := c.Registers()
	n.Integer += used.Integer
	n.Vector += used.Vector
	if c.IsMemoryArgument() || n.Integer > SysVIntegerArguments || n.Vector > SysVVectorArguments {
		return false
	}
	*used = n
	return true
}
