package opt

import "github.com/honejit/hone/internal/ssa"

// asksIfConstant reports whether v is what C's __builtin_constant_p has left for the folder to decide.
func (p *folder) asksIfConstant(v ssa.Value) bool {
	in := p.f.Inst(v)
	return in.Op == ssa.OpIntrinsic && in.Intrinsic() == ssa.IsConstant
}

func (p *folder) answerIfConstant(question ssa.Value) ssa.Value {
	if p.f.Inst(p.f.Args(question)[0]).Op == ssa.OpConst {
		return p.f.Const(ssa.I32, 1)
	}
	return p.f.Const(ssa.I32, 0)
}
