package opt

import (
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// recurrences spots the loops that carry a hash or the like, for much less than it takes to read them as expressions.
type recurrences struct {
	sources []sources // by Value; all zero between calls
}

// sources has a bit for each of the first parameters of the header that a value is computed from.
type sources struct {
	any       uint16
	scrambled uint16 // by way of a product, shift or rotation
}

func (s *sources) add(other sources) {
	s.any, s.scrambled = s.any|other.any, s.scrambled|other.scrambled
}

// scrambles reports whether the next value of a parameter comes from the last by a step that no
// reduction has. The blocks are those of an inner loop, in order, and back is its only back edge.
func (r *recurrences) scrambles(f *ssa.Func, blocks []ssa.Block, back *ssa.EdgeData) (found bool) {
	r.sources = dense.Sized(r.sources, len(f.Insts))
	for i, param := range f.Block(back.To).Params {
		r.sources[param].any = 1 << i
	}
	for _, b := range blocks {
		r.follow(f, b, b == back.To)
	}
	for i, next := range back.Args {
		found = found || r.sources[next].scrambled>>i&1 != 0
	}
	for _, b := range blocks {
		for _, list := range [...][]ssa.Value{f.Block(b).Params, f.Block(b).Insts} {
			for _, v := range list {
				r.sources[v] = sources{}
			}
		}
	}
	return found
}

func (r *recurrences) follow(f *ssa.Func, b ssa.Block, isHeader bool) {
	block := f.Block(b)
	for i := 0; i < len(block.Params) && !isHeader; i++ {
		for _, e := range block.Preds {
			r.sources[block.Params[i]].add(r.sources[f.Edge(e).Args[i]])
		}
	}
	for _, v := range block.Insts {
		s := &r.sources[v]
		for _, arg := range f.Args(v) {
			s.add(r.sources[arg])
		}
		switch f.Inst(v).Op {
		case ssa.OpMul, ssa.OpShl, ssa.OpLShr, ssa.OpAShr, ssa.OpRotL, ssa.OpRotR:
			s.scrambled = s.any
		}
	}
}
