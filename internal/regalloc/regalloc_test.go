package regalloc_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/regalloc"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// Package compile runs the allocator on random programs, and runs the results.
// The tests here pin what it makes of small shapes, and that Check notices faults.

// registers has three that calls destroy, and one that they keep.
var registers = mach.Registers{Order: [...][]mach.Reg{{0, 1, 2, 3}, nil}, CalleeSaved: mach.SetOf(3)}

const someOp mach.Opcode = 1

// builder makes a machine function, a block at a time and in order.
type builder struct{ mach.Func }

func newBuilder() *builder {
	b := new(builder)
	b.Reset(&registers)
	b.Loops = append(b.Loops, mach.Loop{})
	return b
}

func (b *builder) values(n int) (vregs []mach.VReg) {
	for range n {
		vregs = append(vregs, b.NewVReg(mach.VRegData{Type: ssa.I64}))
	}
	return vregs
}

func (b *builder) block(weight float32) {
	insts, edges := int32(len(b.Insts)), int32(len(b.Edges))
	b.Blocks = append(b.Blocks, mach.Block{Weight: weight, Insts: mach.Range{Start: insts, End: insts}, Succs: mach.Range{Start: edges, End: edges}})
}

func (b *builder) inst(traits mach.Traits, operands ...mach.Operand) {
	start := int32(len(b.Operands))
	b.Operands = append(b.Operands, operands...)
	b.Insts = append(b.Insts, mach.Inst{Op: someOp, Traits: traits, Operands: mach.Range{Start: start, End: int32(len(b.Operands))}})
	b.Blocks[len(b.Blocks)-1].Insts.End++
}

func (b *builder) def(vregs ...mach.VReg) {
	for _, v := range vregs {
		b.inst(0, mach.Operand{VReg: v, Mode: mach.Def})
	}
}

func (b *builder) use(vregs ...mach.VReg) {
	for _, v := range vregs {
		b.inst(0, mach.Operand{VReg: v, Mode: mach.Use})
	}
}

// edge adds a successor to the current block, and its terminator before the first.
func (b *builder) edge(to int32, weight float32, copies ...mach.Copy) {
	block, start := &b.Blocks[len(b.Blocks)-1], int32(len(b.Copies))
	if block.Succs.Len() == 0 {
		b.inst(0)
	}
	b.Copies = append(b.Copies, copies...)
	b.Edges = append(b.Edges, mach.Edge{From: int32(len(b.Blocks) - 1), To: to, Weight: weight, Copies: mach.Range{Start: start, End: int32(len(b.Copies))}})
	block.Succs.End++
}

func (b *builder) allocate(t *testing.T, assignments ...string) {
	t.Helper()
	b.inst(0)
	b.FindPreds()
	settings, err := tuning.ParseSettings(assignments...)
	if err != nil {
		t.Fatal(err)
	}
	var record tuning.Record
	record.Reset()
	new(regalloc.Allocator).Allocate(&b.Func, settings, &record)
	if err := regalloc.Check(&b.Func); err != nil {
		t.Fatal(err)
	}
}

// cost returns how many moves run for each call of the function.
func (b *builder) cost() (total float32) {
	for _, block := range b.Blocks {
		total += block.Weight * float32(block.Moves.Len())
	}
	for _, edge := range b.Edges {
		total += edge.Weight * float32(edge.Moves.Len())
	}
	return total
}

// counter builds the example of the package comment, with a call of the given weight.
func counter(callWeight float32) *builder {
	b := newBuilder()
	v := b.values(3)
	b.block(1)
	b.def(v[0])
	b.edge(1, 1, mach.Copy{Param: v[1], Arg: v[0]})
	b.block(8)
	b.inst(0, mach.Operand{VReg: v[2], Mode: mach.DefEarly}, mach.Operand{VReg: v[1], Mode: mach.UseTied})
	b.edge(2, callWeight)
	b.edge(3, 8-callWeight)
	b.block(callWeight)
	b.inst(mach.Calls)
	b.edge(3, callWeight)
	b.block(8)
	b.edge(1, 7, mach.Copy{Param: v[1], Arg: v[2]})
	b.edge(4, 1)
	b.block(1)
	b.use(v[2])
	return b
}

func TestRareCallIsSpilledAround(t *testing.T) {
	const rare = 1.0 / 64
	b := counter(rare)
	if b.allocate(t); b.cost() != 2*rare || b.Used.Has(3) {
		t.Errorf("moves cost %v with registers %b, want a store and a load at the call, and nothing saved", b.cost(), b.Used)
	}
}

func TestFrequentCallIsCrossedInASavedRegister(t *testing.T) {
	b := counter(4)
	if b.allocate(t); b.cost() != 0 || !b.Used.Has(3) {
		t.Errorf("moves cost %v with registers %b, want none, in register 3", b.cost(), b.Used)
	}
}

func TestSpillAllStoresEveryValue(t *testing.T) {
	b := counter(4)
	if b.allocate(t, "allocate.spill-all=true"); b.SpillSize != 3*8 {
		t.Errorf("the spill area has %d bytes, want a place for each of 3 values", b.SpillSize)
	}
}

