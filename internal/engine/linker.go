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
// callee's stub until the callee has its final code, and is then redirected to that.
type linker struct {
	heap     *native.CodeHeap
	encoding codegen.Encoding
	name     Namer

	mu      sync.RWMutex
	links   []link // by symbol
	waiting []waitingCall
	pieces  []piece // by ascending offset
	perfMap bool    // new code is to be named for Linux perf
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
	symbol ssa.Symbol
	traps  []codegen.TrapSite
	frames []codegen.FrameStep
}

// stubFrames describes a stub, which has only the return address on the stack.
var stubFrames = []codegen.FrameStep{{Depth: 8}}

func (l *linker) init(heap *native.CodeHeap, unit compile.Unit, encoding codegen.Encoding) {
	l.heap, l.encoding, l.name, l.links = heap, encoding, unit.Name, make([]link, unit.NumFuncs())
}

// define makes code the one that calls of a function run from now on.
func (l *linker) define(symbol ssa.Symbol, code *codegen.Code, final bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	start, err := l.place(symbol, code)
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

// place copies code to the heap, completes its references, and returns its offset. The caller holds the lock.
func (l *linker) place(symbol ssa.Symbol, code *codegen.Code) (int, error) {
	start, text := l.heap.Add(code.Bytes, code.Align)
	if text == nil {
		return 0, codegen.ErrTooLarge
	}
	for _, reloc := range code.Relocs {
		reference, to := start+int(reloc.Offset), l.heap.Stub(int(reloc.Symbol))
		switch callee := &l.links[reloc.Symbol]; {
		case !native.IsCall(text, int(reloc.Offset)):
		case callee.final != 0:
			to = int(callee.final)
		default:
			l.waiting = append(l.waiting, waitingCall{int32(reference), callee.waiting})
			callee.waiting = int32(len(l.waiting))
		}
		l.encoding.Patch(text[reloc.Offset:], reloc.Kind, to-reference) // all of a heap is in reach
	}
	span := compile.Span{Start: uint32(start), End: uint32(start + len(text))}
	l.pieces = append(l.pieces, piece{span, symbol, slices.Clone(code.Traps), slices.Clone(code.Frames)})
	if l.perfMap {
		// The map took its first write, and a call must not fail for want of a name.
		_ = writePerfMap(appendPerfLine(nil, l.heap.Address(), span, l.name(symbol)))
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
	stub := l.heap.StubAt(int(offset))
	return piece{symbol: ssa.Symbol(stub), frames: stubFrames}, 0 <= stub && stub < len(l.links)
}

// addToPerfMap names the code that there is, and has that which follows named too.
func (l *linker) addToPerfMap() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.perfMap = true
	lines := appendPerfLine(nil, l.heap.Address(), compile.Span{End: uint32(l.heap.Stub(len(l.links)))}, "(stubs)")
	for _, p := range l.pieces {
		lines = appendPerfLine(lines, l.heap.Address(), p.Span, l.name(p.symbol))
	}
	return writePerfMap(lines)
}
