package translate

import (
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/validate"
	"github.com/honejit/hone/internal/ssa"
)

// reference is the type of a funcref or an externref, which is a number rather than an address.
const reference = ssa.I64

// The pinned registers.
const (
	pinnedContext = iota
	pinnedMemory
)

// The alias regions.
const (
	regionHeap           ssa.Region = iota + 1
	regionFixed                     // what instantiation writes once
	regionMemoryExtent              // changed only by Go, as the next one is
	regionTableExtents              //
	regionEntries                   // of all tables
	regionCallee                    // layout.Callee
	regionWords                     // arguments and results on their way to or from Go
	regionImportedGlobal            // two imports may be one global
	regionFirstGlobal               // plus the index of a defined global
)

// translator builds one function at a time, and keeps its storage for the next.
type translator struct {
	ssa.Builder
	unit *Unit
	m    *module.Module

	pointer ssa.Type

	validator validate.FuncValidator
	reader    module.Reader
	in        module.Instruction
	locals    locals
	stack     []ssa.Value
	frames    []frame

	context  ssa.Value // the instance's context
	words    ssa.Slot  // for calls into Go, or noSlot
	badEntry ssa.Block // where a failed call_indirect goes, or NoBlock
	polled   bool      // the function has a poll at its entry

	values     []ssa.Value
	successors []ssa.Destination
	cases      []uint32
}

const noSlot ssa.Slot = -1

func (t *translator) translate(symbol ssa.Symbol, f *ssa.Func) error {
	index := uint32(symbol)
	switch {
	case t.unit.isHelper(symbol):
		t.helper(f, t.unit.helper(symbol))
	case t.m.IsImported(module.KindFunc, index):
		t.importThunk(f, index)
	case t.unit.validated:
		t.body(f, &t.m.Funcs[index])
	default:
		if err := t.validator.Validate(t.unit.Declarations, index); err != nil {
			return err
		}
		t.body(f, &t.m.Funcs[index])
	}
	return nil
}

func (t *translator) helper(f *ssa.Func, h helper) {
	switch h.kind {
	case entryThunk:
		t.entryThunk(f, h.typeIndex)
	case crossingThunk:
		t.crossingThunk(f, h.typeIndex)
	case memoryCopier:
		t.copier(f)
	case memoryFiller:
		t.filler(f)
	case memoryGrower:
		t.grower(f)
	}
}

// startBare begins a function that may write pinned registers, and returns its parameters.
func (t *translator) startBare(f *ssa.Func, signature *ssa.Signature) []ssa.Value {
	f.Reset("", signature, t.pointer)
	t.Start(f)
	t.stack, t.frames = t.stack[:0], t.frames[:0]
	t.context, t.words, t.badEntry, t.polled = ssa.NoValue, noSlot, ssa.NoBlock, false
	return f.Block(ssa.Entry).Params
}

// start begins a function that stays in one instance, and returns its parameters.
func (t *translator) start(f *ssa.Func, signature *ssa.Signature) []ssa.Value {
	params := t.startBare(f, signature)
	t.context, f.Memory = t.Pinned(pinnedContext), t.memoryPromise()
	return params
}

func (t *translator) body(f *ssa.Func, source *module.Func) {
	signature := &t.unit.signatures[source.Type]
	params := t.start(f, signature)
	f.Reserve(len(source.Body) / 3) // about as many values as a body usually has
	t.Pos = ssa.Pos(source.Offset)
	t.locals.declare(signature.Params, t.reader.Open(source))
	for i, param := range params {
		t.Set(t.locals.variable(f, uint32(i)), param)
	}
	t.pushFrame(module.Block, module.FuncType{Results: t.m.Types[source.Type].Results})
	for len(t.frames) > 0 && t.reader.Next(&t.in) {
		t.Pos = ssa.Pos(t.in.Offset)
		t.instruction()
		for t.Block() == ssa.NoBlock && len(t.frames) > 0 {
			t.skipUnreachable()
		}
	}
	if t.Block() != ssa.NoBlock {
		t.Return(t.stack...)
	}
}

