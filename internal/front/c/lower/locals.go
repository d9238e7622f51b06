package lower

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// maxFrameSize is the most that a function's variables and temporaries may take together.
const maxFrameSize = 1 << 30

// home is where a local variable lives.
type home struct {
	kind     homeKind
	variable ssa.Var
	slot     ssa.Slot
	address  ssa.Value

	loaded   ssa.Value
	loadedAt moment
}

// moment is a stretch of a block in which no statement begins or ends, and nothing is assigned.
type moment struct {
	block   ssa.Block
	changes int
}

type homeKind uint8

const (
	homeless     homeKind = iota // nothing has named it yet
	inVariable                   // a scalar whose address is not taken
	inSlot                       // any other variable of a fixed size
	behindVar                    // a variable-length array: the variable holds its address
	atItsAddress                 // an argument that stays where the caller put it
)

// homeOf returns the home of a local variable, which its first use makes.
func (l *lowerer) homeOf(o *ast.Object) *home {
	h := &l.homes[o.Index]
	switch {
	case h.kind != homeless:
	case o.Type.VLA != nil:
		*h = home{kind: behindVar, variable: l.noteVar(o, ssa.Indirect, l.Func.NewVar(ssa.I64))}
	case formOf(o.Type) == formScalar && !l.needsMemory(o):
		*h = home{kind: inVariable, variable: l.noteVar(o, ssa.Whole, l.Func.NewVar(typeOf(o.Type)))}
	default:
		*h = home{kind: inSlot, slot: l.newSlot(o.Name, o.Type.Size(), variableAlign(o))}
	}
	return h
}

func (l *lowerer) needsMemory(o *ast.Object) bool {
	return l.isPlain() && o.Name != "" && !o.Is(ast.Register) || l.changesUnseen(o)
}

// changesUnseen reports whether anything but an assignment by name may change a variable.
func (l *lowerer) changesUnseen(o *ast.Object) bool {
	return o.Is(ast.AddressTaken) || o.Type.Qual&(types.Volatile|types.Atomic) != 0 || l.object.Body.CallsReturnsTwice
}

// readLocal reads a scalar variable. One that is in memory only for a debugger's sake
// is loaded once between two changes, so that idioms such as a rotate still show.
func (l *lowerer) readLocal(o *ast.Object) value {
	p, h := l.local(o), l.homeOf(o)
	if p.inVariable || l.changesUnseen(o) {
		return l.read(p)
	}
	if now := (moment{l.Block(), l.changes}); h.loaded == ssa.NoValue || h.loadedAt != now {
		h.loaded, h.loadedAt = l.read(p).low, now
	}
	return scalar(h.loaded)
}

// variableAlign adds the ABI's rule for large arrays to a variable's alignment.
func variableAlign(o *ast.Object) int64 {
	if o.Type.Kind == types.Array && o.Type.Size() >= abi.CMaxAlign {
		return max(o.Align(), abi.CMaxAlign)
	}
	return o.Align()
}

// local returns the place of a local variable.
func (l *lowerer) local(o *ast.Object) place {
	switch h := l.homeOf(o); h.kind {
	case inVariable:
		return place{typ: o.Type, inVariable: true, variable: h.variable}
	case inSlot:
		p := place{typ: o.Type, at: pointerTo(l.noteAddress(o, l.SlotAddr(h.slot)))}
		if l.object.Body.CallsReturnsTwice { // many programs forget to say volatile
			p.at.Flags |= ssa.FlagVolatile
		}
		return p
	case behindVar:
		return place{typ: o.Type, at: pointerTo(l.Get(h.variable))}
	default:
		return place{typ: o.Type, at: pointerTo(h.address)}
	}
}

func (l *lowerer) newSlot(name string, size, align int64) ssa.Slot {
	if l.frameSize += size + align; l.frameSize > maxFrameSize {
		l.fail("the local variables of '%s' take more than %d bytes", l.object.Name, maxFrameSize)
	}
	return l.Func.NewSlot(ssa.SlotData{Name: name, Size: int32(max(size, 1)), Align: int32(align)})
}

func (l *lowerer) roundUp(x ssa.Value, multiple int64) ssa.Value {
	return l.withConst(ssa.OpAnd, l.withConst(ssa.OpAdd, x, uint64(multiple-1)), uint64(-multiple))
}

