package translate

import (
	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/ssa"
)

// rule says how to translate an instruction. Without a special function, it
// becomes one op on all its operands.
type rule struct {
	special  func(*translator, *rule)
	op       ssa.Op
	part     ssa.Type
	cond     ssa.Cond
	operands uint8 // of a service
	service  layout.Service
}

func (t *translator) plain(r *rule) {
	info := t.in.Op.Info()
	in := ssa.Inst{Op: r.op, Type: irTypeOf[info.Result], Part: r.part, Imm: uint64(r.cond)}
	for i, operand := range t.popN(int(info.Arity)) {
		in.Args[i] = operand
	}
	switch info.Imm {
	case module.ImmLane:
		in.Imm = uint64(t.in.Lane)
	case module.ImmShuffle:
		in.Imm = t.Func.VectorImm(t.in.Bytes)
	}
	t.push(t.Emit(in))
}

func (t *translator) testZero(*rule) { t.push(t.isZero(t.pop())) }

func (t *translator) vectorConst(*rule) { t.push(t.Func.VectorConst(ssa.V128, t.in.Bytes)) }

// vector appends an operation on lanes that yields a vector.
func (t *translator) vector(op ssa.Op, lanes ssa.Type, x, y ssa.Value) ssa.Value {
	return t.Emit(ssa.Inst{Op: op, Type: ssa.V128, Part: lanes, Args: [3]ssa.Value{x, y}})
}

func (t *translator) extendedMul(r *rule) {
	operands := t.popN(2)
	x, y := t.vector(r.op, r.part, operands[0], ssa.NoValue), t.vector(r.op, r.part, operands[1], ssa.NoValue)
	t.push(t.vector(ssa.OpVMul, r.part, x, y))
}

// carrier returns the scalar type in which a lane travels.
func carrier(lane ssa.Type) ssa.Type { return max(lane, ssa.I32) }

// loadScalar pops an index and loads one lane.
func (t *translator) loadScalar(lane ssa.Type) ssa.Value {
	return t.LoadPart(ssa.OpLoad, carrier(lane), lane, t.operandAddress(lane))
}

// loadVector makes a vector of one loaded lane.
func (t *translator) loadVector(r *rule) {
	t.push(t.vector(r.op, r.part, t.loadScalar(r.part), ssa.NoValue))
}

func (t *translator) loadExtended(r *rule) {
	half := t.vector(ssa.OpFromScalar, ssa.I64, t.loadScalar(ssa.I64), ssa.NoValue)
	t.push(t.vector(r.op, r.part, half, ssa.NoValue))
}

func (t *translator) loadLane(r *rule) {
	v := t.pop()
	replaced := t.vector(ssa.OpReplaceLane, r.part, v, t.loadScalar(r.part))
	t.Func.Inst(replaced).Imm = uint64(t.in.Lane)
	t.push(replaced)
}

func (t *translator) storeLane(r *rule) {
	t.push(t.Emit(ssa.Inst{
		Op: ssa.OpExtractLane, Type: carrier(r.part), Part: r.part, Args: [3]ssa.Value{t.pop()}, Imm: uint64(t.in.Lane),
	}))
	t.store(r)
}
