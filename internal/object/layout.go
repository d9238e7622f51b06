package object

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
)

// Layout is a compiled file: the symbols that stay, and the sections that they lie in.
// Nothing in it depends on the number of workers.
type Layout struct {
	File     *File
	Arch     abi.Arch
	Symbols  []*Symbol // the unit's functions come first, in order
	Sections []*Section
	// HasAssembly says that there is assembly text, so that only an assembler can make
	// the object. The offsets and sizes of functions are then not the final ones.
	HasAssembly bool

	numbered map[ssa.Symbol]*Symbol
	named    map[string]*Section
}

// Symbol is a symbol that stays.
type Symbol struct {
	*ssa.Global
	Name         string   // is that of no other symbol
	Section      *Section // nil if it is undefined or common
	Offset, Size int64
	Func         *compile.Func // if it is a function that is compiled here
	Index        int           // in Layout.Symbols
}

// Symbol returns what has become of a symbol of the module, or nil if it was left out.
func (l *Layout) Symbol(number ssa.Symbol) *Symbol { return l.numbered[number] }

// Build compiles what is reachable in a file, and lays it out. If listingName is
// set, functions get listings in which it names the symbols.
func Build(ctx context.Context, file *File, options compile.Options, listingName func(ssa.Symbol) string) (*Layout, error) {
	funcs, err := compileReachable(ctx, file, options, listingName)
	if err != nil {
		return nil, err
	}
	l := &Layout{
		File: file, Arch: options.Platform.Arch, HasAssembly: len(file.Assembly) > 0,
		numbered: map[ssa.Symbol]*Symbol{}, named: map[string]*Section{},
	}
	l.gather(funcs)
	if err := l.settleNames(); err != nil {
		return nil, err
	}
	if err := l.place(); err != nil {
		return nil, err
	}
	if file.Describe != nil {
		l.Sections = append(l.Sections, file.Describe(l)...)
	}
	return l, nil
}

// eachRoot calls visit for the symbols that stay in any case.
func (f *File) eachRoot(visit func(ssa.Symbol)) {
	for _, root := range f.Roots {
		visit(root)
	}
	for _, hook := range slices.Concat(f.Constructors, f.Destructors) {
		visit(hook.Func)
	}
}

// eachReference calls visit for the symbols that data or an alias refers to.
func eachReference(g *ssa.Global, visit func(ssa.Symbol)) {
	if g.IsAlias {
		visit(g.Target)
	}
	for _, pointer := range g.Pointers {
		visit(pointer.Symbol)
	}
}

func compileReachable(ctx context.Context, file *File, options compile.Options, listingName func(ssa.Symbol) string) ([]*compile.Func, error) {
	var pending []ssa.Symbol
	seen := map[ssa.Symbol]bool{}
	reach := func(number ssa.Symbol) {
		if !seen[number] {
			seen[number], pending = true, append(pending, number)
		}
	}
	drain := func(want func(ssa.Symbol)) {
		for i := 0; i < len(pending); i++ {
			g := file.Module.Global(pending[i])
			if g.Kind == ssa.GlobalFunc && g.Defined && !g.IsAlias {
				want(pending[i])
			}
			eachReference(g, reach)
		}
		pending = pending[:0]
	}
	file.eachRoot(reach)
	follow := func(code *codegen.Code, want func(ssa.Symbol)) {
		for _, reloc := range code.Relocs {
			reach(reloc.Symbol)
		}
		drain(want)
	}
	return compile.Reachable(ctx, file.Unit, options, compile.Demand{Start: drain, Follow: follow, ListingName: listingName})
}

// gather lists the symbols that stay. Those that are no functions of the unit are in the order of their first mention.
func (l *Layout) gather(funcs []*compile.Func) {
	add := func(number ssa.Symbol) {
		if l.numbered[number] == nil {
			l.numbered[number] = l.newSymbol(l.File.Module.Global(number))
		}
	}
	for number, f := range funcs {
		if f != nil {
			add(ssa.Symbol(number))
			l.numbered[ssa.Symbol(number)].Func = f
			l.HasAssembly = l.HasAssembly || f.HasAssembly
		}
	}
	l.File.eachRoot(add)
	for i := 0; i < len(l.Symbols); i++ {
		symbol := l.Symbols[i]
		eachReference(symbol.Global, add)
		if symbol.Func != nil {
			for _, reloc := range symbol.Func.Relocs {
				add(reloc.Symbol)
			}
		}
	}
	l.addHooks(".init_array", l.File.Constructors)
	l.addHooks(".fini_array", l.File.Destructors)
}

func (l *Layout) newSymbol(g *ssa.Global) *Symbol {
	symbol := &Symbol{Global: g, Name: g.Name, Size: g.Size}
	l.Symbols = append(l.Symbols, symbol)
	return symbol
}

func (l *Layout) addHooks(section string, hooks []Hook) {
	for _, hook := range hooks {
		g := &ssa.Global{
			Kind: ssa.GlobalData, Defined: true, Section: section,
			Size: pointerSize, Align: pointerSize, Pointers: []ssa.Pointer{{Symbol: hook.Func}},
		}
		if hook.Priority != DefaultPriority {
			g.Section += fmt.Sprintf(".%05d", hook.Priority) // which the linker sorts
		}
		l.newSymbol(g)
	}
}

// settleNames merges the symbols that the linker would take for one, and gives local ones names of their own.
func (l *Layout) settleNames() error {
	owners := map[string]*Symbol{}
	for _, symbol := range l.Symbols {
		switch owner := owners[symbol.Name]; {
		case symbol.IsLocal():
		case owner != nil && owner.Defined && symbol.Defined:
			return fmt.Errorf("symbol %s is defined twice", symbol.Name)
		case owner == nil || symbol.Defined || owner.MayBeNull():
			owners[symbol.Name] = symbol
		}
	}
	for number, symbol := range l.numbered {
		if !symbol.IsLocal() {
			l.numbered[number] = owners[symbol.Name]
		}
	}
	l.Symbols = slices.DeleteFunc(l.Symbols, func(s *Symbol) bool { return !s.IsLocal() && owners[s.Name] != s })
	for i, symbol := range l.Symbols {
		if symbol.Index = i; symbol.IsLocal() {
			for symbol.Name == "" || owners[symbol.Name] != nil {
				symbol.Name = cmp.Or(symbol.Name, ".LC") + "." + strconv.Itoa(i)
			}
			owners[symbol.Name] = symbol
		}
	}
	return nil
}

// IsLocal reports whether only this object knows the symbol.
func (s *Symbol) IsLocal() bool { return s.Binding == ssa.BindLocal && s.Defined }
