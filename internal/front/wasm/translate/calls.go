package translate

import (
	"slices"

	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/ssa"
)

func (t *translator) call(*rule) {
	t.pollOnEntry()
	signature := &t.unit.signatures[t.m.Funcs[t.in.Index].Type]
	args := t.popN(len(signature.Params))
	t.stack = t.Call(ssa.Symbol(t.in.Index), signature, args, t.stack)
}

// pollOnEntry makes portable code that calls, and so may recurse, poll when it is entered.
func (t *translator) pollOnEntry() {
	if !t.unit.portable || t.polled {
		return
	}
	t.polled = true
	poll := t.Func.NewValue(ssa.Inst{Op: ssa.OpPoll}, ssa.Entry, t.Pos)
	entry := t.Func.Block(ssa.Entry)
	entry.Insts = slices.Insert(entry.Insts, 0, poll)
}

// callIndirect checks the index, compares the entry's key, and calls its code.
func (t *translator) callIndirect(*rule) {
	t.pollOnEntry()
	typeIndex := t.in.Index
	entry := t.entry(t.in.Index2, t.pop(), ssa.TrapUndefinedElement)
	var code ssa.Value
	if t.unit.Layout.Open {
		code = t.codeOrCrossing(entry, typeIndex)
	} else {
		code = t.codeOrTrap(entry, typeIndex)
	}
	signature := &t.unit.signatures[typeIndex]
	args := t.popN(len(signature.Params))
	t.stack = t.CallIndirect(code, signature, args, t.stack)
}

// codeOrTrap returns an entry's code. A wrong key leads to a block that the
// whole function shares, which finds out which trap is due.
func (t *translator) codeOrTrap(entry ssa.Address, typeIndex uint32) ssa.Value {
	key := t.Load(t.pointer, shifted(entry, layout.EntryKey))
	first := t.badEntry == ssa.NoBlock
	if first {
		t.badEntry = t.Func.NewBlock()
	}
	matched := t.Func.NewBlock()
	t.values = append(t.values[:0], key)
	t.Branch(t.Compare(ssa.Eq, key, t.word(t.unit.Layout.Key(typeIndex))),
		ssa.Destination{Block: matched}, ssa.Destination{Block: t.badEntry, Args: t.values})
	if first {
		t.SetBlock(t.badEntry)
		t.markCold()
		t.TrapIf(t.isZero(t.Func.AddParam(t.badEntry, t.pointer)), ssa.TrapNullElement)
		t.Trap(ssa.TrapSignatureMismatch)
	}
	t.SetBlock(matched)
	return t.Load(t.pointer, shifted(entry, layout.EntryCode))
}

// codeOrCrossing returns an entry's code, or if its key is not the expected
// one, that of the crossing thunk, which does the other checks.
func (t *translator) codeOrCrossing(entry ssa.Address, typeIndex uint32) ssa.Value {
	key, code := t.Load(t.pointer, shifted(entry, layout.EntryKey)), t.Load(t.pointer, shifted(entry, layout.EntryCode))
	expected := t.Binary(ssa.OpAdd, t.context, t.word(uint64(t.unit.Layout.TypeID(typeIndex))))
	other, join := t.Func.NewBlock(), t.Func.NewBlock()
	t.values = append(t.values[:0], code)
	t.Branch(t.Compare(ssa.Eq, key, expected), ssa.Destination{Block: join, Args: t.values}, ssa.Destination{Block: other})

	t.SetBlock(other)
	t.markCold()
	t.Jump(join, t.SymbolAddr(t.prepareCrossing(entry, typeIndex)))

	t.SetBlock(join)
	return t.Func.AddParam(join, t.pointer)
}

// prepareCrossing names the entry that the next call is for, and returns the thunk to call.
func (t *translator) prepareCrossing(entry ssa.Address, typeIndex uint32) ssa.Symbol {
	address := t.Binary(ssa.OpAdd, entry.Base, t.word(uint64(entry.Offset)))
	if entry.Index != ssa.NoValue {
		address = t.Binary(ssa.OpAdd, address, t.asWord(entry.Index))
	}
	t.Store(field(t.context, layout.Callee, regionCallee), address)
	return t.unit.crossings[t.unit.Layout.Canonical[typeIndex]]
}
