package engine

import (
	"runtime"
	"slices"
	"sort"
	"sync"
	"weak"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
)

// code is the functions of a program, at a range of addresses. The program and
// each call begun on it keep it reachable.
type code struct {
	start uint64
	name  Namer

	image compile.Image // of machine code, without its text
	owner any           // of the image's storage
	funcs *lazyFuncs    // for the interpreter, which has one address for each
	lazy  *lazyCode     // for machine code that has no image

	place   placement
	cleanup runtime.Cleanup
}

func (c *code) address(symbol ssa.Symbol) uint64 {
	if c.funcs != nil {
		return c.start + uint64(symbol)
	}
	if c.lazy != nil {
		return c.lazy.address(symbol)
	}
	return c.start + uint64(c.image.Funcs[symbol].Start)
}

// pieceAt returns the function that holds an address of c, with tables that cover it.
// Their offsets count from the piece's Start, which for a whole image is 0.
func (c *code) pieceAt(address uint64) (p piece, found bool) {
	offset := address - c.start
	switch {
	case c.funcs != nil:
		return piece{symbol: ssa.Symbol(offset)}, true
	case c.lazy != nil:
		return c.lazy.pieceAt(offset)
	}
	symbol := lastAtOrBefore(c.image.Funcs, offset, func(s compile.Span) uint32 { return s.Start })
	return piece{symbol: ssa.Symbol(symbol), traps: c.image.Traps, frames: c.image.Frames, inlined: c.image.Inlined}, symbol >= 0
}

// appendNames appends the functions that an address of c is in: those that were inlined there, the innermost
// first, and then the one that holds it. A continuation is left out, since the frame that it continues stands for it.
func (c *code) appendNames(names []string, address uint64) []string {
	p, found := c.pieceAt(address)
	add := func(symbol ssa.Symbol) {
		if name := c.name(symbol); name != "" {
			names = append(names, name)
		}
	}
	i := lastAtOrBefore(p.inlined, address-c.start-uint64(p.Start), func(s codegen.InlineStep) uint32 { return s.Offset })
	for ; i >= 0 && p.inlined[i].Callee != codegen.OwnCode; i-- {
		add(p.inlined[i].Callee)
	}
	if found && !p.continues {
		add(p.symbol)
	}
	return names
}

// trapAt returns the trap that is recorded for an address of c.
func (c *code) trapAt(address uint64) (ssa.TrapCode, bool) {
	p, _ := c.pieceAt(address)
	offset := address - c.start - uint64(p.Start)
	i := lastAtOrBefore(p.traps, offset, func(s codegen.TrapSite) uint32 { return s.Offset })
	if i < 0 || uint64(p.traps[i].Offset) != offset {
		return 0, false
	}
	return p.traps[i].Code, true
}

// depthAt returns how far the caller's SP is above SP at an address of c.
func (c *code) depthAt(address uint64) uint64 {
	p, found := c.pieceAt(address)
	i := lastAtOrBefore(p.frames, address-c.start-uint64(p.Start), func(s codegen.FrameStep) uint32 { return s.Offset })
	if !found || i < 0 {
		return 0
	}
	return uint64(p.frames[i].Depth)
}

// lastAtOrBefore returns the index of the last row whose ascending key is at most target, or -1.
func lastAtOrBefore[Row any, Key uint32 | uint64](rows []Row, target uint64, key func(Row) Key) int {
	return sort.Search(len(rows), func(i int) bool { return uint64(key(rows[i])) > target }) - 1
}

// storage is where machine code is.
type storage interface{ Free() }

// placement is what stays of some code until it has been freed.
type placement struct {
	start, size uint64
	code        weak.Pointer[code] // weak, as a Namer may well lead back to its Program
	text        storage
}

// placements has all code in the process, by ascending address.
var placements struct {
	sync.RWMutex
	list []placement
}

// placeBefore returns the index of the last placement that starts at or before an address.
func placeBefore(address uint64) int {
	return lastAtOrBefore(placements.list, address, func(p placement) uint64 { return p.start })
}

// codeAt returns the code that holds an address, or nil.
func codeAt(address uint64) *code {
	placements.RLock()
	defer placements.RUnlock()
	if i := placeBefore(address); i >= 0 && placements.list[i].holds(address) {
		return placements.list[i].code.Value()
	}
	return nil
}

func (p *placement) holds(address uint64) bool { return address-p.start < p.size }

// register makes c known by its addresses, until it is freed or unreachable.
func (c *code) register(size uint64, text storage) {
	c.place = placement{c.start, size, weak.Make(c), text}
	c.cleanup = runtime.AddCleanup(c, placement.remove, c.place)
	placements.Lock()
	defer placements.Unlock()
	placements.list = slices.Insert(placements.list, placeBefore(c.start)+1, c.place)
}

func (c *code) free() {
	c.cleanup.Stop()
	c.place.remove()
	runtime.KeepAlive(c) // or the cleanup could have been queued before Stop
}

func (p placement) remove() {
	placements.Lock()
	i := placeBefore(p.start)
	placements.list = slices.Delete(placements.list, i, i+1)
	placements.Unlock()
	p.text.Free()
}
