package opt

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var switchesTabulated = tuning.NewMetric("switches_tabulated", "switches that only chose constants, replaced by a look-up")

// maxTables bounds the constants that one switch may choose at once.
const maxTables = 3

// TabulateSwitches replaces a switch that only chooses constants by a look-up, which cannot be mispredicted.
//
//	switch c, join(0), join(5), join(3), join(9)       =>     i = select (cmp ult, c, 3), c, 3
//	                                                          jump join(and (lshr 0x0935, (shl i, 2)), 15)
//
// Small constants are packed into a word. Others become read-only data, in a
// module that can have any. If the default does more than the cases, a branch
// still leads to it, and the table must have no holes. The time is linear.
func TabulateSwitches(c *Context) {
	t := &c.tabulator
	t.f = c.Func
	version := t.f.GraphVersion()
	for b := range ssa.Block(len(t.f.Blocks)) {
		if len(t.f.Block(b).Succs) <= 1 || t.f.Inst(t.f.Terminator(b)).Op != ssa.OpSwitch {
			continue
		}
		if t.joinReturns(b); t.findEntries(b) {
			t.replace(b)
			c.Record.Count(switchesTabulated)
		}
	}
	if t.f.GraphVersion() != version {
		t.f.RemoveUnreachable() // such as the returns that were joined
		c.unfolded = true
	}
}

type tabulator struct {
	rewriter
	entries    []ssa.Edge // by index, and last the default if it is like the cases
	hasDefault bool
	args       []ssa.Value
}

// joinReturns leads a switch's edges to one return, if all the cases do nothing but return constants.
func (t *tabulator) joinReturns(b ssa.Block) {
	f, succs := t.f, t.f.Block(b).Succs
	doesMore := func(e ssa.Edge) bool {
		first := f.Block(f.Edge(e).To).Insts[0]
		return f.Inst(first).Op != ssa.OpReturn || slices.ContainsFunc(f.Args(first), func(v ssa.Value) bool { return f.Inst(v).Op != ssa.OpConst })
	}
	if len(f.Signature.Results) == 0 || slices.ContainsFunc(succs[1:], doesMore) {
		return
	}
	join := f.NewBlock()
	for _, result := range f.Signature.Results {
		f.AddParam(join, result)
	}
	f.Inherit(appendInst(f, join, ssa.Inst{Op: ssa.OpReturn, Args: f.NewList(f.Block(join).Params)}, f.Pos[f.Terminator(b)]), f.Terminator(b))
	for _, e := range succs {
		if edge := f.Edge(e); !doesMore(e) {
			edge.Args = append(edge.Args[:0], f.Args(f.Terminator(edge.To))...)
			f.Redirect(e, join)
		}
	}
}

// findEntries reports whether the switch that ends b can be tabulated.
func (t *tabulator) findEntries(b ssa.Block) bool {
	f, succs := t.f, t.f.Block(b).Succs
	t.entries = t.entries[:0]
	for _, number := range f.Cases(f.Terminator(b)) {
		t.entries = append(t.entries, succs[number])
	}
	if t.entries = append(t.entries, succs[0]); len(t.entries) <= 2 {
		return false
	}
	if t.hasDefault = t.areTabular(); !t.hasDefault {
		t.entries = t.entries[:len(t.entries)-1]
	}
	return t.hasDefault || t.areTabular()
}

// areTabular reports whether the entries lead to one block, and differ only in a few constants that can be looked up.
func (t *tabulator) areTabular() bool {
	f, first := t.f, t.f.Edge(t.entries[0])
	if slices.ContainsFunc(t.entries, func(e ssa.Edge) bool { return f.Edge(e).To != first.To }) || len(first.Args) > 16*maxTables {
		return false
	}
	tables := 0
	for i, arg := range first.Args {
		if !t.varies(i) {
			continue
		}
		isOther := func(e ssa.Edge) bool { return f.Inst(f.Edge(e).Args[i]).Op != ssa.OpConst }
		if tables++; tables > maxTables || f.Type(arg).IsVector() || slices.ContainsFunc(t.entries, isOther) {
			return false
		}
		if t.packedType(i) == ssa.Void && (f.Module == nil || f.Module.AddData == nil) {
			return false
		}
	}
	return true
}

