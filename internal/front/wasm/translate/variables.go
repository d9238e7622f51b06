package translate

import (
	"sort"

	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/ssa"
)

// locals gives each local a variable on first use, so that declaring thousands costs nothing.
type locals struct {
	runs []localRun
	vars []ssa.Var // by index: one more than the variable, or 0
	used []uint32  // the indices that have one
}

// localRun is a run of locals of one type, whose indices lie below end.
type localRun struct {
	end uint32
	typ ssa.Type
}

func (l *locals) declare(params []ssa.Type, groups []module.LocalGroup) {
	for _, index := range l.used {
		l.vars[index] = 0
	}
	l.used, l.runs = l.used[:0], l.runs[:0]
	var end uint32
	for _, t := range params {
		end++
		l.runs = append(l.runs, localRun{end, t})
	}
	for _, group := range groups {
		end += group.Count
		l.runs = append(l.runs, localRun{end, irTypeOf[group.Type]})
	}
	if int(end) > len(l.vars) {
		l.vars = make([]ssa.Var, 2*end)
	}
}

func (l *locals) variable(f *ssa.Func, index uint32) ssa.Var {
	if l.vars[index] == 0 {
		l.create(f, index)
	}
	return l.vars[index] - 1
}

func (l *locals) create(f *ssa.Func, index uint32) {
	run := sort.Search(len(l.runs), func(i int) bool { return index < l.runs[i].end })
	l.vars[index] = f.NewVar(l.runs[run].typ) + 1
	l.used = append(l.used, index)
}

func (t *translator) globalAddress(index uint32) ssa.Address {
	place := t.unit.Layout.Globals[index]
	switch {
	case !t.m.Globals[index].Mutable:
		return contextField(t.context, place, regionFixed)
	case t.m.IsImported(module.KindGlobal, index):
		return contextField(t.fixed(place), 0, regionImportedGlobal)
	}
	return contextField(t.context, place, regionFirstGlobal+ssa.Region(index))
}

func (t *translator) globalGet(*rule) {
	index := t.in.Index
	global := &t.m.Globals[index]
	typ := irTypeOf[global.Type]
	isNumber := module.I32Const <= global.Init.Op && global.Init.Op <= module.F64Const
	if isNumber && !global.Mutable && !t.m.IsImported(module.KindGlobal, index) {
		t.push(t.Const(typ, global.Init.Bits[0]))
		return
	}
	t.push(t.Load(typ, t.globalAddress(index)))
}

func (t *translator) globalSet(*rule) { t.Store(t.globalAddress(t.in.Index), t.pop()) }

func (t *translator) refNull(*rule) { t.push(t.Const(reference, 0)) }

func (t *translator) refFunc(*rule) {
	first := t.Load(reference, contextField(t.context, layout.FirstFuncRef, regionFixed))
	t.push(t.Binary(ssa.OpAdd, first, t.i64(uint64(t.in.Index))))
}
