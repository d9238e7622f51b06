package opt

import (
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	ifConversionLimit = tuning.NewNumber("convert-ifs.size-limit", 4, "instructions and selects that may run on both ways of a branch, to remove it")
	evenLimit         = tuning.NewNumber("convert-ifs.even-size-limit", 10, "the same, if a profile saw it go both ways often")
	predictableOdds   = tuning.NewNumber("convert-ifs.predictable-percent", 2, "a branch stays if a profile saw it go one way in less than this percentage of its runs")

	ifsConverted = tuning.NewMetric("ifs_converted", "branches replaced by selects")
)

// unpredictableOdds is the least share that each way of a branch must have, for it to be likely to be mispredicted.
const unpredictableOdds = 0.2

// ConvertIfs replaces a branch around a little arithmetic by selects, which cannot be mispredicted.
//
//	  branch c, then, join(x)
//	then:                                 y = add x, 1
//	  y = add x, 1                =>      z = select c, y, x
//	  jump join(y)                        jump join(z)
//
// The arms must be free of effects and traps, so running both is sound once
// their flags are dropped. They may end in a store: see ifconvert_stores.go.
// A branch with a cold arm stays, since it predicts well,
// and so does one that a profile saw nearly always go one way. Two linear rounds catch an if within an if.
func ConvertIfs(c *Context) {
	p := ifConverter{graphSimplifier: &c.graph, usualLimit: ifConversionLimit.Value(c.Settings), evenLimit: evenLimit.Value(c.Settings)}
	p.f, p.record, p.predictable = c.Func, c.Record, float32(predictableOdds.Value(c.Settings))/100
	for range 2 {
		converted := 0
		for _, b := range p.f.Dominators().Order {
			for p.convert(b) {
				converted++
			}
		}
		if converted == 0 {
			return
		}
		c.Record.Add(ifsConverted, converted)
		resolveFunc(p.f)
	}
}

type ifConverter struct {
	*graphSimplifier
	usualLimit, evenLimit int
	limit                 int // for the branch at hand
	predictable           float32
}

// arm is one way from a branch to where the two meet.
type arm struct {
	block ssa.Block // NoBlock if the branch goes there directly
	insts []ssa.Value
	store ssa.Value // follows them, unless it is NoValue
	last  *ssa.EdgeData
}

func (p *ifConverter) armAlong(e ssa.Edge) arm {
	f := p.f
	edge := f.Edge(e)
	direct, block := arm{block: ssa.NoBlock, last: edge}, f.Block(edge.To)
	if len(block.Preds) > 1 || len(block.Params) > 0 || len(block.Insts) > p.limit || block.Cold ||
		f.Inst(f.Terminator(edge.To)).Op != ssa.OpJump {
		return direct
	}
	insts, store := block.Insts[:len(block.Insts)-1], ssa.NoValue
	if last := len(insts) - 1; last >= 0 && f.Inst(insts[last]).Op == ssa.OpStore {
		insts, store = insts[:last], insts[last]
	}
	for _, v := range insts {
		if !isCheapToSpeculate(f.Inst(v)) {
			return direct
		}
	}
	return arm{edge.To, insts, store, f.Edge(block.Succs[0])}
}

func isCheapToSpeculate(in *ssa.Inst) bool {
	switch in.Op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpShl, ssa.OpLShr, ssa.OpAShr,
		ssa.OpSExtLow, ssa.OpZExt, ssa.OpSExt, ssa.OpTrunc, ssa.OpCmp, ssa.OpSelect:
		return true
	}
	return false
}

// convert reports whether it has removed a branch at the end of b.
func (p *ifConverter) convert(b ssa.Block) bool {
	f := p.f
	block := f.Block(b)
	if len(block.Succs) != 2 || f.Inst(f.Terminator(b)).Op != ssa.OpBranch {
		return false
	}
	if f.HasOdds(b) && min(f.Edge(block.Succs[0]).Odds, f.Edge(block.Succs[1]).Odds) < p.predictable {
		return false
	}
	if p.limit = p.usualLimit; f.HasOdds(b) && min(f.Edge(block.Succs[0]).Odds, f.Edge(block.Succs[1]).Odds) >= unpredictableOdds {
		p.limit = p.evenLimit
	}
	branch, taken := f.Terminator(b), block.Succs[0]
	cond, yes, no := f.Resolve(f.Inst(branch).Args[0]), p.armAlong(taken), p.armAlong(block.Succs[1])
	join := yes.last.To
	if join != no.last.To || !p.isWorthIt(cond, yes, no) {
		return false
	}
	stores, ok := p.storesOf(b, yes, no)
	if !ok {
		return false
	}

	block.Insts = block.Insts[:len(block.Insts)-1]
	for _, insts := range [...][]ssa.Value{yes.insts, no.insts} {
		for _, v := range insts {
			f.Home[v], f.Inst(v).Flags = b, 0
		}
		f.Disown(insts...)
		block.Insts = append(block.Insts, insts...)
	}
	p.args = append(p.args[:0], yes.last.Args...)
	for i, x := range p.args {
		if y := no.last.Args[i]; x != y {
			p.args[i] = f.NewValue(ssa.Inst{Op: ssa.OpSelect, Type: f.Type(x), Args: [3]ssa.Value{cond, x, y}}, b, f.Pos[branch])
			block.Insts = append(block.Insts, p.args[i])
		}
	}
	p.mergeStores(b, cond, stores)
	block.Insts = append(block.Insts, branch)

	f.JumpAlong(taken)
	f.Redirect(taken, join)
	f.Edge(taken).Args = append(f.Edge(taken).Args[:0], p.args...)
	for _, gone := range [...]ssa.Block{yes.block, no.block} {
		if gone != ssa.NoBlock {
			f.RemoveBlock(gone)
		}
	}
	if len(f.Block(join).Preds) == 1 {
		p.absorb(b, join, f.Edge(taken).Args)
	}
	return true
}

func (p *ifConverter) isWorthIt(cond ssa.Value, yes, no arm) bool {
	f := p.f
	resolveAll(f, yes.last.Args)
	resolveAll(f, no.last.Args)
	size := len(yes.insts) + len(no.insts) + int(boolBit(max(yes.store, no.store) != ssa.NoValue))
	for i, x := range yes.last.Args {
		if y := no.last.Args[i]; x != y {
			if size++; !f.Type(x).IsInt() && !p.compares(cond, x, y) {
				return false // only a minimum or a maximum of floats is sure to need no branch
			}
		}
	}
	return size <= p.limit
}

// compares reports whether cond compares x with y.
func (p *ifConverter) compares(cond, x, y ssa.Value) bool {
	in := p.f.Inst(cond)
	if in.Op != ssa.OpCmp {
		return false
	}
	first, second := p.f.Resolve(in.Args[0]), p.f.Resolve(in.Args[1])
	return first == x && second == y || first == y && second == x
}
