// Package irgen makes random programs, for comparing the optimizer and the back
// ends with the interpreter.
//
// A program always ends, keeps every promise it makes, and has exactly one right
// outcome. Function 0 has the signature (pointer) -> (). It gets the address of
// [MemorySize] bytes that hold its inputs, and leaves its results there. It
// touches no other memory but its stack slots, and no result depends on an
// address or on the payload of a computed NaN. A few programs end in a trap, and
// what they stored until then is part of the outcome.
package irgen

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/interp"
)

// MemorySize is the size of a program's memory, which may have any alignment.
const MemorySize = kernelStart + kernelSize

// Options choose parts of the IR. The zero Options have all that every target takes.
type Options struct {
	NoFloats    bool // neither scalars nor lanes
	NoVectors   bool
	Wide        bool // there are values of type v256 too
	Kernels     bool // many statements are loops of the kind that is vectorized
	Faults      bool // such a loop may run past the memory without a check, which only the interpreter can bear
	NoSmallInts bool // no i8 or i16 values; lanes and parts in memory remain
	NoSlots     bool
	NoPinned    bool // otherwise function 0 may borrow pinned register 0 while it runs

	Pointer ssa.Type // i64 if it is not set
}

// Program is a random program. It is safe for concurrent use.
type Program struct {
	seed       uint64
	options    Options
	ints       []ssa.Type // repeated by how often they should occur
	types      []ssa.Type // likewise
	signatures []*ssa.Signature

	mayTrap, pinsMemory, hasPositions, isUnguarded bool
}

// New returns the program that a seed and options determine.
func New(seed uint64, options Options) *Program {
	options.Pointer = cmp.Or(options.Pointer, ssa.I64)
	d := newDice(seed, planStream)
	p := &Program{
		seed: seed, options: options, ints: []ssa.Type{ssa.I32, ssa.I32, ssa.I64, ssa.I64},
		mayTrap: d.oneIn(4), pinsMemory: d.oneIn(3) && !options.NoPinned, hasPositions: d.oneIn(8), isUnguarded: d.oneIn(3),
	}
	if !options.NoSmallInts {
		p.ints = append(p.ints, ssa.I8, ssa.I16)
	}
	p.types = slices.Clone(p.ints)
	if !options.NoFloats {
		p.types = append(p.types, ssa.F32, ssa.F64)
	}
	if !options.NoVectors {
		p.types = append(p.types, ssa.V128)
	}
	p.signatures = []*ssa.Signature{{Params: []ssa.Type{options.Pointer}}}
	for i := range d.IntN(5) {
		signature := p.signatures[i] // twins can be the targets of one indirect call
		if i == 0 || !d.oneIn(3) {
			signature = p.newSignature(d)
		}
		p.signatures = append(p.signatures, signature)
	}
	return p
}

// newSignature returns that of a callee, which first takes the memory and some scratch bytes.
func (p *Program) newSignature(d dice) *ssa.Signature {
	params := d.typeList(p.types, oneOf(d, 4, 4, 24))
	return &ssa.Signature{
		Params:  append([]ssa.Type{p.options.Pointer, p.options.Pointer}, params...),
		Results: d.typeList(p.types, oneOf(d, 1, 2, 2, 12)),
	}
}

// NumFuncs returns the number of functions.
func (p *Program) NumFuncs() int { return len(p.signatures) }

// Name returns the name of a function.
func (p *Program) Name(symbol ssa.Symbol) string { return fmt.Sprintf("f%d", symbol) }

// Size returns the number of statements planned for a function.
func (p *Program) Size(symbol ssa.Symbol) int { return newDice(p.seed, uint64(symbol)).statements() }

// Build resets f and builds a function in it, the same one every time. It never
// fails: it returns an error in order to be a translator for package compile.
func (p *Program) Build(symbol ssa.Symbol, f *ssa.Func) error {
	p.build(symbol, f)
	return nil
}

// Funcs returns new copies of all the functions, by symbol.
func (p *Program) Funcs() []*ssa.Func {
	funcs := make([]*ssa.Func, p.NumFuncs())
	for i := range funcs {
		funcs[i] = new(ssa.Func)
		p.build(ssa.Symbol(i), funcs[i])
	}
	return funcs
}

// Memory returns a new copy of the initial memory.
func (p *Program) Memory() []byte {
	d := newDice(p.seed, memoryStream)
	memory := make([]byte, 0, MemorySize)
	for len(memory) < MemorySize {
		v := d.vector(d.laneType())
		memory = binary.LittleEndian.AppendUint64(append(memory, v[:8]...), d.Uint64())
	}
	return memory
}

// HostCall is what OpCallHost computes in a program.
func HostCall(x, y, z uint64) uint64 { return x*0x9e3779b97f4a7c15 + bits.RotateLeft64(y, 23) - 3*z }

// Outcome is all that a run of a program can be judged by.
type Outcome struct {
	Memory  []byte
	Trapped bool
	Trap    ssa.TrapCode // zero unless Trapped
}

// Diff describes how got first differs from o, or returns "" if they are equal.
func (o Outcome) Diff(got Outcome) string {
	if got.Trapped != o.Trapped || got.Trap != o.Trap || len(got.Memory) != len(o.Memory) {
		return fmt.Sprintf("got %v, want %v", got, o)
	}
	for i, want := range o.Memory {
		if got.Memory[i] != want {
			end := min(i+16, len(o.Memory))
			return fmt.Sprintf("memory at %d: got % x, want % x", i, got.Memory[i:end], o.Memory[i:end])
		}
	}
	return ""
}

func (o Outcome) String() string {
	if o.Trapped {
		return fmt.Sprintf("trap %v with %d bytes", o.Trap, len(o.Memory))
	}
	return fmt.Sprintf("return with %d bytes", len(o.Memory))
}

// Run interprets a program's functions, optimized or not, on a copy of its
// memory. An error means that they broke a promise or did not end.
func Run(funcs []*ssa.Func, memory []byte) (Outcome, error) {
	const maxSteps = 50_000_000
	base := 0x7654_3210_0000 & funcs[0].Pointer.Mask()
	host := &interp.Flat{
		Funcs: funcs, Memory: slices.Clone(memory), MemoryBase: base,
		OnCallHost: func(_ *interp.Machine, x, y, z uint64) (uint64, error) { return HostCall(x, y, z), nil },
	}
	m := interp.Machine{Host: host, MaxSteps: maxSteps}
	err := m.Call(interp.FlatFuncBase, []interp.Value{{Lo: base}}, nil)
	if trap, ok := errors.AsType[*interp.Trap](err); ok {
		return Outcome{host.Memory, true, trap.Code}, nil
	}
	return Outcome{Memory: host.Memory}, err
}
