package token

// Kind is the class of a token.
type Kind uint8

// The kinds of token.
const (
	EOF Kind = iota
	Ident
	Number    // a preprocessing number: 1, 0x1p3f, 1'000, 12abc
	CharLit   // 'a', L'a', u8'a'
	StringLit // "a", L"a", u8"a"
	Other     // a stray character; a Stream reports and drops these
	Pragma    // starts a pragma
	PragmaEnd // ends a pragma

	// Only the preprocessor sees these.
	Newline     // the end of a directive
	Param       // a parameter in a macro's body; Name is its index
	VaOpt       // __VA_OPT__ in a macro's body; Name is the length of its operand
	Placemarker // an empty macro argument

	// Punctuators.
	LParen    // (
	RParen    // )
	LBracket  // [
	RBracket  // ]
	LBrace    // {
	RBrace    // }
	Dot       // .
	Arrow     // ->
	Inc       // ++
	Dec       // --
	Amp       // &
	Star      // *
	Plus      // +
	Minus     // -
	Tilde     // ~
	Not       // !
	Slash     // /
	Percent   // %
	Shl       // <<
	Shr       // >>
	Less      // <
	Greater   // >
	LessEq    // <=
	GreaterEq // >=
	Eq        // ==
	NotEq     // !=
	Caret     // ^
	Pipe      // |
	AndAnd    // &&
	OrOr      // ||
	Question  // ?
	Colon     // :
	Semicolon // ;
	Ellipsis  // ...
	Comma     // ,
	Assign    // =
	MulAssign // *=
	DivAssign // /=
	RemAssign // %=
	AddAssign // +=
	SubAssign // -=
	ShlAssign // <<=
	ShrAssign // >>=
	AndAssign // &=
	XorAssign // ^=
	OrAssign  // |=
	Hash      // #
	HashHash  // ##

	// Keywords. Each stands for all of its spellings.
	Auto
	Break
	Case
	Char
	Const
	Continue
	Default
	Do
	Double
	Else
	Enum
	Extern
	Float
	For
	Goto
	If
	Inline
	Int
	Long
	Register
	Restrict
	Return
	Short
	Signed
	Sizeof
	Static
	Struct
	Switch
	Typedef
	Union
	Unsigned
	Void
	Volatile
	While
	Alignas
	Alignof
	Atomic
	BitInt
	Bool
	Complex
	Generic
	Imaginary
	Noreturn
	StaticAssert
	ThreadLocal
	Constexpr
	False
	Nullptr
	True
	Typeof
	TypeofUnqual
	Asm
	Attribute
	AutoType
	Extension
	Imag
	Real
	Int128
	Label
	Float16
	Float32
	Float32x
	Float64
	Float64x
	Float128

	// NumKinds is the length of a table indexed by Kind.
	NumKinds
)

var kindText = [NumKinds]string{
	EOF: "end of input", Ident: "identifier", Number: "numeric constant", CharLit: "character constant",
	StringLit: "string constant", Other: "stray character", Pragma: "#pragma", PragmaEnd: "end of pragma",
	Newline: "end of line", Param: "macro parameter", VaOpt: "__VA_OPT__", Placemarker: "empty argument",

	LParen: "(", RParen: ")", LBracket: "[", RBracket: "]", LBrace: "{",
	RBrace: "}", Dot: ".", Arrow: "->", Inc: "++", Dec: "--",
	Amp: "&", Star: "*", Plus: "+", Minus: "-", Tilde: "~",
	Not: "!", Slash: "/", Percent: "%", Shl: "<<", Shr: ">>",
	Less: "<", Greater: ">", LessEq: "<=", GreaterEq: ">=", Eq: "==",
	NotEq: "!=", Caret: "^", Pipe: "|", AndAnd: "&&", OrOr: "||",
	Question: "?", Colon: ":", Semicolon: ";", Ellipsis: "...", Comma: ",",
	Assign: "=", MulAssign: "*=", DivAssign: "/=", RemAssign: "%=", AddAssign: "+=",
	SubAssign: "-=", ShlAssign: "<<=", ShrAssign: ">>=", AndAssign: "&=", XorAssign: "^=",
	OrAssign: "|=", Hash: "#", HashHash: "##",

	Auto: "auto", Break: "break", Case: "case", Char: "char", Const: "const",
	Continue: "continue", Default: "default", Do: "do", Double: "double", Else: "else",
	Enum: "enum", Extern: "extern", Float: "float", For: "for", Goto: "goto",
	If: "if", Inline: "inline", Int: "int", Long: "long", Register: "register",
	Restrict: "restrict", Return: "return", Short: "short", Signed: "signed", Sizeof: "sizeof",
	Static: "static", Struct: "struct", Switch: "switch", Typedef: "typedef", Union: "union",
	Unsigned: "unsigned", Void: "void", Volatile: "volatile", While: "while", Alignas: "_Alignas",
	Alignof: "_Alignof", Atomic: "_Atomic", BitInt: "_BitInt", Bool: "_Bool", Complex: "_Complex",
	Generic: "_Generic", Imaginary: "_Imaginary", Noreturn: "_Noreturn", StaticAssert: "_Static_assert", ThreadLocal: "_Thread_local",
	Constexpr: "constexpr", False: "false", Nullptr: "nullptr", True: "true", Typeof: "__typeof__",
	TypeofUnqual: "__typeof_unqual__", Asm: "__asm__", Attribute: "__attribute__", AutoType: "__auto_type", Extension: "__extension__",
	Imag: "__imag__", Real: "__real__", Int128: "__int128", Label: "__label__", Float16: "_Float16",
	Float32: "_Float32", Float32x: "_Float32x", Float64: "_Float64", Float64x: "_Float64x", Float128: "_Float128",
}

// String returns the spelling of a punctuator or keyword, and a description of any other kind.
func (k Kind) String() string { return kindText[k] }

// IsKeyword reports whether k is a keyword.
func (k Kind) IsKeyword() bool { return k >= Auto }

// IsWord reports whether k is an identifier or a keyword.
func (k Kind) IsWord() bool { return k == Ident || k >= Auto }
