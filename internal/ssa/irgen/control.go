package irgen

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

// maxRepeats bounds the product of the trip counts of nested loops.
const maxRepeats = 48

// target is a block and the types of its parameters.
type target struct {
	block ssa.Block
	types []ssa.Type
}

func (g *generator) newTarget(types ...ssa.Type) target {
	block := g.Func.NewBlock()
	g.Func.Block(block).Cold = g.oneIn(10)
	for _, t := range types {
		g.Func.AddParam(block, t)
	}
	return target{block, types}
}

func (g *generator) newJoin() target {
	return g.newTarget(g.typeList(g.program.types, oneOf(g.dice, 1, 3, 3, 18))...)
}

func (g *generator) edgeTo(t target) ssa.Destination {
	return ssa.Destination{Block: t.block, Args: g.pickAll(t.types)}
}

func (g *generator) jumpTo(t target) { g.Jump(t.block, g.pickAll(t.types)...) }

func (g *generator) enter(t target) {
	g.SetBlock(t.block)
	g.add(g.Func.Block(t.block).Params...)
}

// scope fills t with a few statements and ends it. What it computes is out of reach afterwards.
func (g *generator) scope(t target, end func()) {
	start := len(g.pool)
	g.enter(t)
	g.body()
	g.observeSince(start)
	end()
	g.pool = g.pool[:start]
}

func (g *generator) body() {
	g.depth++
	for n := g.IntN(oneOf(g.dice, 2, 4, 8)); n > 0 && g.statementsLeft > 0; n-- {
		g.statement()
	}
	g.depth--
}

// fork ends the block with n edges. Each leads straight to a join, or to an arm that goes on to it or to a later arm.
func (g *generator) fork(n int, end func([]ssa.Destination)) {
	join := g.newJoin()
	var arms []target
	edges := make([]ssa.Destination, n)
	for i := range edges {
		to := join
		if !g.oneIn(4) {
			to = g.newTarget(g.typeList(g.program.types, oneOf(g.dice, 0, 0, 2))...)
			arms = append(arms, to)
		}
		edges[i] = g.edgeTo(to)
	}
	end(edges)
	for i, arm := range arms {
		g.scope(arm, func() {
			g.jumpTo(oneOf(g.dice, join, join, join, oneOf(g.dice, append(slices.Clip(arms[i+1:]), join)...)))
		})
	}
	if g.oneIn(16) { // nothing leads here
		g.scope(g.newTarget(), func() { g.jumpTo(join) })
	}
	g.enter(join)
}

func (g *generator) ifElse() {
	g.fork(2, func(edges []ssa.Destination) { g.Branch(g.condition(), edges[0], edges[1]) })
}

func (g *generator) switchOn() { g.fork(1+g.IntN(6), g.dispatch) }

// lookUp emits a switch that only chooses a constant, but perhaps in its default.
func (g *generator) lookUp() {
	t, limit := g.intType(), oneOf[uint64](g.dice, 2, 4, 16, 200)
	join, edges := g.newTarget(t), make([]ssa.Destination, 2+g.IntN(4))
	for i := range edges {
		edges[i] = ssa.Destination{Block: join.block, Args: []ssa.Value{g.Const(t, g.Uint64N(limit))}}
	}
	if g.oneIn(3) {
		edges[0] = g.edgeTo(join)
	}
	g.dispatch(edges)
	g.enter(join)
}

// dispatch ends the block with a switch.
func (g *generator) dispatch(edges []ssa.Destination) {
	cases := make([]uint32, oneOf(g.dice, g.IntN(4), g.IntN(20), 4, 8, 16))
	for i := range cases {
		cases[i] = g.Uint32N(uint32(len(edges)))
	}
	index := g.resize(ssa.I32, g.pick(g.intType()))
	if !g.oneIn(5) {
		index = g.with(ssa.OpAnd, index, oneOf[uint64](g.dice, 3, 7, 15))
	}
	if g.oneIn(5) {
		index = g.with(ssa.OpSub, index, 2)
	}
	g.Switch(index, edges, cases)
}

