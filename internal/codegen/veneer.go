package codegen

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

// ShortCaller is an [Encoding] whose calls do not reach across the largest units.
type ShortCaller interface {
	Veneer() Veneer
}

// Veneer is a jump that reaches any function, and that a call can go through.
type Veneer struct {
	Call  RefKind
	Reach int // of such a call, either way
	Bytes []byte
	Kind  RefKind // of the reference at the start of Bytes
}

// AddVeneers prepares functions to be placed in order. A call that might not reach its callee
// is led to a veneer at the end of its own function, which all such calls of that callee share.
//
// It takes one pass, since it judges distances as if every call had a veneer and every function all its padding.
func AddVeneers(functions []Code, encoding Encoding) error {
	caller, ok := encoding.(ShortCaller)
	if !ok {
		return nil
	}
	veneer := caller.Veneer()
	starts := make([]int64, len(functions)+1)
	for i := range functions {
		code := &functions[i]
		starts[i+1] = starts[i] + int64(len(code.Bytes)+len(code.Relocs)*len(veneer.Bytes)+code.Align)
	}
	if starts[len(functions)] <= int64(veneer.Reach) {
		return nil
	}
	for i := range functions {
		isFar := func(callee ssa.Symbol) bool {
			return max(starts[callee+1]-starts[i], starts[i+1]-starts[callee]) > int64(veneer.Reach)
		}
		if !functions[i].addVeneers(veneer, encoding, isFar) {
			return ErrTooLarge
		}
	}
	return nil
}

// addVeneers reports whether the calls reach even those.
func (c *Code) addVeneers(veneer Veneer, encoding Encoding, isFar func(ssa.Symbol) bool) bool {
	var near, far []Reloc
	places := map[ssa.Symbol]int{}
	c.Bytes = slices.Clip(c.Bytes)
	for _, reloc := range c.Relocs {
		if reloc.Kind != veneer.Call || !isFar(reloc.Symbol) {
			near = append(near, reloc)
			continue
		}
		if places[reloc.Symbol] == 0 {
			places[reloc.Symbol] = len(c.Bytes)
			far = append(far, Reloc{Offset: uint32(len(c.Bytes)), Symbol: reloc.Symbol, Kind: veneer.Kind})
			c.Bytes = append(c.Bytes, veneer.Bytes...)
		}
		if !encoding.Patch(c.Bytes[reloc.Offset:], reloc.Kind, places[reloc.Symbol]-int(reloc.Offset)) {
			return false
		}
	}
	c.Relocs = append(near, far...)
	return true
}
