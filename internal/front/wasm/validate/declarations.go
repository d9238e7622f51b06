package validate

import "github.com/honejit/hone/internal/front/wasm/module"

// A Context is a module whose declarations are valid, ready for its bodies to
// be checked. Goroutines may share it.
type Context struct {
	m          *module.Module
	referenced []bool
}

// Referenced reports whether a function is named by an export, a global or an
// element segment. Only such a function can become a reference.
func (c *Context) Referenced(index uint32) bool { return c.referenced[index] }

// Declarations validates all of m but its function bodies.
func Declarations(m *module.Module) (*Context, error) {
	c := checker{Context: Context{m: m, referenced: make([]bool, len(m.Funcs))}}
	for _, check := range [...]func(){c.funcs, c.tables, c.memories, c.globals, c.exports, c.start, c.elements, c.data} {
		if check(); c.err != nil {
			return nil, c.err
		}
	}
	return &c.Context, nil
}

// A checker keeps the first fault that it finds among a module's declarations.
type checker struct {
	Context
	err *module.Error
}

func (c *checker) fail(offset int, format string, args ...any) {
	if c.err == nil {
		c.err = module.Errorf(module.Invalid, offset, format, args...)
	}
}

// exists checks an index into one of the index spaces.
func (c *checker) exists(offset int, kind module.ExternKind, index uint32) bool {
	if index >= c.m.Count(kind) {
		c.fail(offset, "unknown %v %d", kind, index)
		return false
	}
	return true
}

func (c *checker) reference(offset int, index uint32) {
	if c.exists(offset, module.KindFunc, index) {
		c.referenced[index] = true
	}
}

func (c *checker) funcs() {
	for _, f := range c.m.Funcs {
		if f.Type >= uint32(len(c.m.Types)) {
			c.fail(int(f.TypeOffset), "unknown type %d", f.Type)
		}
	}
}

func (c *checker) limits(offset int, limits module.Limits) {
	if limits.HasMax && limits.Min > limits.Max {
		c.fail(offset, "size minimum must not be greater than maximum")
	}
}

func (c *checker) tables() {
	for _, table := range c.m.Tables {
		c.limits(table.Offset, table.Limits)
	}
}

func (c *checker) memories() {
	for i, memory := range c.m.Memories {
		if max(memory.Min, memory.Max) > module.MaxPages {
			c.fail(memory.Offset, "memory size must be at most %d pages (4GiB)", module.MaxPages)
		}
		c.limits(memory.Offset, memory.Limits)
		if i > 0 {
			c.fail(memory.Offset, "multiple memories are not supported")
		}
	}
}

func (c *checker) globals() {
	for _, global := range c.m.Globals[c.m.Imported[module.KindGlobal]:] {
		c.constant(global.Init, global.Type)
	}
}

func (c *checker) exports() {
	seen := make(map[string]bool, len(c.m.Exports))
	for _, export := range c.m.Exports {
		if export.Kind == module.KindFunc {
			c.reference(export.Offset, export.Index)
		} else {
			c.exists(export.Offset, export.Kind, export.Index)
		}
		if seen[export.Name] {
			c.fail(export.Offset, "duplicate export name %q", export.Name)
		}
		seen[export.Name] = true
	}
}

func (c *checker) start() {
	start := c.m.Start
	if start == nil || !c.exists(start.Offset, module.KindFunc, start.Func) {
		return
	}
	if t := c.m.FuncType(start.Func); !t.Equal(module.FuncType{}) {
		c.fail(start.Offset, "start function must have no parameters or results, but has type %v", t)
	}
}

func (c *checker) elements() {
	for _, e := range c.m.Elements {
		if e.Mode == module.Active && c.exists(e.Offset, module.KindTable, e.Table) {
			if elem := c.m.Tables[e.Table].Elem; elem != e.Type {
				c.fail(e.Offset, "type mismatch: a segment of %v for a table of %v", e.Type, elem)
			}
			c.constant(e.Base, module.I32)
		}
		for _, item := range e.Items {
			c.constant(item, e.Type)
		}
	}
}

func (c *checker) data() {
	for _, d := range c.m.Data {
		if d.Mode == module.Active && c.exists(d.Offset, module.KindMemory, d.Memory) {
			c.constant(d.Base, module.I32)
		}
	}
}

func (c *checker) constant(expr module.ConstExpr, want module.ValType) {
	offset := int(expr.Offset)
	if expr.Op != module.End && !expr.Op.IsConstant() {
		c.fail(offset, "constant expression required, found %v", expr.Op)
	} else if expr.Op == module.End || expr.Extra {
		c.fail(offset, "type mismatch: a constant expression must give exactly one value")
	} else if got := c.constantType(expr); got != want {
		c.fail(offset, "type mismatch: expected %v, found %v", want, got)
	}
}

func (c *checker) constantType(expr module.ConstExpr) module.ValType {
	offset := int(expr.Offset)
	switch expr.Op {
	case module.RefNull:
		return expr.Type
	case module.RefFunc:
		c.reference(offset, expr.Index)
	case module.GlobalGet:
		if !c.m.IsImported(module.KindGlobal, expr.Index) {
			c.fail(offset, "unknown global %d: a constant expression may read only imported globals", expr.Index)
			return module.Void
		}
		global := c.m.Globals[expr.Index]
		if global.Mutable {
			c.fail(offset, "constant expression required, but global %d is mutable", expr.Index)
		}
		return global.Type
	}
	return expr.Op.Info().Result
}
