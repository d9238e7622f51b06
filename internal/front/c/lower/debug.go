package lower

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/ssa"
)

// This file notes statements, scopes and variables in [ssa.Debug]. It must build
// nothing, not even a constant, so that the code is the same without it.

// debugState is what lowering a function keeps for debug information.
type debugState struct {
	scope     int32
	variables map[*ast.Object]int32
	pieces    map[ssa.Var]int32
}

// isPlain reports whether the code is to suit a debugger, whether or not there is debug information.
func (l *lowerer) isPlain() bool { return l.unit.options.Plain && !l.object.Is(ast.AlwaysInline) }

func (l *lowerer) startDebug() {
	if !l.unit.options.Debug {
		return
	}
	l.Func.StartDebug(l.object, l.Pos)
	l.debug = debugState{variables: map[*ast.Object]int32{}, pieces: map[ssa.Var]int32{}}
	l.noteVariables(l.object.Body.Params)
}

func (l *lowerer) finishDebug() {
	if l.Func.Debug != nil {
		l.Func.FinishDebug()
	}
}

func (l *lowerer) noteVariables(objects []*ast.Object) {
	for _, o := range objects {
		if o.Storage == ast.Auto && o.Name != "" {
			l.debug.variables[o] = l.Func.Debug.AddVariable(ssa.Variable{Source: o, Scope: l.debug.scope, Size: max(o.Type.Size(), 1)})
		}
	}
}

// enterScope begins the scope of a block, and returns the one to go back to.
func (l *lowerer) enterScope(b *ast.Block) (outer int32) {
	outer = l.debug.scope
	if l.Func.Debug == nil || b.Scope == nil {
		return outer
	}
	if b != l.object.Body.Block {
		l.debug.scope = l.Func.Debug.AddScope(ssa.Scope{Source: b.Scope, Parent: outer})
	}
	l.noteVariables(b.Scope.Vars)
	return outer
}

// beginStatement marks a place for the debugger to stop at. With no position, it only ends the last.
func (l *lowerer) beginStatement(pos token.Pos) {
	if l.Func.Debug != nil && l.Block() != ssa.NoBlock {
		l.BeginStatement(ssa.Pos(pos), l.debug.scope)
	}
}

// noteVar says that an IR variable holds o, or its address.
func (l *lowerer) noteVar(o *ast.Object, kind ssa.PieceKind, variable ssa.Var) ssa.Var {
	if number, named := l.debug.variables[o]; named {
		d := l.Func.Debug
		l.debug.pieces[variable] = d.AddPiece(ssa.Piece{Kind: kind, Variable: number, Var: variable, Size: d.Variables[number].Size})
	}
	return variable
}

// noteAddress says where o stays.
func (l *lowerer) noteAddress(o *ast.Object, address ssa.Value) ssa.Value {
	if number, named := l.debug.variables[o]; named {
		l.Func.Debug.Variables[number].Home = address
	}
	return address
}

// Set gives an IR variable a new value.
func (l *lowerer) Set(variable ssa.Var, v ssa.Value) {
	l.Builder.Set(variable, v)
	l.bind(variable, v)
}

func (l *lowerer) bind(variable ssa.Var, v ssa.Value) {
	if piece, named := l.debug.pieces[variable]; named {
		l.Func.Bind(piece, v)
	}
}

// noteArrival says what a parameter is until it is put in its place p. It returns
// the overlay that stands for a place in memory meanwhile, or -1.
func (l *lowerer) noteArrival(param *ast.Object, p place, incoming []ssa.Value) (overlay int32) {
	number, named := l.debug.variables[param]
	if !named {
		return -1
	}
	v := ssa.Unknown
	if formOf(param.Type) == formScalar {
		v = incoming[0]
	}
	if p.inVariable {
		l.Func.BindOnEntry(l.debug.pieces[p.variable], v)
		return -1
	}
	d := l.Func.Debug
	overlay = d.AddPiece(ssa.Piece{Kind: ssa.Overlay, Variable: number, Size: d.Variables[number].Size})
	l.Func.BindOnEntry(overlay, v)
	return overlay
}
