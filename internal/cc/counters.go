package cc

import (
	"encoding/binary"
	"path/filepath"
	"strconv"

	"github.com/honejit/hone/internal/front/c/lower"
	"github.com/honejit/hone/internal/object"
	"github.com/honejit/hone/internal/profile"
	"github.com/honejit/hone/internal/ssa"
)

// addCounters gives a file counters for each function, and the tables by which runtime/profile.c
// writes them to path. It returns what serves as compile.Options.Counters.
func addCounters(file *object.File, path string) func(ssa.Symbol, profile.Shape) (profile.Place, bool) {
	unit := file.Unit.(*lower.Unit)
	translate, counters := unit.NewTranslator(), make([]ssa.Symbol, unit.NumFuncs())
	funcs, count := table{unit: unit}, uint64(0)
	var f ssa.Func
	for symbol := range ssa.Symbol(len(counters)) {
		if translate(symbol, &f) != nil {
			continue // which is reported only if the function is needed
		}
		shape := profile.ShapeOf(&f)
		counters[symbol] = unit.Add(ssa.Global{Kind: ssa.GlobalData, Defined: true, Align: 8, Size: int64(8 * shape.Words())})
		funcs.text(strconv.Quote(unit.Name(symbol)))
		if file.Module.Global(symbol).MayBePointedTo() {
			funcs.pointer(symbol)
		} else {
			funcs.words(0)
		}
		funcs.pointer(counters[symbol])
		funcs.words(uint64(shape.Checksum), uint64(shape.Edges), uint64(shape.Calls))
		count++
	}
	head := table{unit: unit}
	head.pointer(unit.Add(ssa.Global{Name: "__hone_write_profiles", Binding: ssa.BindGlobal, Visibility: ssa.VisibleHidden}))
	head.text(filepath.Dir(path))
	head.text(path)
	head.pointer(funcs.define(""))
	head.words(count)
	file.Roots = append(file.Roots, head.define("hone_profiles"))
	return func(symbol ssa.Symbol, _ profile.Shape) (profile.Place, bool) {
		return profile.Place{Data: counters[symbol]}, true
	}
}

// table is data made of words and pointers.
type table struct {
	unit     *lower.Unit
	bytes    []byte
	pointers []ssa.Pointer
}

func (t *table) words(words ...uint64) {
	for _, word := range words {
		t.bytes = binary.LittleEndian.AppendUint64(t.bytes, word)
	}
}

func (t *table) pointer(to ssa.Symbol) {
	t.pointers = append(t.pointers, ssa.Pointer{Offset: int64(len(t.bytes)), Symbol: to})
	t.words(0)
}

func (t *table) text(s string) {
	t.pointer(t.unit.Add(ssa.Global{Kind: ssa.GlobalData, Defined: true, ReadOnly: true, Align: 1, Size: int64(len(s) + 1), Bytes: []byte(s)}))
}

func (t *table) define(section string) ssa.Symbol {
	return t.unit.Add(ssa.Global{
		Kind: ssa.GlobalData, Defined: true, Section: section, Align: 8,
		Size: int64(len(t.bytes)), Bytes: t.bytes, Pointers: t.pointers,
	})
}
