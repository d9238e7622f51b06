package ssa

// DebugGraft copies the debug information of a callee into its caller, for one inlined call.
type DebugGraft struct {
	d      *Debug
	callee *Func
	copies []Value // by the callee's Value: the caller's, or NoValue if it has none
	call   Point

	// What is added to the callee's numbers.
	statement    Statement
	scope, piece int32

	states []State // by the callee's State, once copied
	ghosts map[Value]Value
}

// GraftDebug is for a call whose callee's values have been copied. The callee must be settled.
func (f *Func) GraftDebug(call Value, callee *Func, copies []Value) *DebugGraft {
	d, from := f.Debug, callee.Debug
	g := &DebugGraft{
		d: d, callee: callee, copies: copies, call: d.PointOf(call),
		statement: d.numStatements, scope: int32(len(d.Scopes)), piece: int32(len(d.Pieces)),
		states: make([]State, len(from.nodes)), ghosts: map[Value]Value{},
	}
	d.numStatements += from.numStatements
	d.AddScope(Scope{Source: from.Scopes[0].Source, Parent: g.call.Scope, IsCall: true, Call: g.call.Pos})
	for _, scope := range from.Scopes[1:] {
		scope.Parent += g.scope
		d.AddScope(scope)
	}
	for _, piece := range from.Pieces {
		if piece.Variable != NoVariable {
			piece.Variable += int32(len(d.Variables))
		}
		d.AddPiece(piece)
	}
	for _, variable := range from.Variables {
		variable.Scope, variable.Home = variable.Scope+g.scope, g.value(variable.Home, AllBits)
		d.AddVariable(variable)
	}
	d.Bound = len(d.Pieces)
	return g
}

// CopyPoint gives the copy of one of the callee's instructions its point, at which the caller's variables are as at the call.
func (g *DebugGraft) CopyPoint(original, copied Value) {
	point := g.callee.Debug.PointOf(original)
	if point.Statement == NoStatement {
		return
	}
	point.Quiet = point.Quiet || point.Statement == Prologue
	point.Statement, point.Scope = point.Statement+g.statement, point.Scope+g.scope
	point.State = g.d.Union(g.call.State, g.state(point.State))
	g.d.setPoint(copied, point)
}

func (g *DebugGraft) state(s State) State {
	if s == 0 || g.states[s] != 0 {
		return g.states[s]
	}
	from := g.callee.Debug
	n := from.nodes[s]
	if n.kind == leafNode {
		n.left, n.right = n.left+State(g.piece), State(g.value(Value(n.right), from.Pieces[n.left].Mask()))
	} else {
		n.left, n.right = g.state(n.left), g.state(n.right)
	}
	g.states[s] = g.d.node(n.kind, n.left, n.right)
	return g.states[s]
}

// value returns what stands, in the caller, for the needed bits of a value of the callee.
func (g *DebugGraft) value(v Value, needed uint64) Value {
	v, in := g.callee.Meaning(v, needed)
	switch {
	case v == Unknown:
		return Unknown
	case v > 0 && g.copies[v] != NoValue:
		return g.copies[v]
	case in.Op == OpSlotAddr || in.Op == OpParam || in.Op == OpResult || in.Op.Is(Variadic|Reads):
		return Unknown
	}
	if _, made := g.ghosts[v]; !made {
		ghost := *in
		for i := range formArity[in.Op.Info().Form] {
			ghost.Args[i] = g.value(in.Args[i], AllBits)
		}
		g.ghosts[v] = firstGhost - Value(appended(&g.d.ghosts, ghost))
	}
	return g.ghosts[v]
}