// declare creates and initializes a variable.
func (l *lowerer) declare(d *ast.Decl) {
	if d.Size != nil {
		l.allocateArray(d.Var, l.scalar(d.Size))
	}
	p := l.local(d.Var)
	if p.inVariable {
		l.initializeVariable(d, p)
		return
	}
	if p.punned = true; d.Zero { // the members of a union are among the initializers
		l.clearVariable(d, l.access(p))
	}
	for _, init := range d.Inits {
		l.initialize(d.Var, p, init)
	}
}

func (l *lowerer) clearVariable(d *ast.Decl, at ssa.Address) {
	if d.Size != nil {
		l.callOnMemory(memset, at, l.int32(0), l.scalar(d.Size))
	} else {
		l.fillBytes(at, 0, d.Var.Type.Size())
	}
}

func (l *lowerer) initializeVariable(d *ast.Decl, p place) {
	// Even without an initializer, this ends the life of the value from a loop's last round.
	if len(d.Inits) == 0 || d.Inits[0].Value.Type.Size() != p.typ.Size() {
		l.Set(p.variable, l.Const(typeOf(p.typ), 0))
		if len(d.Inits) == 0 && !d.Zero {
			l.bind(p.variable, ssa.NoValue)
		}
	}
	for _, init := range d.Inits {
		target := p
		if t := init.Value.Type; p.typ.Kind == types.Vector && t.Kind != types.Vector {
			target = l.laneOf(p, t, l.int64(init.Offset/t.Size()))
		}
		v := l.eval(init.Value)
		l.setPos(d.Pos)
		l.write(target, v)
	}
}

func (l *lowerer) initialize(o *ast.Object, p place, init ast.Init) {
	p.at = l.access(p)
	p.at, p.typ, p.bits = l.offset(p.at, init.Offset), init.Value.Type, init.BitField
	if o.Is(ast.AddressTaken) || p.bits != nil {
		l.write(p, l.eval(init.Value))
	} else {
		l.evalInto(p.at, init.Value)
	}
}

// allocateArray makes room for a variable-length array, which release gives back.
func (l *lowerer) allocateArray(o *ast.Object, size ssa.Value) {
	l.Set(l.stackMark(o), l.Intrinsic(ssa.StackSave, ssa.Void, ssa.I64))
	l.Set(l.homeOf(o).variable, l.allocate(size, o.Align()))
}

// stackMark returns the variable that holds the stack pointer from before an
// array or, for nil, from after the last alloca.
func (l *lowerer) stackMark(o *ast.Object) ssa.Var {
	mark, ok := l.stackMarks[o]
	if !ok {
		mark = l.Func.NewVar(ssa.I64)
		l.stackMarks[o] = mark
	}
	return mark
}

// allocate takes room from the stack, and returns its address.
func (l *lowerer) allocate(size ssa.Value, align int64) ssa.Value {
	return l.Intrinsic(ssa.StackAllocate, ssa.Void, ssa.I64, size, l.int64(max(align, abi.CMaxAlign)))
}

// allocateForGood is alloca, whose room outlasts the arrays around it.
func (l *lowerer) allocateForGood(size ssa.Value, align int64) ssa.Value {
	room := l.allocate(size, align)
	l.Set(l.stackMark(nil), l.Intrinsic(ssa.StackSave, ssa.Void, ssa.I64))
	return room
}

// release frees a variable-length array, unless alloca has taken room below it since.
func (l *lowerer) release(o *ast.Object) {
	before, kept := l.Get(l.stackMark(o)), l.Get(l.stackMark(nil))
	// The 1 makes the zero that the variable starts as the highest address.
	keeps := l.Compare(ssa.ULt, l.withConst(ssa.OpSub, kept, 1), before)
	l.perform(ssa.StackRestore, l.Select(keeps, kept, before))
}

// unwind does the work of the guards that a jump leaves.
func (l *lowerer) unwind(u ast.Unwind) {
	for g := u.From; g != u.To && l.reachable(); g = g.Outer {
		if g.Cleanup != nil {
			l.eval(g.Cleanup)
		}
		if g.Var.Type.VLA != nil {
			l.release(g.Var)
		}
	}
}
