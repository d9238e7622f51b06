package ast

// Builtin is an operation that C spells as a call. One Builtin serves all the
// spellings and widths of an operation: the operands' types tell them apart.
//
// Most builtins never get here. Those of the C library become ordinary calls;
// classification, quiet comparison and all that is known while parsing become
// ordinary expressions.
type Builtin uint8

// The builtins, with their operands.
const (
	NoBuiltin Builtin = iota

	Expect        // (long x, constant long likely): x
	IsConstant    // (an integer of 4 or 8 bytes, harmless to evaluate): the int 1 if the optimizer finds it constant
	Unreachable   // ()
	Trap          // ()
	Alloca        // (size): aligned to Int bytes
	Prefetch      // (pointer)
	FrameAddress  // (): of the frame Int levels up
	ReturnAddress // (): likewise

	VaStart // (pointer to the va_list's struct)
	VaArg   // (the same): the next argument, of the result's type
	VaCopy  // (destination, source): two such pointers

	// These take an unsigned integer of 4 or 8 bytes, and yield an int.
	Clz
	Ctz
	Clrsb
	Ffs
	Popcount
	Parity
	Bswap // (unsigned integer of 2, 4, 8 or 16 bytes): of the same type

	// These take (a, b, pointer to the result) and yield a _Bool. The three integer
	// types may all differ; a and b are at least as wide as int.
	AddOverflow
	SubOverflow
	MulOverflow

	Fabs     // (x) of any real floating type
	Copysign // (x, y) likewise
	Signbit  // (x): the int 0 or 1

	// Shuffle takes (a, b, mask), and yields for each lane of the integer vector mask
	// that lane of a followed by b, counting modulo twice a's length. A constant mask
	// is a MakeVector of Consts. The result has as many lanes as the mask.
	Shuffle

	// Atomic operations work on an integer or pointer of 1, 2, 4, 8 or 16 bytes, with no
	// scaling. Int is the memory order, from 0 for relaxed to 5 for sequentially consistent, or 6 for a full barrier.
	AtomicLoad            // (p)
	AtomicStore           // (p, value)
	AtomicExchange        // (p, value): the old value
	AtomicCompareExchange // (p, pointer to the expected value, desired): _Bool; a failure stores what it found
	AtomicCompareSwap     // (p, expected, desired): the old value
	AtomicFetchAdd        // (p, value): the old value, as for the next five
	AtomicFetchSub
	AtomicFetchAnd
	AtomicFetchOr
	AtomicFetchXor
	AtomicFetchNand
	ThreadFence // ()
	SignalFence // ()

	// Machine is the instruction Intrinsics[Int], with the operands of its signature.
	Machine
)

// Intrinsic is a builtin of one instruction set.
type Intrinsic struct {
	Name string
	// Signature is a letter for the result and one for each parameter: v void, i int,
	// l long, and the 16-byte vectors B of char, H of short, W of int, Q of long long,
	// F of float and D of double.
	Signature string
}

// Intrinsics lists the x86-64 instructions that vector operators cannot express.
var Intrinsics = [...]Intrinsic{
	{"__builtin_ia32_packsswb128", "BHH"},
	{"__builtin_ia32_packssdw128", "HWW"},
	{"__builtin_ia32_packuswb128", "BHH"},
	{"__builtin_ia32_paddsb128", "BBB"},
	{"__builtin_ia32_paddsw128", "HHH"},
	{"__builtin_ia32_paddusb128", "BBB"},
	{"__builtin_ia32_paddusw128", "HHH"},
	{"__builtin_ia32_psubsb128", "BBB"},
	{"__builtin_ia32_psubsw128", "HHH"},
	{"__builtin_ia32_psubusb128", "BBB"},
	{"__builtin_ia32_psubusw128", "HHH"},
	{"__builtin_ia32_pavgb128", "BBB"},
	{"__builtin_ia32_pavgw128", "HHH"},
	{"__builtin_ia32_pmaddwd128", "WHH"},
	{"__builtin_ia32_pmulhw128", "HHH"},
	{"__builtin_ia32_pmulhuw128", "HHH"},
	{"__builtin_ia32_pmuludq128", "QWW"},
	{"__builtin_ia32_pmaxsw128", "HHH"},
	{"__builtin_ia32_pmaxub128", "BBB"},
	{"__builtin_ia32_pminsw128", "HHH"},
	{"__builtin_ia32_pminub128", "BBB"},
	{"__builtin_ia32_pmovmskb128", "iB"},
	{"__builtin_ia32_movmskps", "iF"},
	{"__builtin_ia32_movmskpd", "iD"},
	{"__builtin_ia32_sqrtps", "FF"},
	{"__builtin_ia32_sqrtpd", "DD"},
}
