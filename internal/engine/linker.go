package engine

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/ssa"
)

// linker adds functions to a code heap one at a time. A call goes through its
// callee's stub until the callee has its final code, and is then redirected to that.
type linker struct {
	*arena
	start, size uint64
	encoding    codegen.Encoding
	name        Namer
	moves       *atomic.Uint32 // counts the changes of addresses

	// These are under the arena's lock.
	links   []link // by symbol
	waiting []waitingCall
	due     []native.Redirection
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
	address atomic.Int32 // the offset that stands for it, or 0 for that of its stub
	pinned  bool         // optimized code compares addresses with that of its stub
	final   int32        // the offset of its final code, or 0
	waiting int32        // one more than the index of the last call that waits for that, or 0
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

func (l *linker) init(heap *native.CodeHeap, unit compile.Unit, encoding codegen.Encoding, moves *atomic.Uint32) {
	l.arena, l.start, l.size, l.moves = &arena{heap: heap}, heap.Address(), uint64(heap.Size()), moves
	l.encoding, l.name, l.links = encoding, unit.Name, make([]link, unit.NumFuncs())
}

// address returns what stands for a function now. Any address that it once returned stays good.
func (l *linker) address(symbol ssa.Symbol) uint64 {
	if offset := l.links[symbol].address.Load(); offset != 0 {
		return l.start + uint64(offset)
	}
	return l.start + uint64(native.Stub(int(symbol)))
}

// A role says what a compilation of a function is for.
type role uint8

const (
	firstTier role = iota
	finalCode
	continuation // no stub leads to it
)

// add installs a compilation, and returns its address.
func (l *linker) add(symbol ssa.Symbol, code *codegen.Code, role role) (uint64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	start, err := l.place(symbol, code, role)
	if err != nil {
		return 0, err
	}
	if role != continuation {
		l.heap.Link(int(symbol), start)
	}
	if role == finalCode {
		l.finalize(&l.links[symbol], int32(start))
	}
	return l.start + uint64(start), nil
}

// redirectDelay gathers calls to be redirected together, and spares a short run the kernel's preparations.
const redirectDelay = 30 * time.Millisecond

// finalize takes a function's stub out of the way. The caller holds the lock.
func (l *linker) finalize(callee *link, start int32) {
	if callee.waiting != 0 && len(l.due) == 0 {
		time.AfterFunc(redirectDelay, l.redirect)
	}
	for next := callee.waiting; next != 0; next = l.waiting[next-1].previous {
		l.due = append(l.due, native.Redirection{Reference: l.waiting[next-1].reference, To: start})
	}
	if callee.final, callee.waiting = start, 0; !callee.pinned {
		callee.address.Store(start)
		l.moves.Add(1)
	}
}

func (l *linker) redirect() {
	native.PrepareRedirecting()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.heap != nil {
		l.heap.Redirect(l.due)
	}
	l.due = nil
}

// symbolAt returns the function that an address stands for, if it is one of these.
func (l *linker) symbolAt(address uint64) (ssa.Symbol, bool) {
	if offset := address - l.start; offset < l.size {
		p, found := l.pieceAt(offset)
		return p.symbol, found
	}
	return 0, false
}

// target returns the offset to which a reference leads at first. The caller holds the lock.
func (l *linker) target(symbol ssa.Symbol, reference int, isCall bool, from role) int {
	callee, stub := &l.links[symbol], native.Stub(int(symbol))
	switch {
	case !isCall:
		// A guard that tests for a call's usual target must go on finding the address that tables hold.
		callee.pinned = callee.pinned || from != firstTier && callee.final == 0
		return cmp.Or(int(callee.address.Load()), stub)
	case callee.final != 0:
		return int(callee.final)
	}
	l.waiting = append(l.waiting, waitingCall{int32(reference), callee.waiting})
	callee.waiting = int32(len(l.waiting))
	return stub
}

// place copies code to the heap, completes its references, and returns its offset. The caller holds the lock.
func (l *linker) place(symbol ssa.Symbol, code *codegen.Code, role role) (int, error) {
	if l.heap == nil {
		return 0, ErrClosed
	}
	start, text := l.heap.Add(code.Bytes, code.Align)
	if text == nil {
		return 0, codegen.ErrTooLarge
	}
	for _, reloc := range code.Relocs {
		reference, isCall := start+int(reloc.Offset), native.IsCall(text, int(reloc.Offset))
		to := start
		if !isCall || reloc.Symbol != symbol || role != finalCode {
			to = l.target(reloc.Symbol, reference, isCall, role)
		}
		if !l.encoding.Patch(text[reloc.Offset:], reloc.Kind, to-reference) {
			relay := l.heap.AddRelay(to)
			if relay == 0 || !l.encoding.Patch(text[reloc.Offset:], reloc.Kind, relay-reference) {
				return 0, codegen.ErrTooLarge
			}
		}
	}
	l.heap.Publish(start)
	span := compile.Span{Start: uint32(start), End: uint32(start + len(text))}
	l.pieces = append(l.pieces, piece{span, symbol, role == continuation, slices.Clone(code.Traps), slices.Clone(code.Frames), slices.Clone(code.Inlined)})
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
	stub := native.StubAt(int(offset))
	return piece{symbol: ssa.Symbol(stub), frames: stubFrames}, 0 <= stub && stub < len(l.links)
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
