package built

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/ssa/verify"
)

// Parse returns the finished module of a text. It refuses whatever could make the code unsafe.
func Parse(text string) (*Module, error) {
	funcs, err := irtext.Parse(text)
	if err != nil {
		return nil, err
	}
	m := new(Module)
	for _, f := range funcs {
		if err := verify.Func(f); err != nil {
			return nil, err
		}
		if err := checkSafe(f, funcs); err != nil {
			return nil, err
		}
		f.Pointer = Address // it has no address, so one text serves every host
		if !m.Add(&Func{Signature: goSignature(f.Signature), IR: f}) {
			return nil, fmt.Errorf("func %s: the name is taken", f.Name)
		}
	}
	return m, m.Finish()
}

// Text returns the function's IR, whose header is the same on every host.
func (f *Func) Text() string {
	plain := *f.IR
	plain.Pointer = ssa.I64
	return irtext.Print(&plain)
}

func checkSafe(f *ssa.Func, funcs []*ssa.Func) error {
	if f.Pointer != ssa.I64 || !isPlain(f.Signature) || len(f.Slots) > 0 {
		return fmt.Errorf("func %s: a text may have no slots, and no attributes in a header", f.Name)
	}
	for _, v := range f.FloatingValues() {
		if f.Inst(v).Op != ssa.OpConst {
			return fmt.Errorf("func %s: a text may not use the address %s", f.Name, irtext.NewNames(f).Value(v))
		}
	}
	for i := range f.Blocks {
		for _, v := range f.Blocks[i].Insts {
			if err := checkInst(f, v, funcs); err != nil {
				return fmt.Errorf("func %s, `%s`: %w", f.Name, irtext.NewNames(f).Inst(v), err)
			}
		}
	}
	return nil
}

func isPlain(s *ssa.Signature) bool {
	return s.Equal(&ssa.Signature{Params: s.Params, Results: s.Results}) && !s.ReturnsTwice
}

func checkInst(f *ssa.Func, v ssa.Value, funcs []*ssa.Func) error {
	switch in := f.Inst(v); {
	case in.Op == ssa.OpCall && int64(in.Symbol()) >= int64(len(funcs)):
		return errors.New("there is no such function")
	case in.Op == ssa.OpCall:
		if callee, call := funcs[in.Symbol()], f.CallSignature(v); !call.Equal(callee.Signature) || !isPlain(call) {
			return fmt.Errorf("the call is %v, but %s is %v", call, callee.Name, callee.Signature)
		}
	case in.Op.Is(ssa.Reads | ssa.Writes), in.Op == ssa.OpReadPinned, in.Op == ssa.OpWritePinned, in.Op == ssa.OpThreadAddr:
		return fmt.Errorf("a text may not use %v, which cannot be checked", in.Op)
	}
	if f.Inst(v).Flags != 0 {
		return errors.New("a text may not have flags, which cannot be checked")
	}
	return nil
}

var goKinds = [ssa.NumTypes]reflect.Kind{
	ssa.I8: reflect.Int8, ssa.I16: reflect.Int16, ssa.I32: reflect.Int32, ssa.I64: reflect.Int64,
	ssa.F32: reflect.Float32, ssa.F64: reflect.Float64,
}

// goSignature returns the zero Signature if s has a vector, or several results.
func goSignature(s *ssa.Signature) Signature {
	signature := Signature{Result: Void}
	for _, t := range s.Params {
		if t.IsVector() {
			return Signature{}
		}
		signature.Params = append(signature.Params, ScalarOf(goKinds[t]))
	}
	if len(s.Results) > 1 {
		return Signature{}
	} else if len(s.Results) == 1 {
		signature.Result = ScalarOf(goKinds[s.Results[0]])
	}
	return signature
}
