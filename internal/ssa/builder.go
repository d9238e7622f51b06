package ssa

import "github.com/honejit/hone/internal/dense"

// Builder appends instructions to a function, one block at a time. A front end
// needs no SSA of its own: it reads and writes variables, of which the builder
// keeps only the first read and the last write in each block.
type Builder struct {
	Func *Func
	Pos  Pos // given to each new instruction

	block   Block
	stint   uint32 // counts the calls of SetBlock
	vars    []varState
	written []Var
}

// varState is what is known of a variable, if stint is the current one.
type varState struct {
	stint   uint32
	value   Value
	written bool
}

// Address is the operands of a load or store.
type Address struct {
	Base, Index Value // Index may be NoValue
	Offset      int32
	Region      Region
	Flags       Flags
}

// Start begins to fill the entry block of a function that was just reset.
func (b *Builder) Start(f *Func) {
	*b = Builder{Func: f, block: Entry, stint: 1, vars: b.vars[:0], written: b.written[:0]}
}

// Block returns the block being filled, or NoBlock after a terminator.
func (b *Builder) Block() Block { return b.block }

// SetBlock continues at the end of a block that has no terminator yet.
func (b *Builder) SetBlock(block Block) {
	b.flushVars()
	b.block = block
	b.stint++
}

// Emit appends any instruction.
func (b *Builder) Emit(in Inst) Value {
	v := b.Func.NewValue(in, b.block, b.Pos)
	block := &b.Func.Blocks[b.block]
	b.Func.GrowList(&block.Insts, 1)
	block.Insts = append(block.Insts, v)
	return v
}

// Const returns a constant: see [Func.Const].
func (b *Builder) Const(t Type, bits uint64) Value { return b.Func.Const(t, bits) }

// Pinned returns the value of a pinned register.
func (b *Builder) Pinned(register int) Value {
	return b.Func.Floating(OpPinned, b.Func.Pointer, uint64(register))
}

// SlotAddr returns the address of a stack slot.
func (b *Builder) SlotAddr(slot Slot) Value {
	return b.Func.Floating(OpSlotAddr, b.Func.Pointer, uint64(slot))
}

// SymbolAddr returns the address of a function or of data.
func (b *Builder) SymbolAddr(symbol Symbol) Value {
	return b.Func.Floating(OpSymbolAddr, b.Func.Pointer, uint64(symbol))
}

// ThreadAddr appends the address of thread-local data.
func (b *Builder) ThreadAddr(symbol Symbol) Value {
	return b.Emit(Inst{Op: OpThreadAddr, Type: b.Func.Pointer, Imm: uint64(symbol)})
}

// Unary appends an operation whose result has the type of x.
func (b *Builder) Unary(op Op, x Value) Value { return b.Convert(op, b.Func.Type(x), x) }

// Binary appends an operation whose result has the type of x.
func (b *Builder) Binary(op Op, x, y Value) Value {
	return b.Emit(Inst{Op: op, Type: b.Func.Type(x), Args: [3]Value{x, y}})
}

// Convert appends an operation that turns x into a t.
func (b *Builder) Convert(op Op, t Type, x Value) Value {
	return b.Emit(Inst{Op: op, Type: t, Args: [3]Value{x}})
}

// Compare appends a scalar comparison.
func (b *Builder) Compare(cond Cond, x, y Value) Value {
	return b.Emit(Inst{Op: OpCmp, Type: I32, Args: [3]Value{x, y}, Imm: uint64(cond)})
}

// Select appends a choice between two values.
func (b *Builder) Select(cond, ifTrue, ifFalse Value) Value {
	return b.Emit(Inst{Op: OpSelect, Type: b.Func.Type(ifTrue), Args: [3]Value{cond, ifTrue, ifFalse}})
}

// Load appends a load of a whole t.
func (b *Builder) Load(t Type, at Address) Value { return b.LoadPart(OpLoad, t, t, at) }

// LoadPart appends an OpLoad or OpLoadSigned that extends a part to a t.
func (b *Builder) LoadPart(op Op, t, part Type, at Address) Value {
	return b.Emit(at.inst(op, t, part, NoValue))
}

// Store appends a store of all of v.
func (b *Builder) Store(at Address, v Value) { b.StorePart(b.Func.Type(v), at, v) }

// StorePart appends a store of the low part of v.
func (b *Builder) StorePart(part Type, at Address, v Value) { b.Emit(at.inst(OpStore, Void, part, v)) }

