package opt

import "github.com/honejit/hone/internal/tuning"

// This file has the limits that hold where code is to be small as well as fast. Each bounds
// the instructions that a pass may add, or sets them against the instructions that it saves.

// FrugalKnob lets a driver set [Context.Frugal].
var FrugalKnob = tuning.NewSwitch("frugal", true, "In C for arm64, weigh the code that inlining, unrolling, vectorizing, cloning and alignment add; -O3 turns it off")

var (
	frugalHotLimit  = tuning.NewNumber("frugal.inline-size-limit", 40, "the most that inline.hot-size-limit is then")
	frugalUnrolling = tuning.NewNumber("frugal.unroll-growth-limit", 16,
		"instructions that unrolling may then add to a loop, unless that puts a local array in registers")
	frugalPayback = tuning.NewNumber("frugal.vector-payback", 3,
		"iterations within which vectors must then save as many instructions as they add; 0 turns the test off")
)

// IsFrugal reports whether the function is to be kept small. One that a profile saw run is not.
func (c *Context) IsFrugal() bool { return c.Frugal && c.Func.Entries == 0 }
