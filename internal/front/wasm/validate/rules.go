package validate

import "github.com/honejit/hone/internal/front/wasm/module"

// rules checks the instructions that have no fixed signature, but for those
// that FuncValidator.instructions checks itself.
var rules = [module.NumOpcodes]func(*FuncValidator){
	module.Unreachable:  (*FuncValidator).unreachable,
	module.Block:        (*FuncValidator).block,
	module.Loop:         (*FuncValidator).block,
	module.If:           (*FuncValidator).block,
	module.Else:         (*FuncValidator).elseArm,
	module.Br:           (*FuncValidator).br,
	module.BrIf:         (*FuncValidator).brIf,
	module.BrTable:      (*FuncValidator).brTable,
	module.Return:       (*FuncValidator).ret,
	module.Call:         (*FuncValidator).call,
	module.CallIndirect: (*FuncValidator).callIndirect,
	module.Drop:         (*FuncValidator).drop,
	module.Select:       (*FuncValidator).selectUntyped,
	module.SelectTyped:  (*FuncValidator).selectTyped,
	module.GlobalGet:    (*FuncValidator).globalGet,
	module.GlobalSet:    (*FuncValidator).globalSet,
	module.TableGet:     (*FuncValidator).tableGet,
	module.TableSet:     (*FuncValidator).tableSet,
	module.TableGrow:    (*FuncValidator).tableGrow,
	module.TableFill:    (*FuncValidator).tableFill,
	module.RefNull:      (*FuncValidator).refNull,
	module.RefIsNull:    (*FuncValidator).refIsNull,
}

func (v *FuncValidator) drop() { v.take(unknown) }

func (v *FuncValidator) selectUntyped() {
	v.pop(module.I32)
	t := v.take(unknown)
	if other := v.take(t); t == unknown {
		t = other
	}
	if t.IsRef() {
		v.fail("type mismatch: choosing between references needs (result %v)", t)
	}
	v.push(t)
}

func (v *FuncValidator) selectTyped() {
	if v.in.Index != 1 {
		v.fail("invalid result arity %d", v.in.Index)
	}
	v.popAll([]module.ValType{v.in.Type, v.in.Type, module.I32})
	v.push(v.in.Type)
}

func (v *FuncValidator) global() module.GlobalType {
	if !v.exists("global", v.in.Index, len(v.m.Globals)) {
		return module.GlobalType{}
	}
	return v.m.Globals[v.in.Index].GlobalType
}

func (v *FuncValidator) globalGet() { v.push(v.global().Type) }

func (v *FuncValidator) globalSet() {
	global := v.global()
	if !global.Mutable {
		v.fail("global is immutable")
	}
	v.pop(global.Type)
}

func (v *FuncValidator) tableGet() {
	elem := v.tableElem(v.in.Index)
	v.pop(module.I32)
	v.push(elem)
}

func (v *FuncValidator) tableSet() {
	v.popAll([]module.ValType{module.I32, v.tableElem(v.in.Index)})
}

func (v *FuncValidator) tableGrow() {
	v.popAll([]module.ValType{v.tableElem(v.in.Index), module.I32})
	v.push(module.I32)
}

func (v *FuncValidator) tableFill() {
	v.popAll([]module.ValType{module.I32, v.tableElem(v.in.Index), module.I32})
}

func (v *FuncValidator) refNull() { v.push(v.in.Type) }

func (v *FuncValidator) refIsNull() {
	if t := v.take(unknown); t != unknown && !t.IsRef() {
		v.fail("type mismatch: expected a reference, found %v", t)
	}
	v.push(module.I32)
}
