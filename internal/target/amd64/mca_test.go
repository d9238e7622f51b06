package amd64_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front/wasm/translate"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/testenv"
)

const (
	mcaCPU        = "znver4"
	mcaIterations = 100
	smallestBlock = 4 // instructions
)

func TestScoreAgreesWithMCAOnWorkloads(t *testing.T) {
	dir := os.Getenv("HONE_WORKLOADS")
	if dir == "" {
		t.Skip("set HONE_WORKLOADS to a folder of .wasm files")
	}
	paths, err := filepath.Glob(filepath.Join(dir, "*.wasm"))
	if err != nil {
		t.Fatal(err)
	}
	var blocks []block
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		unit, err := translate.Read(source, modern)
		if err != nil {
			t.Fatal(err)
		}
		blocks = addHottest(t, blocks, unit, testenv.Count(t, "HONE_HOT_BLOCKS", 40))
	}
	compareWithMCA(t, blocks)
}

func TestScoreAgreesWithMCAOnRandomPrograms(t *testing.T) {
	var blocks []block
	for seed := uint64(0); len(blocks) < 250 && seed < 1000; seed++ {
		blocks = addHottest(t, blocks, randomUnit{irgen.New(seed, irgen.Options{})}, 3)
	}
	compareWithMCA(t, blocks)
}

// block is a run of instructions with one weight and no label.
type block struct {
	text   string
	size   int
	weight float32
	cycles float64
}

// addHottest adds the n blocks of a unit that have the highest weights, of those that are
// new, run more than once a call, are not tiny, and have no call, which llvm-mca cannot time.
func addHottest(t *testing.T, blocks []block, unit compile.Unit, n int) []block {
	byText := map[string]block{}
	eachListing(t, unit, compile.Options{Platform: modern}, func(r listed) {
		for _, b := range repeatedBlocks(r.Listing.Lines) {
			if b.size >= smallestBlock && !strings.Contains(b.text, "call ") && b.weight > byText[b.text].weight {
				byText[b.text] = b
			}
		}
	})
	for _, b := range blocks {
		delete(byText, b.text)
	}
	hottest := slices.SortedFunc(maps.Values(byText), func(x, y block) int {
		return cmp.Or(cmp.Compare(y.weight, x.weight), cmp.Compare(x.text, y.text))
	})
	return append(blocks, hottest[:min(n, len(hottest))]...)
}

func repeatedBlocks(lines []codegen.Line) (blocks []block) {
	for len(lines) > 0 {
		b := block{weight: lines[0].Weight}
		var text strings.Builder
		for ; b.size < len(lines) && lines[b.size].Kind == codegen.InstLine && lines[b.size].Weight == b.weight && b.weight > 1; b.size++ {
			fmt.Fprintln(&text, standalone(lines[b.size].Text))
			b.cycles += float64(lines[b.size].Cycles)
		}
		if b.text = text.String(); b.size > 0 {
			blocks = append(blocks, b)
		}
		lines = lines[max(b.size, 1):]
	}
	return blocks
}

var totalCyclesPattern = regexp.MustCompile(`Total Cycles: +(\d+)`)

func compareWithMCA(t *testing.T, blocks []block) {
	source := []byte(intelSyntax)
	for _, b := range blocks {
		source = fmt.Appendf(source, "# LLVM-MCA-BEGIN\n%s# LLVM-MCA-END\n", b.text)
	}
	report := testenv.Pipe(t, string(source), "llvm-mca-19", "-mtriple=x86_64-linux", "-mcpu="+mcaCPU,
		fmt.Sprint("-iterations=", mcaIterations), "-instruction-info=false", "-resource-pressure=false")
	totals := totalCyclesPattern.FindAllStringSubmatch(report, -1)
	if len(blocks) < 200 || len(totals) != len(blocks) {
		t.Fatalf("llvm-mca timed %d of %d blocks, and 200 are needed", len(totals), len(blocks))
	}
	var ours, theirs, oursEach, theirsEach, sizes []float64
	for i, b := range blocks {
		total, err := strconv.ParseFloat(totals[i][1], 64)
		if err != nil {
			t.Fatal(err)
		}
		cycles, size := total/mcaIterations, float64(b.size)
		ours, theirs, sizes = append(ours, b.cycles), append(theirs, cycles), append(sizes, size)
		oursEach, theirsEach = append(oursEach, b.cycles/size), append(theirsEach, cycles/size)
	}
	perBlock, perInstruction := spearman(ours, theirs), spearman(oursEach, theirsEach)
	t.Logf("rank correlation over %d blocks: %.3f per instruction, %.3f per block (%.3f for counting instructions)",
		len(blocks), perInstruction, perBlock, spearman(sizes, theirs))
	if !(perInstruction >= 0.7 && perBlock >= 0.9) {
		t.Error("want at least 0.7 per instruction and 0.9 per block")
	}
}

// spearman returns the correlation between the ranks of two series.
func spearman(xs, ys []float64) float64 {
	xs, ys = centredRanks(xs), centredRanks(ys)
	var xy, xx, yy float64
	for i, x := range xs {
		xy, xx, yy = xy+x*ys[i], xx+x*x, yy+ys[i]*ys[i]
	}
	return xy / math.Sqrt(xx*yy)
}

// centredRanks returns ranks whose mean is zero. Ties share the mean of theirs.
func centredRanks(values []float64) []float64 {
	ranks := make([]float64, len(values))
	for i, value := range values {
		for _, other := range values {
			ranks[i] += float64(cmp.Compare(value, other)) / 2
		}
	}
	return ranks
}

func TestSpearman(t *testing.T) {
	// The ranks are 1, 2.5, 2.5, 4 and 4, 2, 3, 1.
	got, want := spearman([]float64{1, 5, 5, 90}, []float64{8, 3, 4, 0}), -4.5/math.Sqrt(4.5*5)
	if math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}
