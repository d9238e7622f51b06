package opt

import (
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	splitSizeLimit = tuning.NewNumber("split-aggregates.size-limit", 512, "bytes of a slot, from the first in use to the last, that may become variables")

	slotsSplit  = tuning.NewMetric("slots_split", "stack slots replaced by variables")
	piecesMade  = tuning.NewMetric("slot_pieces_promoted", "variables made from parts of stack slots")
	copiesSplit = tuning.NewMetric("copies_split", "copies to or from a split slot that now move its pieces one by one")
)

// SplitAggregates replaces stack slots by SSA values: the scalar replacement of aggregates.
//
//	slot pair: 8
//	store [&pair], a
//	store [&pair + 4], b         =>     store [p], a
//	whole: i64 = load [&pair]           store [p + 4], b
//	store [p], whole
//
// A slot qualifies if its address is only loaded from and stored to, at constant
// offsets. It is cut by byte range, without regard to any declared type, so
// unions, padding and bit-fields need no care: each access reads or writes just
// its bytes of the pieces that it overlaps. Any cut is thus correct, and
// split_layout.go only chooses a good one. A copy is a load whose one use is a
// store, or a short call of memcpy. The pieces are variables, for [BuildSSA].
//
// Nothing names the slot afterwards, so it gets no room in the frame. Slots have
// a bounded number of bytes in use, which keeps the time linear.
func SplitAggregates(c *Context) {
	f, s := c.Func, &c.splitter
	if len(f.Slots) == 0 && !c.copiesExposed {
		return
	}
	s.f, s.record, s.limit = f, c.Record, int64(splitSizeLimit.Value(c.Settings))
	c.copiesExposed = false
	if s.scan(); s.expandCalls() {
		c.unfolded = true
		s.scan()
	}
	if !s.layOut() {
		return
	}
	s.segments = s.segments[:0]
	for _, b := range f.Dominators().Order {
		s.rewriteBlock(b)
	}
	BuildSSA(c)
	c.unfolded = true
}

type splitter struct {
	rewriter
	record *tuning.Record
	limit  int64

	values   []splitValue // by Value
	slots    []splitSlot  // by Slot
	accesses []ssa.Value  // of slots
	calls    []ssa.Value  // of memcpy and memset, with a constant size
	bytes    []slotByte
	pieces   []piece
	segments []segment
}

type splitValue struct {
	// An address, or the address of an access, is offset bytes into a slot, if inSlot is set.
	slot   ssa.Slot
	offset int32
	inSlot bool

	uses       uint8     // up to 2
	user       ssa.Value // the last, or NoValue for an edge
	first, end int32     // the segments of a load that is part of a copy
}

type splitSlot struct {
	low, high int32  // the bytes in use
	obstacle  string // why it stays in memory
	firstByte int32  // where its byte low is in splitter.bytes
	used      bool
}

// piece is a range of a slot's bytes that lives in a variable, zero-extended if that is wider.
type piece struct {
	offset, size int32
	variable     ssa.Var
}

// segment is some of the bytes of a copy, on their way.
type segment struct {
	offset, size int32 // within the copy
	value        ssa.Value
}

// scan finds the addresses of slots, and what is done with them.
func (s *splitter) scan() {
	f := s.f
	s.values, s.slots = dense.Zeroed(s.values, len(f.Insts)), dense.Zeroed(s.slots, len(f.Slots))
	s.accesses, s.calls = s.accesses[:0], s.calls[:0]
	for _, v := range f.FloatingValues() {
		if in := f.Inst(v); in.Op == ssa.OpSlotAddr {
			s.values[v] = splitValue{slot: ssa.Slot(in.Imm), inSlot: true}
		}
	}
	for _, b := range f.Dominators().Order {
		for _, v := range f.Block(b).Insts {
			s.scanInst(v)
		}
		for _, e := range f.Block(b).Succs {
			for _, arg := range f.Edge(e).Args {
				s.use(arg, ssa.NoValue, "its address is one of several that meet")
			}
		}
	}
}

