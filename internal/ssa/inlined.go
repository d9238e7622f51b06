package ssa

// FirstInlinedPos is the first of the positions that a function gives to code
// which it took from others. A front end that allows inlining stays below it.
const FirstInlinedPos Pos = 15 << 28

// CallSite names an inlined call of a function, counting from 1.
type CallSite int32

// NotInlined is the site of a function's own code.
const NotInlined CallSite = 0

// InlinedCall is a call that was replaced by the callee's code.
type InlinedCall struct {
	Callee Symbol
	At     Origin // of the call
}

// Origin is a position of the front end's, and the innermost inlined call that it lies in.
type Origin struct {
	Source Pos
	Site   CallSite
}

// OriginOf resolves the position of an instruction of f. Following
// [Func.InlinedAt] from its site gives the chain of calls that lead there.
func (f *Func) OriginOf(pos Pos) Origin {
	if pos < FirstInlinedPos || len(f.Origins) == 0 {
		return Origin{Source: pos}
	}
	return f.Origins[pos-FirstInlinedPos]
}

// InlinedAt returns the call of a site other than NotInlined.
func (f *Func) InlinedAt(site CallSite) InlinedCall { return f.InlinedCalls[site-1] }

// NewCallSite adds an inlined call.
func (f *Func) NewCallSite(call InlinedCall) CallSite {
	f.InlinedCalls = append(f.InlinedCalls, call)
	return CallSite(len(f.InlinedCalls))
}

// InlinedPos returns a position for an origin.
func (f *Func) InlinedPos(origin Origin) Pos {
	if n := len(f.Origins); n == 0 || f.Origins[n-1] != origin {
		f.Origins = append(f.Origins, origin)
	}
	return FirstInlinedPos + Pos(len(f.Origins)-1)
}

// OwnPos returns the place in the function's own source that v comes from, which is a call if v was inlined.
func (f *Func) OwnPos(v Value) Pos {
	origin := f.OriginOf(f.Pos[v])
	for origin.Site != NotInlined {
		origin = f.InlinedAt(origin.Site).At
	}
	return origin.Source
}
