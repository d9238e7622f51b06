package lanes

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

// MaxStep is the most bytes that a stream may move by in an iteration.
const MaxStep = 512

const (
	maxStreams   = 10
	maxAccesses  = 96
	maxSpread    = 256 // bytes between the accesses of a stream
	maxOffset    = 1 << 30
	maxTermDepth = 6 // of the arithmetic that an address is taken apart through
)

// Stream is the accesses that lie at small constant distances from one another in every iteration.
type Stream struct {
	Step   int64 // bytes in an iteration
	Low    int64 // the least offset
	Region ssa.Region
	Start  Node // where Low lies in the first iteration; set by [Loop.Guard]

	origin
	example       ssa.Inst
	high          int64    // the greatest end
	constants     interval // that are added to the index before it is extended
	isBounded     bool     // it lies in the function's ssa.Memory, from the base on
	needsBounds   bool     // a guard must show that all of it is there
	stores, loads bool
	storesTwice   bool // to the same bytes, in one iteration
}

// origin is an address without its constants: base + drift*i + scale*extend(index + indexStep*i) in iteration i.
type origin struct {
	base, index             Node
	extend                  ssa.Op
	drift, scale, indexStep int64
}

// address is an origin and its constants.
type address struct {
	origin
	offset, constant int64 // the latter is added to the index, and counts in the former too
}

type access struct {
	stream                 int
	offset, size           int64
	isStore, isConditional bool
}

func (a access) covers(b access) bool {
	return a.stream == b.stream && a.offset <= b.offset && b.offset+b.size <= a.offset+a.size
}

// locate notes an access, where it was some iterations before. It takes the constant out of an index as if that never wrapped, which a guard will show.
func (l *Loop) locate(in *ssa.Inst, base, index Node, isConditional bool, lag int64) access {
	at := address{origin: origin{base: l.Const(ssa.I64, 0)}, offset: int64(in.Offset())}
	isNarrow := l.nodes[index].Type == ssa.I32
	isBounded := isNarrow && l.f.Memory.Holds(in) && !l.nodes[base].varies && in.Offset() >= 0
	if isBounded {
		at.base = base
	} else {
		l.addTerm(&at, base, 1, maxTermDepth)
	}
	if isNarrow {
		l.addIndex(&at, ssa.OpZExt, index, 1)
	} else if index != None {
		l.addTerm(&at, index, 1, maxTermDepth)
	}
	step := at.drift + at.scale*at.indexStep
	at.offset, at.constant = at.offset-lag*step, at.constant-lag*at.indexStep
	if lag > 0 && step == 0 {
		l.Refuse("an iteration needs a value of the one before")
	}
	if max(abs(step), abs(at.scale), abs(at.indexStep)) > MaxStep || abs(at.offset) > maxOffset || min(step, at.offset) == signedRange(ssa.I64).low {
		l.Refuse("it moves through memory by a large or uneven stride")
	}
	if step == 0 && !isBounded && (l.nodes[base].loads || l.nodes[index].loads) { // a guard might follow a pointer that is out of date
		l.Refuse("it follows a chain of pointers")
	}
	a := access{offset: at.offset, size: int64(in.Part.Size()), isStore: in.Op == ssa.OpStore, isConditional: isConditional}
	if a.stream = slices.IndexFunc(l.Streams, func(s Stream) bool {
		return s.origin == at.origin && s.isBounded == isBounded && s.Region == in.Region() && abs(s.Low-at.offset) <= maxSpread
	}); a.stream < 0 {
		a.stream = len(l.Streams)
		l.Streams = append(l.Streams, Stream{
			Step: step, Low: at.offset, high: at.offset, Region: in.Region(), origin: at.origin, example: *in,
			constants: interval{at.constant, at.constant}, isBounded: isBounded,
		})
	}
	s := &l.Streams[a.stream]
	s.constants = s.constants.union(interval{at.constant, at.constant})
	if l.add(a); in.MayTrap() {
		l.speculate(a.stream, "an access may trap")
	}
	return a
}

func (l *Loop) add(a access) {
	if len(l.Streams) > maxStreams || len(l.accesses) == maxAccesses {
		l.Refuse("it has too many accesses")
	}
	s := &l.Streams[a.stream]
	s.Low, s.high = min(s.Low, a.offset), max(s.high, a.offset+a.size)
	s.stores, s.loads = s.stores || a.isStore, s.loads || !a.isStore
	l.accesses = append(l.accesses, a)
}

// speculate has a guard show that a stream can be touched anywhere. Only the bounds of an ssa.Memory can.
func (l *Loop) speculate(stream int, otherwise Refusal) {
	if !l.Streams[stream].isBounded {
		l.Refuse(otherwise)
	}
	l.Streams[stream].needsBounds = true
}

// addTerm adds the i64 n, times a factor, to an address.
func (l *Loop) addTerm(at *address, n Node, factor int64, depth int) {
	e := l.nodes[n].Expr
	c, isConstant := l.constant(e.Args[1])
	switch start, step, follows := l.course(n); {
	case follows:
		variable, constant := l.split(start)
		at.base = l.Binary(ssa.OpAdd, at.base, l.with(ssa.OpMul, variable, factor))
		at.offset, at.drift = at.offset+factor*constant, at.drift+factor*step
	case e.Op == ssa.OpZExt, e.Op == ssa.OpSExt:
		l.addIndex(at, e.Op, e.Args[0], factor)
	case depth > 0 && (e.Op == ssa.OpAdd || e.Op == ssa.OpSub):
		l.addTerm(at, e.Args[0], factor, depth-1)
		l.addTerm(at, e.Args[1], factor*int64(1-2*bit(e.Op == ssa.OpSub)), depth-1)
	case depth > 0 && isConstant && e.Op == ssa.OpMul:
		l.addTerm(at, e.Args[0], factor*c, depth-1)
	case depth > 0 && isConstant && e.Op == ssa.OpShl:
		l.addTerm(at, e.Args[0], factor<<(c&63), depth-1)
	default:
		l.Refuse("an address does not move by a constant step")
	}
}

func (l *Loop) addIndex(at *address, extend ssa.Op, index Node, scale int64) {
	start, step, follows := l.course(index)
	if !follows || at.index != None {
		l.Refuse("an address does not move by a constant step")
	}
	at.index, at.constant = l.split(start)
	at.extend, at.scale, at.indexStep, at.offset = extend, scale, step, at.offset+scale*at.constant
}
