package engine

import (
	"slices"
	"sync"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/ssa"
)

// linker adds functions to a code heap one at a time. A call goes through its
// callee's stub until the callee has its final code, and is then redirected to that if it can be.
type linker struct {
	*arena
	start    uint64
	encoding codegen.Encoding
	name     Namer

	// These are under the arena's lock.
	links   []link // by symbol
	waiting []waitingCall
	pieces  []piece // by ascending offset
	perfMap bool    // new code is to be named for Linux perf
}

// arena is a code heap that may be freed while something is being compiled for it.
// It does not lead back to its program, which the collector could then never free.
type arena struct {
	mu   sync.RWMutex
	heap *native.CodeHeap // nil once freed
}

func (a *arena) Free() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.heap.Free()
	a.heap = nil
}

// link is how calls reach a function.
type link struct {
	final   int32 // the offset of its final code, or 0
	waiting int32 // one more than the index of the last call that waits for that, or 0
}

// waitingCall is a call of a stub, in a list of those of the same stub.
type waitingCall struct{ reference, previous int32 }

// piece is one compilation of a function. It does not change.
type piece struct {
	compile.Span
	symbol    ssa.Symbol
	continues bool // it is a continuation
	traps     []codegen.TrapSite
	frames    []codegen.FrameStep
	inlined   []codegen.InlineStep
}

// stubFrames describes a stub, which has only the return address on the stack.
var stubFrames = []codegen.FrameStep{{Depth: 8}}

func (l *linker) init(heap *native.CodeHeap, unit compile.Unit, encoding codegen.Encoding) {
	l.arena, l.start = &arena{heap: heap}, heap.Address()
	l.encoding, l.name, l.links = encoding, unit.Name, make([]link, unit.NumFuncs())
}

// define makes code the one that calls of a function run from now on.
func (l *linker) define(symbol ssa.Symbol, code *codegen.Code, final bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	start, err := l.place(symbol, code, false)
	if err != nil {
		return err
	}
	if final {
		for next := l.links[symbol].waiting; next != 0; next = l.waiting[next-1].previous {
			l.heap.Redirect(int(l.waiting[next-1].reference), start)
		}
		l.links[symbol] = link{final: int32(start)}
	}
	l.heap.Link(int(symbol), start)
	return nil
}

// addContinuation returns the address of code that no stub leads to.
func (l *linker) addContinuation(symbol ssa.Symbol, code *codegen.Code) (uint64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	start, err := l.place(symbol, code, true)
	return l.start + uint64(start), err
}

// symbolAt returns the function that has an address, if it is one of these.
func (l *linker) symbolAt(address uint64) (ssa.Symbol, bool) {
	if address-l.start >= uint64(native.Stub(len(l.links))) {
		return 0, false
	}
	stub := native.StubAt(int(address - l.start))
	return ssa.Symbol(stub), stub >= 0
}

// place copies code to the heap, completes its references, and returns its offset. The caller holds the lock.
func (l *linker) place(symbol ssa.Symbol, code *codegen.Code, continues bool) (int, error) {
	if l.heap == nil {
		return 0, ErrClosed
	}
	start, text := l.heap.Add(code.Bytes, code.Align)
	if text == nil {
		return 0, codegen.ErrTooLarge
	}
	for _, reloc := range code.Relocs {
		reference, to := start+int(reloc.Offset), native.Stub(int(reloc.Symbol))
		switch callee := &l.links[reloc.Symbol]; {
		case !native.IsCall(text, int(reloc.Offset)):
		case callee.final != 0:
			to = int(callee.final)
		case native.CanRedirect(reference):
			l.waiting = append(l.waiting, waitingCall{int32(reference), callee.waiting})
			callee.waiting = int32(len(l.waiting))
		}
		l.encoding.Patch(text[reloc.Offset:], reloc.Kind, to-reference) // all of a heap is in reach
	}
	span := compile.Span{Start: uint32(start), End: uint32(start + len(text))}
	l.pieces = append(l.pieces, piece{span, symbol, continues, slices.Clone(code.Traps), slices.Clone(code.Frames), slices.Clone(code.Inlined)})
	if l.perfMap {
		// The map took its first write, and a call must not fail for want of a name.
		_ = writePerfMap(appendPerfLine(nil, l.start, span, l.name(symbol)))
	}
	return start, nil
}

// pieceAt returns the code or the stub that holds an offset.
func (l *linker) pieceAt(offset uint64) (p piece, found bool) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if i := lastAtOrBefore(l.pieces, offset, func(p piece) uint32 { return p.Start }); i >= 0 {
		return l.pieces[i], true
	}
	symbol, found := l.symbolAt(l.start + offset)
	return piece{symbol: symbol, frames: stubFrames}, found
}

// addToPerfMap names the code that there is, and has that which follows named too.
func (l *linker) addToPerfMap() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.perfMap = true
	lines := appendPerfLine(nil, l.start, compile.Span{End: uint32(native.Stub(len(l.links)))}, "(stubs)")
	for _, p := range l.pieces {
		lines = appendPerfLine(lines, l.start, p.Span, l.name(p.symbol))
	}
	return writePerfMap(lines)
}
