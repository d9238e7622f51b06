package irgen

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// maxCalls bounds the calls that one call of a function makes.
const maxCalls = 8

// generator builds one function.
type generator struct {
	ssa.Builder
	dice
	program *Program
	symbol  ssa.Symbol

	pool       []entry   // values that dominate the current place; never an address
	variables  []ssa.Var // that any statement may write
	checksum   ssa.Var   // of what has been observed
	counters   []ssa.Value
	memory     ssa.Value
	areas      []area
	aggregates []area
	oldPinned  ssa.Value // to be restored, or NoValue

	statementsLeft int
	callsLeft      int // counted as they may run, not as they are written
	repeats        int // how often the current place may run in one call
	depth          int
}

type entry struct {
	value ssa.Value
	nan   ssa.Type // unless Void, the value or its lanes of this type may be any NaN
	used  bool
}

func (p *Program) build(symbol ssa.Symbol, f *ssa.Func) {
	f.Reset(p.Name(symbol), p.signatures[symbol], p.options.Pointer)
	f.Memory = ssa.Memory{Region: kernelRegion, LeastLength: kernelSize, Unguarded: p.isUnguarded}
	g := &generator{dice: newDice(p.seed, uint64(symbol)), program: p, symbol: symbol, callsLeft: maxCalls, repeats: 1}
	g.statementsLeft = g.statements()
	g.Start(f)
	g.prologue()
	for g.statementsLeft > 0 {
		g.statement()
	}
	if g.callsLeft == maxCalls {
		g.call() // or the later functions might never run
	}
	g.observeSince(0)
	g.leave()
}

func (g *generator) prologue() {
	params := g.Func.Block(ssa.Entry).Params
	g.memory = params[0]
	switch {
	case g.program.pinsMemory && g.symbol == 0:
		g.oldPinned = g.Emit(ssa.Inst{Op: ssa.OpReadPinned, Type: g.Func.Pointer})
		g.writePinned(g.memory)
	case g.program.pinsMemory:
		g.memory = g.Pinned(0)
	}
	g.addMemoryAreas()
	if g.symbol != 0 {
		g.areas = append(g.areas, area{base: params[1], size: scratchSize})
		g.add(params[2:]...)
	}
	for range g.IntN(3) {
		if !g.program.options.NoSlots {
			g.addSlot()
		}
	}
	for range g.IntN(3) {
		if !g.program.options.NoSlots {
			g.addAggregate()
		}
	}
	g.checksum = g.Func.NewVar(ssa.I64)
	for _, t := range g.typeList(g.program.types, 8) {
		if t == ssa.V128 && g.program.options.Wide {
			t = oneOf(g.dice, t, ssa.V256)
		}
		g.variables = append(g.variables, g.Func.NewVar(t))
	}
}

func (g *generator) writePinned(v ssa.Value) {
	g.Emit(ssa.Inst{Op: ssa.OpWritePinned, Args: [3]ssa.Value{v}})
}

// leave publishes what the function has observed, and returns.
func (g *generator) leave() {
	for _, variable := range g.variables {
		if !g.oneIn(4) {
			g.observe(g.Get(variable))
		}
	}
	at := g.areas[resultArea].at(8 * int32(g.symbol))
	g.Store(at, g.mix(g.Load(ssa.I64, at), g.Get(g.checksum)))
	results := g.pickAll(g.Func.Signature.Results)
	if g.oldPinned != ssa.NoValue {
		g.writePinned(g.oldPinned)
	}
	g.Return(results...)
}

func (g *generator) statement() {
	g.statementsLeft--
	if g.program.hasPositions {
		g.Pos = ssa.Pos(g.IntN(1000))
	}
	switch roll := g.IntN(100); {
	case roll == 0, roll < 12 && g.program.options.Kernels:
		g.kernelLoop()
	case roll < 34:
		g.operation()
	case roll < 58:
		g.idiom()
	case roll < 72:
		oneOf(g.dice, g.load, g.store, g.store, g.update, g.storeCompare, g.storeThenLoad, g.conditionalStore, g.quotientAndRemainder, g.halvesAsFloats, g.useAggregate, g.useAggregate, g.wordFromBytes)()
	case roll < 79:
		g.useVariable()
	case roll < 86:
		oneOf(g.dice, g.call, g.call, g.call, g.callHost, g.poll, g.trapIf, g.pressure)()
	case g.depth < 4:
		oneOf(g.dice, g.ifElse, g.ifElse, g.rangeTest, g.switchOn, g.lookUp, g.loop, g.loop, g.arrayLoop, g.arrayLoop, g.sweepLoop, g.sweepLoop, g.tangle, g.earlyExit)()
	}
}

func (g *generator) useVariable() {
	if len(g.variables) == 0 {
		return
	}
	variable := oneOf(g.dice, g.variables...)
	if !g.oneIn(3) {
		g.add(g.Get(variable))
	}
	g.Set(variable, g.pick(g.Func.Vars[variable]))
}

// add offers values to later statements.
func (g *generator) add(values ...ssa.Value) {
	for _, v := range values {
		g.pool = append(g.pool, entry{value: v})
	}
}

func (g *generator) intType() ssa.Type { return oneOf(g.dice, g.program.ints...) }

func (g *generator) anyType() ssa.Type { return oneOf(g.dice, g.program.types...) }

func (g *generator) has(t ssa.Type) bool { return slices.Contains(g.program.types, t) }

