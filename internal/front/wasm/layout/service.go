package layout

// Service is something that generated code asks of Go. It makes a host call
// with its context, the service, and the address of words that hold the
// arguments, zero-extended, and that take the results.
type Service uint32

// The services, with their arguments.
const (
	MemoryGrow Service = iota // pages; returns the old size, or -1
	MemoryCopy                // to, from, length; already checked
	MemoryFill                // to, byte, length; already checked
	MemoryInit                // to, from, length, segment
	DataDrop                  // segment
	TableSet                  // index, value, table
	TableGrow                 // value, count, table; returns the old size, or -1
	TableFill                 // to, value, count, table
	TableCopy                 // to, from, count, table to, table from
	TableInit                 // to, from, count, segment, table
	ElemDrop                  // segment

	// FirstImport, plus a function's index, calls an imported host function.
	FirstImport
)

// ServiceWords is how many words the services before FirstImport are given.
const ServiceWords = 5