func (at Address) inst(op Op, t, part Type, stored Value) Inst {
	return Inst{
		Op: op, Type: t, Part: part, Flags: at.Flags,
		Args: [3]Value{at.Base, at.Index, stored}, Imm: AccessImm(at.Offset, at.Region),
	}
}

// Get returns the value of a variable.
func (b *Builder) Get(variable Var) Value {
	state := b.state(variable)
	if state.value == NoValue {
		state.value = b.Emit(Inst{Op: OpGetVar, Type: b.Func.Vars[variable], Imm: uint64(variable)})
	}
	return state.value
}

// Set gives a variable a new value.
func (b *Builder) Set(variable Var, v Value) {
	state := b.state(variable)
	if !state.written {
		b.written = append(b.written, variable)
	}
	state.value, state.written = v, true
}

func (b *Builder) state(variable Var) *varState {
	for int(variable) >= len(b.vars) {
		*dense.Extend(&b.vars) = varState{}
	}
	state := &b.vars[variable]
	if state.stint != b.stint {
		*state = varState{stint: b.stint}
	}
	return state
}

func (b *Builder) flushVars() {
	for _, variable := range b.written {
		b.Emit(Inst{Op: OpSetVar, Args: [3]Value{b.vars[variable].value}, Imm: uint64(variable)})
	}
	b.written = b.written[:0]
}

// Call appends a direct call, and appends its results to results.
func (b *Builder) Call(callee Symbol, signature *Signature, args, results []Value) []Value {
	call := b.Emit(Inst{Op: OpCall, Args: b.Func.NewList(args), Imm: b.Func.CallImm(callee, signature)})
	return b.results(call, signature.Results, results)
}

// CallIndirect appends a call of an address, and appends its results to results.
func (b *Builder) CallIndirect(callee Value, signature *Signature, args, results []Value) []Value {
	operands := b.Func.NewList([]Value{callee}, args)
	call := b.Emit(Inst{Op: OpCallIndirect, Args: operands, Imm: b.Func.CallImm(0, signature)})
	return b.results(call, signature.Results, results)
}

// CallHost appends a call into Go, and returns its result.
func (b *Builder) CallHost(x, y, z Value) Value {
	return b.Convert(OpResult, b.Func.Pointer, b.Emit(Inst{Op: OpCallHost, Args: [3]Value{x, y, z}}))
}

func (b *Builder) results(call Value, types []Type, results []Value) []Value {
	for i, t := range types {
		results = append(results, b.Emit(Inst{Op: OpResult, Type: t, Args: [3]Value{call}, Imm: uint64(i)}))
	}
	return results
}

// TrapIf appends a trap that happens if cond is not zero.
func (b *Builder) TrapIf(cond Value, code TrapCode) {
	b.Emit(Inst{Op: OpTrapIf, Args: [3]Value{cond}, Imm: uint64(code)})
}

// Destination is a successor and the arguments passed to it.
type Destination struct {
	Block Block
	Args  []Value
}

// Jump ends the block with a jump.
func (b *Builder) Jump(to Block, args ...Value) { b.end(Inst{Op: OpJump}, Destination{to, args}) }

// Branch ends the block with a choice of two successors.
func (b *Builder) Branch(cond Value, ifTrue, ifFalse Destination) {
	b.end(Inst{Op: OpBranch, Args: [3]Value{cond}}, ifTrue, ifFalse)
}

// Switch ends the block by going to successors[cases[index]], or to successors[0] if there is no such case.
func (b *Builder) Switch(index Value, successors []Destination, cases []uint32) {
	b.end(Inst{Op: OpSwitch, Args: [3]Value{index}, Imm: b.Func.CasesImm(cases)}, successors...)
}

// Return ends the block by returning from the function.
func (b *Builder) Return(results ...Value) { b.end(Inst{Op: OpReturn, Args: b.Func.NewList(results)}) }

// Trap ends the block with a trap.
func (b *Builder) Trap(code TrapCode) { b.end(Inst{Op: OpTrap, Imm: uint64(code)}) }

// Unreachable ends a block that the front end promises never runs to its end.
func (b *Builder) Unreachable() {
	b.end(Inst{Op: OpTrap, Flags: FlagNoTrap, Imm: uint64(TrapUnreachable)})
}

func (b *Builder) end(terminator Inst, successors ...Destination) {
	if len(successors) == 0 {
		b.written = b.written[:0] // nothing can read them
	}
	b.flushVars()
	b.Emit(terminator)
	for _, to := range successors {
		b.Func.AddEdge(b.block, to.Block, to.Args)
	}
	b.block = NoBlock
}
