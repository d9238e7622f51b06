package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	instructionsFolded = tuning.NewMetric("instructions_folded", "instructions replaced by a constant or by something simpler")
	valuesShared       = tuning.NewMetric("values_shared", "computations replaced by an equal one that dominates them")
	parametersFolded   = tuning.NewMetric("parameters_folded", "block parameters removed because all their arguments agree")
)

// maxRuleDepth bounds how deeply rules may fire on what other rules have made.
const maxRuleDepth = 6

// Fold simplifies each instruction, and shares equal computations.
//
//	a = add x, 1                   b = add x, 3
//	b = add a, 2                   c = shl b, 3
//	c = mul b, 8            =>     return c, b
//	d = add 3, x
//	return c, d
//
// It is one walk along the dominator tree, so an instruction's operands are
// final when its turn comes, and their known bits are at hand. The rules, in the
// fold_*.go files, look at an instruction and a few levels of its operands. What
// they make is folded in turn; what they leave unused is for [RemoveDeadCode].
// The same walk removes needless parameters, branches whose outcome is known,
// and redundant loads and stores.
//
// Every search has a fixed bound, so the time is linear. Each rule gives the
// same bits and the same trap for all operands. Nothing moves, and a value is
// shared only with one that has already run, without trapping.
func Fold(c *Context) {
	p := &c.folder
	p.start(c)
	for _, b := range p.dominators.TreeOrder {
		if p.isCutOff(b) {
			p.f.RemoveBlock(b)
			continue
		}
		p.foldBlock(b)
	}
	p.rewriteLowProducts()
	p.f.RemoveUnreachable()
	p.foldLoopParams()
	slices.Sort(p.madeDirect)
	c.loops.weighed = 0 // the odds of a branch depend on its test
	c.unfolded, c.callsExposed, c.copiesExposed = false, len(p.madeDirect) > 0, p.sawCopy
}

// FoldAgain runs [Fold] if a pass has made new code since it last ran.
func FoldAgain(c *Context) {
	if c.unfolded {
		Fold(c)
	}
}

type folder struct {
	rewriter
	record     *tuning.Record
	dominators *ssa.Dominators // of the graph at the start; removing edges keeps it true

	stripsMasks, eliminatesLoads bool
	lastChance                   bool // for a value to turn out constant

	depth    int    // of rules now firing
	visited  []bool // by Block
	headers  []ssa.Block
	known    analysis.KnownBitsTable
	aliases  *analysis.Aliases
	numbers  valueTable
	outcomes []outcome // by Value
	bounds   boundTable
	memory   memoryHistory
	scratch  ssa.Inst

	madeDirect  []ssa.Value // calls
	lowProducts []lowProduct
	sawCopy     bool
}

func (p *folder) start(c *Context) {
	f := c.Func
	p.f, p.record, p.dominators = f, c.Record, f.Dominators()
	p.stripsMasks, p.eliminatesLoads = stripShiftMasks.On(c.Settings), eliminateLoads.On(c.Settings)
	p.visited = dense.Zeroed(p.visited, len(f.Blocks))
	p.headers, p.madeDirect, p.lowProducts, p.sawCopy = p.headers[:0], p.madeDirect[:0], p.lowProducts[:0], false
	p.known.Reset(f)
	p.aliases = &c.aliases
	p.aliases.Find(f)
	p.numbers.reset(len(f.Insts))
	p.outcomes = dense.Zeroed(p.outcomes, len(f.Insts))
	p.bounds = boundTable{}
	p.memory.reset(len(f.Blocks))
}

// isCutOff reports whether folded branches have plainly made b unreachable.
func (p *folder) isCutOff(b ssa.Block) bool {
	if b == ssa.Entry {
		return false
	}
	entersFromOutside := func(e ssa.Edge) bool { return !p.dominators.Dominates(b, p.f.Edge(e).From) }
	return !p.visited[p.dominators.Idom(b)] || !slices.ContainsFunc(p.f.Block(b).Preds, entersFromOutside)
}

