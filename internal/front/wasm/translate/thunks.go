package translate

import (
	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/ssa"
)

// entryThunk builds the way in from Go: see [Unit.Entry].
func (t *translator) entryThunk(f *ssa.Func, typeIndex uint32) {
	params := t.startBare(f, &t.unit.entrySignature)
	context, code, words := params[0], params[1], params[2]
	signature := &t.unit.signatures[typeIndex]
	t.enter(context)
	t.loadWords(words, signature.Params)
	t.values = t.CallIndirect(code, signature, t.stack, t.values[:0])
	t.storeWords(words, t.values)
	t.Return()
}

// crossingThunk builds a call of the entry that layout.Callee names, in that
// entry's own instance, after the checks of call_indirect.
func (t *translator) crossingThunk(f *ssa.Func, typeIndex uint32) {
	signature := &t.unit.signatures[typeIndex]
	args := t.startBare(f, signature)
	t.context = t.Emit(ssa.Inst{Op: ssa.OpReadPinned, Type: t.pointer, Imm: pinnedContext})
	f.Memory = t.memoryPromise()
	entry := field(t.Load(t.pointer, field(t.context, layout.Callee, regionCallee)), 0, regionEntries)
	key := t.Load(t.pointer, shifted(entry, layout.EntryKey))
	t.TrapIf(t.isZero(key), ssa.TrapNullElement)
	typeID := t.Load(t.pointer, field(key, 0, regionFixed))
	t.TrapIf(t.Compare(ssa.Ne, typeID, t.fixed(t.unit.Layout.TypeID(typeIndex))), ssa.TrapSignatureMismatch)

	code := t.Load(t.pointer, shifted(entry, layout.EntryCode))
	t.enter(t.Load(t.pointer, shifted(entry, layout.EntryContext)))
	t.stack = t.CallIndirect(code, signature, args, t.stack)
	t.enter(t.context)
	t.Return(t.stack...)
}

// enter sets the pinned registers for an instance.
func (t *translator) enter(context ssa.Value) {
	t.Emit(ssa.Inst{Op: ssa.OpWritePinned, Args: [3]ssa.Value{context}, Imm: pinnedContext})
	if t.unit.pinsBase {
		t.pinBase(context)
	}
}

// importThunk builds an imported function, which is in Go or in another instance.
func (t *translator) importThunk(f *ssa.Func, index uint32) {
	typeIndex := t.m.Funcs[index].Type
	signature := &t.unit.signatures[typeIndex]
	args := t.start(f, signature)
	place := t.unit.Layout.Import(index)
	t.when(t.isZero(t.fixed(place+layout.EntryKey)), func() {
		typ := &t.m.Types[typeIndex]
		words := t.callGo(layout.FirstImport+layout.Service(index), args, max(layout.Words(typ.Params...), layout.Words(typ.Results...)))
		t.followMemory()
		t.loadWords(words, signature.Results)
		t.Return(t.stack...)
	})
	t.markCold()
	crossing := t.prepareCrossing(ssa.Address{Base: t.context, Offset: place}, typeIndex)
	t.stack = t.Call(crossing, signature, args, t.stack[:0])
	t.Return(t.stack...)
}

// callGo asks Go for a service, and returns the address of the results. All its
// calls in one function give the same number of words.
func (t *translator) callGo(service layout.Service, args []ssa.Value, numWords int) ssa.Value {
	if t.words == noSlot {
		t.words = t.Func.NewSlot(ssa.SlotData{Size: int32(max(numWords, 1) * layout.Word), Align: layout.Word, Name: "words"})
	}
	words := t.SlotAddr(t.words)
	t.storeWords(words, args)
	t.CallHost(t.context, t.word(uint64(service)), words)
	return words
}

// service leaves an instruction to Go. Its immediates follow its operands.
func (t *translator) service(r *rule) {
	info := t.in.Op.Info()
	t.values = append(t.values[:0], t.popN(int(r.operands))...)
	switch info.Imm {
	case module.ImmTables, module.ImmElemTable:
		t.values = append(t.values, t.i32(t.in.Index), t.i32(t.in.Index2))
	case module.ImmMemory:
	default:
		t.values = append(t.values, t.i32(t.in.Index))
	}
	words := t.callGo(r.service, t.values, layout.ServiceWords)
	if r.service == layout.MemoryGrow || r.service == layout.TableGrow {
		t.push(t.Load(ssa.I32, field(words, 0, regionWords)))
	}
}

// storeWords fills whole words, since Go's wider load of a narrow store would stall.
func (t *translator) storeWords(words ssa.Value, values []ssa.Value) {
	at := field(words, 0, regionWords)
	for _, v := range values {
		if t.Func.Type(v) == ssa.F32 {
			v = t.Convert(ssa.OpBitcast, ssa.I32, v)
		}
		if t.Func.Type(v) == ssa.I32 {
			v = t.widen(v)
		}
		t.Store(at, v)
		at.Offset += int32(t.Func.Type(v).Size())
	}
}

// loadWords pushes values of the given types.
func (t *translator) loadWords(words ssa.Value, types []ssa.Type) {
	at := field(words, 0, regionWords)
	for _, typ := range types {
		t.push(t.Load(typ, at))
		at.Offset += int32(max(typ.Size(), layout.Word))
	}
}
