// Package object describes a relocatable object as a front end hands it over,
// compiles what is reachable in it, and lays that out in sections. Packages elf
// and asmtext write the result.
package object

import (
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
)

// File is everything that goes into one object.
type File struct {
	Source string // the name of the source file
	// Unit has the functions, all of [ssa.ConventionC]. Its Name must know every
	// symbol, and its translators set [ssa.Func.Module].
	Unit   compile.Unit
	Module *ssa.Module
	// Roots lists, in the order of the source, the definitions that stay even if
	// nothing here refers to them: those that are not local, and those marked as used.
	// Any other symbol appears only if optimized code or data that stays refers to
	// it, and any other function is not even translated.
	Roots []ssa.Symbol
	// Constructors run before main, and Destructors after it.
	Constructors, Destructors []Hook
	// Assembly is the top-level assembly, in GNU syntax.
	Assembly []string
	// Describe, if set, returns further sections once everything has its place, such
	// as debug information. They have no members, and their size is that of their bytes.
	Describe func(*Layout) []*Section
}

// Hook is a constructor or a destructor.
type Hook struct {
	Func     ssa.Symbol
	Priority int // from 0 to DefaultPriority
}

// DefaultPriority is that of a hook that states none.
const DefaultPriority = 65535
