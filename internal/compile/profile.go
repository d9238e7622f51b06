package compile

import (
	"fmt"

	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/profile"
	"github.com/honejit/hone/internal/tuning"
)

var (
	profilesUsed  = tuning.NewMetric("profiles_used", "functions compiled with counts from a profile")
	profilesStale = tuning.NewMetric("profiles_stale", "functions whose counts were ignored, because their code has changed")
)

// translateFunc has the front end build a function, and then adds counters or counts to it.
func (w *worker) translateFunc() error {
	if err := w.translate(w.symbol, &w.ir); err != nil {
		return err
	}
	switch arch := w.options.Platform.Arch; {
	case w.ir.Pointer.Size() != arch.PointerSize():
		return fmt.Errorf("%s has pointers of type %v, which %s has not", w.unit.Name(w.symbol), w.ir.Pointer, arch)
	case w.rewrite != nil:
		w.rewrite(&w.ir)
	case w.options.Counters != nil:
		shape := profile.ShapeOf(&w.ir)
		if place, wanted := w.options.Counters(w.symbol, shape); wanted {
			w.instrumenter.Instrument(&w.ir, shape, place)
		}
	case w.options.Profile != nil:
		if w.finder == nil {
			w.finder = w.options.Profile.For(w.unit)
		}
		w.applyCounts(w.finder.Find(w.symbol, profile.ShapeOf(&w.ir)))
	case w.options.Counts != nil:
		w.applyCounts(w.options.Counts(w.symbol), false)
	}
	return nil
}

func (w *worker) applyCounts(counts *profile.Counts, stale bool) {
	switch {
	case counts != nil && profile.Apply(&w.ir, counts):
		w.record.Count(profilesUsed)
		if w.levelOf(w.symbol) != O0 {
			opt.Devirtualize(&w.context, counts.Calls)
		}
	case counts != nil || stale:
		w.record.Count(profilesStale)
		if w.record.Explaining {
			w.record.Decide("ignored the profile: the function has changed since it was counted")
		}
	}
}
