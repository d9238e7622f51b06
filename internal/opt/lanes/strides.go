package lanes

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

// This file loads and stores the lanes of a chunk. Where they are not neighbours in
// memory, whole vectors are moved all the same, and their bytes are shuffled.

// maxStride is the most elements that a stream may move by.
const maxStride = 8

// permute returns the vector of which source names each byte.
func (l *Loop) permute(source func(i int) (from Node, at int)) Node {
	var from [vectorSize]Node
	var pattern ssa.Vector
	var room [vectorSize]Node
	sources, isSame := room[:0], true
	for i := range pattern {
		n, at := source(i)
		if from[i], pattern[i], isSame = n, byte(at), isSame && at == i; !slices.Contains(sources, n) {
			sources = append(sources, n)
		}
	}
	shuffle := func(x, y Node, pattern ssa.Vector) Node {
		for i := range pattern {
			if from[i] != x {
				pattern[i] += byte(vectorSize)
			}
		}
		return l.intern(Expr{Op: ssa.OpShuffle, Type: ssa.V128, Args: [3]Node{x, y}, Imm: l.f.VectorImm(pattern)})
	}
	if len(sources) == 1 && isSame {
		return sources[0]
	}
	if len(sources) <= 2 {
		return shuffle(sources[0], sources[len(sources)-1], pattern)
	}
	zeros := l.vectorConst(ssa.Vector{})
	all := shuffle(sources[0], zeros, pattern)
	for _, x := range sources[1:] {
		all = l.vector(ssa.OpVOr, ssa.Void, all, shuffle(x, zeros, pattern))
	}
	return all
}

// Whole returns a load of the vector at an offset in a stream.
func (l *Loop) Whole(stream int, offset int64) Node {
	return l.intern(Expr{Op: ssa.OpLoad, Type: ssa.V128, Part: ssa.V128, Imm: accessImm(stream, offset)})
}

// strideOf returns the distance between the lanes of an access, in bytes.
func (l *Loop) strideOf(e Expr) int64 {
	stride, size := l.Stride(e.Stream()), int64(e.Part.Size())
	if stride%size != 0 || abs(stride) > maxStride*size {
		l.Refuse("it moves through memory by a large or uneven stride")
	}
	return stride
}

// lowestOf returns the least offset in a chunk of what lies at an offset in its first iteration.
func (l *Loop) lowestOf(offset, stride int64) int64 { return offset + min(0, stride*int64(l.Lanes-1)) }

// loadedByte returns where a byte of the lanes of a load is. The loads of the fields of one record share their vectors.
func (l *Loop) loadedByte(e Expr, i int) (from Node, at int) {
	stride, size, s := l.strideOf(e), e.Part.Size(), &l.Streams[e.Stream()]
	record := e.Offset()
	if skipped := (record - s.Low) % abs(stride); skipped+int64(size) <= abs(stride) {
		record -= skipped
	}
	if end := record + abs(stride) + max(0, stride*int64(l.Rerolled-1)); end > s.high {
		if s.high = end; s.isBounded || stride < 0 {
			l.speculate(e.Stream(), "it would load what the loop does not")
		} else {
			l.ReadsPast = true
		}
	}
	lowest := l.lowestOf(record, stride)
	place := e.Offset() + l.iteration(i/size)*stride + int64(i%size) - lowest
	return l.Whole(e.Stream(), lowest+place&^int64(vectorSize-1)), int(place) % vectorSize
}

// isInOrder reports whether the lanes of an access lie in memory as they do in a vector.
func (l *Loop) isInOrder(e Expr) bool {
	return l.Stride(e.Stream()) == int64(e.Part.Size()*(1-2*bit(l.Reversed)))
}

// loaded returns a piece of a load. If the chunk has too few lanes to fill one, they come first.
func (l *Loop) loaded(e Expr, i int) Node {
	if !l.isInOrder(e) {
		return l.permute(func(at int) (Node, int) { return l.loadedByte(e, i*vectorSize+at) })
	}
	lowest := l.lowestOf(e.Offset(), l.Stride(e.Stream()))
	if size := l.Lanes * e.Part.Size(); size < vectorSize {
		t := ssa.IntOfSize(size)
		return l.vector(ssa.OpFromScalar, t, l.intern(Expr{Op: ssa.OpLoad, Type: t, Part: t, Imm: accessImm(e.Stream(), lowest)}), None)
	}
	return l.Whole(e.Stream(), lowest+int64(i*vectorSize))
}

// lowerStores stores whole vectors in the place of the stores to a stream.
func (l *Loop) lowerStores(stream int) {
	first, fields := l.storedFields(stream)
	if first.Op != ssa.OpStore {
		return
	}
	stride, size, width := l.strideOf(first), first.Part.Size(), widthOf(first.Part)
	lowest, recordSize := l.lowestOf(first.Offset(), stride), int(abs(stride))
	for start := 0; start < l.Lanes*recordSize; start += vectorSize {
		value := l.permute(func(at int) (Node, int) {
			record, field := (start+at)/recordSize, fields[(start+at)%recordSize/size]
			if stride < 0 {
				record = l.Lanes - 1 - record
			}
			i := int(l.iteration(record))*size + at%size
			if e := l.nodes[field].Expr; e.IsLoad() && e.Part.Size() == size && l.nodes[field].varies && recordSize > size {
				return l.loadedByte(e, i)
			}
			return l.piece(field, width, i/vectorSize), i % vectorSize
		})
		l.Stores = append(l.Stores, l.intern(Expr{Op: ssa.OpStore, Part: ssa.V128, Args: [3]Node{value}, Imm: accessImm(stream, lowest+int64(start))}))
	}
}

// storedFields returns the lowest store to a stream, and the value of each field of the record that
// starts there. One that the loop leaves alone is stored as it was, if the memory allows that.
func (l *Loop) storedFields(stream int) (first Expr, fields [maxStride]Node) {
	isHere := func(n Node) bool { return l.nodes[n].Op == ssa.OpStore && l.nodes[n].Stream() == stream }
	for _, root := range l.roots {
		if e := l.nodes[root].Expr; isHere(root) && (first.Op != ssa.OpStore || e.Offset() < first.Offset()) {
			first = e
		}
	}
	if first.Op != ssa.OpStore {
		return first, fields
	}
	stride, size := l.strideOf(first), int64(first.Part.Size())
	for _, root := range l.roots {
		if e := l.nodes[root].Expr; isHere(root) {
			distance := e.Offset() - first.Offset()
			if int64(e.Part.Size()) != size || distance%size != 0 || distance >= abs(stride) || fields[distance/size] != None {
				l.Refuse("its stores do not form records of equal fields")
			}
			fields[distance/size] = e.Args[0]
		}
	}
	for i := range abs(stride) / size {
		if offset := first.Offset() + i*size; fields[i] == None {
			l.speculate(stream, "its stores leave gaps")
			for copied := range int64(l.Rerolled) {
				l.add(access{stream: stream, offset: offset + copied*stride, size: size, isStore: true})
			}
			fields[i] = l.intern(Expr{Op: ssa.OpLoad, Type: max(first.Part, ssa.I32), Part: first.Part, Imm: accessImm(stream, offset)})
		}
	}
	return first, fields
}
