package ast

import (
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// Op says what an expression does, and which fields of Expr it uses.
type Op uint8

// Places designate storage, and keep its qualifiers in their type. They occur only
// as X of Load, Addr, Assign, Update, PostUpdate and other places, and as asm operands.
const (
	Bad      Op = iota // stands in after an error; no accepted program has it
	Var                // Object(), a variable or a function
	Deref              // *X
	Member             // X.Field(). X is a place, or a value of struct or union type
	Part               // part Int of the complex X, a place or a value: 0 is real, 1 imaginary
	Lane               // X[Y]. X is a vector, a place or a value; Y is a long
	Compound           // a compound literal: run Decl(), then designate its variable

	// Const is a number or a pointer. Int is its bits: an integer is extended to 64
	// by its signedness, and a float is in its type's own format. High() is the
	// upper half of a 16-byte type. The address of a label is a Const too.
	Const
	// Load reads the place X. It is volatile or atomic if X.Type is. A bit-field is
	// extended to its declared type. An array is loaded only as an Init's value.
	Load
	// Addr is the address of the place X, also where an array or function decays.
	Addr
	// Convert converts X to Type: between any two scalar types but pointer and
	// floating, lane by lane between vectors, or from anything to void.
	Convert
	// Bitcast reinterprets X as a Type of the same size. One of the two is a vector.
	Bitcast
	Splat       // the vector with X, which has the lane type, in each lane
	MakeComplex // X + Y*i
	MakeVector  // the vector whose lanes are Args()

	// Assign stores Y, which has X's type, in the place X, and yields what X then
	// holds: for a bit-field, the truncated value.
	Assign
	// Update is compound assignment and prefix ++ and --. It evaluates Z if there is
	// one, then reads the place X, and assigns Y to it. Y has no side effects, and
	// in it Old is what was read and Operand is the value of Z. So an atomic update can
	// repeat Y.
	Update
	PostUpdate // like Update, but yields the old value
	Old
	Operand

	// Operands of arithmetic have the result's Type: a promoted integer, a float, a
	// complex number or a vector of any lanes. But one operand of a floating complex
	// result may have the type of its parts, unless it is a dividend.
	Neg
	BitNot // of a complex number, the conjugate
	Add
	Sub
	Mul
	Div
	Rem
	And
	Or
	Xor
	// The count Y of a scalar shift is an int; that of a vector shift has X's type.
	Shl
	Shr

	// Comparisons have two operands of one promoted arithmetic type, or two pointers,
	// and yield the int 0 or 1. On vectors they yield lanes of 0 or -1.
	Eq
	Ne
	Lt
	Le
	Gt
	Ge

	PtrAdd  // the pointer X plus the long Y times int64(Int) bytes
	PtrDiff // the bytes from pointer Y to X, divided exactly by the long Z

	// A condition, here and in statements, is an integer, real float or pointer of any
	// size, and holds if it is not zero.
	Not    // !X
	LogAnd // X && Y
	LogOr  // X || Y
	Cond   // X ? Y : Z, both of Type
	Comma  // X, Y

	// Call calls the function that the pointer X points to. Args() are converted or
	// promoted already; their types, not the callee's, say how they are passed.
	Call
	CallBuiltin // Builtin with Args()
	// Statements is a statement expression: it runs Block(), then evaluates X, unless
	// that is nil, and only then leaves the block's guards.
	Statements
)

// Expr is an expression. A value's type is never an array or function, and has no qualifiers.
type Expr struct {
	Op      Op
	Builtin Builtin
	// Pos is the place of the operator, or else of the first token.
	Pos     token.Pos
	Type    *types.Type
	X, Y, Z *Expr
	Int     uint64
	// Aux is read through the methods below. It holds pointers only, so that setting it does not allocate.
	Aux any
}

// IsPlace reports whether e designates storage, rather than yielding a value.
func (e *Expr) IsPlace() bool {
	for e.Op == Member || e.Op == Part || e.Op == Lane {
		e = e.X
	}
	return e.Op == Var || e.Op == Deref || e.Op == Compound
}

// Object returns what a Var names.
func (e *Expr) Object() *Object { return e.Aux.(*Object) }

// Field returns the member that a Member selects.
func (e *Expr) Field() *types.Field { return e.Aux.(*types.Field) }

// BitField returns the bit-field that e designates, or nil.
func (e *Expr) BitField() *types.Field {
	if e.Op == Member && e.Field().IsBitField {
		return e.Field()
	}
	return nil
}

// Decl returns the variable and initializer of a Compound.
func (e *Expr) Decl() *Decl { return e.Aux.(*Decl) }

// Block returns the statements of a Statements.
func (e *Expr) Block() *Block { return e.Aux.(*Block) }

// Args returns the operands of a Call, CallBuiltin or MakeVector.
func (e *Expr) Args() []*Expr { return *e.Aux.(*[]*Expr) }

// High returns bits 64 to 127 of a Const of a 16-byte type.
func (e *Expr) High() uint64 {
	if high, ok := e.Aux.(*uint64); ok {
		return *high
	}
	return 0
}

// Callee returns the function that a Call names directly, or nil.
func (e *Expr) Callee() *Object {
	if e.X.Op == Addr && e.X.X.Op == Var && e.X.X.Object().IsFunction() {
		return e.X.X.Object()
	}
	return nil
}