// instruction translates the most frequent instructions itself, and the others by their rule.
func (t *translator) instruction() {
	in := &t.in
	switch in.Op {
	case module.LocalGet:
		t.push(t.Get(t.locals.variable(t.Func, in.Index)))
	case module.LocalSet:
		t.Set(t.locals.variable(t.Func, in.Index), t.pop())
	case module.LocalTee:
		t.Set(t.locals.variable(t.Func, in.Index), t.stack[len(t.stack)-1])
	case module.I32Const, module.I64Const, module.F32Const, module.F64Const:
		t.push(t.Const(t.resultType(), in.Bits))
	default:
		if r := &rules[in.Op]; r.special != nil {
			r.special(t, r)
		} else {
			t.plain(r)
		}
	}
}

func (t *translator) resultType() ssa.Type { return irTypeOf[t.in.Op.Info().Result] }

func (t *translator) push(v ssa.Value) { t.stack = append(t.stack, v) }

func (t *translator) pop() ssa.Value { return dense.Pop(&t.stack) }

// top returns the top n operands, the deepest first.
func (t *translator) top(n int) []ssa.Value { return t.stack[len(t.stack)-n:] }

// popN removes the top n operands. The slice lasts until the next push.
func (t *translator) popN(n int) []ssa.Value {
	values := t.top(n)
	t.stack = t.stack[:len(t.stack)-n]
	return values
}

func (t *translator) i32(n uint32) ssa.Value { return t.Const(ssa.I32, uint64(n)) }

func (t *translator) i64(n uint64) ssa.Value { return t.Const(ssa.I64, n) }

func (t *translator) widen(v ssa.Value) ssa.Value { return t.Convert(ssa.OpZExt, ssa.I64, v) }

// word returns a constant of the type of addresses.
func (t *translator) word(n uint64) ssa.Value { return t.Const(t.pointer, n) }

// asWord zero-extends an i32 to the type of addresses.
func (t *translator) asWord(v ssa.Value) ssa.Value {
	if t.pointer == ssa.I32 {
		return v
	}
	return t.widen(v)
}

func (t *translator) isZero(v ssa.Value) ssa.Value {
	return t.Compare(ssa.Eq, v, t.Const(t.Func.Type(v), 0))
}

// field returns the address of a word that the runtime owns.
func field(base ssa.Value, offset int32, region ssa.Region) ssa.Address {
	at := ssa.Address{Base: base, Offset: offset, Region: region, Flags: ssa.FlagNoTrap}
	if region == regionFixed {
		at.Flags |= ssa.FlagReadOnly
	}
	return at
}

// contextField returns the address of a word that is always there: in the context, or in what it imports.
func contextField(base ssa.Value, offset int32, region ssa.Region) ssa.Address {
	at := field(base, offset, region)
	at.Flags |= ssa.FlagDereferenceable
	return at
}

// fixed loads an address or a key of the context that never changes.
func (t *translator) fixed(offset int32) ssa.Value {
	return t.Load(t.pointer, contextField(t.context, offset, regionFixed))
}

// shifted returns an address some bytes further on.
func shifted(at ssa.Address, bytes int32) ssa.Address {
	at.Offset += bytes
	return at
}

// fork ends the block with a branch to two new ones.
func (t *translator) fork(cond ssa.Value) (ifTrue, ifFalse ssa.Block) {
	ifTrue, ifFalse = t.Func.NewBlock(), t.Func.NewBlock()
	t.Branch(cond, ssa.Destination{Block: ifTrue}, ssa.Destination{Block: ifFalse})
	return ifTrue, ifFalse
}

// when builds a path that is taken if cond holds, and that must not fall through.
func (t *translator) when(cond ssa.Value, path func()) {
	ifTrue, ifFalse := t.fork(cond)
	t.SetBlock(ifTrue)
	path()
	t.SetBlock(ifFalse)
}

func (t *translator) markCold() { t.Func.Block(t.Block()).Cold = true }
