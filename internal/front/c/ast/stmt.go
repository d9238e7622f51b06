package ast

import (
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// Stmt is a statement: a pointer to one of the types in this file, or an *Expr
// whose value is dropped. An empty statement is nil, and is in no Block.
type Stmt interface{ Position() token.Pos }

// At is the place of a statement.
type At struct{ Pos token.Pos }

// Position returns the place of the statement's first token.
func (a At) Position() token.Pos { return a.Pos }

// Position returns e.Pos.
func (e *Expr) Position() token.Pos { return e.Pos }

// Block is a sequence of statements.
type Block struct {
	At
	End  token.Pos
	List []Stmt
	// Scope is nil if the block declares nothing.
	Scope *Scope
	// Leave is what running off the end unwinds.
	Leave Unwind
}

// Guard is a variable that needs work when control leaves its scope: call
// Cleanup if there is one, and then free it if it is a variable-length array.
type Guard struct {
	Outer   *Guard
	Depth   int // 1 if Outer is nil
	Var     *Object
	Cleanup *Expr
}

// Unwind is the guards that a jump leaves: From and those outside it, up to but not including To.
type Unwind struct{ From, To *Guard }

// Decl is the point where the Auto variable Var is created and initialized.
type Decl struct {
	At
	Var *Object
	// Size is the bytes to allocate for a variable-length array, and nil for other types.
	Size *Expr
	// Zero says to clear the whole variable before the Inits.
	Zero bool
	// Inits are stored in order. A scalar has at most one.
	Inits []Init
}

// Init stores Value at Offset in a variable. The value's type says how many bytes.
type Init struct {
	Offset int64
	// BitField is set if the target is one. Offset is then that of its storage unit.
	BitField *types.Field
	Value    *Expr
}

// If is an if statement.
type If struct {
	At
	Cond       *Expr
	Then, Else Stmt
}

// Loop is a while, do or for loop. The first clause of a for loop stands before it in a Block.
type Loop struct {
	At
	// Cond is nil if the loop is endless. Step, which may be nil, runs after Body and on continue.
	Cond, Step *Expr
	Body       Stmt
	// BodyFirst marks a do loop.
	BodyFirst bool
}

// Switch is a switch statement.
type Switch struct {
	At
	// Tag has a promoted integer type of at most 64 bits.
	Tag  *Expr
	Body Stmt
	// Cases is sorted by value, in Tag's signedness, and has no overlaps.
	Cases   []Case
	Default *Label // or nil
}

// Case sends the values from Low to High, extended like a Const, to a label. Cases
// with no statement between them share a label.
type Case struct {
	Pos       token.Pos
	Low, High uint64
	Label     *Label
}

// Label marks a place that a Goto or a Switch can reach. It holds no statement:
// the labeled one follows it in a Block.
type Label struct {
	At
	Name string // empty for case and default
	// Index is the label's place in Function.Labels.
	Index int
	// Address is the value of &&label, or 0 if that is never taken. A function's
	// addresses count from 1.
	Address int
	// Guard is the innermost guard in force at the label.
	Guard *Guard
}

// Goto jumps to a label.
type Goto struct {
	At
	Label *Label
	Leave Unwind
}

// ComputedGoto jumps to the label whose Address is the pointer Target. It unwinds nothing.
type ComputedGoto struct {
	At
	Target *Expr
}

// Break leaves the innermost Loop or Switch whose Body it is in.
type Break struct {
	At
	Leave Unwind
}

// Continue goes on with the innermost Loop whose Body it is in.
type Continue struct {
	At
	Leave Unwind
}

// Return evaluates Value, unwinds and returns. Value has the function's result
// type, which may be void. It may be nil in any function.
type Return struct {
	At
	Value *Expr
	Leave Unwind
}

// Asm is an inline assembly statement.
type Asm struct {
	At
	Template string
	// Basic says that there are no colons, so % means nothing in the template.
	Basic bool
	// Volatile is also set where it is implied, by having no outputs.
	Volatile        bool
	Outputs, Inputs []AsmOperand
	Clobbers        []string
	Labels          []*Label // of asm goto
}

// AsmOperand is an operand of inline assembly.
type AsmOperand struct {
	Name       string // from [name], or empty
	Constraint string // as written, with any of "=+&%"
	// Value is a place for an output, and for an input that must be in memory.
	Value *Expr
}
