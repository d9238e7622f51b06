package built

import (
	"slices"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
)

// Unit is a finished module as a [compile.Unit]. Its functions are followed by an entry for each.
type Unit struct {
	*Module
	Polls bool // the code is portable, and so must ask whether to yield
}

// Entry returns the way from Go into f. It takes the addresses of a struct of
// the arguments, and of room for the result.
func (u Unit) Entry(f *Func) ssa.Symbol { return f.Symbol + ssa.Symbol(len(u.funcs)) }

func (u Unit) funcOf(symbol ssa.Symbol) (f *Func, isEntry bool) {
	return u.funcs[int(symbol)%len(u.funcs)], int(symbol) >= len(u.funcs)
}

// NumFuncs implements [compile.Unit].
func (u Unit) NumFuncs() int { return 2 * len(u.funcs) }

// Name implements [compile.Unit]. An entry has none, which keeps it out of backtraces.
func (u Unit) Name(symbol ssa.Symbol) string {
	if f, isEntry := u.funcOf(symbol); !isEntry {
		return f.IR.Name
	}
	return ""
}

// Size implements [compile.Unit].
func (u Unit) Size(symbol ssa.Symbol) int {
	f, isEntry := u.funcOf(symbol)
	if isEntry {
		return 1 + len(f.Params)
	}
	return len(f.IR.Insts)
}

// InlinedSize makes the unit [compile.Inlinable].
func (u Unit) InlinedSize(symbol ssa.Symbol) int {
	const valuesPerInstruction = 3 // the rest are constants, and reads and writes of variables
	if f, isEntry := u.funcOf(symbol); !isEntry {
		return 1 + len(f.IR.Insts)/valuesPerInstruction
	}
	return 0
}

// IsWrapper makes the unit [compile.Wrapping]: an entry only fetches the arguments for its function.
func (u Unit) IsWrapper(symbol ssa.Symbol) bool {
	_, isEntry := u.funcOf(symbol)
	return isEntry
}

// NewTranslator implements [compile.Unit].
func (u Unit) NewTranslator() compile.Translator {
	return func(symbol ssa.Symbol, into *ssa.Func) error {
		f, isEntry := u.funcOf(symbol)
		if isEntry {
			buildEntry(into, f)
			return nil
		}
		if into.CopyFrom(f.IR); u.Polls {
			addPolls(into)
		}
		return nil
	}
}

// addPolls puts a poll on every cycle: of blocks, and of calls.
func addPolls(f *ssa.Func) {
	calls := slices.ContainsFunc(f.Insts, func(in ssa.Inst) bool { return in.Op == ssa.OpCall || in.Op == ssa.OpCallIndirect })
	dominators := f.Dominators()
	for _, b := range dominators.Order {
		block := f.Block(b)
		goesBack := func(e ssa.Edge) bool {
			from := f.Edge(e).From
			return dominators.Reachable(from) && dominators.Rank(from) >= dominators.Rank(b)
		}
		if b == ssa.Entry && calls || slices.ContainsFunc(block.Preds, goesBack) {
			block.Insts = slices.Insert(block.Insts, 0, f.NewValue(ssa.Inst{Op: ssa.OpPoll}, b, 0))
		}
	}
}

var entrySignature = ssa.Signature{Params: []ssa.Type{Address, Address}}

func buildEntry(into *ssa.Func, f *Func) {
	var e Emitter
	into.Reset("", &entrySignature, Address)
	e.Start(into)
	if f.Result == nil {
		e.Trap(ssa.TrapUnreachable)
		return
	}
	params := into.Block(ssa.Entry).Params
	var size layout
	args := make([]ssa.Value, 0, len(f.IR.Signature.Params))
	for _, t := range f.Params {
		parts := e.Read(t, ssa.Address{Base: params[0], Offset: size.add(t)})
		args = append(args, parts[:t.NumParts()]...)
	}
	if result := e.Invoke(f, args, params[1]); f.Result.Is(Scalar) {
		e.Write(f.Result, ssa.Address{Base: params[1]}, result)
	}
	e.Return()
}

// CallGo builds the whole of a function that has a Host, whose parameters hold no pointers.
// The host call gets the function's symbol, and then the Host's two addresses.
func (e *Emitter) CallGo(f *Func) {
	var size layout
	offsets := make([]int32, len(f.Params))
	for i, t := range f.Params {
		offsets[i] = size.add(t)
	}
	const padding = 8 // the most that Go adds at the end of a struct
	args, room := e.NewSlot(&Type{Size: int32(size) + padding}), e.NewSlot(&Type{Size: max(f.Result.Size, 1)})
	for i, t := range f.Params {
		e.Write(t, ssa.Address{Base: args, Offset: offsets[i]}, e.Func.Block(ssa.Entry).Params[i])
	}
	e.CallHost(e.Word(int64(f.Symbol)), args, room)
	e.Leave(f.Result, e.Read(f.Result, ssa.Address{Base: room})[0])
}
