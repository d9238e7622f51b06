package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/opt/lanes"
	"github.com/honejit/hone/internal/ssa"
)

const (
	maxVectorizedBlocks = 24
	maxPathSteps        = 512 // that finding the conditions of one loop's blocks may take
	maxVectorizedParams = 12
	maxOutlivers        = 8
)

// loopReader describes an iteration of the vectorizer's loop as expressions, without its branches.
type loopReader struct {
	*vectorizer
	nodes     []lanes.Node // by Value, for those of the loop
	latch     ssa.Block
	steps     int
	polls     bool
	outliving []ssa.Value
}

func (r *loopReader) read(v *vectorizer) {
	f, l := v.f, &v.lanes
	r.vectorizer, r.latch, r.steps, r.polls = v, v.onlyLatch(v.loop), 0, false
	if len(r.nodes) < len(f.Insts) {
		r.nodes = dense.Sized(r.nodes, 2*len(f.Insts))
	}
	header := f.Block(v.Data[v.loop].Header)
	if len(header.Params) > maxVectorizedParams {
		l.Refuse("it carries too many values")
	}
	back := v.backEdge()
	for i, param := range header.Params {
		r.nodes[param] = r.carried(param, i, back.Args[i])
	}
	for i, param := range header.Params {
		if load, lag := v.laggedLoad(i); lag > 0 {
			in := *f.Inst(load)
			r.nodes[param] = l.Lagging(&in, r.counting(in.Args[0]), r.counting(in.Args[1]), l.Outside(f.Edge(v.guards.entry).Args[i]), lag)
		}
	}
	for _, b := range v.blocksOf(v.loop) {
		r.readBlock(b)
	}
	for i, param := range header.Params {
		if n := r.nodes[param]; l.Expr(n).Op == lanes.OpCarried {
			l.Reduce(n, l.Outside(f.Edge(v.guards.entry).Args[i]), r.node(back.Args[i]))
		}
	}
	for _, b := range v.blocksOf(v.loop) {
		if stay, leaves := v.stayingEdge(b, v.loop); leaves && b != v.exit {
			if v.avoidsColdExit(stay, v.loop) {
				l.Refuse("it has a call, a check or the like")
			}
			l.Exit(r.both(r.condition(b), l.Truth(r.taken(stay), false)))
		}
	}
}

func (r *loopReader) node(v ssa.Value) lanes.Node {
	switch {
	case v == ssa.NoValue:
		return lanes.None
	case r.induction.IsOutside(v):
		return r.lanes.Outside(v)
	}
	return r.nodes[v]
}

// counting returns the node of a value that has a step, ahead of its block.
func (r *loopReader) counting(v ssa.Value) lanes.Node {
	in := *r.f.Inst(v)
	if r.induction.IsOutside(v) || in.Op == ssa.OpParam {
		return r.node(v)
	}
	return r.lanes.Make(lanes.Expr{Op: in.Op, Type: in.Type, Imm: in.Imm, Args: [3]lanes.Node{r.counting(in.Args[0]), r.counting(in.Args[1])}})
}

func (v *vectorizer) backEdge() *ssa.EdgeData {
	preds := v.f.Block(v.Data[v.loop].Header).Preds
	return v.f.Edge(preds[boolBit(preds[0] == v.guards.entry)])
}

// laggedLoad returns the scalar load whose value a parameter of the header has, and how many iterations later; or 0 for those.
func (v *vectorizer) laggedLoad(place int) (load ssa.Value, lag int64) {
	for params := v.f.Block(v.Data[v.loop].Header).Params; place >= 0 && lag < lanes.MaxLag; place = slices.Index(params, load) {
		load, lag = v.backEdge().Args[place], lag+1
		if in := v.f.Inst(load); in.Op.Info().Form == ssa.FormLoad && !in.Type.IsVector() && !v.induction.IsOutside(load) &&
			v.guards.canFollow(in.Args[0]) && v.guards.canFollow(in.Args[1]) {
			return load, lag
		}
	}
	return ssa.NoValue, 0
}

