package lower

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// savedRegisters describes the part of the register save area that holds one class.
type savedRegisters struct{ cursor, step, end int64 }

var (
	savedIntegers = savedRegisters{abi.SysVNextInteger, 8, abi.SysVSavedIntegersEnd}
	savedVectors  = savedRegisters{abi.SysVNextVector, 16, abi.SysVSavedVectorsEnd}
)

func (l *lowerer) vaStart(e *ast.Expr) value {
	l.perform(ssa.VaStart, l.operandsOf(e)[0].low)
	return value{}
}

func (l *lowerer) vaCopy(e *ast.Expr) value {
	args := l.operandsOf(e)
	l.copyBytes(pointerTo(args[0].low), pointerTo(args[1].low), l.types.VaList.Size())
	return value{}
}

// vaArg takes the next argument from the saved registers if all of it is there, and else from the stack.
func (l *lowerer) vaArg(e *ast.Expr) value {
	t, list := e.Type, l.pointee(e.Args()[0]).at
	l.setPos(e.Pos)
	classes := l.signer.classify(t, 0)
	if classes.IsMemoryArgument() {
		return l.nextOnStack(t, list)
	}
	result, onStack, end := l.newPlace(t), l.Func.NewBlock(), l.Func.NewBlock()
	needed := classes.Registers()
	l.requireSaved(list, savedIntegers, needed.Integer, onStack)
	l.requireSaved(list, savedVectors, needed.Vector, onStack)
	var pieces [2]ssa.Value
	c := inRegisters(t, classes)
	for i, p := range c.pieces[:c.count] {
		pieces[i] = l.nextSaved(list, p.typ)
	}
	if v := l.assemble(t, &c, pieces[:], result.at); formOf(t) != formMemory {
		l.write(result, v)
	}
	l.goTo(end)
	if l.enter(onStack) {
		l.write(result, l.nextOnStack(t, list))
	}
	l.resume(end)
	return l.read(result)
}

// requireSaved goes to otherwise unless count registers of a class are left.
func (l *lowerer) requireSaved(list ssa.Address, class savedRegisters, count int, otherwise ssa.Block) {
	if count == 0 {
		return
	}
	enough, used := l.Func.NewBlock(), l.Load(ssa.I32, l.offset(list, class.cursor))
	l.fork(l.Compare(ssa.ULe, used, l.int32(class.end-int64(count)*class.step)), enough, otherwise)
	l.resume(enough)
}

func (l *lowerer) nextSaved(list ssa.Address, t ssa.Type) ssa.Value {
	class := savedVectors
	if t.IsInt() {
		class = savedIntegers
	}
	cursor := l.offset(list, class.cursor)
	used, area := l.Load(ssa.I32, cursor), l.Load(ssa.I64, l.offset(list, abi.SysVSaveArea))
	l.Store(cursor, l.withConst(ssa.OpAdd, used, uint64(class.step)))
	return l.Load(t, pointerTo(l.Binary(ssa.OpAdd, area, l.resize(ssa.OpZExt, ssa.I64, used))))
}

func (l *lowerer) nextOnStack(t *types.Type, list ssa.Address) value {
	cursor := l.offset(list, abi.SysVOverflowArea)
	next := l.Load(ssa.I64, cursor)
	if align := argumentAlign(t); align > 8 {
		next = l.roundUp(next, align)
	}
	l.Store(cursor, l.withConst(ssa.OpAdd, next, uint64(t.Size()+7)&^7))
	return l.load(t, pointerTo(next))
}