// repeat runs fill, whose code may run up to the given number of times, which is at least one.
func (g *generator) repeat(fill func(times int)) {
	outer := g.repeats
	times := 1 + g.IntN(min(12, maxRepeats/outer))
	g.repeats *= times
	fill(times)
	g.repeats = outer
}

// loop emits a counted loop that tests at its top or its bottom, and may break.
func (g *generator) loop() {
	g.repeat(func(times int) {
		t, step := g.intType(), oneOf[uint64](g.dice, 1, 1, 1, 4, ^uint64(0))
		first := oneOf[uint64](g.dice, 0, 0, 1, 13, g.scalar(t))
		trips := g.Const(t, uint64(times))
		if g.oneIn(2) {
			trips = g.with(ssa.OpAdd, g.with(ssa.OpAnd, g.pick(t), uint64(times-1)), 1)
		}
		limit := g.with(ssa.OpAdd, g.with(ssa.OpMul, trips, step), first)
		goesOn := ssa.Ne
		if first < 64 && step < 64 { // nothing wraps, even in an i8
			goesOn = oneOf(g.dice, ssa.Ne, ssa.SLt, ssa.ULt)
		}
		g.countedLoop(counting{g.Const(t, first), limit, step, goesOn, g.oneIn(2)}, func(ssa.Value) {})
	})
}

// counting says how a loop's counter runs.
type counting struct {
	first, limit ssa.Value
	step         uint64
	goesOn       ssa.Cond
	testsAtTop   bool
}

// countedLoop calls begin at the start of the loop's body.
func (g *generator) countedLoop(c counting, begin func(counter ssa.Value)) {
	goesOn := func(i ssa.Value) ssa.Value { return g.Compare(c.goesOn, i, c.limit) }
	header, exit, start := g.newJoin(), g.newJoin(), len(g.pool)
	entering := g.edgeTo(header)
	counter := g.Func.AddParam(header.block, g.Func.Type(c.first))
	g.Jump(header.block, append(entering.Args, c.first)...)
	g.enter(header)
	g.counters = append(g.counters, counter)
	if c.testsAtTop {
		g.continueIf(goesOn(counter), exit)
	}
	begin(counter)
	if g.body(); g.oneIn(4) {
		g.continueIf(g.condition(), exit)
		g.body()
	}
	g.observeSince(start)
	back, next := g.backEdge(header), g.with(ssa.OpAdd, counter, c.step)
	if back.Args = append(back.Args, next); c.testsAtTop {
		g.Jump(back.Block, back.Args...)
	} else {
		g.Branch(goesOn(next), back, g.edgeTo(exit))
	}
	g.pool, g.counters = g.pool[:start], g.counters[:len(g.counters)-1]
	g.enter(exit)
}

// backEdge often passes the header's own parameters in another order, which makes cycles of moves.
func (g *generator) backEdge(header target) ssa.Destination {
	edge, params := g.edgeTo(header), g.Func.Block(header.block).Params[:len(header.types)]
	for i, param := range params {
		if j := g.IntN(len(params)); header.types[i] == header.types[j] {
			edge.Args[i], edge.Args[j] = params[j], param
		}
	}
	return edge
}

func (g *generator) continueIf(cond ssa.Value, otherwise target) {
	rest := g.newTarget()
	g.Branch(cond, g.edgeTo(rest), g.edgeTo(otherwise))
	g.enter(rest)
}

