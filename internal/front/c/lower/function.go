package lower

import (
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// lowerer lowers one function after another, in the same storage.
type lowerer struct {
	ssa.Builder
	unit  *Unit
	types *types.Universe
	progress

	homes      []home      // by Object.Index
	labels     []ssa.Block // by Label.Index; Entry until the label has a block
	stackMarks map[*ast.Object]ssa.Var

	signer    signer
	crossings []crossing
	arguments []typed // of the calls under way, the innermost last
	operands  []ssa.Value
	clusters  []cluster
	table     jumpTable
}

// progress is what starts afresh with each function.
type progress struct {
	object    *ast.Object
	result    crossing
	frameSize int64
	changes   int // counts the assignments, and the starts and ends of statements
	debug     debugState

	breakTo, continueTo ssa.Block
	orphan              ssa.Block
	dispatch            dispatch
	old, operand        value // of the update under way
}

func newLowerer(u *Unit) *lowerer {
	return &lowerer{
		unit: u, types: u.tree.Types, stackMarks: map[*ast.Object]ssa.Var{},
		signer: signer{known: map[string]*ssa.Signature{}, convention: newConvention(u.tree.Types.Model.Arch)},
	}
}

func (l *lowerer) setPos(pos token.Pos) { l.Pos = ssa.Pos(pos) }

func (l *lowerer) translate(symbol ssa.Symbol, f *ssa.Func) (err error) {
	defer catch(&err)
	o := l.unit.objects[symbol]
	l.progress = progress{object: o, orphan: ssa.NoBlock}
	l.homes, l.labels = dense.Zeroed(l.homes, len(o.Body.Locals)), dense.Zeroed(l.labels, len(o.Body.Labels))
	l.arguments = l.arguments[:0]
	clear(l.stackMarks)

	l.setPos(o.Pos)
	f.Reset(l.unit.Name(symbol), l.ownSignature(), ssa.I64)
	f.Module = &l.unit.module
	l.Start(f)
	l.setPos(o.Pos)
	l.startDebug()
	l.receiveParams()
	l.statement(o.Body.Block)
	if l.reachable() {
		l.beginStatement(o.Body.Block.End)
		l.returnStatement(&ast.Return{At: ast.At{Pos: o.Body.Block.End}})
	}
	l.finishDispatch(nil)
	l.finishDebug()
	return nil
}

// ownSignature returns the signature of the function, and notes how each parameter crosses.
func (l *lowerer) ownSignature() *ssa.Signature {
	l.result = l.signer.start(l.object.Type.Elem)
	l.crossings = l.crossings[:0]
	for _, param := range l.object.Body.Params {
		l.crossings = append(l.crossings, l.addParam(param.Type))
	}
	return l.signer.finish(l.object.Type.Variadic, false)
}

func (l *lowerer) receiveParams() {
	incoming := l.Func.Block(ssa.Entry).Params[l.result.pointers:]
	for i, param := range l.object.Body.Params {
		c := &l.crossings[i]
		if incoming = incoming[c.skipped:]; c.pointers > 0 {
			l.homes[param.Index], incoming = home{kind: atItsAddress, address: l.noteAddress(param, incoming[0])}, incoming[1:]
			continue
		}
		if param.Type.Kind == types.Pointer && param.Type.Qual&types.Restrict != 0 {
			l.Func.Restricted |= 1 << (len(l.Func.Signature.Params) - len(incoming))
		}
		p := l.local(param)
		overlay := l.noteArrival(param, p, incoming)
		l.setPos(param.Pos)
		if p.inVariable {
			l.Set(p.variable, l.assemble(param.Type, c, incoming, p.at).low)
		} else if v := l.assemble(param.Type, c, incoming, p.at); formOf(param.Type) != formMemory {
			l.store(param.Type, p.at, v)
		}
		if overlay >= 0 {
			l.Func.Bind(overlay, ssa.NoValue)
		}
		incoming = incoming[c.count:]
	}
}

func (l *lowerer) returnStatement(s *ast.Return) {
	t, c := l.object.Type.Elem, &l.result
	var room [maxPieces]ssa.Value
	results := room[:0]
	switch {
	case s.Value != nil && c.pointers > 0:
		l.returnInMemory(s.Value)
	case s.Value != nil && t.Kind != types.Void:
		results = l.disassemble(results, t, c, l.eval(s.Value))
	case s.Value != nil:
		l.discard(s.Value)
	case c.pointers == 0:
		for _, p := range c.pieces[:c.count] {
			results = append(results, l.Const(p.typ, 0))
		}
	}
	if c.returnsPointer() {
		results = append(results, l.Func.Block(ssa.Entry).Params[0])
	}
	l.unwind(s.Leave)
	if l.setPos(s.Pos); l.reachable() {
		l.Return(results...)
	}
}

// returnInMemory stores a result through the hidden parameters: one for all of
// it, or one for each part of a complex long double.
func (l *lowerer) returnInMemory(e *ast.Expr) {
	hidden := l.Func.Block(ssa.Entry).Params
	if l.result.pointers == 1 {
		l.evalInto(pointerTo(hidden[0]), e)
		return
	}
	re, im := l.parts(e.Type, l.eval(e))
	l.store(e.Type.Elem, pointerTo(hidden[0]), re)
	l.store(e.Type.Elem, pointerTo(hidden[1]), im)
}