// carried returns the node of a parameter of the header.
func (r *loopReader) carried(param ssa.Value, place int, next ssa.Value) lanes.Node {
	f, l := r.f, &r.lanes
	start, sum := l.Outside(f.Edge(r.guards.entry).Args[place]), *f.Inst(next)
	switch t := f.Type(param); {
	case t < ssa.I32 || t == ssa.V256:
		l.Refuse("it carries a value of an unusual type")
	case r.induction.CounterOf(param) != nil:
		return l.Counter(start, int64(f.Inst(sum.Args[1]).Imm))
	case sum.Op == ssa.OpVAdd && sum.Args[0] == param && r.induction.IsOutside(sum.Args[1]):
		return l.Ramp(sum.Part, start, l.Outside(sum.Args[1]))
	}
	return l.Carried(f.Type(param), place)
}

func (r *loopReader) readBlock(b ssa.Block) {
	f, l := r.f, &r.lanes
	if b != r.Data[r.loop].Header {
		for i, param := range f.Block(b).Params {
			r.nodes[param] = r.joined(b, i)
		}
	}
	cond := r.condition(b)
	for _, v := range f.Block(b).Insts {
		in := *f.Inst(v)
		e := lanes.Expr{Op: in.Op, Type: in.Type, Part: in.Part, Imm: in.Imm}
		for i, arg := range f.Args(v) {
			if e.Args[i] = r.node(arg); f.Type(arg) == ssa.I8 || f.Type(arg) == ssa.I16 || f.Type(arg) == ssa.V256 {
				l.Refuse("it reads a value of an unusual type")
			}
		}
		switch {
		case in.Op == ssa.OpPoll:
			r.polls = true
		case in.Op == ssa.OpStore:
			l.Store(&in, r.address(in.Args[0]), r.address(in.Args[1]), e.Args[2], cond)
		case e.IsLoad():
			r.nodes[v] = l.Load(&in, r.address(in.Args[0]), r.address(in.Args[1]), cond != l.Always())
		case in.Op == ssa.OpToSigned, in.Op == ssa.OpToUnsigned:
			if in.MayTrap() && !l.KeepsInRange(cond, e) {
				l.Refuse("a conversion may trap")
			}
			e.Op += ssa.OpToSignedSat - ssa.OpToSigned
			r.nodes[v] = l.Make(e)
		case in.Op.Is(ssa.MayTrap):
			l.Refuse("vectors cannot divide integers")
		case !in.Op.Is(ssa.Terminator):
			r.nodes[v] = l.Make(e)
		}
	}
}

// joined returns what the edges into b pass for a parameter, as selects.
func (r *loopReader) joined(b ssa.Block, place int) (n lanes.Node) {
	if t := r.f.Type(r.f.Block(b).Params[place]); t < ssa.I32 || t == ssa.V256 {
		r.lanes.Refuse("it reads a value of an unusual type")
	}
	for _, e := range slices.Backward(r.f.Block(b).Preds) {
		if arg := r.node(r.f.Edge(e).Args[place]); n == lanes.None {
			n = arg
		} else {
			n = r.lanes.Select(r.along(e, r.dominators.Idom(b)), arg, n)
		}
	}
	return n
}

// condition returns that under which b runs, in an iteration that runs to its end.
func (r *loopReader) condition(b ssa.Block) lanes.Node {
	top := b
	for !r.dominators.Dominates(top, r.latch) {
		top = r.dominators.Idom(top)
	}
	return r.reaches(b, top)
}

// reaches returns the condition under which b runs after a block that dominates it.
func (r *loopReader) reaches(b, top ssa.Block) (cond lanes.Node) {
	if b == top {
		return r.lanes.Always()
	}
	if r.steps++; r.steps > maxPathSteps {
		r.lanes.Refuse("it has too many branches")
	}
	for _, e := range r.f.Block(b).Preds {
		cond = r.lanes.Either(cond, r.along(e, top))
	}
	return cond
}

func (r *loopReader) along(e ssa.Edge, top ssa.Block) lanes.Node {
	from := r.f.Edge(e).From
	if _, leaves := r.stayingEdge(from, r.loop); leaves || len(r.f.Block(from).Succs) == 1 {
		return r.reaches(from, top)
	}
	return r.both(r.reaches(from, top), r.taken(e))
}

