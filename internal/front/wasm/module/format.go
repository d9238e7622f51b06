package module

// The two fields that start every binary.
const (
	Magic   = "\x00asm"
	Version = "\x01\x00\x00\x00"
)

// A SectionID identifies a section of the binary format.
type SectionID uint8

// The sections.
const (
	CustomSection SectionID = iota
	TypeSection
	ImportSection
	FunctionSection
	TableSection
	MemorySection
	GlobalSection
	ExportSection
	StartSection
	ElementSection
	CodeSection
	DataSection
	DataCountSection

	// NumSections is the length of an array indexed by SectionID.
	NumSections = iota
)

// SectionOrder lists the sections other than custom ones as they must appear.
var SectionOrder = [...]SectionID{
	TypeSection, ImportSection, FunctionSection, TableSection, MemorySection, GlobalSection,
	ExportSection, StartSection, ElementSection, DataCountSection, CodeSection, DataSection,
}

// The custom section that holds names, and its subsections.
const (
	NameSection          = "name"
	ModuleNameSubsection = 0
	FuncNamesSubsection  = 1
	LocalNamesSubsection = 2
)

// Type codes that are not value types.
const (
	FuncTypeCode   = 0x60
	EmptyBlockCode = 0x40
)

// The bits of the flags that start an element or data segment.
const (
	SegmentInactive    = 1 // passive or declarative
	SegmentHasIndex    = 2 // if active: a table or memory index follows
	SegmentDeclarative = 2 // if inactive; elements only
	SegmentHasExprs    = 4 // elements are expressions, not function indices
)

// The size of a memory page, and the most pages a memory may have.
const (
	PageSize = 1 << 16
	MaxPages = 1 << 16
)

// The limits past which a module is refused as TooLarge. None is lower than
// the same limit of WebAssembly's JavaScript interface.
const (
	MaxModuleSize = 1 << 30
	MaxBodySize   = 1 << 27
	MaxTypes      = 1_000_000
	MaxImports    = 1_000_000
	MaxFuncs      = 2_000_000
	MaxTables     = 100_000
	MaxMemories   = 100
	MaxGlobals    = 1_000_000
	MaxExports    = 1_000_000
	MaxSegments   = 10_000_000 // element segments, and data segments
	MaxItems      = 10_000_000 // in one element segment
	MaxParams     = 1_000
	MaxResults    = 1_000
	MaxLocals     = 50_000  // declared by one function
	MaxOperands   = 1 << 22 // on one function's operand stack at a time
)
