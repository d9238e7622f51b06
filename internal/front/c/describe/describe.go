// Package describe tells package dwarf about the declarations of a C unit.
//
// In the IR, the source of a function's scope is its *ast.Object, that of a block
// is its *ast.Scope, and that of a variable is its *ast.Object.
package describe

import (
	"slices"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/lower"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/object/dwarf"
	"github.com/honejit/hone/internal/ssa"
)

type describer struct {
	files   *token.FileSet
	lowered *lower.Unit
	types   map[typeKey]*dwarf.Type
	scopes  map[any]*dwarf.Scope
}

// Unit describes a unit whose relative paths start from dir.
func Unit(tree *ast.Unit, lowered *lower.Unit, files *token.FileSet, dir string) *dwarf.Unit {
	d := &describer{files, lowered, map[typeKey]*dwarf.Type{}, map[any]*dwarf.Scope{}}
	unit := &dwarf.Unit{Producer: "hone", Language: dwarf.C11, Dir: dir, Position: d.position, Scope: d.scope}
	d.addVariables(&unit.Globals, slices.DeleteFunc(slices.Clone(tree.Objects), func(o *ast.Object) bool {
		return o.IsFunction() || o.Linkage == ast.NoLinkage || !o.Is(ast.Defined) || !o.Is(ast.Needed) && files.InSystemHeader(o.Pos)
	}))
	d.addBlock(&unit.Globals, tree.Scope)
	return unit
}

func (d *describer) position(pos ssa.Pos) dwarf.Position {
	at := d.files.Position(token.Pos(pos))
	return dwarf.Position{File: at.File, Line: at.Line}
}

func (d *describer) scope(source any) *dwarf.Scope {
	s := d.scopes[source]
	if s != nil {
		return s
	}
	s = new(dwarf.Scope)
	switch source := source.(type) {
	case *ast.Scope:
		d.addBlock(s, source)
	case *ast.Object:
		s.Function, s.External = d.declaration(source), source.Linkage == ast.External
		d.addVariables(s, source.Body.Params)
		if outermost := source.Body.Block.Scope; outermost != nil {
			d.addBlock(s, outermost)
		}
	}
	d.scopes[source] = s
	return s
}

// addBlock adds what a block declares. The types of the system's headers appear only if something has them.
func (d *describer) addBlock(s *dwarf.Scope, block *ast.Scope) {
	d.addVariables(s, block.Vars)
	add := func(pos token.Pos, describe func() *dwarf.Type) {
		if !d.files.InSystemHeader(pos) {
			s.Types = append(s.Types, describe())
		}
	}
	for _, typedef := range block.Typedefs {
		add(typedef.Pos, func() *dwarf.Type { return d.typedef(typedef) })
	}
	for _, t := range block.Tags {
		add(tagPos(t), func() *dwarf.Type { return d.plain(t) })
	}
}

func (d *describer) addVariables(s *dwarf.Scope, objects []*ast.Object) {
	for _, o := range objects {
		if o.Name == "" {
			continue
		}
		v := dwarf.Variable{Declaration: d.declaration(o), Source: o, IsParameter: o.Is(ast.Parameter), External: o.Linkage == ast.External}
		if v.IsStatic = o.Storage != ast.Auto && o.Is(ast.Needed); v.IsStatic {
			v.Symbol = d.lowered.SymbolOf(o)
		}
		s.Variables = append(s.Variables, v)
	}
}

func (d *describer) declaration(o *ast.Object) dwarf.Declaration {
	return dwarf.Declaration{Name: o.Name, Pos: ssa.Pos(o.Pos), Type: d.typeOf(o.Type)}
}
