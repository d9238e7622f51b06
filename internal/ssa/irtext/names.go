// Package irtext prints the IR as text, and parses it back.
//
//	func clamp(v0: i32) -> (i32) {
//	b0:
//	    v1: i32 = cmp slt, v0, 0
//	    branch v1, b1(0) !weight=0.1, b1(v0) !weight=0.9
//	b1(v2: i32):
//	    return v2
//	}
//
// The file docs/ir.md describes the syntax.
package irtext

import (
	"slices"
	"strconv"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// Names knows what [Print] calls the parts of a function, until the function changes.
type Names struct {
	f      *ssa.Func
	order  []ssa.Block
	blocks []int32 // printed numbers, or unnamed
	values []int32
	stable bool
}

const unnamed = -1

// NewNames numbers the blocks and values of f in print order. The function may be broken.
func NewNames(f *ssa.Func) *Names {
	n := &Names{
		f:      f,
		blocks: dense.Filled[int32](nil, len(f.Blocks), unnamed),
		values: dense.Filled[int32](nil, len(f.Insts), unnamed),
	}
	if searchable(f) {
		for _, b := range f.Dominators().Order {
			n.addBlock(b)
		}
	}
	for b := range ssa.Block(len(f.Blocks)) {
		if b == ssa.Entry || len(f.Blocks[b].Insts) > 0 {
			n.addBlock(b)
		}
	}
	var next int32
	for _, b := range n.order {
		for _, v := range slices.Concat(f.Blocks[b].Params, f.Blocks[b].Insts) {
			if within(f.Insts, v) && f.Type(v) != ssa.Void && n.values[v] == unnamed {
				n.values[v] = next
				next++
			}
		}
	}
	return n
}

// StableNames calls blocks and values by their handles, so that each keeps its
// name from pass to pass. Its lines leave out positions, which their reader can look up.
func StableNames(f *ssa.Func) *Names {
	n := NewNames(f)
	n.stable = true
	for _, numbers := range [...][]int32{n.blocks, n.values} {
		for handle, number := range numbers {
			if number != unnamed {
				numbers[handle] = int32(handle)
			}
		}
	}
	return n
}

func (n *Names) addBlock(b ssa.Block) {
	if within(n.blocks, b) && n.blocks[b] == unnamed {
		n.blocks[b] = int32(len(n.order))
		n.order = append(n.order, b)
	}
}

// searchable reports whether every edge can be followed, in both directions.
func searchable(f *ssa.Func) bool {
	dangles := func(e ssa.Edge) bool {
		return !within(f.Edges, e) || !within(f.Blocks, f.Edges[e].From) || !within(f.Blocks, f.Edges[e].To)
	}
	return len(f.Blocks) > 0 && !slices.ContainsFunc(f.Blocks, func(b ssa.BlockData) bool {
		return slices.ContainsFunc(b.Succs, dangles) || slices.ContainsFunc(b.Preds, dangles)
	})
}

func within[T any, Handle ~int32](table []T, h Handle) bool { return 0 <= h && int(h) < len(table) }

// Block returns the label of b. A block that is not printed is "b?" and its handle.
func (n *Names) Block(b ssa.Block) string { return numbered("b", n.blocks, int32(b)) }

// Value returns v as it is written in an operand. A value that is neither
// floating nor defined in a printed block is "v?" and its handle.
func (n *Names) Value(v ssa.Value) string { return n.operand(v, ssa.Void) }

func numbered(prefix string, numbers []int32, handle int32) string {
	if !within(numbers, handle) || numbers[handle] == unnamed {
		return prefix + "?" + strconv.Itoa(int(handle))
	}
	return prefix + strconv.Itoa(int(numbers[handle]))
}

// operand writes v where a bare number would have the implied type.
func (n *Names) operand(v ssa.Value, implied ssa.Type) string {
	if within(n.f.Insts, v) {
		switch in := n.f.Inst(v); in.Op {
		case ssa.OpConst:
			if text, ok := formatConst(n.f, in); ok && in.Type == implied {
				return text
			} else if ok {
				return in.Type.String() + " " + text
			}
		case ssa.OpPinned:
			return "pinned(" + decimal(in.Imm) + ")"
		case ssa.OpSlotAddr:
			return "&s" + decimal(in.Imm)
		case ssa.OpSymbolAddr:
			return "@" + decimal(in.Imm)
		}
	}
	return numbered("v", n.values, int32(v))
}

func decimal(x uint64) string { return strconv.FormatUint(x, 10) }