func (p *folder) foldBlock(b ssa.Block) {
	f := p.f
	insts := p.begin(b)
	isHeader := slices.ContainsFunc(f.Block(b).Preds, func(e ssa.Edge) bool { return !p.visited[f.Edge(e).From] })
	switch {
	case b == ssa.Entry:
	case isHeader:
		p.foldParams(b)
		p.headers = append(p.headers, b)
		p.assumeEntry(b)
		p.memory.forget()
	default:
		p.foldParams(b)
		p.inferParams(b)
		p.assumeEntry(b)
		p.memory.merge(f, b, p.dominators.Idom(b))
	}
	for _, v := range insts {
		if ends := p.visit(v); ends {
			break
		}
	}
	p.end()
	resolveEdges(f, b)
	p.foldTerminator()
	p.memory.leave(b)
	p.visited[b] = true
}

// visit folds an instruction of the current block, and reports whether it has become the last.
func (p *folder) visit(v ssa.Value) (ends bool) {
	f := p.f
	resolveAll(f, f.Args(v))
	p.at(v)
	switch op := f.Inst(v).Op; {
	case !op.Is(ssa.Reads|ssa.Writes|ssa.Anchored|ssa.Effect|ssa.Terminator) && op != ssa.OpTrapIf:
		in := *f.Inst(v)
		p.replace(v, p.fold(&in, v))
	case op == ssa.OpLoad || op == ssa.OpLoadSigned:
		p.replace(v, p.foldLoad(v))
	case op == ssa.OpStore:
		p.foldStore(v)
	case op == ssa.OpTrapIf:
		return p.foldTrapIf(v)
	case op == ssa.OpIntrinsic && p.constancy(v) != ssa.NoValue: // its result takes the answer
	case op == ssa.OpResult && p.constancy(f.Inst(v).Args[0]) != ssa.NoValue:
		p.replace(v, p.constancy(f.Inst(v).Args[0]))
	default:
		if op.Is(ssa.Writes) {
			p.foldCall(v)
			p.memory.add(regionsWrittenBy(f, p.aliases, v), ssa.NoValue)
		}
		p.keep(v)
	}
	return false
}

func (p *folder) replace(old, v ssa.Value) {
	if v != old {
		p.f.Replace(old, v)
	}
}

// fold returns a value for what in computes. If in itself has to be placed, it
// becomes the value self, or a new value if that is NoValue.
func (p *folder) fold(in *ssa.Inst, self ssa.Value) ssa.Value {
	if v := p.simplify(in); v != ssa.NoValue {
		if self != ssa.NoValue {
			p.record.Count(instructionsFolded)
		}
		return v
	}
	var known analysis.KnownBits
	if in.Type.IsInt() {
		if known = p.known.Infer(in); known.IsConstant() && !in.MayTrap() {
			p.record.Count(instructionsFolded)
			return p.f.Const(in.Type, known.Ones)
		}
	}
	return p.share(in, self, timeless, known)
}

// share returns an earlier value that equals in, or else places in.
func (p *folder) share(in *ssa.Inst, self ssa.Value, memory memoryVersion, known analysis.KnownBits) ssa.Value {
	entry, found := p.numbers.find(p.f, in, memory)
	if found && p.canShare(entry.value) {
		p.f.Inst(entry.value).Flags &= in.Flags
		p.record.Count(valuesShared)
		return entry.value
	}
	v := p.place(in, self)
	p.known.Set(v, known)
	p.numbers.put(entry, v)
	return v
}

// canShare reports whether the earlier value v may stand for a new one. A compare
// is not shared between blocks: it is cheaper to repeat than to keep in a register.
func (p *folder) canShare(v ssa.Value) bool {
	home := p.f.Home[v]
	return home == p.block || p.f.Inst(v).Op != ssa.OpCmp && p.dominators.Dominates(home, p.block)
}

func (p *folder) place(in *ssa.Inst, self ssa.Value) ssa.Value {
	if self == ssa.NoValue {
		return p.insert(*in)
	}
	*p.f.Inst(self) = *in
	p.keep(self)
	return self
}

// simplify returns a simpler value for in, or NoValue. Either way it may have
// put in into its canonical form, with any constant operand on the right.
func (p *folder) simplify(in *ssa.Inst) ssa.Value {
	if p.isConst(in.Args[0]) {
		p.scratch = *in
		if v := evaluate(p.f, &p.scratch); v != ssa.NoValue {
			return v
		}
		if !p.isConst(in.Args[1]) {
			commute(in)
		}
	}
	if p.depth == maxRuleDepth {
		return ssa.NoValue
	}
	p.depth++
	v := p.applyRules(in)
	p.depth--
	return v
}

