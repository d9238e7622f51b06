package parse

import (
	"strings"
	"sync"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
)

// A signature is written as a letter for the result and one for each parameter:
//
//	v void   b _Bool   h unsigned short   i int   u unsigned   l long   z size_t
//	L long long   Z unsigned long long   o unsigned __int128   a va_list
//	p void *   P const void *   V const volatile void *   s char *   S const char *   n int *
//	f float   d double   e long double   x, y, w their complex types   1, 2, 3 pointers to them
//	B, H, W, Q, F, D vectors of 16 bytes
//
// A final "." makes it variadic, and a leading "!" says that it does not return.

// libraryFunctions lists the functions that have a known type, by signature.
const libraryFunctions = `
	!v abort
	!vi exit _exit _Exit
	pz malloc alloca
	pzz calloc aligned_alloc
	ppz realloc
	vp free
	ppPz memcpy memmove mempcpy
	ppiz memset
	iPPz memcmp bcmp
	pPiz memchr
	vpz bzero
	vPpz bcopy
	zS strlen
	zSz strnlen
	ssS strcpy stpcpy strcat
	ssSz strncpy stpncpy strncat
	iSS strcmp strcasecmp
	iSSz strncmp strncasecmp
	sSi strchr strrchr index rindex
	sSS strstr strpbrk
	zSS strspn strcspn
	sS strdup
	sSz strndup
	iS. printf scanf
	isS. sprintf
	iszS. snprintf
	iSS. sscanf
	ipS. fprintf
	iSa vprintf
	isSa vsprintf
	iszSa vsnprintf
	ipSa vfprintf
	iS puts
	iSp fputs fputs_unlocked
	iip fputc putc fputc_unlocked putc_unlocked
	zPzzp fwrite fwrite_unlocked
	ii putchar abs ffs toupper tolower isalnum isalpha iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit
	ll labs imaxabs
	LL llabs
	ppPzz __memcpy_chk __memmove_chk __mempcpy_chk
	ppizz __memset_chk
	ssSz __strcpy_chk __stpcpy_chk __strcat_chk
	ssSzz __strncpy_chk __stpncpy_chk __strncat_chk
	isizS. __sprintf_chk
	iszizS. __snprintf_chk
	isizSa __vsprintf_chk
	iszizSa __vsnprintf_chk
	vpp __clear_cache
	ffi __powisf2
	ddi __powidf2
	eei __powixf2
	vzppi __atomic_load __atomic_store
	vzpppi __atomic_exchange
	bzpppii __atomic_compare_exchange
	bzV __atomic_is_lock_free`

// mathFunctions lists those for double. Each has a float and a long double form too.
const mathFunctions = `
	dd acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 exp10 expm1 fabs floor lgamma log log10
	dd log1p log2 logb nearbyint rint round roundeven sin sinh sqrt tan tanh tgamma trunc significand
	ddd atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder
	dddd fma
	ddi ldexp scalbn
	ddl scalbln
	ddn frexp
	dddn remquo
	dd2 modf
	vd22 sincos
	id ilogb
	ld lrint lround
	Ld llrint llround
	dS nan
	dy cabs carg creal cimag
	yy conj cproj cexp clog csqrt csin ccos ctan csinh ccosh ctanh casin cacos catan casinh cacosh catanh
	yyy cpow`

var librarySignatures = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	add := func(list, suffix string, retype *strings.Replacer) {
		for line := range strings.Lines(strings.TrimSpace(list)) {
			words := strings.Fields(line)
			signature := retype.Replace(words[0])
			for _, name := range words[1:] {
				table[name+suffix] = signature
			}
		}
	}
	add(libraryFunctions+mathFunctions, "", strings.NewReplacer())
	add(mathFunctions, "f", strings.NewReplacer("d", "f", "y", "x", "2", "1"))
	add(mathFunctions, "l", strings.NewReplacer("d", "e", "y", "w", "2", "3"))
	return table
})

// libraryFunction returns the type and flags of a function of the C library, or nil.
func (p *parser) libraryFunction(name string) (*types.Type, ast.Flags) {
	signature, known := librarySignatures()[name]
	if !known {
		return nil, 0
	}
	if signature, exits := strings.CutPrefix(signature, "!"); exits {
		return p.functionTypeOf(signature), ast.Library | ast.NoReturn
	}
	return p.functionTypeOf(signature), ast.Library
}

func (p *parser) functionTypeOf(signature string) *types.Type {
	letters, variadic := strings.CutSuffix(signature, ".")
	sig := &types.Signature{Prototyped: true, Variadic: variadic}
	for _, letter := range letters[1:] {
		sig.Params = append(sig.Params, p.letterType(letter))
	}
	return types.FunctionOf(p.letterType(rune(letters[0])), sig)
}

func (p *parser) letterType(letter rune) *types.Type {
	u := p.u
	pick := func(letters string, choices ...*types.Type) *types.Type {
		if i := strings.IndexRune(letters, letter); i >= 0 {
			return choices[i]
		}
		return nil
	}
	if t := pick("psn123", u.Void, u.Char, u.Int, u.Float, u.Double, u.LongDouble); t != nil {
		return types.PointerTo(t)
	}
	if t := pick("PS", u.Void, u.Char); t != nil {
		return types.PointerTo(t.Qualified(types.Const))
	}
	if letter == 'V' {
		return types.PointerTo(u.Void.Qualified(types.Const | types.Volatile))
	}
	if t := pick("xyw", u.Float, u.Double, u.LongDouble); t != nil {
		return types.ComplexOf(t)
	}
	if t := pick("BHWQFD", u.Char, u.Short, u.Int, u.LongLong, u.Float, u.Double); t != nil {
		return types.VectorOf(t, 16/t.Size())
	}
	if letter == 'a' && u.Model.VaListIsArray {
		return types.PointerTo(u.VaList.Elem)
	}
	return pick("vbhiulzLZoafde", u.Void, u.Bool, u.UShort, u.Int, u.UInt, u.Long, u.Size, u.LongLong, u.ULongLong, u.UInt128, u.VaList, u.Float, u.Double, u.LongDouble)
}
