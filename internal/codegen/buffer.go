package codegen

import (
	"errors"

	"github.com/honejit/hone/internal/dense"
)

// Label names a place in a function's code.
type Label int32

// NoLabel is the absence of a label.
const NoLabel Label = -1

// Buffer collects a function's bytes. Branches and padding, whose sizes depend
// on where everything lands, stand in it as one byte each until the end.
type Buffer struct {
	Bytes []byte

	labels   []mark
	gaps     []gap
	growth   []int32 // growth[i] is how far the first i gaps push what follows them
	refs     []labelRef
	straight int32 // the offset after the last label or gap
	labeled  int32 // the offset of the last label
}

type mark struct{ offset, gapsBefore int32 }

// gap is a branch or a run of padding.
type gap struct {
	offset   int32
	size     int32
	label    Label // a branch's target; the end of the loop that padding is for, if any
	kind     BranchKind
	boundary int32 // of padding; zero for a branch
}

type labelRef struct {
	offset   int32
	to, from Label // from is NoLabel if the distance counts from the reference itself
	kind     RefKind
}

func (b *Buffer) reset(labels int) {
	b.Bytes, b.gaps, b.refs = b.Bytes[:0], b.gaps[:0], b.refs[:0]
	b.labels, b.straight = dense.Zeroed(b.labels, labels), 0
}

// NewLabel returns a label that is yet to be bound.
func (b *Buffer) NewLabel() Label {
	b.labels = append(b.labels, mark{})
	return Label(len(b.labels) - 1)
}

func (b *Buffer) bind(label Label) {
	b.straight = int32(len(b.Bytes))
	b.labeled = b.straight
	b.labels[label] = mark{b.straight, int32(len(b.gaps))}
}

// AddBranch appends a branch, which gets the shortest form that reaches.
func (b *Buffer) AddBranch(kind BranchKind, to Label) { b.addGap(gap{label: to, kind: kind}) }

// Align pads the code to a multiple of boundary.
func (b *Buffer) Align(boundary int) { b.addGap(gap{label: NoLabel, boundary: int32(boundary)}) }

// alignLoop pads to a multiple of line if the code from here to end then touches fewer lines.
func (b *Buffer) alignLoop(line int, end Label) { b.addGap(gap{label: end, boundary: int32(line)}) }

func (b *Buffer) addGap(g gap) {
	g.offset = int32(len(b.Bytes))
	b.gaps, b.Bytes = append(b.gaps, g), append(b.Bytes, 0)
	b.straight = int32(len(b.Bytes))
}

// Refer notes that the bytes appended next hold the distance to a label: from
// another label, or from themselves if that is NoLabel.
func (b *Buffer) Refer(kind RefKind, to, from Label) {
	b.refs = append(b.refs, labelRef{int32(len(b.Bytes)), to, from, kind})
}

func (b *Buffer) address(label Label) int {
	m := b.labels[label]
	return int(m.offset + b.growth[m.gapsBefore])
}

// maxRelaxRounds bounds relaxation. Branches can push each other out of reach
// one at a time, so after so many rounds they all take their longest form.
const maxRelaxRounds = 16

// relax sizes the gaps. Branches start short and only grow, so it ends.
func (b *Buffer) relax(encoding Encoding) {
	b.growth = dense.Zeroed(b.growth, len(b.gaps)+1)
	for i := range b.gaps {
		if g := &b.gaps[i]; g.boundary == 0 {
			g.size = int32(encoding.BranchSize(g.kind, 0))
		}
		b.growth[i+1] = b.growth[i] + b.gaps[i].size - 1
	}
	for round, grew := 0, true; grew; round++ {
		b.place()
		grew = false
		for i := range b.gaps {
			g := &b.gaps[i]
			if g.boundary != 0 {
				continue
			}
			distance := b.address(g.label) - int(g.offset+b.growth[i])
			if round == maxRelaxRounds {
				distance = 1 << 30
			}
			if size := int32(encoding.BranchSize(g.kind, distance)); size > g.size {
				g.size, grew = size, true
			}
		}
	}
}

// place works out the padding and the growth for the branch sizes as they are.
func (b *Buffer) place() {
	for i := range b.gaps {
		g := &b.gaps[i]
		if g.boundary != 0 {
			start := g.offset + b.growth[i]
			g.size = -start & (g.boundary - 1)
			if g.label != NoLabel {
				// The growth past this gap is still that of the last round, which is near enough.
				length := int32(b.address(g.label)) - (g.offset + 1 + b.growth[i+1])
				if length > maxAlignedLoop || start%g.boundary+length <= int32(alignUp(int(length), int(g.boundary))) {
					g.size = 0
				}
			}
		}
		b.growth[i+1] = b.growth[i] + g.size - 1
	}
}

// maxAlignedLoop is the length in bytes past which one line more or less does not matter.
const maxAlignedLoop = 192

// ErrTooLarge is the error for code that its own references cannot span.
var ErrTooLarge = errors.New("the machine code is too large")

// assemble appends the final bytes to code, which must be empty.
func (b *Buffer) assemble(code []byte, encoding Encoding) ([]byte, error) {
	copied := int32(0)
	for _, g := range b.gaps {
		code, copied = append(code, b.Bytes[copied:g.offset]...), g.offset+1
		if g.boundary != 0 {
			code = encoding.AppendPadding(code, int(g.size))
		} else {
			code = encoding.AppendBranch(code, g.kind, int(g.size), b.address(g.label)-len(code))
		}
	}
	code = append(code, b.Bytes[copied:]...)

	offsets := b.offsets()
	for _, ref := range b.refs {
		at := int(offsets.final(uint32(ref.offset)))
		from := at
		if ref.from != NoLabel {
			from = b.address(ref.from)
		}
		if !encoding.Patch(code[at:], ref.kind, b.address(ref.to)-from) {
			return nil, ErrTooLarge
		}
	}
	return code, nil
}

// offsetMap turns ascending offsets into Bytes into offsets into the final code.
type offsetMap struct {
	*Buffer
	passed int // gaps
}

func (b *Buffer) offsets() offsetMap { return offsetMap{Buffer: b} }

func (m *offsetMap) final(offset uint32) uint32 {
	for m.passed < len(m.gaps) && uint32(m.gaps[m.passed].offset) < offset {
		m.passed++
	}
	return offset + uint32(m.growth[m.passed])
}