func (g *generator) constant(t ssa.Type) ssa.Value {
	if t.IsVector() {
		return g.Func.VectorConst(t, g.vector(g.laneType()))
	}
	return g.Const(t, g.scalar(t))
}

// pick returns an operand whose bits are all determined.
func (g *generator) pick(t ssa.Type) ssa.Value { return g.pickLoose(t, ssa.Void) }

// pickLoose returns an operand for an operation that treats all NaNs of a type alike.
func (g *generator) pickLoose(t, nan ssa.Type) ssa.Value {
	if g.oneIn(7) {
		return g.constant(t)
	}
	for i := len(g.pool) - 1; i >= 0; i-- {
		if e := &g.pool[i]; g.Func.Type(e.value) == t && (!e.used && !g.oneIn(4) || g.oneIn(4)) {
			if e.used = true; e.nan == nan {
				return e.value
			}
			return g.canonical(*e)
		}
	}
	v := g.input(t)
	if g.oneIn(2) { // otherwise the load has one use, and may become a memory operand
		g.pool = append(g.pool, entry{value: v, used: true})
	}
	return v
}

func (g *generator) pickAll(types []ssa.Type) []ssa.Value {
	values := make([]ssa.Value, len(types))
	for i, t := range types {
		values[i] = g.pick(t)
	}
	return values
}

// canonical returns e's value with any unspecified NaN replaced by a known one.
func (g *generator) canonical(e entry) ssa.Value {
	v := e.value
	if e.nan == ssa.Void {
		return v
	}
	nan := g.Const(e.nan, eval.CanonicalNaN(e.nan))
	if g.Func.Type(v) == e.nan {
		return g.Select(g.Compare(ssa.FNe, v, v), nan, v)
	}
	isNaN := g.lanewise(ssa.OpVCmp, e.nan, uint64(ssa.FNe), v, v)
	return g.lanewise(ssa.OpVBitSelect, ssa.Void, 0, g.splat(g.Func.Type(v), e.nan, nan), v, isNaN)
}

func (g *generator) splat(t, part ssa.Type, x ssa.Value) ssa.Value {
	return g.Emit(ssa.Inst{Op: ssa.OpSplat, Type: t, Part: part, Args: [3]ssa.Value{x}})
}

func (g *generator) lanewise(op ssa.Op, part ssa.Type, imm uint64, args ...ssa.Value) ssa.Value {
	in := ssa.Inst{Op: op, Type: max(g.Func.Type(args[0]), ssa.V128), Part: part, Imm: imm}
	copy(in.Args[:], args)
	return g.Emit(in)
}

// observeSince makes the outcome depend on the unused values from a place in the
// pool onward, but for a few that stay dead. It also observes some used ones:
// a use may lose most of their bits, but another spoils patterns that need a single use.
func (g *generator) observeSince(start int) {
	rarity := oneOf(g.dice, 1, 2, 12)
	for _, e := range g.pool[start:] {
		if e.used && g.oneIn(rarity) || !e.used && !g.oneIn(12) {
			g.observe(g.canonical(e))
		}
	}
}

// observe makes the outcome depend on every bit of v.
func (g *generator) observe(v ssa.Value) {
	t := g.Func.Type(v)
	switch {
	case g.oneIn(3):
		const checksums = 64
		g.Store(g.areas[resultArea].at(checksums+16*g.Int32N((areaSize-checksums-16)/16)), v)
	case t == ssa.V256:
		g.observe(g.half(v, 0))
		g.observe(g.half(v, 1))
	case t.IsVector():
		for lane := range uint64(2) {
			g.observe(g.Emit(ssa.Inst{Op: ssa.OpExtractLane, Type: ssa.I64, Part: ssa.I64, Args: [3]ssa.Value{v}, Imm: lane}))
		}
	case t.IsFloat():
		g.observe(g.Convert(ssa.OpBitcast, bitsOf(t), v))
	default:
		g.Set(g.checksum, g.mix(g.Get(g.checksum), g.resize(ssa.I64, v)))
	}
}

// mix loses nothing of either operand.
func (g *generator) mix(sum, v ssa.Value) ssa.Value {
	return g.Binary(oneOf(g.dice, ssa.OpAdd, ssa.OpXor, ssa.OpSub), g.with(ssa.OpRotL, sum, 7), v)
}

// with applies an operation to x and a constant.
func (g *generator) with(op ssa.Op, x ssa.Value, y uint64) ssa.Value {
	return g.Binary(op, x, g.Const(g.Func.Type(x), y))
}

// resize truncates or extends an integer, with or without its sign.
func (g *generator) resize(t ssa.Type, v ssa.Value) ssa.Value {
	switch from := g.Func.Type(v); {
	case from > t:
		return g.Convert(ssa.OpTrunc, t, v)
	case from < t:
		return g.Convert(oneOf(g.dice, ssa.OpZExt, ssa.OpSExt), t, v)
	}
	return v
}

func bitsOf(float ssa.Type) ssa.Type { return float - ssa.F32 + ssa.I32 }

// flag gives v a flag half of the time. The caller knows that the promise holds.
func (g *generator) flag(v ssa.Value, flags ssa.Flags) ssa.Value {
	if g.oneIn(2) {
		g.Func.Inst(v).Flags |= flags
	}
	return v
}

// risks reports whether to leave out the guard against a trap.
func (g *generator) risks() bool { return g.program.mayTrap && g.oneIn(3) }
