package module

import (
	"cmp"
	"slices"
	"sync"
)

// names indexes the name section on first use: most runs never need a name.
type names struct {
	once   sync.Once
	module []byte
	funcs  []funcName // sorted by index
}

type funcName struct {
	index uint32
	name  []byte
}

// Name returns the module's name from the name section, or "".
func (m *Module) Name() string { return string(m.loadNames().module) }

// FuncName returns a function's name from the name section, or "".
func (m *Module) FuncName(index uint32) string {
	funcs := m.loadNames().funcs
	i, found := slices.BinarySearchFunc(funcs, index, func(f funcName, index uint32) int {
		return cmp.Compare(f.index, index)
	})
	if !found {
		return ""
	}
	return string(funcs[i].name)
}

func (m *Module) loadNames() *names {
	m.names.once.Do(func() {
		i := slices.IndexFunc(m.Customs, func(c Custom) bool { return c.Name == NameSection })
		if i >= 0 && !m.names.read(NewCursor(m.Customs[i].Bytes, m.Customs[i].Offset)) {
			m.names.module, m.names.funcs = nil, nil // a malformed custom section is no error
		}
	})
	return &m.names
}

// read reports whether the subsections that it uses are well formed.
func (n *names) read(section Cursor) bool {
	for section.Len() > 0 {
		id := section.Byte()
		sub := section.Sized()
		switch id {
		case ModuleNameSubsection:
			n.module = sub.Name()
		case FuncNamesSubsection:
			n.readFuncs(&sub)
		}
		if sub.Failed() {
			return false
		}
	}
	return !section.Failed()
}

func (n *names) readFuncs(c *Cursor) {
	for count := c.Count(MaxFuncs, "function names"); count > 0 && !c.Failed(); count-- {
		f := funcName{c.U32(), c.Name()}
		if len(n.funcs) > 0 && f.index <= n.funcs[len(n.funcs)-1].index {
			c.Fail(c.Offset(), "function names out of order")
		}
		n.funcs = append(n.funcs, f)
	}
}
