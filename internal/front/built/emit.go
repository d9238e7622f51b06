package built

import "github.com/honejit/hone/internal/ssa"

// Address is the IR's type of an address or a length: that of Go's int in this process.
const Address = ssa.I32 + word/8

// Parts are the IR values that stand for one value: a scalar; a pointer or function; the start
// and length of a slice or string; or the address of an aggregate that does not change.
type Parts [2]ssa.Value

// AppendRegisters appends the types of the parts of a t.
func (t *Type) AppendRegisters(types []ssa.Type) []ssa.Type {
	switch {
	case t.Is(Scalar):
		return append(types, t.Register())
	case t.Is(Sequence):
		return append(types, Address, Address)
	}
	return append(types, Address)
}

// NumParts returns how many parts a t has.
func (t *Type) NumParts() int {
	if t.Is(Sequence) {
		return 2
	}
	return 1
}

// Emitter builds the IR for values of Go's types. Every address that it is given must be valid.
type Emitter struct{ ssa.Builder }

// Word returns a constant of the type of addresses.
func (e *Emitter) Word(x int64) ssa.Value { return e.Const(Address, uint64(x)) }

// NewSlot returns the address of new room in the frame for a t.
func (e *Emitter) NewSlot(t *Type) ssa.Value {
	if t.Size == 0 {
		return e.Word(0)
	}
	return e.SlotAddr(e.Func.NewSlot(ssa.SlotData{Size: t.Size, Align: 8}))
}

// AddressOf returns base plus offset as one value.
func (e *Emitter) AddressOf(at ssa.Address) ssa.Value {
	if at.Offset == 0 {
		return at.Base
	}
	return e.Binary(ssa.OpAdd, at.Base, e.Word(int64(at.Offset)))
}

// scalarAt puts an access into the region of its type, since Go never has scalars of
// two sizes, or an integer and a float, in one place. Bytes may be a view of anything.
func scalarAt(at ssa.Address, stored ssa.Type) ssa.Address {
	if at.Flags |= ssa.FlagNoTrap; stored != ssa.I8 {
		at.Region = ssa.Region(stored)
	}
	return at
}

// Read returns the parts of the t at an address. It does not copy an aggregate.
func (e *Emitter) Read(t *Type, at ssa.Address) (parts Parts) {
	switch {
	case t.Is(Aggregate):
		return Parts{e.AddressOf(at)}
	case t.Is(Scalar):
		return Parts{e.LoadPart(ssa.OpLoad, t.Register(), t.stored(), scalarAt(at, t.stored()))}
	}
	at.Flags |= ssa.FlagNoTrap | ssa.FlagReadOnly // generated code stores no reference, and Go may not meanwhile
	for i := range t.NumParts() {
		parts[i] = e.LoadPart(ssa.OpLoad, Address, Address, at)
		at.Offset += word
	}
	return parts
}

// Write stores a t, which holds no pointer. If v is NoValue, it clears an aggregate.
func (e *Emitter) Write(t *Type, at ssa.Address, v ssa.Value) {
	if t.Is(Scalar) {
		e.StorePart(t.stored(), scalarAt(at, t.stored()), v)
		return
	}
	const maxUnrolled = 128 // bytes
	from, done := ssa.Address{Base: v}, int32(0)
	if t.Size > maxUnrolled {
		done = t.Size &^ 7
		e.moveWords(at, from, done)
	}
	for size := int32(8); size > 0; size /= 2 {
		for ; done+size <= t.Size; done += size {
			e.move(ssa.IntOfSize(int(size)), at, from, done)
		}
	}
}

func (e *Emitter) move(t ssa.Type, to, from ssa.Address, offset int32) {
	to.Offset, to.Flags, from.Offset, from.Flags = to.Offset+offset, ssa.FlagNoTrap, offset, ssa.FlagNoTrap
	if from.Base == ssa.NoValue {
		e.Store(to, e.Const(t, 0))
	} else {
		e.Store(to, e.Load(t, from))
	}
}

func (e *Emitter) moveWords(to, from ssa.Address, size int32) {
	loop, done := e.Func.NewBlock(), e.Func.NewBlock()
	index := e.Func.AddParam(loop, Address)
	e.Jump(loop, e.Word(0))
	e.SetBlock(loop)
	to.Index, from.Index = index, index
	e.move(ssa.I64, to, from, 0)
	next := e.Binary(ssa.OpAdd, index, e.Word(8))
	e.Branch(e.Compare(ssa.ULt, next, e.Word(int64(size))), ssa.Destination{Block: loop, Args: []ssa.Value{next}}, ssa.Destination{Block: done})
	e.SetBlock(done)
}

// Leave returns a result from the function. An aggregate goes where the last parameter points.
func (e *Emitter) Leave(t *Type, v ssa.Value) {
	if t.Is(Scalar) {
		e.Return(v)
		return
	}
	if params := e.Func.Block(ssa.Entry).Params; t.Size > 0 {
		e.Write(t, ssa.Address{Base: params[len(params)-1]}, v)
	}
	e.Return()
}

// Invoke calls a function and returns its result. That of an aggregate is room, which it fills.
func (e *Emitter) Invoke(callee *Func, args []ssa.Value, room ssa.Value) ssa.Value {
	if callee.returnsThroughMemory() {
		args = append(args, room)
	}
	results := [1]ssa.Value{room}
	e.Call(callee.Symbol, callee.IR.Signature, args, results[:0])
	return results[0]
}

// InvokeValue is Invoke for the function at an address.
func (e *Emitter) InvokeValue(address ssa.Value, signature Signature, args []ssa.Value, room ssa.Value) ssa.Value {
	if signature.returnsThroughMemory() {
		args = append(args, room)
	}
	results := [1]ssa.Value{room}
	e.CallIndirect(address, signature.Lower(), args, results[:0])
	return results[0]
}
