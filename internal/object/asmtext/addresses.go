package asmtext

import (
	"fmt"
	"sort"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/object"
)

// The assembler may put instructions elsewhere than the compiler did, so an
// address in a function is written as a label at an instruction.

// codePlace is an offset in a function, as the compiler counted it.
type codePlace struct{ symbol, offset int }

func (p codePlace) String() string { return fmt.Sprintf(".L%d_at%d", p.symbol, p.offset) }

// placeOf returns the start of the instruction that an address lies in, or the end of the last, and the distance from there.
func placeOf(reloc object.Reloc) (place codePlace, distance int64) {
	lines := reloc.Symbol.Func.Listing.Lines
	i := sort.Search(len(lines), func(i int) bool { return int64(endOf(lines[i])) > reloc.Addend })
	if i == len(lines) {
		return codePlace{reloc.Symbol.Index, endOf(lines[i-1])}, 0
	}
	return codePlace{reloc.Symbol.Index, lines[i].Offset}, reloc.Addend - int64(lines[i].Offset)
}

func endOf(line codegen.Line) int { return line.Offset + len(line.Bytes) }

// findPlaces notes the places that need a label.
func (w *writer) findPlaces() {
	w.unlabeled = map[codePlace]bool{}
	for _, section := range w.Sections {
		for _, reloc := range section.Relocs {
			if reloc.Kind == object.CodeAddress {
				place, _ := placeOf(reloc)
				w.unlabeled[place] = true
			}
		}
	}
}

func (w *writer) labelPlace(function *object.Symbol, offset int) {
	if place := (codePlace{function.Index, offset}); w.unlabeled[place] {
		w.label(place.String())
		delete(w.unlabeled, place)
	}
}
