package lower

import (
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// routine is a function of the C library, libgcc or libatomic that lowered code may call.
type routine uint8

const (
	memcpy routine = iota
	memset
	dividePairs
	divideUnsignedPairs
	remainderOfPairs
	remainderOfUnsignedPairs
	addQuads
	subtractQuads
	multiplyQuads
	divideQuads
	compareQuadsOrAbove // a NaN counts as greater
	compareQuadsOrBelow // a NaN counts as less
	loadAtomically
	storeAtomically
	exchangeAtomically
	compareAndExchange

	// Each of the rest stands for a family, with one for each floating type in order of rank.
	// No routine converts a _Float128 to itself.
	fromSignedPair
	fromUnsignedPair = fromSignedPair + 4
	toSignedPair     = fromUnsignedPair + 4
	toUnsignedPair   = toSignedPair + 4
	multiplyComplex  = toUnsignedPair + 4
	divideComplex    = multiplyComplex + 4
	toQuad           = divideComplex + 4
	fromQuad         = toQuad + 3

	numRoutines = fromQuad + 3
)

var routineNames = [numRoutines]string{
	memcpy: "memcpy", memset: "memset",
	dividePairs: "__divti3", divideUnsignedPairs: "__udivti3", remainderOfPairs: "__modti3", remainderOfUnsignedPairs: "__umodti3",
	addQuads: "__addtf3", subtractQuads: "__subtf3", multiplyQuads: "__multf3", divideQuads: "__divtf3",
	compareQuadsOrAbove: "__letf2", compareQuadsOrBelow: "__getf2",
	loadAtomically: "__atomic_load", storeAtomically: "__atomic_store",
	exchangeAtomically: "__atomic_exchange", compareAndExchange: "__atomic_compare_exchange",

	fromSignedPair: "__floattisf", "__floattidf", "__floattixf", "__floattitf",
	fromUnsignedPair: "__floatuntisf", "__floatuntidf", "__floatuntixf", "__floatuntitf",
	toSignedPair: "__fixsfti", "__fixdfti", "__fixxfti", "__fixtfti",
	toUnsignedPair: "__fixunssfti", "__fixunsdfti", "__fixunsxfti", "__fixunstfti",
	multiplyComplex: "__mulsc3", "__muldc3", "__mulxc3", "__multc3",
	divideComplex: "__divsc3", "__divdc3", "__divxc3", "__divtc3",
	toQuad: "__extendsftf2", "__extenddftf2", "__extendxftf2",
	fromQuad: "__trunctfsf2", "__trunctfdf2", "__trunctfxf2",
}

// of returns the member of a family of routines that serves the floating type t.
func (r routine) of(t *types.Type) routine { return r + routine(t.Kind-types.Float) }

// callRoutine calls a routine that returns a t.
func (l *lowerer) callRoutine(r routine, t *types.Type, args ...typed) value {
	return l.invoke(callee{symbol: l.unit.routines[r]}, t, args, ssa.Address{})
}

// word returns an i32 or i64 as an argument.
func (l *lowerer) word(v ssa.Value) typed {
	if l.Func.Type(v) == ssa.I32 {
		return typed{l.types.Int, scalar(v)}
	}
	return typed{l.types.Long, scalar(v)}
}

// callOnMemory calls memcpy or memset.
func (l *lowerer) callOnMemory(r routine, to ssa.Address, source, size ssa.Value) {
	l.callRoutine(r, l.types.VoidPointer, l.word(l.pointer(to)), l.word(source), l.word(size))
}
