package token

// Dialect is the language that -std selects.
type Dialect struct {
	Year int  // 1989, 1999, 2011, 2017 or 2023
	GNU  bool // gnu17 rather than c17
}

// DefaultDialect is gnu17.
var DefaultDialect = Dialect{Year: 2017, GNU: true}

// neverYear is later than every standard.
const neverYear = 9999

// A spelling is a way to write a keyword. It is reserved from the standard of
// the year since on, and in every GNU dialect if gnu is set.
type spelling struct {
	text  string
	kind  Kind
	since int
	gnu   bool
}

// spellings lists the keywords that depend on the dialect, and the alternative
// spellings of the others.
var spellings = [...]spelling{
	{"inline", Inline, 1999, true},
	{"restrict", Restrict, 1999, false},
	{"asm", Asm, neverYear, true},
	{"typeof", Typeof, 2023, true},
	{"typeof_unqual", TypeofUnqual, 2023, false},
	{"alignas", Alignas, 2023, false},
	{"alignof", Alignof, 2023, false},
	{"bool", Bool, 2023, false},
	{"constexpr", Constexpr, 2023, false},
	{"false", False, 2023, false},
	{"nullptr", Nullptr, 2023, false},
	{"static_assert", StaticAssert, 2023, false},
	{"thread_local", ThreadLocal, 2023, false},
	{"true", True, 2023, false},
	{text: "__alignof", kind: Alignof}, {text: "__alignof__", kind: Alignof},
	{text: "__asm", kind: Asm},
	{text: "__attribute", kind: Attribute},
	{text: "__complex", kind: Complex}, {text: "__complex__", kind: Complex},
	{text: "__const", kind: Const}, {text: "__const__", kind: Const},
	{text: "__float128", kind: Float128},
	{text: "__imag", kind: Imag},
	{text: "__inline", kind: Inline}, {text: "__inline__", kind: Inline},
	{text: "__int128__", kind: Int128},
	{text: "__real", kind: Real},
	{text: "__restrict", kind: Restrict}, {text: "__restrict__", kind: Restrict},
	{text: "__signed", kind: Signed}, {text: "__signed__", kind: Signed},
	{text: "__thread", kind: ThreadLocal},
	{text: "__typeof", kind: Typeof},
	{text: "__typeof_unqual", kind: TypeofUnqual},
	{text: "__volatile", kind: Volatile}, {text: "__volatile__", kind: Volatile},
}

// kindIn returns what s means in dialect d.
func (s spelling) kindIn(d Dialect) Kind {
	if d.Year >= s.since || d.GNU && s.gnu {
		return s.kind
	}
	return Ident
}
