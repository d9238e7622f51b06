package opt

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

// This file chooses the pieces of a slot. It cuts wherever an access starts or
// ends, except inside one whose value is computed with: a pointer in a union, or
// a vector, stays whole, and narrower accesses extract from it and insert in it.
// Values that are merely moved, as by a copy or a call, give way to the members
// in them. A slot that is only copied is cut like the slots that it is copied with.

// slotByte is what the accesses of a slot say about one of its bytes.
type slotByte struct {
	touched bool
	starts  bool     // an access starts here
	cut     bool     // an access starts here, or has just ended
	glued   bool     // to the byte before
	typ     ssa.Type // of an access that starts here
	piece   int32
}

// layOut decides which slots go, gives them pieces, and reports whether there are any.
func (s *splitter) layOut() bool {
	s.bytes, s.pieces = s.bytes[:0], s.pieces[:0]
	for number := range ssa.Slot(len(s.slots)) {
		s.reserveBytes(number)
	}
	if len(s.bytes) == 0 {
		return false
	}
	s.f.SettleDebug()
	s.accesses = slices.DeleteFunc(s.accesses, func(v ssa.Value) bool { return !s.isSplit(v) })
	for _, v := range s.accesses {
		s.mark(v)
	}
	for _, v := range s.accesses {
		s.keepWordWhole(v)
		s.shareCuts(v)
	}
	for _, v := range slices.Backward(s.accesses) {
		s.shareCuts(v)
	}
	for number, slot := range s.slots {
		if slot.used && slot.obstacle == "" {
			s.cut(ssa.Slot(number))
		}
	}
	return true
}

func (s *splitter) reserveBytes(number ssa.Slot) {
	slot := &s.slots[number]
	if int64(slot.high-slot.low) > s.limit {
		s.keepSlot(number, "it is larger than split-aggregates.size-limit")
	}
	if s.f.Slots[number].Demoted {
		s.keepSlot(number, "build-ssa.work-limit was reached")
	}
	switch {
	case slot.obstacle == "" && slot.used:
		slot.firstByte = int32(len(s.bytes))
		s.bytes = append(s.bytes, make([]slotByte, slot.high-slot.low+1)...)
	case slot.obstacle != "" && s.record.Explaining:
		s.record.Decide("kept %s in memory: %s", s.nameOf(number), slot.obstacle)
	}
}

func (s *splitter) nameOf(slot ssa.Slot) string { return cmp.Or(s.f.Slots[slot].Name, "a temporary") }

// bytesOf returns the bytes of an access, and the one after them.
func (s *splitter) bytesOf(v ssa.Value) []slotByte {
	at := &s.values[v]
	slot := &s.slots[at.slot]
	return s.bytes[slot.firstByte+at.offset-slot.low:][:s.f.Inst(v).Part.Size()+1]
}

// pieceAt returns the piece that holds a byte of an access, and how many of its own come first.
func (s *splitter) pieceAt(v ssa.Value, offset int32) (p piece, skipped int32) {
	p = s.pieces[s.bytesOf(v)[offset].piece]
	return p, s.values[v].offset + offset - p.offset
}

// loadOfCopy returns the load of the copy that an access is half of, or NoValue.
func (s *splitter) loadOfCopy(v ssa.Value) ssa.Value {
	if in := s.f.Inst(v); in.Op == ssa.OpStore {
		v = in.Args[2]
	}
	if s.storeOfCopy(v) == ssa.NoValue {
		return ssa.NoValue
	}
	return v
}

func (s *splitter) mark(v ssa.Value) {
	bytes, load := s.bytesOf(v), s.loadOfCopy(v)
	size, computed := len(bytes)-1, load == ssa.NoValue && !s.isOnlyMoved(v)
	for i := range size {
		bytes[i].touched = true
		bytes[i].glued = bytes[i].glued || computed && i > 0
	}
	first := &bytes[0]
	first.starts, first.cut, bytes[size].cut = true, true, true
	if part := s.f.Inst(v).Part; computed && part.Size() >= first.typ.Size() || first.typ == ssa.Void && part.IsFloat() {
		first.typ = part
	}
	if load != ssa.NoValue {
		s.values[load].first = -1
	}
}