func (t *tabulator) varies(place int) bool {
	first := t.f.Edge(t.entries[0]).Args[place]
	return slices.ContainsFunc(t.entries, func(e ssa.Edge) bool { return t.f.Edge(e).Args[place] != first })
}

func (t *tabulator) constantOn(e ssa.Edge, place int) uint64 {
	return t.f.Inst(t.f.Edge(e).Args[place]).Imm
}

func (t *tabulator) typeOf(place int) ssa.Type { return t.f.Type(t.f.Edge(t.entries[0]).Args[place]) }

// widthOf returns a power of two of bits that holds each of an argument's constants.
func (t *tabulator) widthOf(place int) int {
	if !t.typeOf(place).IsInt() {
		return int(t.typeOf(place).Bits())
	}
	all := uint64(1)
	for _, e := range t.entries {
		all |= t.constantOn(e, place)
	}
	return 1 << bits.Len(uint(bits.Len64(all)-1))
}

// packedType returns the type of a register that holds all of an argument's constants, or Void.
func (t *tabulator) packedType(place int) ssa.Type {
	switch total := t.widthOf(place) * len(t.entries); {
	case !t.typeOf(place).IsInt() || total > int(t.f.Pointer.Bits()):
		return ssa.Void
	case total <= 32:
		return ssa.I32
	}
	return ssa.I64
}

func (t *tabulator) replace(b ssa.Block) {
	f, end := t.f, t.f.Terminator(b)
	index, count := f.Inst(end).Args[0], f.Const(ssa.I32, uint64(len(f.Cases(end))))
	join, otherwise := *f.Edge(t.entries[0]), *f.Edge(f.Block(b).Succs[0])
	inside := f.NewValue(comparison(ssa.ULt, index, count), b, f.Pos[end])
	appendBeforeEnd(f, b, inside)

	lookUp := f.NewBlock()
	t.begin(lookUp)
	if t.at(end); t.hasDefault {
		index = t.insert(ssa.Inst{Op: ssa.OpSelect, Type: ssa.I32, Args: [3]ssa.Value{inside, index, count}})
	}
	t.args = append(t.args[:0], join.Args...)
	for i := range t.args {
		if t.varies(i) {
			t.args[i] = t.lookUp(i, index)
		}
	}
	t.insert(ssa.Inst{Op: ssa.OpJump})
	t.end()

	f.RemoveSuccs(b)
	f.AddEdge(lookUp, join.To, t.args)
	f.AddEdge(b, lookUp, nil)
	if *f.Inst(end) = (ssa.Inst{Op: ssa.OpJump}); !t.hasDefault {
		*f.Inst(end) = ssa.Inst{Op: ssa.OpBranch, Args: [3]ssa.Value{inside}}
		f.AddEdge(b, otherwise.To, otherwise.Args)
	}
}

func (t *tabulator) lookUp(place int, index ssa.Value) ssa.Value {
	f, width, result := t.f, t.widthOf(place), t.typeOf(place)
	if word := t.packedType(place); word != ssa.Void {
		var packed uint64
		for i, e := range t.entries {
			packed |= t.constantOn(e, place) << (i * width)
		}
		shifted := t.insert(operation(ssa.OpLShr, word, f.Const(word, packed), t.apply(ssa.OpShl, index, log2(uint64(width)))))
		return t.resized(result, t.apply(ssa.OpAnd, shifted, 1<<width-1))
	}
	size := max(width/8, 1)
	bytes := make([]byte, 0, size*len(t.entries)+8)
	for _, e := range t.entries {
		bytes = binary.LittleEndian.AppendUint64(bytes, t.constantOn(e, place))[:len(bytes)+size]
	}
	table := f.Module.AddData(ssa.Global{Kind: ssa.GlobalData, Defined: true, ReadOnly: true, Align: int64(size), Size: int64(len(bytes)), Bytes: bytes})
	load := ssa.Inst{Op: ssa.OpLoad, Type: result, Part: result, Flags: ssa.FlagNoTrap | ssa.FlagReadOnly}
	if result.IsInt() {
		load.Part = ssa.IntOfSize(size)
	}
	load.Args[0] = f.Floating(ssa.OpSymbolAddr, f.Pointer, uint64(table))
	load.Args[1] = t.apply(ssa.OpShl, t.resized(f.Pointer, index), log2(uint64(size)))
	return t.insert(load)
}
