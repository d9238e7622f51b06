package lower

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// SymbolOf returns the symbol of a function or static object that is needed.
func (u *Unit) SymbolOf(o *ast.Object) ssa.Symbol { return u.symbols[o.Index] }

// Add gives a symbol to data, or to another object's function, that the source does not have. It is for before compiling starts.
func (u *Unit) Add(g ssa.Global) ssa.Symbol {
	u.objects, u.globals = append(u.objects, nil), append(u.globals, g)
	return ssa.Symbol(len(u.globals) - 1)
}

// lateData is what passes add while functions are being compiled. Its symbols follow all others.
type lateData struct {
	mutex   sync.Mutex
	globals []*ssa.Global
}

func (u *Unit) addLate(g ssa.Global) ssa.Symbol {
	u.late.mutex.Lock()
	defer u.late.mutex.Unlock()
	u.late.globals = append(u.late.globals, &g)
	return ssa.Symbol(len(u.globals) + len(u.late.globals) - 1)
}

func (u *Unit) globalOf(symbol ssa.Symbol) *ssa.Global {
	if int(symbol) < len(u.globals) {
		return &u.globals[symbol]
	}
	u.late.mutex.Lock()
	defer u.late.mutex.Unlock()
	return u.late.globals[int(symbol)-len(u.globals)]
}

func isDefinition(o *ast.Object) bool { return o.Is(ast.Defined) && !o.Is(ast.InlineOnly) }

// assignSymbols numbers the functions with a body first, then the other
// definitions, and last what is only declared. An asm label can give two objects
// one name, and a declaration then shares the symbol that the name already has.
func (u *Unit) assignSymbols() {
	u.symbols = make([]ssa.Symbol, len(u.tree.Objects))
	named := map[string]ssa.Symbol{}
	assign := func(chosen func(*ast.Object) bool) {
		for _, o := range u.tree.Objects {
			if !o.Is(ast.Needed) || !chosen(o) {
				continue
			}
			symbol, known := named[o.Symbol]
			if !known || isDefinition(o) || o.Body != nil {
				symbol = ssa.Symbol(len(u.objects))
				u.objects = append(u.objects, o)
			}
			if o.Linkage != ast.NoLinkage {
				named[o.Symbol] = symbol
			}
			u.symbols[o.Index] = symbol
		}
	}
	assign(func(o *ast.Object) bool { return o.Body != nil })
	u.numFuncs = len(u.objects)
	assign(func(o *ast.Object) bool { return o.Body == nil && o.Is(ast.Defined) })
	assign(func(o *ast.Object) bool { return o.Body == nil && !o.Is(ast.Defined) })

	u.globals = make([]ssa.Global, len(u.objects), len(u.objects)+int(numRoutines))
	for symbol, o := range u.objects {
		u.describe(&u.globals[symbol], o)
	}
	for r, name := range routineNames {
		symbol, known := named[name]
		if !known || u.globals[symbol].Binding == ssa.BindLocal {
			symbol = u.Add(ssa.Global{Name: name, Binding: ssa.BindGlobal})
		}
		u.routines[r] = symbol
		if o := u.objects[symbol]; o == nil || o.Is(ast.Library) && !o.Is(ast.Defined) {
			u.globals[symbol].Traits |= routineTraits[r]
		}
	}
}

var visibilities = [...]ssa.Visibility{
	ast.Hidden: ssa.VisibleHidden, ast.Protected: ssa.VisibleProtected, ast.InternalVisibility: ssa.VisibleInternal,
}

func (u *Unit) describe(g *ssa.Global, o *ast.Object) {
	*g = ssa.Global{Name: o.Symbol, Kind: ssa.GlobalData, Defined: isDefinition(o), Section: o.Section, Align: o.MinAlign}
	if o.IsFunction() {
		g.Kind, g.Traits = ssa.GlobalFunc, traitsOf(o)
	} else if o.Storage == ast.Thread {
		g.Kind = ssa.GlobalThreadLocal
	}
	if o.Linkage == ast.External || !o.Is(ast.Defined) {
		g.Binding, g.Visibility = ssa.BindGlobal, visibilities[o.Visibility]
		if o.Is(ast.Weak) {
			g.Binding = ssa.BindWeak
		}
		if g.Defined {
			g.Visibility = visibilities[cmp.Or(o.Visibility, u.options.Visibility)]
		}
	}
	switch {
	case o.Alias != nil:
		g.IsAlias, g.Target = true, u.SymbolOf(o.Alias)
		if !o.IsFunction() {
			g.Size = o.Size()
		}
	case g.Defined && !o.IsFunction():
		u.describeData(g, o)
	}
}