// taken returns the condition under which a branch takes e.
func (r *loopReader) taken(e ssa.Edge) lanes.Node {
	from := r.f.Edge(e).From
	return r.lanes.Truth(r.node(r.f.Inst(r.f.Terminator(from)).Args[0]), r.f.Block(from).Succs[0] == e)
}

func (r *loopReader) both(x, y lanes.Node) lanes.Node {
	if x == r.lanes.Always() {
		return y
	}
	return r.lanes.Binary(ssa.OpAnd, x, y)
}

// eachValue calls a function with every parameter and instruction of the loop.
func (r *loopReader) eachValue(each func(ssa.Value)) {
	for _, b := range r.blocksOf(r.loop) {
		for _, list := range [...][]ssa.Value{r.f.Block(b).Params, r.f.Block(b).Insts} {
			for _, v := range list {
				each(v)
			}
		}
	}
}

// readOutlivers lists the values that are used after the loop, and reports whether all are counters or results of reductions.
func (r *loopReader) readOutlivers(all *outlivers) bool {
	all.find(r.f, &r.Loops)
	r.outliving = r.outliving[:0]
	r.eachValue(func(v ssa.Value) {
		if all.used.Has(int(v)) {
			r.outliving = append(r.outliving, v)
		}
	})
	return len(r.outliving) <= maxOutlivers && !slices.ContainsFunc(r.outliving, func(v ssa.Value) bool {
		n := r.nodes[v]
		return r.lanes.Expr(n).Op != lanes.OpCounter && r.reductionTo(n) == nil
	})
}

// reductionTo returns the reduction whose result is n, or nil.
func (r *loopReader) reductionTo(n lanes.Node) *lanes.Reduction {
	if i := slices.IndexFunc(r.lanes.Reductions, func(r lanes.Reduction) bool { return r.Next == n }); i >= 0 {
		return &r.lanes.Reductions[i]
	}
	return nil
}

// outlivers are the values that are used outside their loop. Once there is a way
// around the loop, a parameter of the block after it must take their place.
type outlivers struct {
	used            dense.Bits
	values          int
	heirs           []ssa.Value // by Value
	known, replaced bool
}

// eachForeignUse calls a function with every operand, and every argument of an edge, that is not in the loop of its value.
func eachForeignUse(f *ssa.Func, loops *analysis.Loops, each func(use *ssa.Value, isLeaving bool)) {
	for b := range ssa.Block(len(f.Blocks)) {
		here := loops.Of(b)
		check := func(uses []ssa.Value, user analysis.Loop) {
			for i, v := range uses {
				if home := f.Home[v]; home != ssa.NoBlock && (home != b || user != here) && (loops.Of(home) != here || user != here) {
					each(&uses[i], loops.Of(home) == here)
				}
			}
		}
		for _, v := range f.Block(b).Insts {
			check(f.Args(v), here)
		}
		for _, e := range f.Block(b).Succs {
			check(f.Edge(e).Args, loops.Of(f.Edge(e).To))
		}
	}
}

func (o *outlivers) find(f *ssa.Func, loops *analysis.Loops) {
	if o.known {
		return
	}
	o.values, o.known, o.replaced = len(f.Insts), true, false
	o.used.Reset(o.values)
	eachForeignUse(f, loops, func(use *ssa.Value, _ bool) { o.used.Add(int(*use)) })
}

func (o *outlivers) replace(v, heir ssa.Value) {
	if !o.replaced {
		o.heirs, o.replaced = dense.Zeroed(o.heirs, o.values), true
	}
	o.heirs[v] = heir
}

// finish makes the replacements.
func (o *outlivers) finish(f *ssa.Func, loops *analysis.Loops) {
	if !o.known || !o.replaced {
		return
	}
	eachForeignUse(f, loops, func(use *ssa.Value, isLeaving bool) {
		if !isLeaving && int(*use) < o.values && o.heirs[*use] != ssa.NoValue {
			*use = o.heirs[*use]
		}
	})
}
