package codegen

import (
	"math/bits"
	"path"
	"slices"
	"strings"

	"github.com/honejit/hone/internal/codegen/mach"
)

// This file estimates the cycles of a block on an out-of-order core whose caches
// always hit and whose branches are always predicted.
//
// Every instruction pays for its slots in the front end. If one kind of execution
// unit, or one chain of dependent instructions, takes longer than the front end
// does, the instructions that make up that bottleneck share most of the excess.
// Not all of it: otherwise an instruction beside the bottleneck would be free, and
// its removal would not show.

// The core, which is much like the current large ones of AMD, Intel and Arm.
const (
	dispatchWidth  = 6 // micro-ops a cycle
	loadsPerCycle  = 3
	storesPerCycle = 1 // two only at best
	loadLatency    = 4
	// window is how many instructions can wait at once, and so hide each other's latency.
	window = 96
	// exposure is the part of a bottleneck's excess that is charged.
	exposure = 0.875
)

// Unit is a kind of execution unit.
type Unit uint8

// The units.
const (
	NoUnit Unit = iota // renaming or the memory access is all there is to do
	IntUnit
	BranchUnit
	MultiplyUnit
	DivideUnit
	VectorUnit
	loadUnit
	storeUnit
	numUnits
)

// Cost is what a class of instructions costs when its operands are in registers.
type Cost struct {
	MicroOps uint8 // at least 1
	Latency  uint8
	Unit     Unit
	Busy     float32 // the reciprocal throughput: cycles that it takes of all such units together
}

// Flags stands for the condition flags in a [Work]. On no target is it a register that carries values.
const Flags mach.Reg = 31

// Work describes an instruction to the perf score.
type Work struct {
	Cost
	Loads, Stores bool
	Reads, Writes mach.RegSet
	Address       mach.RegSet // what a load waits for
}

// Names are patterns for [path.Match], with spaces between them, by which a table of costs picks out instructions.
type Names string

// Match reports whether any of the patterns matches a mnemonic.
func (n Names) Match(mnemonic string) bool {
	return slices.ContainsFunc(strings.Fields(string(n)), func(pattern string) bool {
		matches, _ := path.Match(pattern, mnemonic) // a malformed pattern matches nothing
		return matches
	})
}

// step is an instruction of the block being scored.
type step struct {
	Work
	line int32
	// Of the longest chain that ends here:
	length float32
	after  int32 // the step before this one, or noStep
}

const noStep = -1

// scorer collects a block's instructions, and gives their lines cycles.
type scorer struct {
	steps []step
}

// busy returns how long the instruction occupies each kind of unit.
func (w *Work) busy() (cycles [numUnits]float32) {
	cycles[w.Unit] = w.Busy
	if w.Loads {
		cycles[loadUnit] = 1.0 / loadsPerCycle
	}
	if w.Stores {
		cycles[storeUnit] = 1.0 / storesPerCycle
	}
	return cycles
}

// score ends the block. One that repeats is taken to feed its own next run.
func (s *scorer) score(lines []Line, repeats bool) {
	if len(s.steps) == 0 {
		return
	}
	var dispatch float32
	for i := range s.steps {
		step := &s.steps[i]
		lines[step.line].Cycles = float32(step.MicroOps) / dispatchWidth
		dispatch += lines[step.line].Cycles
	}
	unit, pressure := s.busiestUnit()
	ends, latency := s.slowestChain(repeats)
	excess := exposure * (max(pressure, latency) - dispatch)
	switch {
	case excess <= 0:
	case pressure >= latency:
		for i := range s.steps {
			lines[s.steps[i].line].Cycles += excess * s.steps[i].busy()[unit] / pressure
		}
	default:
		s.chargeChain(lines, ends, excess)
	}
	s.steps = s.steps[:0]
}

func (s *scorer) busiestUnit() (busiest Unit, cycles float32) {
	var totals [numUnits]float32
	for i := range s.steps {
		for unit, busy := range s.steps[i].busy() {
			totals[unit] += busy
		}
	}
	for unit, total := range totals {
		if total > cycles {
			busiest, cycles = Unit(unit), total
		}
	}
	return busiest, cycles
}

// slowestChain returns the chain that holds the block up longest, as the register
// that it leads from and back to, and for how long. Only such a chain cannot overlap
// with itself. NoReg stands for the longest chain of all, which the rest of
// the window hides in part.
func (s *scorer) slowestChain(repeats bool) (through mach.Reg, cycles float32) {
	_, length := s.trace(mach.NoReg)
	through, cycles = mach.NoReg, length*min(float32(len(s.steps))/window, 1)
	if !repeats {
		return through, cycles
	}
	var inputs, written mach.RegSet
	for i := range s.steps {
		step := &s.steps[i]
		inputs |= (step.Reads | step.Address) &^ written
		written |= step.Writes
	}
	for r := range (inputs & written).All {
		if _, length := s.trace(r); length > cycles {
			through, cycles = r, length
		}
	}
	return through, cycles
}

// trace links up the longest chain from a register's value on entry to its value
// on exit, or the longest of all for NoReg. It returns its last step and its length.
func (s *scorer) trace(through mach.Reg) (last int32, length float32) {
	var writers [mach.NumRegs]int32 // each 1 more than a step
	reached, anywhere := through.Set(), through == mach.NoReg
	if anywhere {
		reached = ^reached
	}
	last = noStep
	for i := range s.steps {
		step := &s.steps[i]
		inputs := (step.Reads | step.Address) & reached
		if inputs == 0 && !anywhere {
			reached &^= step.Writes
			continue
		}
		s.link(step, inputs, &writers)
		reached |= step.Writes
		for set := step.Writes; set != 0; set &= set - 1 {
			writers[bits.TrailingZeros64(uint64(set))] = int32(i) + 1
		}
		if anywhere && step.length > length || step.Writes.Has(through) {
			last, length = int32(i), step.length
		}
	}
	if !anywhere && !reached.Has(through) {
		return noStep, 0
	}
	return last, length
}

// link puts a step after the one that it waits longest for.
func (s *scorer) link(step *step, inputs mach.RegSet, writers *[mach.NumRegs]int32) {
	start := float32(0)
	step.after = noStep
	for r := range inputs.All {
		writer, ready := writers[r]-1, float32(0)
		if writer != noStep {
			ready = s.steps[writer].length
		}
		if step.Address.Has(r) {
			ready += loadLatency
		}
		if ready > start {
			start, step.after = ready, writer
		}
	}
	step.length = start + float32(step.Latency)
}

// chargeChain shares cycles among the steps of a chain, by their latencies.
func (s *scorer) chargeChain(lines []Line, through mach.Reg, cycles float32) {
	last, length := s.trace(through)
	for i := last; i != noStep; i = s.steps[i].after {
		step := &s.steps[i]
		latency := step.length
		if step.after != noStep {
			latency -= s.steps[step.after].length
		}
		lines[step.line].Cycles += cycles * latency / length
	}
}