func (s *splitter) scanInst(v ssa.Value) {
	const escapes, varies = "its address escapes", "it is indexed by a variable"
	f, reason := s.f, escapes
	in, args := f.Inst(v), f.Args(v)
	switch in.Op {
	case ssa.OpAdd:
		if reason = varies; s.locate(v, args[0], args[1], 0) {
			return
		}
	case ssa.OpLoad, ssa.OpLoadSigned, ssa.OpStore:
		if s.locate(v, args[0], args[1], in.Offset()) {
			s.noteAccess(v)
		} else {
			s.use(args[0], v, varies)
			s.use(args[1], v, varies)
		}
		args = args[2:]
	case ssa.OpCall:
		if size := s.bytesMovedBy(v); size >= 0 {
			s.calls, reason = append(s.calls, v), ""
		}
	}
	for _, arg := range args {
		s.use(arg, v, reason)
	}
}

// locate notes the place of v, if base + index + offset is a constant distance into a slot.
func (s *splitter) locate(v, base, index ssa.Value, offset int32) bool {
	at := s.values[base]
	if !at.inSlot || s.isAccess(base) {
		return false
	}
	distance, constant := s.f.IntConst(index)
	sum := int64(at.offset) + int64(offset) + s.f.Pointer.Signed(distance)
	if !constant && index != ssa.NoValue || sum != int64(int32(sum)) {
		return false
	}
	s.values[v] = splitValue{slot: at.slot, offset: int32(sum), inSlot: true}
	return true
}

func (s *splitter) isAccess(v ssa.Value) bool { return s.f.Inst(v).Op.Is(ssa.Reads | ssa.Writes) }

// use counts a use of v. If that is an address, its slot stays, unless there is no obstacle.
func (s *splitter) use(v, user ssa.Value, obstacle string) {
	value := &s.values[v]
	value.uses, value.user = min(value.uses+1, 2), user
	if value.inSlot && !s.isAccess(v) {
		s.keepSlot(value.slot, obstacle)
	}
}

func (s *splitter) keepSlot(number ssa.Slot, obstacle string) {
	if slot := &s.slots[number]; slot.obstacle == "" {
		slot.obstacle = obstacle
	}
}

func (s *splitter) noteAccess(v ssa.Value) {
	in, at := s.f.Inst(v), &s.values[v]
	slot, size := &s.slots[at.slot], int32(in.Part.Size())
	switch {
	case isVolatile(in):
		s.keepSlot(at.slot, "it is volatile")
	case at.offset < 0 || at.offset > s.f.Slots[at.slot].Size-size:
		s.keepSlot(at.slot, "an access lies outside it")
	case slot.used:
		slot.low, slot.high = min(slot.low, at.offset), max(slot.high, at.offset+size)
	default:
		slot.low, slot.high, slot.used = at.offset, at.offset+size, true
	}
	s.accesses = append(s.accesses, v)
}

// isSplit reports whether v is an address in a slot that goes, or an access of one.
func (s *splitter) isSplit(v ssa.Value) bool {
	return s.values[v].inSlot && s.slots[s.values[v].slot].obstacle == ""
}

// storeOfCopy returns the store that makes a copy with v, or NoValue.
func (s *splitter) storeOfCopy(v ssa.Value) ssa.Value {
	user := s.values[v].user
	load, store := s.f.Inst(v), s.f.Inst(user)
	divisible := func(access ssa.Value) bool {
		in := s.f.Inst(access)
		return s.isSplit(access) || !in.MayTrap() && !isVolatile(in) && in.Offset() < in.Offset()+int32(in.Part.Size())
	}
	if load.Op == ssa.OpLoad && s.values[v].uses == 1 && store.Op == ssa.OpStore && store.Args[2] == v &&
		store.Part == load.Part && (s.isSplit(v) || s.isSplit(user)) && divisible(v) && divisible(user) {
		return user
	}
	return ssa.NoValue
}