// tangle emits blocks that go to one another at random until their fuel is spent. The graph is usually irreducible.
func (g *generator) tangle() {
	g.repeat(func(times int) {
		fuel, exit := g.Func.NewVar(ssa.I32), g.newJoin()
		knots := make([]target, 2+g.IntN(3))
		for i := range knots {
			knots[i] = g.newTarget(g.typeList(g.program.types, 3)...)
		}
		anyKnot := func() ssa.Destination { return g.edgeTo(oneOf(g.dice, knots...)) }
		g.Set(fuel, g.Const(ssa.I32, uint64(times)))
		g.Branch(g.condition(), g.edgeTo(knots[0]), g.edgeTo(knots[1]))
		for _, knot := range knots {
			g.scope(knot, func() {
				g.Set(fuel, g.with(ssa.OpSub, g.Get(fuel), 1))
				if g.continueIf(g.Get(fuel), exit); g.oneIn(3) {
					g.dispatch([]ssa.Destination{anyKnot(), anyKnot(), anyKnot()})
				} else {
					g.Branch(g.condition(), anyKnot(), anyKnot())
				}
			})
		}
		g.enter(exit)
	})
}

// rarely returns a condition that seldom holds.
func (g *generator) rarely() ssa.Value {
	return g.Compare(ssa.Eq, g.with(ssa.OpAnd, g.pick(ssa.I32), 31), g.Const(ssa.I32, 1+g.Uint64N(30)))
}

// trapCondition returns one that never holds, unless the program may trap.
func (g *generator) trapCondition() ssa.Value {
	if g.risks() {
		return g.condition()
	}
	word := g.Int32N(areaSize / 8)
	at := g.areas[inputArea].at(8 * word)
	return g.Compare(ssa.Eq, g.Load(ssa.I64, at), g.Const(ssa.I64, g.Uint64())) // one chance in 2^64
}

// trapCode leaves out stack overflow, which is the runtime's to report.
func (g *generator) trapCode() ssa.TrapCode {
	return ssa.TrapCode(g.IntN(int(ssa.TrapStackOverflow)))
}

func (g *generator) trapIf() { g.TrapIf(g.trapCondition(), g.trapCode()) }

func (g *generator) earlyExit() {
	cond, end := g.rarely, g.leave
	if g.oneIn(2) {
		cond, end = g.trapCondition, func() { g.Trap(g.trapCode()) }
	}
	g.exitIf(cond(), end)
}

func (g *generator) exitIf(cond ssa.Value, end func()) {
	out, rest := g.newTarget(), g.newTarget()
	g.Branch(cond, g.edgeTo(out), g.edgeTo(rest))
	g.scope(out, end)
	g.enter(rest)
}

// call calls a later function, so that there is no recursion.
func (g *generator) call() {
	signatures := g.program.signatures
	later := len(signatures) - int(g.symbol) - 1
	if later == 0 || g.callsLeft < g.repeats {
		return
	}
	g.callsLeft -= g.repeats
	callee := g.symbol + 1 + ssa.Symbol(oneOf(g.dice, 0, g.IntN(later)))
	signature := signatures[callee]
	args := append([]ssa.Value{g.memory, g.scratch()}, g.pickAll(signature.Params[2:])...)
	if !g.oneIn(3) {
		g.add(g.Call(callee, signature, args, nil)...)
		return
	}
	address := g.SymbolAddr(callee)
	if twin := callee + 1; int(twin) < len(signatures) && signatures[twin] == signature {
		address = g.Select(g.condition(), address, g.SymbolAddr(twin))
	}
	g.add(g.CallIndirect(address, signature, args, nil)...)
}

func (g *generator) callHost() {
	g.add(g.CallHost(g.pick(g.Func.Pointer), g.pick(g.Func.Pointer), g.pick(g.Func.Pointer)))
}

func (g *generator) poll() { g.Emit(ssa.Inst{Op: ssa.OpPoll}) }

// pressure keeps more values alive than there are registers, across a call or other statements.
func (g *generator) pressure() {
	var live []ssa.Value
	for _, t := range g.typeList(g.program.types, 40) {
		live = append(live, g.Load(t, g.areas[firstWorkArea].at(g.Int32N(areaSize-16))))
	}
	g.add(live[:len(live)/4]...)
	oneOf(g.dice, g.call, g.callHost, g.poll, g.body)()
	g.store() // or the loads could sink to their uses
	g.Shuffle(len(live), func(i, j int) { live[i], live[j] = live[j], live[i] })
	for _, v := range live {
		g.observe(v)
	}
}
