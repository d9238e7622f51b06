package analysis_test

import (
	"math"
	"testing"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irgen"
)

// graph returns a function whose block i has the successors succs[i]. One without any returns, or traps if it is listed.
func graph(succs [][]ssa.Block, traps ...ssa.Block) (*ssa.Func, *analysis.Loops) {
	f, b := new(ssa.Func), new(ssa.Builder)
	f.Reset("", &ssa.Signature{Params: []ssa.Type{ssa.I32}}, ssa.I64)
	b.Start(f)
	for range len(succs) - 1 {
		f.NewBlock()
	}
	for i, to := range succs {
		switch b.SetBlock(ssa.Block(i)); {
		case len(to) == 2:
			b.Branch(f.Block(ssa.Entry).Params[0], ssa.Destination{Block: to[0]}, ssa.Destination{Block: to[1]})
		case len(to) == 1:
			b.Jump(to[0])
		case len(traps) > 0 && traps[0] == ssa.Block(i):
			b.Trap(ssa.TrapUnreachable)
		default:
			b.Return()
		}
	}
	loops := new(analysis.Loops)
	loops.Find(f)
	new(analysis.Weights).Estimate(f, loops)
	return f, loops
}

func TestNestedLoops(t *testing.T) {
	f, loops := graph([][]ssa.Block{{1}, {5, 2}, {3, 4}, {2}, {1}, {}})
	for b, want := range []struct {
		depth  int32
		weight float64
	}{{0, 1}, {1, 8}, {2, 56}, {2, 49}, {1, 7}, {0, 1}} {
		depth, weight := loops.Data[loops.Of(ssa.Block(b))].Depth, float64(f.Blocks[b].Weight)
		if depth != want.depth || math.Abs(weight/want.weight-1) > 0.1 {
			t.Errorf("block %d has depth %d and weight %v, want %+v", b, depth, weight, want)
		}
	}
}

func TestALoopWithTwoEntriesIsIrreducible(t *testing.T) {
	_, loops := graph([][]ssa.Block{{1, 2}, {2}, {1, 3}, {}})
	if loop := loops.Of(1); loop == analysis.Body || loop != loops.Of(2) || !loops.Data[loop].Irreducible {
		t.Errorf("got loops %+v", loops.Data)
	}
}

func TestWhatLeadsOnlyToATrapIsCold(t *testing.T) {
	f, _ := graph([][]ssa.Block{{1}, {2, 3}, {4}, {1, 5}, {}, {}}, 4)
	for b, want := range []bool{false, false, true, false, true, false} {
		if block := f.Blocks[b]; block.Cold != want || want != (block.Weight < 0.1) {
			t.Errorf("block %d: cold is %v at weight %v", b, block.Cold, block.Weight)
		}
	}
}

func TestOrderKeepsDominatorsFirstAndLoopsTogether(t *testing.T) {
	var loops analysis.Loops
	irreducible := 0
	for seed := range uint64(200) {
		for _, f := range irgen.New(seed, irgen.Options{}).Funcs() {
			loops.Find(f)
			place := map[ssa.Block]int32{}
			for i, b := range loops.Order {
				if _, seen := place[f.Dominators().Idom(b)]; !seen && b != ssa.Entry {
					t.Fatalf("seed %d: block %d comes before its dominator", seed, b)
				}
				place[b] = int32(i)
			}
			for loop, data := range loops.Data {
				for b, at := range place {
					inside := data.Start <= at && at < data.End
					if inside != loops.Contains(analysis.Loop(loop), b) || inside && !data.Irreducible && !f.Dominators().Dominates(data.Header, b) {
						t.Fatalf("seed %d: block %d is misplaced for loop %+v", seed, b, data)
					}
				}
				if data.Irreducible {
					irreducible++
				}
			}
		}
	}
	if irreducible == 0 {
		t.Error("no program had an irreducible loop")
	}
}