func (s *splitter) rewriteBlock(b ssa.Block) {
	f := s.f
	for _, v := range s.begin(b) {
		s.at(v)
		switch in := *f.Inst(v); {
		case in.Op == ssa.OpLoad && s.values[v].first < 0:
			s.beginCopy(v)
		case in.Op == ssa.OpStore && s.values[in.Args[2]].end > 0:
			s.endCopy(in.Args[2], v)
			f.Disown(v)
		case !s.isSplit(v):
			s.keep(v)
		case in.Op == ssa.OpStore:
			s.write(v, segment{0, int32(in.Part.Size()), in.Args[2]})
			f.Disown(v)
		case in.Op != ssa.OpAdd:
			loaded := s.read(v, 0, int32(in.Part.Size()), in.Type)
			if in.Op == ssa.OpLoadSigned && in.Part != in.Type {
				loaded = s.insert(signExtension(in.Type, in.Part, loaded))
			}
			f.Replace(v, loaded)
		}
	}
	s.end()
}

// beginCopy reads the bytes of a copy, in the pieces that its destination wants, or else that its source has.
func (s *splitter) beginCopy(load ssa.Value) {
	guide, size := s.values[load].user, int32(s.f.Inst(load).Part.Size())
	if !s.isSplit(guide) {
		guide = load
	}
	s.values[load].first = int32(len(s.segments))
	for offset := int32(0); offset < size; {
		p, skipped := s.pieceAt(guide, offset)
		n := int32(1) << log2(uint64(min(p.size-skipped, size-offset)))
		t := s.f.Vars[p.variable]
		if n != p.size {
			t = carrierOf(n)
		}
		s.segments = append(s.segments, segment{offset, n, s.read(load, offset, n, t)})
		offset += n
	}
	s.values[load].end = int32(len(s.segments))
}

func (s *splitter) endCopy(load, store ssa.Value) {
	segments := s.segments[s.values[load].first:s.values[load].end]
	for _, part := range segments {
		s.write(store, part)
	}
	if len(segments) > 1 {
		s.record.Count(copiesSplit)
	}
}

// read returns, zero-extended to a t, size bytes from an offset within those of a load.
func (s *splitter) read(load ssa.Value, offset, size int32, t ssa.Type) ssa.Value {
	if !s.isSplit(load) {
		in := narrowed(*s.f.Inst(load), offset, size, t)
		in.Type = t
		return s.insert(in)
	}
	result := s.f.Const(t, 0)
	for done := int32(0); done < size; {
		p, skipped := s.pieceAt(load, offset+done)
		n := min(p.size-skipped, size-done)
		if v := s.get(p); n == size && n == p.size && s.f.Type(v) == t {
			result = v
		} else {
			result = s.splice(result, done, v, skipped, n)
		}
		done += n
	}
	return result
}

// write stores some of the bytes of a store.
func (s *splitter) write(store ssa.Value, part segment) {
	if !s.isSplit(store) {
		in := narrowed(*s.f.Inst(store), part.offset, part.size, s.f.Type(part.value))
		in.Args[2] = part.value
		s.insert(in)
		return
	}
	for done := int32(0); done < part.size; {
		p, skipped := s.pieceAt(store, part.offset+done)
		n := min(p.size-skipped, part.size-done)
		old := s.f.Const(s.f.Vars[p.variable], 0)
		if n < p.size {
			old = s.get(p)
		}
		updated := s.splice(old, skipped, part.value, done, n)
		s.insert(ssa.Inst{Op: ssa.OpSetVar, Args: [3]ssa.Value{updated}, Imm: uint64(p.variable)})
		done += n
	}
}

func (s *splitter) get(p piece) ssa.Value {
	return s.insert(ssa.Inst{Op: ssa.OpGetVar, Type: s.f.Vars[p.variable], Imm: uint64(p.variable)})
}

// narrowed returns an access of some of the bytes of another, which travel in a t.
func narrowed(access ssa.Inst, offset, size int32, t ssa.Type) ssa.Inst {
	if access.Part = t; t.IsInt() {
		access.Part = partOfSize(size)
	}
	access.Imm = ssa.AccessImm(access.Offset()+offset, access.Region())
	return access
}
