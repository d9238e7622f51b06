package ssa

// Intrinsic is an operation that C needs of a target, and that passes know
// nothing about. An OpIntrinsic has the shape of a call, and to a pass it is
// one: it has a signature, it may read and write any memory, and OpResult reads its results.
type Intrinsic uint32

// The intrinsics. P is the pointer type. T is i64 if the instruction's Part is, and otherwise i32.
const (
	// Atomic operations work on an aligned integer Part, zero-extend what they
	// read, and are sequentially consistent.
	AtomicLoad            Intrinsic = iota // (P) -> T
	AtomicStore                            // (P, T)
	AtomicStoreRelease                     // (P, T); orders only what comes before it
	AtomicExchange                         // (P, T) -> the old T
	AtomicAdd                              // (P, T) -> the old T
	AtomicCompareExchange                  // (P, expected T, new T) -> the old T
	Fence                                  // ()
	Barrier                                // (); no instruction, but no access moves across it
	Prefetch                               // (P)
	IsConstant                             // (a scalar) -> i32: 1 if folding finds it constant, and else 0

	StackAllocate // (size P, constant alignment P) -> P; lasts until a StackRestore or the return
	StackSave     // () -> P
	StackRestore  // (P)
	FrameAddress  // () -> P
	ReturnAddress // () -> P
	VaStart       // (P); fills in the va_list there, in a variadic function

	// These work on x87 long doubles in memory. A destination comes first, and may be an operand too.
	LongAdd       // (P, P, P)
	LongSub       // (P, P, P)
	LongMul       // (P, P, P)
	LongDiv       // (P, P, P)
	LongFrom      // (P, a signed i32 or i64, f32 or f64)
	LongTo        // (P) -> a signed i32 or i64, rounded toward zero, or f32 or f64
	LongEqual     // (P, P) -> i32; these three give 0 if an operand is NaN
	LongLess      // (P, P) -> i32
	LongLessEqual // (P, P) -> i32

	InlineAsm // as the signature's Asm says

	NumIntrinsics
)

// intrinsicFacts spells each type as p for P, t for T, i for i32, and s for any scalar of 32 or 64 bits.
var intrinsicFacts = [NumIntrinsics]struct{ name, params, results string }{
	AtomicLoad: {"atomic_load", "p", "t"}, AtomicStore: {"atomic_store", "pt", ""},
	AtomicStoreRelease: {"atomic_store_release", "pt", ""}, AtomicExchange: {"atomic_exchange", "pt", "t"},
	AtomicAdd: {"atomic_add", "pt", "t"}, AtomicCompareExchange: {"atomic_compare_exchange", "ptt", "t"},
	Fence: {"fence", "", ""}, Barrier: {"barrier", "", ""}, Prefetch: {"prefetch", "p", ""},
	IsConstant: {"is_constant", "s", "i"},

	StackAllocate: {"stack_allocate", "pp", "p"}, StackSave: {"stack_save", "", "p"}, StackRestore: {"stack_restore", "p", ""},
	FrameAddress: {"frame_address", "", "p"}, ReturnAddress: {"return_address", "", "p"}, VaStart: {"va_start", "p", ""},

	LongAdd: {"long_add", "ppp", ""}, LongSub: {"long_sub", "ppp", ""},
	LongMul: {"long_mul", "ppp", ""}, LongDiv: {"long_div", "ppp", ""},
	LongFrom: {"long_from", "ps", ""}, LongTo: {"long_to", "p", "s"},
	LongEqual: {"long_equal", "pp", "i"}, LongLess: {"long_less", "pp", "i"}, LongLessEqual: {"long_less_equal", "pp", "i"},

	InlineAsm: {name: "asm"},
}

func (i Intrinsic) String() string { return intrinsicFacts[i].name }

