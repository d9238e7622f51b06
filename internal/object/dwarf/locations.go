package dwarf

import (
	"debug/dwarf"
	"slices"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen/debuginfo"
	"github.com/honejit/hone/internal/object"
	"github.com/honejit/hone/internal/ssa"
)

// The operations that only the writer uses.
const (
	opEightBytes  = 0x0e
	opRegister0   = 0x50 // short forms, for the first numShort registers
	opContents0   = 0x70
	opThreadLocal = 0x9b
	opCallersSP   = 0x9c

	numShort = 32
)

// listKinds is the numbers of the entries of a list of ranges, or of locations.
type listKinds struct{ base, addresses byte }

var rangeKinds, locationKinds = listKinds{5, 6}, listKinds{6, 7}

// Both kinds of list have these.
const endOfList, offsetPair = 0, 4

// listRange begins entry i of a list.
func (s section) listRange(kinds listKinds, i int, function *object.Symbol, r debuginfo.Range) {
	if isPending(function) {
		s.add(kinds.addresses)
		s.codeAddress(function, r.Start)
		s.codeAddress(function, r.End)
		return
	}
	if i == 0 {
		s.add(kinds.base)
		s.codeAddress(function, 0)
	}
	s.add(offsetPair)
	s.unsigned(uint64(r.Start))
	s.unsigned(uint64(r.End))
}

func codeOf(function *object.Symbol) debuginfo.Range { return function.Func.Debug.Scopes[0].Ranges[0] }

func (w *writer) unitRanges(funcs []*object.Symbol) {
	if len(funcs) == 0 {
		return
	}
	w.attribute(dwarf.AttrLowpc, formAddress).add(make([]byte, addressSize)...)
	w.attribute(dwarf.AttrRanges, formOffset).offsetInto(w.ranges, w.ranges.offset())
	for _, function := range funcs {
		w.ranges.listRange(rangeKinds, 0, function, codeOf(function))
	}
	w.ranges.add(endOfList)
}

func (w *writer) codeRanges(function *object.Symbol, ranges []debuginfo.Range) {
	if len(ranges) > 1 {
		w.attribute(dwarf.AttrRanges, formOffset).offsetInto(w.ranges, w.ranges.offset())
		for i, r := range ranges {
			w.ranges.listRange(rangeKinds, i, function, r)
		}
		w.ranges.add(endOfList)
		return
	}
	w.attribute(dwarf.AttrLowpc, formAddress).codeAddress(function, ranges[0].Start)
	if isPending(function) {
		w.attribute(dwarf.AttrHighpc, formAddress).codeAddress(function, ranges[0].End)
	} else {
		w.number(dwarf.AttrHighpc, int64(ranges[0].End-ranges[0].Start))
	}
}

func (w *writer) staticLocation(symbol *object.Symbol) {
	// The GNU linker for AArch64 cannot fill in the offset of a thread-local variable.
	if symbol == nil || symbol.Kind == ssa.GlobalThreadLocal && w.layout.Arch == abi.ARM64 {
		return
	}
	if symbol.Kind == ssa.GlobalThreadLocal {
		w.scratch.add(opEightBytes)
		w.scratch.field(object.Reloc{Kind: object.ThreadOffset64, Symbol: symbol})
		w.scratch.add(opThreadLocal)
	} else {
		w.scratch.add(byte(debuginfo.OpAddress))
		w.scratch.field(object.Reloc{Symbol: symbol})
	}
	w.counted(w.attribute(dwarf.AttrLocation, formExpression))
}

// locations writes where a variable is during the code of its scope.
func (w *writer) locations(function *object.Symbol, list []debuginfo.Location, scope []debuginfo.Range) {
	list = slices.DeleteFunc(list, func(l debuginfo.Location) bool { return slices.ContainsFunc(l.Ops, w.lacksAddress) })
	switch {
	case len(list) == 0:
	case list[0].Start == scope[0].Start && list[0].End == scope[len(scope)-1].End:
		w.expression(list[0].Ops)
		w.counted(w.attribute(dwarf.AttrLocation, formExpression))
	default:
		w.attribute(dwarf.AttrLocation, formOffset).offsetInto(w.location, w.location.offset())
		for i, l := range list {
			w.location.listRange(locationKinds, i, function, l.Range)
			w.expression(l.Ops)
			w.counted(w.location)
		}
		w.location.add(endOfList)
	}
}

// lacksAddress reports whether an operation names a symbol whose address the linker may not know.
func (w *writer) lacksAddress(op debuginfo.Op) bool {
	if op.Code != debuginfo.OpAddress {
		return false
	}
	symbol := w.layout.Symbol(ssa.Symbol(op.Operand))
	return symbol == nil || !w.layout.File.Module.IsFinal(symbol.Global)
}

// counted moves the expression in the scratch section to s, behind its length.
func (w *writer) counted(s section) {
	s.unsigned(uint64(w.scratch.offset()))
	s.take(w.scratch)
}

// expression encodes operations into the scratch section.
func (w *writer) expression(ops []debuginfo.Op) {
	s := w.scratch
	for _, op := range ops {
		switch short := op.Operand < numShort; {
		case op.Code == debuginfo.OpRegister && short:
			s.add(opRegister0 + byte(op.Operand))
		case op.Code == debuginfo.OpContents && short:
			s.add(opContents0+byte(op.Operand), 0)
		default:
			s.add(byte(op.Code))
			w.operand(op)
		}
	}
}

func (w *writer) operand(op debuginfo.Op) {
	switch s := w.scratch; op.Code {
	case debuginfo.OpAddress:
		s.field(object.Reloc{Symbol: w.layout.Symbol(ssa.Symbol(op.Operand))})
	case debuginfo.OpConstant, debuginfo.OpFrameOffset:
		s.signed(op.Operand)
	case debuginfo.OpRegister, debuginfo.OpPiece:
		s.unsigned(uint64(op.Operand))
	case debuginfo.OpContents:
		s.unsigned(uint64(op.Operand))
		s.signed(0)
	}
}
