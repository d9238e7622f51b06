package opt

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// callCost is what a call counts for in a function's size, beside its arguments.
const callCost = 3

// maxCopiedArgument is the size of the largest argument in memory that an inlined call copies.
const maxCopiedArgument = 1024

// maxNesting keeps a long chain of calls from being copied at each of its links.
const maxNesting = 24

// Body is a function as its callers see it. It never changes, so goroutines may share it.
type Body struct {
	Func *ssa.Func

	order         []ssa.Block // in reverse postorder
	traits        ssa.FuncTraits
	size, frame   int
	work          float32 // the instructions that a call runs, if there is a profile
	obstacle      string  // why it cannot be inlined
	usesPinned    bool
	writesNothing bool // but its own slots
}

// NewBody copies and describes a function in SSA form. If it has a profile, its blocks must have their weights.
func NewBody(f *ssa.Func, traits ssa.FuncTraits) *Body {
	f.SettleDebug()
	body := &Body{Func: f.Clone(), order: slices.Clone(f.Dominators().Order), traits: traits, size: sizeOf(f), writesNothing: true}
	body.size += bookkeeping(f)
	if traits&ssa.AlwaysInline == 0 && nestingOf(f) >= maxNesting {
		body.obstacle = "calls are inlined in it too deeply already"
	}
	if f.Signature.Variadic {
		body.obstacle = "it is variadic"
	}
	for _, passing := range f.Signature.Passing {
		body.frame += int(passing.Size)
		body.writesNothing = body.writesNothing && passing.Kind != ssa.PassLongResult
		if passing.Size > maxCopiedArgument {
			body.obstacle = "it has a very large parameter"
		}
	}
	counted := make([]bool, len(f.Slots))
	note := func(values []ssa.Value) {
		for _, v := range values {
			if in := f.Inst(v); in.Op == ssa.OpSlotAddr && !counted[in.Imm] {
				body.frame, counted[in.Imm] = body.frame+int(f.Slots[in.Imm].Size), true
			} else if in.Op == ssa.OpPinned {
				body.usesPinned = true
			}
		}
	}
	for _, b := range body.order {
		for _, v := range f.Block(b).Insts {
			if body.describe(v); f.Entries > 0 {
				body.work += f.Block(b).Weight * float32(costOf(f, v))
			}
			note(f.Args(v))
		}
		for _, e := range f.Block(b).Succs {
			note(f.Edge(e).Args)
		}
	}
	if traits&ssa.NeverInline != 0 { // programs use the attribute to hide a function from its callers altogether
		body.obstacle, body.writesNothing = "it is noinline", false
	}
	return body
}

// bookkeeping is what copying a function costs beyond its code. Without it, empty
// functions that each call the next twice would fill memory with call sites.
func bookkeeping(f *ssa.Func) int { return len(f.InlinedCalls)/8 + len(f.Insts)/512 }

func nestingOf(f *ssa.Func) int {
	depths := make([]int, 1+len(f.InlinedCalls))
	for i, call := range f.InlinedCalls {
		depths[1+i] = 1 + depths[call.At.Site]
	}
	return slices.Max(depths)
}

func (body *Body) describe(v ssa.Value) {
	f := body.Func
	in := f.Inst(v)
	if f.IsFrameBound(v) || in.Op == ssa.OpWritePinned {
		body.obstacle = "it needs a frame of its own, as alloca and setjmp do"
	}
	ownSlot := in.Op == ssa.OpStore && f.Inst(in.Args[0]).Op == ssa.OpSlotAddr && in.Args[1] == ssa.NoValue
	if isVolatile(in) || in.Op.Is(ssa.Writes) && in.Flags&ssa.FlagReadOnly == 0 && !ownSlot {
		body.writesNothing = false
	}
}

// costOf guesses how many machine instructions v takes.
func costOf(f *ssa.Func, v ssa.Value) int {
	switch f.Inst(v).Op {
	case ssa.OpResult, ssa.OpJump, ssa.OpReturn, ssa.OpTrunc, ssa.OpZExt, ssa.OpCmp, ssa.OpGetVar, ssa.OpSetVar:
		return 0
	case ssa.OpCall, ssa.OpCallIndirect:
		return callCost + len(f.Args(v))
	case ssa.OpBranch:
		return 2
	case ssa.OpSwitch:
		return 4 + len(f.Cases(v))/4
	}
	return 1
}

// sizeOf returns the size of a function, in the units of the limits on inlining.
func sizeOf(f *ssa.Func) (size int) {
	for b := range f.Blocks {
		for _, v := range f.Blocks[b].Insts {
			size += costOf(f, v)
		}
	}
	return size
}

// sizeEstimator finds what is left of a callee with some constant arguments, without copying it.
type sizeEstimator struct {
	f       *ssa.Func
	known   []knownValue // by Value
	reached dense.Bits   // edges
}

type knownValue struct {
	bits     uint64
	constant bool
}

// sizeWith returns the size of a body that is given a caller's arguments, or some number past the limit.
func (e *sizeEstimator) sizeWith(body *Body, caller *ssa.Func, args []ssa.Value, limit int) (size int) {
	isConstant := func(v ssa.Value) bool { return caller.Inst(v).Op == ssa.OpConst }
	if body.size > MaxCalleeSize || !slices.ContainsFunc(args, isConstant) {
		return body.size
	}
	f := body.Func
	e.f, e.known = f, dense.Zeroed(e.known, len(f.Insts))
	e.reached.Reset(len(f.Edges))
	size = bookkeeping(f)
	for i, param := range f.Block(ssa.Entry).Params {
		e.known[param].bits, e.known[param].constant = caller.IntConst(args[i])
	}
	for _, b := range body.order {
		if size <= limit && (b == ssa.Entry || slices.ContainsFunc(f.Block(b).Preds, e.isReached)) {
			size += e.sizeOfBlock(b)
		}
	}
	return size
}

func (e *sizeEstimator) isReached(edge ssa.Edge) bool { return e.reached.Has(int(edge)) }

func (e *sizeEstimator) valueOf(v ssa.Value) knownValue {
	if bits, constant := e.f.IntConst(v); constant || v == ssa.NoValue {
		return knownValue{bits, true}
	}
	return e.known[v]
}

func (e *sizeEstimator) sizeOfBlock(b ssa.Block) (size int) {
	f := e.f
	for _, v := range f.Block(b).Insts {
		in := f.Inst(v)
		switch in.Op.Info().Form {
		case ssa.FormIntUnary, ssa.FormIntBinary, ssa.FormShift, ssa.FormCompare, ssa.FormConvert:
			if x, y := e.valueOf(in.Args[0]), e.valueOf(in.Args[1]); x.constant && y.constant && in.Type.IsInt() {
				bits, _, trapped := eval.Scalar(in, f.Type(in.Args[0]), x.bits, y.bits)
				e.known[v] = knownValue{bits, !trapped}
				continue
			}
		}
		if (in.Op == ssa.OpBranch || in.Op == ssa.OpSwitch) && e.valueOf(in.Args[0]).constant {
			e.reached.Add(int(takenEdge(f, b, e.valueOf(in.Args[0]).bits)))
			return size
		}
		size += costOf(f, v)
	}
	for _, edge := range f.Block(b).Succs {
		e.reached.Add(int(edge))
	}
	return size
}