// Accepts reports whether the intrinsic can have that signature and part.
func (i Intrinsic) Accepts(signature *Signature, part, pointer Type) bool {
	if i == InlineAsm {
		return signature.Asm != nil && signature.Asm.fits(signature)
	}
	match := func(letters string, types []Type) bool {
		ok := len(letters) == len(types)
		for k := 0; ok && k < len(types); k++ {
			t := types[k]
			ok = letters[k] == 'p' && t == pointer || letters[k] == 't' && t == max(part, I32) ||
				letters[k] == 'i' && t == I32 || letters[k] == 's' && I32 <= t && t <= F64
		}
		return ok
	}
	facts := &intrinsicFacts[i]
	return (i <= AtomicCompareExchange) == part.IsInt() && match(facts.params, signature.Params) && match(facts.results, signature.Results)
}

// Intrinsic returns which one an OpIntrinsic is.
func (in *Inst) Intrinsic() Intrinsic { return Intrinsic(in.Imm) }

// IsFrameBound reports whether v depends on, or changes, the frame of the very
// function that it stands in. A function with such an instruction cannot be inlined.
func (f *Func) IsFrameBound(v Value) bool {
	in := &f.Insts[v]
	if in.Op == OpIntrinsic {
		return StackAllocate <= in.Intrinsic() && in.Intrinsic() <= VaStart
	}
	return in.Op.Info().Imm == ImmCall && f.CallSignature(v).ReturnsTwice
}

// Intrinsic appends an intrinsic, and returns its result, if that type is not
// Void. The part is Void unless the intrinsic is atomic.
func (b *Builder) Intrinsic(which Intrinsic, part, result Type, args ...Value) Value {
	signature := &Signature{Params: make([]Type, len(args))}
	for i, arg := range args {
		signature.Params[i] = b.Func.Type(arg)
	}
	v := b.Emit(Inst{Op: OpIntrinsic, Part: part, Args: b.Func.NewList(args), Imm: b.Func.CallImm(Symbol(which), signature)})
	if result == Void {
		return NoValue
	}
	signature.Results = []Type{result}
	return b.Convert(OpResult, result, v)
}

// InlineAsm appends the assembly of a signature, and appends its outputs to results.
func (b *Builder) InlineAsm(signature *Signature, args, results []Value) []Value {
	v := b.Emit(Inst{Op: OpIntrinsic, Args: b.Func.NewList(args), Imm: b.Func.CallImm(Symbol(InlineAsm), signature)})
	return b.results(v, signature.Results, results)
}

// Asm is inline assembly. It is always volatile, and clobbers memory and the flags.
type Asm struct {
	// Template is in GNU syntax, with operands by number: %0, %k1, %%, %=, {att|intel}.
	// If it is blank, the code needs no assembler.
	Template string
	// Operands are in the order of their numbers. Each output is the next of the
	// signature's Results, and each of the others is the next of its Params.
	Operands []AsmOperand
	// Clobbers names registers, without a %. Names of no register that is ever allocated are ignored.
	Clobbers []string
}

// AsmOperand is an operand of inline assembly.
type AsmOperand struct {
	Kind     AsmKind
	Size     uint8  // in bytes, which decides the name of a general register; 0 is that of the type
	Output   uint8  // the number of the operand that an AsmTied shares its register with
	Register string // the one that it must be in, such as "rax"; if empty, any of its type's class
}

// AsmKind says how inline assembly takes an operand.
type AsmKind uint8

// The kinds of operand. One that is read and written is an output, and an AsmTied at the end.
const (
	AsmOutput      AsmKind = iota
	AsmEarlyOutput         // is written before all inputs are read
	AsmInput
	AsmTied
	AsmMemory    // the argument is its address, whether it is read or written
	AsmImmediate // the argument must be an integer constant once it is optimized
)

// IsOutput reports whether the operand is a result.
func (k AsmKind) IsOutput() bool { return k <= AsmEarlyOutput }

func (a *Asm) fits(signature *Signature) bool {
	outputs := 0
	for _, o := range a.Operands {
		if o.Kind.IsOutput() {
			outputs++
		} else if o.Kind == AsmTied && (int(o.Output) >= len(a.Operands) || !a.Operands[o.Output].Kind.IsOutput()) {
			return false
		}
	}
	return outputs == len(signature.Results) && len(a.Operands)-outputs == len(signature.Params)
}
