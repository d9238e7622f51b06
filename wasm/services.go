package wasm

import (
	"context"
	"math"

	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/ssa"
)

// serve carries out an instruction for generated code. The methods below report
// a trap as a bare TrapCode, which gets its backtrace here.
func (in *Instance) serve(call *engine.Call, service layout.Service, w []uint64) (err error) {
	ctx := call.Context()
	switch service {
	case layout.MemoryGrow:
		w[0] = sizeOrFailure(in.memory.grow(w[0], in.maxMemory))
	case layout.MemoryCopy:
		data := in.memory.bytes()
		err = move(ctx, data[w[0]:][:w[2]], data[w[1]:], w[0] > w[1])
	case layout.MemoryFill:
		err = fill(ctx, in.memory.bytes()[w[0]:][:w[2]], byte(w[1]))
	case layout.MemoryInit:
		err = in.memoryInit(ctx, w[3], w[0], w[1], w[2])
	case layout.DataDrop:
		in.dropped[w[0]] = true
	case layout.TableSet:
		err = in.tables[w[2]].fill(ctx, w[0], 1, w[1])
	case layout.TableGrow:
		w[0] = sizeOrFailure(in.tables[w[2]].extend(w[1], w[0]))
	case layout.TableFill:
		err = in.tables[w[3]].fill(ctx, w[0], w[2], w[1])
	case layout.TableCopy:
		err = tableCopy(ctx, in.tables[w[3]], in.tables[w[4]], w[0], w[1], w[2])
	case layout.TableInit:
		err = in.tableInit(ctx, uint32(w[4]), w[3], w[0], w[1], w[2])
	case layout.ElemDrop:
		in.dropped[len(in.code.module.Data)+int(w[0])] = true
	}
	if code, ok := err.(TrapCode); ok {
		return call.Trap(ssa.TrapCode(code))
	}
	return err
}

func sizeOrFailure(size uint64, err error) uint64 {
	if err != nil {
		return math.MaxUint32
	}
	return size
}

// within reports whether count things from start on lie within size.
func within(start, count, size uint64) bool { return start <= size && count <= size-start }

func (in *Instance) memoryInit(ctx context.Context, segment, to, from, length uint64) error {
	data, source := in.memory.bytes(), in.code.module.Data[segment].Bytes
	if in.dropped[segment] {
		source = nil
	}
	if !within(to, length, uint64(len(data))) || !within(from, length, uint64(len(source))) {
		return TrapMemoryBounds
	}
	return move(ctx, data[to:][:length], source[from:], false)
}

func (in *Instance) tableInit(ctx context.Context, tableIndex uint32, segment, to, from, count uint64) error {
	m := in.code.module
	table, items := in.tables[tableIndex], m.Elements[segment].Items
	if in.dropped[len(m.Data)+int(segment)] {
		items = nil
	}
	if !within(to, count, table.Size()) || !within(from, count, uint64(len(items))) {
		return TrapTableBounds
	}
	return inChunks(ctx, int(count), false, func(start, end int) {
		table.initialize(in, to+uint64(start), items[from:][start:end])
	})
}

func tableCopy(ctx context.Context, target, source *Table, to, from, count uint64) error {
	if !within(to, count, target.Size()) || !within(from, count, source.Size()) {
		return TrapTableBounds
	}
	return move(ctx, target.span(to, count), source.span(from, count), to > from)
}

// chunk is how many elements a bulk operation handles before it lets itself be preempted or cancelled.
const chunk = 128 << 10

// inChunks calls do on the pieces of a range of n elements, in either order.
func inChunks(ctx context.Context, n int, backward bool, do func(start, end int)) error {
	for done := 0; done < n; done += chunk {
		if done > 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if next := min(done+chunk, n); backward {
			do(n-next, n-done)
		} else {
			do(done, next)
		}
	}
	return nil
}

// move fills to from from. If the two overlap, backward must say whether to is the higher.
func move[T any](ctx context.Context, to, from []T, backward bool) error {
	return inChunks(ctx, len(to), backward, func(start, end int) { copy(to[start:end], from[start:end]) })
}

// fill repeats a pattern, whose length is a power of two, all over to.
func fill[T comparable](ctx context.Context, to []T, pattern ...T) error {
	var zero T
	isZero := len(pattern) == 1 && pattern[0] == zero
	return inChunks(ctx, len(to), false, func(start, end int) {
		piece := to[start:end]
		if isZero {
			clear(piece)
			return
		}
		for done := copy(piece, pattern); done < len(piece); {
			done += copy(piece[done:], piece[:done])
		}
	})
}