// isOnlyMoved guesses whether the value of an access is several members that travel together.
func (s *splitter) isOnlyMoved(v ssa.Value) bool {
	in := s.f.Inst(v)
	if in.Op == ssa.OpStore {
		op := s.f.Inst(in.Args[2]).Op
		return op == ssa.OpConst || op == ssa.OpParam || op == ssa.OpResult || op == ssa.OpOr || op == ssa.OpBitcast
	}
	switch s.f.Inst(s.values[v].user).Op {
	case ssa.OpInvalid, ssa.OpCall, ssa.OpCallIndirect, ssa.OpReturn, ssa.OpLShr, ssa.OpTrunc, ssa.OpBitcast:
		return true
	}
	return false
}

// keepWordWhole glues an i64 of which only the low end is ever wanted apart, since that costs nothing to read.
func (s *splitter) keepWordWhole(v ssa.Value) {
	if s.f.Inst(v).Part != ssa.I64 || s.loadOfCopy(v) != ssa.NoValue {
		return
	}
	inside := s.bytesOf(v)[1:8]
	if !slices.ContainsFunc(inside, func(b slotByte) bool { return b.starts }) {
		for i := range inside {
			inside[i].glued = true
		}
	}
}

// shareCuts makes both ends of a copy between two slots alike, if v is its load.
func (s *splitter) shareCuts(v ssa.Value) {
	if s.values[v].first >= 0 || !s.isSplit(s.values[v].user) {
		return
	}
	from, to := s.bytesOf(v), s.bytesOf(s.values[v].user)
	for i := range len(from) - 1 {
		x, y := &from[i], &to[i]
		x.cut, y.cut = x.cut || y.cut && !y.glued, y.cut || x.cut && !x.glued
		x.typ, y.typ = cmp.Or(x.typ, y.typ), cmp.Or(y.typ, x.typ)
	}
}

// cut makes the pieces of a slot, whose sizes are powers of two.
func (s *splitter) cut(number ssa.Slot) {
	slot, before := &s.slots[number], len(s.pieces)
	bytes := s.bytes[slot.firstByte:][:slot.high-slot.low]
	for offset := slot.low; len(bytes) > 0; {
		size := int32(1)
		if bytes[0].touched {
			size = pieceSize(bytes, offset)
			for i := range size {
				bytes[i].piece = int32(len(s.pieces))
			}
			s.addPiece(number, offset, size, bytes[0].typ)
		}
		offset, bytes = offset+size, bytes[size:]
	}
	s.record.Count(slotsSplit)
	if s.record.Explaining {
		s.record.Decide("split %s into pieces of %v bytes", s.nameOf(number), sizesOf(s.pieces[before:]))
	}
}

func sizesOf(pieces []piece) (sizes []int32) {
	for _, p := range pieces {
		sizes = append(sizes, p.size)
	}
	return sizes
}

// pieceSize returns the size of the piece that starts with the first of the bytes, at an offset in its slot.
func pieceSize(bytes []slotByte, offset int32) int32 {
	size := int32(1)
	for int(size) < min(len(bytes), ssa.V128.Size()) && bytes[size].touched && (!bytes[size].cut || bytes[size].glued) {
		size++
	}
	if isPowerOfTwo(uint64(size)) {
		return size
	}
	alignment := offset | 1<<log2(uint64(size))
	return alignment & -alignment
}

// addPiece makes the variable that from now on holds size bytes of a slot, from an offset.
func (s *splitter) addPiece(slot ssa.Slot, offset, size int32, wanted ssa.Type) {
	t := carrierOf(size)
	if wanted.IsFloat() && wanted.Size() == int(size) {
		t = wanted
	}
	s.pieces = append(s.pieces, piece{offset, size, s.f.NewVar(t)})
	noteFragment(s.f, slot, s.pieces[len(s.pieces)-1])
	s.record.Count(piecesMade)
}
