package validate

import (
	"slices"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// A frame is an open block, loop, if or else. The outermost is the function itself.
type frame struct {
	module.FuncType
	height      int // of the operand stack below the frame
	checkedBy   int // the offset of the last br_table that checked this label
	op          module.Opcode
	unreachable bool
}

// labelTypes returns what a branch to the frame carries.
func (f *frame) labelTypes() []module.ValType {
	if f.op == module.Loop {
		return f.Params
	}
	return f.Results
}

func (v *FuncValidator) innermost() *frame { return &v.frames[len(v.frames)-1] }

func (v *FuncValidator) pushFrame(op module.Opcode, t module.FuncType) {
	v.floor = len(v.stack)
	v.frames = append(v.frames, frame{FuncType: t, height: v.floor, op: op})
	v.pushAll(t.Params)
}

// finishArm takes the innermost frame's results, which must be all that it left.
func (v *FuncValidator) finishArm() *frame {
	f := v.innermost()
	v.popAll(f.Results)
	if extra := v.stack[v.floor:]; len(extra) > 0 {
		v.fail("type mismatch: the block gives %v, but the stack has %d more", f.Results, len(extra))
	}
	return f
}

// label returns the frame at a branch depth.
func (v *FuncValidator) label(depth uint32) *frame {
	if depth >= uint32(len(v.frames)) {
		v.fail("unknown label %d", depth)
		return v.innermost()
	}
	return &v.frames[len(v.frames)-1-int(depth)]
}

func (v *FuncValidator) unreachable() {
	v.stack = v.stack[:v.floor]
	v.innermost().unreachable = true
}

func (v *FuncValidator) block() {
	if v.in.Block.Indexed && !v.exists("type", v.in.Block.Index, len(v.m.Types)) {
		return
	}
	if v.in.Op == module.If {
		v.pop(module.I32)
	}
	t := v.m.BlockType(v.in.Block)
	v.popAll(t.Params)
	v.pushFrame(v.in.Op, t)
}

func (v *FuncValidator) elseArm() {
	if v.innermost().op != module.If {
		v.reader.Fail(v.in.Offset, "END opcode expected, found else")
		return
	}
	f := v.finishArm()
	f.op, f.unreachable = module.Else, false
	v.pushAll(f.Params)
}

func (v *FuncValidator) end() {
	f := v.finishArm()
	if f.op == module.If && !slices.Equal(f.Params, f.Results) {
		v.fail("type mismatch: an if of type %v needs an else", f.FuncType)
	}
	if v.frames = v.frames[:len(v.frames)-1]; len(v.frames) > 0 {
		v.floor = v.innermost().height
		v.pushAll(f.Results)
	}
}

func (v *FuncValidator) br() {
	v.peekAll(v.label(v.in.Index).labelTypes())
	v.unreachable()
}

func (v *FuncValidator) brIf() {
	types := v.label(v.in.Index).labelTypes()
	v.pop(module.I32)
	v.popAll(types)
	v.pushAll(types)
}

func (v *FuncValidator) brTable() {
	v.pop(module.I32)
	arity := len(v.label(v.in.Index).labelTypes())
	for _, depth := range v.in.Labels {
		f := v.label(depth)
		if v.reader.Failed() {
			return
		}
		if f.checkedBy == v.in.Offset {
			continue
		}
		f.checkedBy = v.in.Offset
		if len(f.labelTypes()) != arity {
			v.fail("type mismatch: label %d takes %d values, but the default takes %d", depth, len(f.labelTypes()), arity)
		}
		v.peekAll(f.labelTypes())
	}
	v.br()
}

func (v *FuncValidator) ret() {
	v.peekAll(v.frames[0].Results)
	v.unreachable()
}

func (v *FuncValidator) call() {
	if v.exists("function", v.in.Index, len(v.m.Funcs)) {
		v.apply(v.m.FuncType(v.in.Index))
	}
}

func (v *FuncValidator) callIndirect() {
	v.expect(v.tableElem(v.in.Index2), module.FuncRef)
	if v.exists("type", v.in.Index, len(v.m.Types)) {
		v.pop(module.I32)
		v.apply(&v.m.Types[v.in.Index])
	}
}

func (v *FuncValidator) apply(t *module.FuncType) {
	v.popAll(t.Params)
	v.pushAll(t.Results)
}
