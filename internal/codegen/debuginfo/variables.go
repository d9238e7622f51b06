package debuginfo

import (
	"cmp"
	"slices"
	"sort"

	"github.com/honejit/hone/internal/ssa"
)

// part is a piece with the value that it holds at the current offset.
type part struct {
	*ssa.Piece
	value ssa.Value
}

// variable returns the locations of a variable during the code of its scope.
func (l *locator) variable(v *ssa.Variable, pieces []int32, scope []Range) []Location {
	if v.Lost {
		return nil
	}
	var list []Location
	continues := false // the last location reaches to where the scope goes on
	for _, r := range scope {
		for l.at = r.Start; l.at < r.End; l.at = l.until {
			l.until, l.ops = r.End, l.ops[:0]
			found := l.compose(v, pieces)
			switch {
			case !found:
			case continues && slices.Equal(list[len(list)-1].Ops, l.ops):
				list[len(list)-1].End = l.until
			default:
				list = append(list, Location{Range{l.at, l.until}, slices.Clone(l.ops)})
			}
			continues = found
		}
	}
	return list
}

// bound returns the value of a piece at the current offset, or NoValue.
func (l *locator) bound(piece int32) ssa.Value {
	list := l.bindings[piece]
	next := sort.Search(len(list), func(i int) bool { return list[i].from > l.at })
	if next < len(list) {
		l.until = min(l.until, list[next].from)
	}
	if next == 0 {
		return ssa.NoValue
	}
	return list[next-1].value
}

// compose describes a variable at the current offset, and reports whether any of it is known.
func (l *locator) compose(v *ssa.Variable, pieces []int32) (found bool) {
	l.parts = l.parts[:0]
	for _, number := range pieces {
		if p := (part{&l.Source.Debug.Pieces[number], l.bound(number)}); p.Kind != ssa.Overlay || p.value != ssa.NoValue {
			l.parts = append(l.parts, p)
		}
	}
	slices.SortStableFunc(l.parts, func(x, y part) int { return cmp.Compare(x.Offset, y.Offset) })
	parts := l.parts
	for offset := int64(0); offset == 0 || offset < v.Size; {
		start, end, known := len(l.ops), v.Size, false
		switch {
		case len(parts) == 0 || parts[0].Offset > offset:
			if len(parts) > 0 {
				end = min(end, parts[0].Offset)
			}
			known = l.address(v.Home, offset)
		default:
			var n int
			n, end = overlapping(parts)
			end = min(end, v.Size)
			known, parts = l.topmost(parts[:n], end), parts[n:]
		}
		if found = found || known; !known {
			l.ops = l.ops[:start]
		}
		if offset == 0 && end == v.Size {
			break
		}
		if end > offset {
			l.op(OpPiece, end-offset)
		}
		offset = end
	}
	return found
}

// overlapping returns how many of the first parts share bytes, and where they end.
func overlapping(parts []part) (n int, end int64) {
	for ; n == 0 || n < len(parts) && parts[n].Offset < end; n++ {
		end = max(end, parts[n].Offset+parts[n].Size)
	}
	return n, end
}

// topmost describes bytes that one part covers, or one overlay with all that is under it.
func (l *locator) topmost(parts []part, end int64) bool {
	top := parts[0]
	if len(parts) > 1 {
		isOverlay := func(p part) bool { return p.Kind == ssa.Overlay }
		i := slices.IndexFunc(parts, isOverlay)
		if i < 0 || slices.ContainsFunc(parts[i+1:], isOverlay) {
			return false
		}
		top = parts[i]
	}
	switch {
	case top.Offset != parts[0].Offset || top.Offset+top.Size < end || top.Offset < 0:
		return false
	case top.Kind == ssa.Indirect:
		return l.address(top.value, 0)
	}
	return l.value(top.value, top.Mask())
}
