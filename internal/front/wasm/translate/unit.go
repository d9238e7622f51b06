// Package translate turns a WebAssembly module into IR, in one pass and without folding.
//
// A function's symbol is its index, and it has exactly its WebAssembly
// signature. An imported function is a thunk that calls Go or another instance.
// The unit's other functions follow: entry thunks, crossing thunks, and the
// bodies of memory.copy, memory.fill and memory.grow.
//
// Pinned register 0 holds the instance's context, which package layout
// describes. Pinned register 1, where there is one, holds the base of its memory.
// A portable memory moves as it grows, so its base is a load all the same, which no pass
// takes past a call. Selection reads the register for that, and the ways back from Go renew it.
package translate

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/validate"
	"github.com/honejit/hone/internal/ssa"
)

// Unit is a module as a [compile.Unit]. Goroutines may share it.
type Unit struct {
	Module       *module.Module
	Layout       *layout.Context
	Declarations *validate.Context
	Binary       []byte // what Module was decoded from, if the unit came from Read

	portable    bool
	pinsBase    bool
	baseMoves   bool // when the memory grows
	pointer     ssa.Type
	tearsStores bool            // a store that faults at a guard page may have written its first bytes
	validated   bool            // all bodies have been
	signatures  []ssa.Signature // by type index
	helpers     []helper        // by symbol, less the number of the module's functions

	entrySignature ssa.Signature

	// Symbols of helpers, or 0 where none is needed. The slices go by canonical type index.
	entries, crossings     []ssa.Symbol
	copier, filler, grower ssa.Symbol

	inlinedSizes []atomic.Int32 // by function index; 0 until it is asked for

	namesOnce sync.Once
	names     map[ssa.Symbol]string // of imports and exports
}

// HelperPrefix starts the name of each function that is not the module's own.
const HelperPrefix = "hone:"

// helper is a function that the module itself does not have.
type helper struct {
	kind      helperKind
	typeIndex uint32
}

type helperKind uint8

const (
	entryThunk helperKind = iota
	crossingThunk
	memoryCopier
	memoryFiller
	memoryGrower
)

// New validates a module's declarations and returns its unit. Each body is
// validated when it is translated, unless [Unit.Validate] has seen to that.
func New(m *module.Module, platform abi.Platform) (*Unit, error) {
	declarations, err := validate.Declarations(m)
	if err != nil {
		return nil, err
	}
	u := &Unit{Module: m, Layout: layout.New(m, platform.Portable), Declarations: declarations, portable: platform.Portable}
	u.pointer = ssa.IntOfSize(platform.Arch.PointerSize())
	u.entrySignature.Params = []ssa.Type{u.pointer, u.pointer, u.pointer}
	u.tearsStores = !platform.Portable && platform.Arch == abi.ARM64
	u.pinsBase = platform.Arch.PinnedRegisters() > pinnedMemory
	u.baseMoves = platform.Portable && len(m.Memories) > 0 && !layout.IsFixed(m.Memories[0].Limits)
	u.signatures = make([]ssa.Signature, len(m.Types))
	for i, t := range m.Types {
		u.signatures[i] = ssa.Signature{Params: irTypes(t.Params), Results: irTypes(t.Results)}
	}
	u.inlinedSizes = make([]atomic.Int32, len(m.Funcs))
	u.planEntries()
	u.planCrossings()
	if mayContain(m, module.MemoryCopy) {
		u.copier = u.add(helper{kind: memoryCopier})
	}
	if mayContain(m, module.MemoryFill) {
		u.filler = u.add(helper{kind: memoryFiller})
	}
	if u.pinsBase && u.baseMoves {
		u.grower = u.add(helper{kind: memoryGrower})
	}
	return u, nil
}

// Validate validates every body, on so many goroutines. It must return before the unit is shared.
func (u *Unit) Validate(workers int) error {
	err := u.Declarations.Bodies(workers)
	u.validated = err == nil
	return err
}

// planEntries adds an entry thunk for each type of function that Go can get hold of.
func (u *Unit) planEntries() {
	m := u.Module
	u.entries = make([]ssa.Symbol, len(m.Types))
	need := func(index uint32) { u.addOnce(u.entries, entryThunk, m.Funcs[index].Type) }
	for _, export := range m.Exports {
		if export.Kind == module.KindFunc {
			need(export.Index)
		}
	}
	if m.Start != nil {
		need(m.Start.Func)
	}
	for index := range m.Count(module.KindFunc) {
		if u.Layout.Open && u.Declarations.Referenced(index) {
			need(index)
		}
	}
}