func TestValuesThatPassThroughALoopGiveWay(t *testing.T) {
	b := newBuilder()
	outer, inner := b.values(4), b.values(4)
	b.block(1)
	b.def(outer...)
	b.edge(1, 1)
	b.block(100)
	b.def(inner...)
	b.use(inner...)
	b.edge(1, 99)
	b.edge(2, 1)
	b.block(1)
	b.use(outer...)
	if b.allocate(t); b.cost() != 8 {
		t.Errorf("moves cost %v, want 4 stores before the loop and 4 loads after it", b.cost())
	}
}

func TestConstantsAreNeverStored(t *testing.T) {
	b := newBuilder()
	constant := b.NewVReg(mach.VRegData{Type: ssa.I64, Home: mach.InConst.At(0)})
	others := b.values(4)
	b.block(1)
	b.inst(0, mach.Operand{VReg: constant, Mode: mach.DefFixed, Loc: mach.InConst.At(0)})
	b.use(constant)
	b.def(others...)
	b.use(others...)
	b.use(others...)
	b.use(constant)
	b.allocate(t)
	if len(b.Moves) != 2 || b.SpillSize != 0 {
		t.Errorf("the moves are %+v, want just the constant loaded twice", b.Moves)
	}
}

// shuffled builds a loop that passes its parameters back to itself in a random order.
func shuffled(random *rand.Rand, n int) *builder {
	b := newBuilder()
	initial, params := b.values(n), b.values(n)
	var enter, repeat []mach.Copy
	for i, from := range random.Perm(n) {
		enter = append(enter, mach.Copy{Param: params[i], Arg: initial[i]})
		repeat = append(repeat, mach.Copy{Param: params[i], Arg: params[from]})
	}
	b.block(1)
	b.def(initial...)
	b.edge(1, 1, enter...)
	b.block(8)
	b.use(params...)
	b.edge(1, 7, repeat...)
	b.edge(2, 1)
	b.block(1)
	b.use(params...)
	return b
}

func TestCyclesOfCopies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	swaps, throughStack := 0, 0
	for i := range 200 {
		b := shuffled(random, 2+i%9)
		b.allocate(t)
		for _, m := range b.Moves {
			if m.Swap {
				swaps++
			} else if !m.From.IsReg() && !m.To.IsReg() {
				throughStack++
			}
		}
	}
	if swaps == 0 || throughStack == 0 {
		t.Errorf("%d swaps and %d moves within the stack, want some of both", swaps, throughStack)
	}
}

func TestCheckFindsFaults(t *testing.T) {
	another := func(loc mach.Loc) mach.Loc { return ((loc.Reg() + 1) % 3).Loc() }
	for _, test := range []struct {
		name, want string
		spoil      func(b *builder)
	}{
		{"lost store", "needed elsewhere", func(b *builder) { b.Moves[0].To = b.Moves[0].From }},
		{"lost load", "destroyed", func(b *builder) { b.Moves[1].From = b.Moves[1].To }},
		{"load into another register", "destroyed", func(b *builder) { b.Moves[1].To = another(b.Moves[1].To) }},
		{"narrow move", "moved as", func(b *builder) { b.Moves[1].Type = ssa.I32 }},
		{"definition elsewhere", "needed elsewhere", func(b *builder) { b.Operands[0].Loc = another(b.Operands[0].Loc) }},
		{"untied operand", "not tied", func(b *builder) { b.Operands[2].Loc = another(b.Operands[2].Loc) }},
		{"use on the stack", "not a register", func(b *builder) { b.Operands[3].Loc = mach.InSpill.At(0) }},
		{"unsaved register", "must not be written", func(b *builder) { b.Operands[0].Loc = mach.Reg(3).Loc() }},
		{"short spill area", "end of the area", func(b *builder) { b.SpillSize = 0 }},
	} {
		b := counter(1.0 / 64)
		b.allocate(t)
		test.spoil(b)
		if err := regalloc.Check(&b.Func); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want an error with %q", test.name, err, test.want)
		}
	}
}

// The later blocks are hotter, so one group grows at its front, through its annex. In
// each block the copy on the edge can go, and the one into the instruction cannot.
func TestCoalescingALongChain(t *testing.T) {
	const blocks = 3000
	b := newBuilder()
	passed := b.values(blocks + 1)
	for i := range int32(blocks) {
		if b.block(float32(1 + i)); i == 0 {
			b.def(passed[0])
		}
		changed := b.values(1)[0]
		b.inst(0, mach.Operand{VReg: changed, Mode: mach.DefEarly}, mach.Operand{VReg: passed[i], Mode: mach.UseTied})
		b.use(changed)
		b.edge(i+1, 1, mach.Copy{Param: passed[i+1], Arg: passed[i]})
	}
	b.block(1)
	b.use(passed[blocks])
	if b.allocate(t); len(b.Moves) != blocks {
		t.Errorf("%d blocks have %d moves", blocks, len(b.Moves))
	}
}
