package opt

import (
	"github.com/honejit/hone/internal/opt/lanes"
	"github.com/honejit/hone/internal/ssa"
)

// C extends an int to index an array. Where all that makes the int promises not to wrap,
// the extension moves inward to the invariants, and no guard need show that the index stays in range:
//
//	sext (add row, j !no_signed_wrap)    =>    add (sext row), (a counter of i64)

// address returns the node of the base or the index of an access.
func (r *loopReader) address(v ssa.Value) lanes.Node {
	if r.f.Type(v) == ssa.I64 {
		if n := r.exactly(v, maxAddressDepth); n != lanes.None {
			return n
		}
	}
	return r.node(v)
}

// exactly returns an integer as an i64, if it is made of counters and invariants by arithmetic that is the same at that width.
func (r *loopReader) exactly(v ssa.Value, depth int) lanes.Node {
	f, l, in := r.f, &r.lanes, *r.f.Inst(v)
	isExact := func(v ssa.Value) bool { return in.Type == ssa.I64 || f.Inst(v).Flags&ssa.FlagNoSignedWrap != 0 }
	switch n, counter := r.node(v), r.induction.CounterOf(v); {
	case !l.Varies(n), in.Type == ssa.I64 && l.Expr(n).Op == lanes.OpCounter:
		return r.signExtended(n)
	case counter != nil && isExact(counter.Next):
		step := f.Inst(f.Inst(counter.Next).Args[1]).Imm
		return l.Counter(r.signExtended(l.Outside(f.Edge(r.guards.entry).Args[counter.Place])), in.Type.Signed(step))
	case depth == 0:
	case in.Op == ssa.OpSExt:
		return r.exactly(in.Args[0], depth-1)
	case !isExact(v):
	case in.Op == ssa.OpShl:
		if count, ok := f.IntConst(in.Args[1]); ok {
			return r.combined(ssa.OpMul, r.exactly(in.Args[0], depth-1), l.Const(ssa.I64, 1<<(count%uint64(in.Type.Bits()))))
		}
	case in.Op == ssa.OpAdd, in.Op == ssa.OpSub, in.Op == ssa.OpMul:
		return r.combined(in.Op, r.exactly(in.Args[0], depth-1), r.exactly(in.Args[1], depth-1))
	}
	return lanes.None
}

func (r *loopReader) signExtended(n lanes.Node) lanes.Node {
	if r.lanes.Expr(n).Type == ssa.I64 {
		return n
	}
	return r.lanes.Make(lanes.Expr{Op: ssa.OpSExt, Type: ssa.I64, Args: [3]lanes.Node{n}})
}

func (r *loopReader) combined(op ssa.Op, x, y lanes.Node) lanes.Node {
	if x == lanes.None || y == lanes.None {
		return lanes.None
	}
	return r.lanes.Binary(op, x, y)
}