// planCrossings adds a crossing thunk for each type of call that may reach another instance.
func (u *Unit) planCrossings() {
	m := u.Module
	u.crossings = make([]ssa.Symbol, len(m.Types))
	for _, f := range m.Funcs[:m.Imported[module.KindFunc]] {
		u.addOnce(u.crossings, crossingThunk, f.Type)
	}
	if u.Layout.Open && len(m.Tables) > 0 {
		for typeIndex := range m.Types {
			u.addOnce(u.crossings, crossingThunk, uint32(typeIndex))
		}
	}
}

func (u *Unit) addOnce(symbols []ssa.Symbol, kind helperKind, typeIndex uint32) {
	if canonical := u.Layout.Canonical[typeIndex]; symbols[canonical] == 0 {
		symbols[canonical] = u.add(helper{kind, canonical})
	}
}

func (u *Unit) add(h helper) ssa.Symbol {
	u.helpers = append(u.helpers, h)
	return ssa.Symbol(u.NumFuncs() - 1)
}

// mayContain reports whether the bytes of a prefixed memory instruction are
// anywhere in m's code. That is much quicker than to read the instructions.
func mayContain(m *module.Module, op module.Opcode) bool {
	prefix, code := op.Encoding()
	short, padded := []byte{prefix, byte(code)}, []byte{prefix, byte(code) | 0x80}
	return len(m.Memories) > 0 && slices.ContainsFunc(m.Funcs, func(f module.Func) bool {
		return bytes.Contains(f.Body, short) || bytes.Contains(f.Body, padded)
	})
}

// Entry returns the thunk through which Go calls a function that is exported, is
// the start function, or is referenced in an open module. It takes the context,
// the function's address, and the address of words for arguments and results.
func (u *Unit) Entry(funcIndex uint32) ssa.Symbol {
	return u.entries[u.Layout.Canonical[u.Module.Funcs[funcIndex].Type]]
}

// NumFuncs counts the module's functions and the helpers.
func (u *Unit) NumFuncs() int { return len(u.Module.Funcs) + len(u.helpers) }

// Size returns about how many bytes of WebAssembly a function amounts to.
func (u *Unit) Size(symbol ssa.Symbol) int {
	const helperSize = 64
	if u.isHelper(symbol) {
		return helperSize
	}
	return len(u.Module.Funcs[symbol].Body)
}

// Name returns a function's name from the name section, or else that of its
// import or export, or else one made of its index.
func (u *Unit) Name(symbol ssa.Symbol) string {
	if u.isHelper(symbol) {
		return HelperPrefix + u.helper(symbol).name()
	}
	if name := u.Module.FuncName(uint32(symbol)); name != "" {
		return name
	}
	if name := u.outerNames()[symbol]; name != "" {
		return name
	}
	return fmt.Sprintf("func[%d]", symbol)
}

func (u *Unit) outerNames() map[ssa.Symbol]string {
	u.namesOnce.Do(func() {
		u.names = map[ssa.Symbol]string{}
		for _, export := range slices.Backward(u.Module.Exports) {
			if export.Kind == module.KindFunc {
				u.names[ssa.Symbol(export.Index)] = export.Name
			}
		}
		for _, imported := range u.Module.Imports {
			if imported.Kind == module.KindFunc {
				u.names[ssa.Symbol(imported.Index)] = imported.Module + "." + imported.Name
			}
		}
	})
	return u.names
}

func (h helper) name() string {
	switch h.kind {
	case entryThunk:
		return fmt.Sprintf("enter.type%d", h.typeIndex)
	case crossingThunk:
		return fmt.Sprintf("cross.type%d", h.typeIndex)
	case memoryCopier:
		return "memory.copy"
	case memoryGrower:
		return "memory.grow"
	}
	return "memory.fill"
}

func (u *Unit) isHelper(symbol ssa.Symbol) bool { return int(symbol) >= len(u.Module.Funcs) }

func (u *Unit) helper(symbol ssa.Symbol) helper { return u.helpers[int(symbol)-len(u.Module.Funcs)] }

// NewTranslator returns a translator for one goroutine. It leaves functions
// unnamed, since finding a name can mean reading the whole name section.
func (u *Unit) NewTranslator() compile.Translator {
	t := &translator{unit: u, m: u.Module, pointer: u.pointer}
	return t.translate
}

var irTypeOf = [...]ssa.Type{
	module.I32: ssa.I32, module.I64: ssa.I64, module.F32: ssa.F32, module.F64: ssa.F64,
	module.V128: ssa.V128, module.FuncRef: reference, module.ExternRef: reference,
}

func irTypes(types []module.ValType) []ssa.Type {
	converted := make([]ssa.Type, len(types))
	for i, t := range types {
		converted[i] = irTypeOf[t]
	}
	return converted
}