// commute swaps the operands of in, if that can be done without changing its meaning.
func commute(in *ssa.Inst) {
	if in.Op == ssa.OpCmp {
		in.Imm = uint64(in.Cond().Swapped())
	} else if !in.Op.Is(ssa.Commutes) {
		return
	}
	in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
}

func (p *folder) applyRules(in *ssa.Inst) ssa.Value {
	switch in.Op {
	case ssa.OpAdd:
		return p.foldAdd(in)
	case ssa.OpSub:
		return p.foldSub(in)
	case ssa.OpMul:
		return p.foldMul(in)
	case ssa.OpSDiv, ssa.OpUDiv, ssa.OpSRem, ssa.OpURem:
		if v := p.foldDivision(in); v != ssa.NoValue {
			return v
		}
		return p.foldDivisionPair(in)
	case ssa.OpAnd:
		return p.foldAnd(in)
	case ssa.OpOr:
		return p.foldOr(in)
	case ssa.OpXor:
		return p.foldXor(in)
	case ssa.OpShl, ssa.OpLShr, ssa.OpAShr, ssa.OpRotL, ssa.OpRotR:
		return p.foldShift(in)
	case ssa.OpVShl, ssa.OpVLShr, ssa.OpVAShr:
		p.stripCount(in)
	case ssa.OpZExt:
		return p.foldZExt(in)
	case ssa.OpSExt:
		return p.foldSExt(in)
	case ssa.OpSExtLow:
		return p.foldSExtLow(in)
	case ssa.OpTrunc:
		return p.foldTrunc(in)
	case ssa.OpCmp:
		return p.foldCompare(in)
	case ssa.OpSelect:
		return p.foldSelect(in)
	case ssa.OpBitcast:
		return p.foldBitcast(in)
	case ssa.OpFMul, ssa.OpFSub:
		return p.foldNeutral(in)
	case ssa.OpByteSwap, ssa.OpFNeg, ssa.OpVNot:
		return p.operandOf(in.Args[0], in.Op) // each undoes itself
	case ssa.OpFDiv:
		return p.foldFloatDivision(in)
	}
	return ssa.NoValue
}

// foldParams removes the parameters of b that can have only one value, and reports whether there were any.
func (p *folder) foldParams(b ssa.Block) bool {
	f := p.f
	changed := false
	for i, param := range f.Block(b).Params {
		if v := p.onlyArgument(b, i); v != ssa.NoValue {
			f.Replace(param, v)
			changed = true
		}
	}
	if changed {
		p.record.Add(parametersFolded, removeParams(f, b, isAlias(f)))
	}
	return changed
}

// onlyArgument returns the one value, other than itself, that the ith parameter
// of b is given, or NoValue. It must come from a visited block, to be final.
func (p *folder) onlyArgument(b ssa.Block, i int) ssa.Value {
	f := p.f
	block := f.Block(b)
	only, final := ssa.NoValue, false
	for _, e := range block.Preds {
		edge := f.Edge(e)
		arg := f.Resolve(edge.Args[i])
		if arg == block.Params[i] {
			continue
		}
		if only != ssa.NoValue && arg != only {
			return ssa.NoValue
		}
		only, final = arg, final || p.visited[edge.From]
	}
	if !final {
		return ssa.NoValue
	}
	return only
}

// inferParams gives each parameter of b the bits on which its arguments agree.
func (p *folder) inferParams(b ssa.Block) {
	f := p.f
	block := f.Block(b)
	for i, param := range block.Params {
		if !f.Type(param).IsInt() {
			continue
		}
		known := p.known.Of(f.Edge(block.Preds[0]).Args[i])
		for _, e := range block.Preds[1:] {
			known = known.Meet(p.known.Of(f.Edge(e).Args[i]))
		}
		p.known.Set(param, known)
	}
}

// foldLoopParams looks at loop headers again, inner ones first, now that their back edges are folded.
func (p *folder) foldLoopParams() {
	changed := false
	for _, b := range slices.Backward(p.headers) {
		changed = p.foldParams(b) || changed
	}
	if changed {
		resolveFunc(p.f)
	}
}
