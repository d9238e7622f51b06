package opt

import (
	"encoding/binary"

	"github.com/honejit/hone/internal/ssa"
)

// This file moves bytes about, in memory and between values. It leaves it to
// [Fold] to tidy up, as where a value is zero or a shift undoes another.

// partOfSize returns the integer or vector type of a size that is a power of two.
func partOfSize(size int32) ssa.Type {
	if size > 8 {
		return ssa.V128
	}
	return ssa.I8 + ssa.Type(log2(uint64(size)))
}

// carrierOf returns the type of the values in which such a part travels.
func carrierOf(size int32) ssa.Type { return max(partOfSize(size), ssa.I32) }

// chunkOf returns how many of the bytes left of a total to move next. A small
// object is mostly written member by member, and a vector load would wait for all of those stores.
func chunkOf(left, total int32) int32 {
	if total <= 32 {
		left = min(left, 8)
	}
	return 1 << log2(uint64(min(left, 16)))
}

func validAccess(op ssa.Op, base ssa.Value, offset, size int32) ssa.Inst {
	return ssa.Inst{Op: op, Part: partOfSize(size), Flags: ssa.FlagNoTrap, Args: [3]ssa.Value{base}, Imm: ssa.AccessImm(offset, ssa.AnyRegion)}
}

// copyBytes copies between two valid ranges that are the same or do not overlap.
func (r *rewriter) copyBytes(to, from ssa.Value, size int32) {
	for done := int32(0); done < size; {
		n := chunkOf(size-done, size)
		load, store := validAccess(ssa.OpLoad, from, done, n), validAccess(ssa.OpStore, to, done, n)
		load.Type = carrierOf(n)
		store.Args[2] = r.insert(load)
		r.insert(store)
		done += n
	}
}

// fillBytes sets a valid range to the low byte of an i32.
func (r *rewriter) fillBytes(to, fill ssa.Value, size int32) {
	const eachByte = 0x0101010101010101
	var word, vector ssa.Value
	if c, constant := r.f.IntConst(fill); constant {
		c = c & 0xff * eachByte
		word, vector = r.f.Const(ssa.I64, c), r.vectorConst(c, c)
	} else {
		word = r.apply(ssa.OpMul, r.resized(ssa.I64, r.apply(ssa.OpAnd, fill, 0xff)), eachByte)
		vector = r.insert(ssa.Inst{Op: ssa.OpSplat, Type: ssa.V128, Part: ssa.I8, Args: [3]ssa.Value{fill}})
	}
	for done := int32(0); done < size; {
		n := chunkOf(size-done, size)
		store := validAccess(ssa.OpStore, to, done, n)
		if store.Args[2] = word; store.Part.IsVector() {
			store.Args[2] = vector
		}
		r.insert(store)
		done += n
	}
}

func (r *rewriter) vectorConst(low, high uint64) ssa.Value {
	var bytes ssa.Vector
	binary.LittleEndian.PutUint64(bytes[:], low)
	binary.LittleEndian.PutUint64(bytes[8:], high)
	return r.f.VectorConst(ssa.V128, bytes)
}

// splice returns into with n of its bytes, from at on, replaced by those of v from an offset.
func (r *rewriter) splice(into ssa.Value, at int32, v ssa.Value, offset, n int32) ssa.Value {
	to, from := r.f.Type(into), r.f.Type(v)
	if int(n) == to.Size() && to.Size() == from.Size() {
		return r.cast(to, v)
	}
	if !to.IsVector() && !from.IsVector() {
		return r.spliceScalars(into, at, v, offset, n)
	}
	alignment := int32(1) << log2(uint64(min(n, 8)))
	if to.IsVector() {
		alignment |= at
	}
	if from.IsVector() {
		alignment |= offset
	}
	switch lane := alignment & -alignment; {
	case lane < n:
		return r.splice(r.splice(into, at, v, offset, lane), at+lane, v, offset+lane, n-lane)
	case to.IsVector():
		part, t := laneFor(from, n)
		scalar := r.splice(r.f.Const(t, 0), 0, v, offset, n)
		return r.insert(ssa.Inst{Op: ssa.OpReplaceLane, Type: to, Part: part, Args: [3]ssa.Value{into, scalar}, Imm: uint64(at / n)})
	}
	part, t := laneFor(to, n)
	return r.splice(into, at, r.lane(v, offset, part, t), 0, n)
}

// laneFor returns the type of a lane of n bytes that comes from or goes to a t, and the type that carries it.
func laneFor(t ssa.Type, n int32) (part, carrier ssa.Type) {
	if t.IsFloat() && t.Size() == int(n) {
		return t, t
	}
	return partOfSize(n), carrierOf(n)
}

// lane returns, as a t, the part that lies at an offset in a vector.
func (r *rewriter) lane(v ssa.Value, offset int32, part, t ssa.Type) ssa.Value {
	if in := r.f.Inst(v); in.Op == ssa.OpConst {
		var word [8]byte
		copy(word[:part.Size()], r.f.Vectors[in.Imm][offset:])
		return r.f.Const(t, binary.LittleEndian.Uint64(word[:]))
	}
	return r.insert(ssa.Inst{Op: ssa.OpExtractLane, Type: t, Part: part, Args: [3]ssa.Value{v}, Imm: uint64(int(offset) / part.Size())})
}

func (r *rewriter) spliceScalars(into ssa.Value, at int32, v ssa.Value, offset, n int32) ssa.Value {
	t, mask := r.f.Type(into), ^uint64(0)>>(64-8*n)
	bits := r.asInteger(v)
	if offset > 0 {
		bits = r.apply(ssa.OpLShr, bits, 8*uint64(offset))
	}
	if bits = r.resized(partOfSize(int32(t.Size())), bits); int(n) < t.Size() {
		bits = r.apply(ssa.OpShl, r.apply(ssa.OpAnd, bits, mask), 8*uint64(at))
		rest := r.apply(ssa.OpAnd, r.asInteger(into), ^(mask << (8 * at)))
		bits = r.insert(operation(ssa.OpOr, r.f.Type(bits), rest, bits))
	}
	return r.cast(t, bits)
}

func (r *rewriter) apply(op ssa.Op, x ssa.Value, c uint64) ssa.Value {
	t := r.f.Type(x)
	return r.insert(operation(op, t, x, r.f.Const(t, c)))
}

func (r *rewriter) asInteger(v ssa.Value) ssa.Value {
	return r.cast(partOfSize(int32(r.f.Type(v).Size())), v)
}

// cast returns the bits of v as a t of the same size.
func (r *rewriter) cast(t ssa.Type, v ssa.Value) ssa.Value {
	if r.f.Type(v) == t {
		return v
	}
	return r.insert(operation(ssa.OpBitcast, t, v, ssa.NoValue))
}

// resized truncates or zero-extends an integer.
func (r *rewriter) resized(t ssa.Type, v ssa.Value) ssa.Value {
	switch from := r.f.Type(v); {
	case from > t:
		return r.insert(operation(ssa.OpTrunc, t, v, ssa.NoValue))
	case from < t:
		return r.insert(operation(ssa.OpZExt, t, v, ssa.NoValue))
	}
	return v
}