var routineTraits = [numRoutines]ssa.FuncTraits{memcpy: ssa.CopiesBytes, memset: ssa.FillsBytes}

var flagTraits = [...]struct {
	flags ast.Flags
	trait ssa.FuncTraits
}{
	{ast.AlwaysInline, ssa.AlwaysInline}, {ast.NoInline, ssa.NeverInline},
	{ast.Inline | ast.InlineOnly | ast.AlwaysInline, ssa.Interchangeable},
	{ast.Pure, ssa.Pure}, {ast.ConstFunction, ssa.Const},
	{ast.Cold | ast.NoReturn, ssa.RarelyCalled},
	{ast.AddressTaken | ast.Used | ast.Constructor | ast.Destructor, ssa.AddressTaken},
}

func traitsOf(o *ast.Object) (traits ssa.FuncTraits) {
	for _, pair := range flagTraits {
		if o.Is(pair.flags) {
			traits |= pair.trait
		}
	}
	return traits
}

func (u *Unit) describeData(g *ssa.Global, o *ast.Object) {
	g.Size, g.Align, g.ReadOnly, g.Literal = o.Size(), variableAlign(o), isConstant(o), o.Is(ast.Literal)
	if g.Literal {
		g.Name, g.Align = "", o.Align()
	}
	g.Common = o.Is(ast.Tentative) && (o.Is(ast.Common) || u.options.Common && !o.Is(ast.NoCommon)) &&
		g.Binding == ssa.BindGlobal && g.Kind == ssa.GlobalData && g.Section == ""
	if o.Data == nil {
		return
	}
	g.Bytes, g.Pointers = o.Data.Bytes, make([]ssa.Pointer, len(o.Data.Relocs))
	for i, r := range o.Data.Relocs {
		g.Pointers[i] = ssa.Pointer{Offset: r.Offset, Symbol: u.SymbolOf(r.Target), Addend: r.Addend}
	}
}

func isConstant(o *ast.Object) bool {
	return o.Is(ast.ReadOnly) && o.Type.Innermost().Qual&types.Volatile == 0
}

// global returns the address of a function or static object.
func (l *lowerer) global(o *ast.Object) ssa.Address {
	if o.Storage == ast.Thread {
		return pointerTo(l.ThreadAddr(l.unit.SymbolOf(o)))
	}
	at := pointerTo(l.SymbolAddr(l.unit.SymbolOf(o)))
	// What is only declared const may be defined otherwise, as a linker script's symbols are.
	if isConstant(o) && o.Is(ast.Defined) && o.Alias == nil {
		at.Flags |= ssa.FlagReadOnly
	}
	return at
}

// constantAt returns the data that an address points into, if its contents are known for good.
func (l *lowerer) constantAt(at ssa.Address) *ssa.Global {
	if at.Flags&ssa.FlagReadOnly == 0 || l.Func.Inst(at.Base).Op != ssa.OpSymbolAddr {
		return nil
	}
	g := &l.unit.globals[l.Func.Inst(at.Base).Symbol()]
	if !l.unit.module.IsFinal(g) || at.Offset < 0 || int64(at.Offset) >= g.Size {
		return nil
	}
	return g
}

// knownBytes returns up to 16 bytes of constant data as two words, unless an address is among them.
func (l *lowerer) knownBytes(at ssa.Address, size int64) (low, high uint64, ok bool) {
	g, start := l.constantAt(at), int64(at.Offset)
	if g == nil || start+size > g.Size {
		return 0, 0, false
	}
	next, _ := slices.BinarySearchFunc(g.Pointers, start, func(p ssa.Pointer, start int64) int { return cmp.Compare(p.Offset+7, start) })
	if next < len(g.Pointers) && g.Pointers[next].Offset < start+size {
		return 0, 0, false
	}
	var bytes ssa.Vector
	copy(bytes[:size], g.Bytes[min(start, int64(len(g.Bytes))):])
	return binary.LittleEndian.Uint64(bytes[:]), binary.LittleEndian.Uint64(bytes[8:]), true
}
