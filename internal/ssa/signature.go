package ssa

import (
	"slices"
	"strings"
)

// Signature is the type of a function or of a call. It is not changed once in use.
type Signature struct {
	Params, Results []Type

	// The rest is for code that is linked with C.
	Convention Convention
	// Variadic marks a function that takes more than its Params, and a call of a
	// function that may. The Params of a call list all that it passes.
	Variadic bool
	// ReturnsTwice marks a call of a function like setjmp.
	ReturnsTwice bool
	// Passing is empty if all parameters are plain values, and otherwise has an entry for each.
	Passing []Passing
	// Asm is the text and the operands of an InlineAsm.
	Asm *Asm
}

// Convention is a way to call functions.
type Convention uint8

// The conventions. A function calls only those of its own convention.
const (
	// ConventionHone is for code that runs on a guest stack.
	ConventionHone Convention = iota
	// ConventionC is the platform's. Values take the next argument or result register
	// of their class, or else 8 bytes of the stack (16, aligned, for a vector). There
	// are no pinned registers, polls or host calls, and a trap is an illegal instruction.
	ConventionC
)

// Passing says how a parameter travels.
type Passing struct {
	Kind        PassKind
	Size, Align int32 // of PassBytes
}

// PassKind is a way for a parameter to travel. All but the first are for pointers, and take no argument register.
type PassKind uint8

// The kinds of passing.
const (
	PassValue PassKind = iota
	// PassBytes copies the bytes that the argument points to among the stack
	// arguments. The parameter points to the copy, which the callee may change.
	PassBytes
	// PassLongResult is a long double that is returned on the x87 stack, the first
	// in st0. The callee writes it where the parameter points, and after the call
	// it is where the argument points, which nothing else may refer to meanwhile.
	PassLongResult
	// PassResultAddress takes the register that the platform keeps for the address of a large result.
	PassResultAddress
)

// IsValue reports whether the parameter itself travels, rather than what it points to.
func (p Passing) IsValue() bool { return p.Kind == PassValue || p.Kind == PassResultAddress }

// PassingOf returns how parameter i travels.
func (s *Signature) PassingOf(i int) Passing {
	if len(s.Passing) == 0 {
		return Passing{}
	}
	return s.Passing[i]
}

// Equal reports whether both signatures pass the same types in the same way.
func (s *Signature) Equal(other *Signature) bool {
	return slices.Equal(s.Params, other.Params) && slices.Equal(s.Results, other.Results) &&
		s.Convention == other.Convention && s.Variadic == other.Variadic && slices.Equal(s.Passing, other.Passing)
}

func (s *Signature) String() string {
	list := func(types []Type) string {
		names := make([]string, len(types))
		for i, t := range types {
			names[i] = t.String()
		}
		return "(" + strings.Join(names, ", ") + ")"
	}
	return list(s.Params) + " -> " + list(s.Results)
}
