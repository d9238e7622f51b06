package diff

import (
	"bytes"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/report"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/tuning"
)

type randomUnit struct{ *irgen.Program }

func (u randomUnit) NewTranslator() compile.Translator { return u.Build }

func settingsOf(t *testing.T, assignments ...string) compile.Options {
	settings, err := tuning.ParseSettings(assignments...)
	if err != nil {
		t.Fatal(err)
	}
	return compile.Options{Platform: abi.Platform{Arch: abi.AMD64, Portable: true}, Settings: settings}
}

// TestTotalsAgreeWithTheRest sums the rows of "hone asm --json", and checks those against the linked code.
func TestTotalsAgreeWithTheRest(t *testing.T) {
	base, next := settingsOf(t, "fold=false"), settingsOf(t)
	diffs := 0
	for seed := range uint64(10) {
		unit := randomUnit{irgen.New(seed, irgen.Options{})}
		sum := func(options compile.Options) (size, instructions int) {
			var output bytes.Buffer
			listings := report.Listings{JSON: true, Failed: func(err error) { t.Error(err) }}
			image, errLinked := compile.Compile(t.Context(), unit, options)
			errListed := listings.Write(t.Context(), &output, unit, options)
			rows, err := decodeRows(output.Bytes())
			if errLinked != nil || errListed != nil || err != nil {
				t.Fatal(errLinked, errListed, err)
			}
			for i, row := range rows {
				if span := image.Funcs[i]; row.CodeBytes != int(span.End-span.Start) {
					t.Errorf("seed %d: %s has %d bytes, but is linked at %v", seed, row.Name, row.CodeBytes, span)
				}
				size, instructions = size+row.CodeBytes, instructions+row.Instructions
			}
			return size, instructions
		}
		comparison := Comparison{Base: base, New: next, Levels: []compile.Level{compile.O2}, Top: 2,
			Open: func(string) (compile.Unit, error) { return unit, nil }}
		r, err := comparison.Run(t.Context(), []string{"random"})
		if err != nil {
			t.Fatal(err)
		}
		baseSize, baseCount := sum(base)
		size, count := sum(next)
		if diffs += r.FunctionsWithDiffs; r.CodeBytes != (Both[int]{baseSize, size}) || r.CodeBytesDelta != size-baseSize ||
			r.RegressedBytes-r.ImprovedBytes != r.CodeBytesDelta || r.InstructionsDelta != count-baseCount {
			t.Errorf("seed %d: got %+v; the rows go from %d to %d bytes, and %d to %d instructions", seed, r.Totals, baseSize, size, baseCount, count)
		}
	}
	if diffs < 10 {
		t.Errorf("only %d functions have diffs", diffs)
	}
}

// TestScoringLeavesTheCodeAlone holds that a function which is encoded again for its listing gets the same bytes.
func TestScoringLeavesTheCodeAlone(t *testing.T) {
	for seed := range uint64(30) {
		unit := randomUnit{irgen.New(seed, irgen.Options{})}
		inspector := compile.NewInspector(unit, settingsOf(t))
		for symbol := range ssa.Symbol(unit.NumFuncs()) {
			code, err := inspector.Compile(symbol)
			if err != nil {
				t.Fatal(err)
			}
			first := bytes.Clone(code.Bytes)
			if _, err := inspector.List(true); err != nil || !bytes.Equal(first, code.Bytes) {
				t.Errorf("seed %d, function %d: the code changed, with error %v", seed, symbol, err)
			}
		}
	}
}

func TestOneSidedFailureIsOnlyMissing(t *testing.T) {
	r := newResult(&Comparison{})
	tally := r.begin(&batch{path: "f"}, nil, nil)
	compiled, failed := &report.Function{Name: "g", CodeBytes: 100, Hash: "1"}, &report.Function{Name: "g", Error: "broken"}
	tally.add(outcome{base: failed, new: compiled})
	tally.add(outcome{base: compiled, new: failed})
	want := noTotals
	if want.Missing = 2; r.Totals != want || r.Failures[0].Side != baseSide || r.Failures[1].Side != newSide {
		t.Errorf("got %+v and %+v", r.Totals, r.Failures)
	}
}

func TestNumbers(t *testing.T) {
	for want, got := range map[string]cell{
		"-123,456": delta(-123456), "+1,000": delta(1000), "999": count(999),
		"-0.000025%": change(4_000_000, 3_999_999), "+50.00%": change(2, 3), "": change(0, 5),
	} {
		if got.Text != want {
			t.Errorf("got %q, want %q", got.Text, want)
		}
	}
}
