package codegen

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/honejit/hone/internal/codegen/mach"
)

// listBlock lists a block of the given weight.
func listBlock(weight float32, block []Work) *Listing {
	e := Emitter{Listing: new(Listing)}
	e.Listing.enter(weight)
	for _, work := range block {
		e.List(work, func() string { return "" })
	}
	e.Listing.endCode(0)
	return e.Listing
}

func TestCyclesGoToTheBottleneck(t *testing.T) {
	const slot = 1.0 / dispatchWidth
	a, b := mach.Reg(0).Set(), mach.Reg(1).Set()
	free := Cost{MicroOps: 1}
	idle := Work{Cost: free}
	store := Work{Cost: free, Stores: true}
	chase := Work{Cost: free, Loads: true, Address: a, Writes: a}
	square := Work{Cost: Cost{MicroOps: 1, Latency: 3, Unit: MultiplyUnit, Busy: 1}, Reads: a, Writes: a}
	restart := Work{Cost: free, Reads: b, Writes: a}
	excess := func(bottleneck, slots float64) float64 { return exposure * (bottleneck - slots*slot) }
	for _, c := range []struct {
		name   string
		weight float32
		block  []Work
		extra  []float64 // beyond each instruction's slot
	}{
		{"front end", 8, []Work{idle, idle}, []float64{0, 0}},
		{"stores", 8, []Work{store, idle, store}, []float64{excess(2, 3) / 2, 0, excess(2, 3) / 2}},
		{"carried chain", 8, []Work{chase, store, square}, []float64{excess(7, 3) * 4 / 7, 0, excess(7, 3) * 3 / 7}},
		{"broken chain", 8, []Work{square, restart}, []float64{excess(1, 2), 0}},
		{"runs once", 1, []Work{chase, square}, []float64{0, excess(1, 2)}},
	} {
		listing, total := listBlock(c.weight, c.block), 0.0
		for i, extra := range c.extra {
			if got := float64(listing.Lines[i].Cycles); math.Abs(got-slot-extra) > 1e-4 {
				t.Errorf("%s: instruction %d takes %v cycles, want %v", c.name, i, got, slot+extra)
			}
			total += float64(c.weight) * (slot + extra)
		}
		if got := listing.PerfScore(); math.Abs(got-total) > 1e-3 {
			t.Errorf("%s: the score is %v, want %v", c.name, got, total)
		}
	}
}

func TestRemovingAnInstructionLowersTheScore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	register := func() mach.RegSet { return mach.Reg(random.IntN(5)).Set() }
	for range 3000 {
		block := make([]Work, 1+random.IntN(20))
		for i := range block {
			cost := Cost{1, uint8(random.IntN(6)), Unit(random.IntN(int(loadUnit))), float32(random.IntN(5)) / 4}
			block[i] = Work{Cost: cost, Stores: random.IntN(6) == 0, Reads: register(), Writes: register()}
			block[i].Reads |= register()
			if random.IntN(4) == 0 {
				block[i].Loads, block[i].Address = true, register()
			}
		}
		// It must overwrite only what it reads, or its removal would join chains that it kept apart.
		removed, weight := random.IntN(len(block)), float32(1+random.IntN(2))
		block[removed].Writes &= block[removed].Reads
		before := listBlock(weight, block).PerfScore()
		after := listBlock(weight, slices.Delete(slices.Clone(block), removed, removed+1)).PerfScore()
		if gain := (before - after) / float64(weight); gain < (1-exposure)/dispatchWidth-1e-4 {
			t.Fatalf("removing instruction %d of %+v gains %v cycles", removed, block, gain)
		}
	}
}
