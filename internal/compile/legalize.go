package compile

import (
	"github.com/honejit/hone/internal/legalize"
	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/tuning"
)

var (
	foldSplitKnob      = tuning.NewSwitch("fold-split", true, "Fold the scalar code that has replaced vectors or i64, and remove what is dead")
	hoistAddressesKnob = tuning.NewSwitch("hoist-addresses", true, "Move out of a loop the sums that have replaced indexes")
)

// These passes run only for a CPU that lacks something.
var (
	splitVectors     = &pass{name: "split-vectors", run: (*worker).splitVectors, wanted: lacking(legalize.Vectors)}
	splitInt64       = &pass{name: "split-int64", run: (*worker).splitInt64, wanted: lacking(legalize.Int64)}
	foldSplit        = &pass{name: foldSplitKnob.Name, run: (*worker).foldSplit, wanted: lacking(legalize.Vectors | legalize.Int64), knob: &foldSplitKnob}
	expandOperations = &pass{name: "expand-operations", run: (*worker).expandOperations, wanted: lacking(legalize.Operations)}
	addIndexes       = &pass{name: "add-indexes", run: (*worker).addIndexes, wanted: lacking(legalize.Indexes)}
	hoistAddresses   = &pass{name: hoistAddressesKnob.Name, run: hoistInvariants.run, wanted: lacking(legalize.Indexes), knob: &hoistAddressesKnob}
	maskShiftCounts  = &pass{name: "mask-shift-counts", run: (*worker).maskShiftCounts, wanted: lacking(legalize.ShiftMasks)}
)

// lacking limits a pass to the CPUs that lack any of some things.
func lacking(things legalize.Lacks) func(*worker) bool {
	return func(w *worker) bool { return things&w.legalizer.Lacks() != 0 }
}

func (w *worker) splitVectors() error {
	w.wasSplit = w.legalizer.SplitVectors(&w.ir) || w.wasSplit
	return nil
}

func (w *worker) splitInt64() error {
	w.wasSplit = w.legalizer.SplitInt64(&w.ir) || w.wasSplit
	return nil
}

// foldSplit relies on folding to make no vector, nor an i64 in a function with 32-bit pointers, where there was none.
func (w *worker) foldSplit() error {
	if w.wasSplit {
		opt.Fold(&w.context)
		opt.DropUnreadMasks(&w.context)
		opt.RemoveDeadCode(&w.context)
	}
	return nil
}

func (w *worker) addIndexes() error {
	w.legalizer.AddIndexes(&w.ir)
	return nil
}

func (w *worker) expandOperations() error {
	w.legalizer.ExpandOperations(&w.ir)
	return nil
}

func (w *worker) maskShiftCounts() error {
	w.legalizer.MaskShiftCounts(&w.ir)
	return nil
}
