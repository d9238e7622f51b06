package wasm

import (
	"hash/maphash"
	"sync/atomic"

	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/translate"
)

// Module is a compiled module. Goroutines may share it.
type Module struct {
	code   *code
	closed atomic.Bool
}

// code is what the instances of a module share. It does not change.
type code struct {
	unit     *translate.Unit
	module   *module.Module
	layout   *layout.Context
	program  *engine.Program
	file     *engine.Precompiled // keeps the bytes that module aliases, if they are mapped
	counters *engine.Counters    // nil unless the code counts for a profile
	exports  map[string]*module.Export
	typeIDs  []uint64 // by type index

	data     dataImage
	elements elementImage

	// users counts the Module and its instances, so that closing them all frees
	// the program at once. If one is dropped instead, the collector frees it.
	users atomic.Int64
}

// typeSeed makes type IDs, which are hashes, so that no table of all the types
// ever seen has to be kept. Nobody knows the seed, so nobody can aim for a collision.
var typeSeed = maphash.MakeSeed()

func newModule(unit *translate.Unit, program *engine.Program, file *engine.Precompiled, options *Options) (*Module, error) {
	if options.wantsPerfMap() {
		if err := program.AddToPerfMap(); err != nil {
			program.Close()
			return nil, err
		}
	}
	m := unit.Module
	c := &code{
		unit: unit, module: m, layout: unit.Layout, program: program, file: file,
		exports: make(map[string]*module.Export, len(m.Exports)), typeIDs: make([]uint64, len(m.Types)),
	}
	for i := range m.Exports {
		c.exports[m.Exports[i].Name] = &m.Exports[i]
	}
	var key []byte
	for i := range m.Types {
		key = layout.AppendType(key[:0], &m.Types[i])
		c.typeIDs[i] = maphash.Bytes(typeSeed, key)
	}
	c.users.Store(1)
	return &Module{code: c}, nil
}

// acquire adds a user, unless the last has gone.
func (c *code) acquire() bool {
	for {
		if n := c.users.Load(); n == 0 || c.users.CompareAndSwap(n, n+1) {
			return n != 0
		}
	}
}

func (c *code) release() {
	if c.users.Add(-1) == 0 {
		c.program.Close()
		c.data.free()
	}
}

// Imports lists what the module needs, in order.
func (m *Module) Imports() []Import {
	decoded := m.code.module
	imports := make([]Import, len(decoded.Imports))
	for i, imported := range decoded.Imports {
		imports[i] = Import{imported.Module, imported.Name, externTypeOf(decoded, imported.Kind, imported.Index)}
	}
	return imports
}

// Exports lists what the module offers, in order.
func (m *Module) Exports() []Export {
	decoded := m.code.module
	exports := make([]Export, len(decoded.Exports))
	for i, export := range decoded.Exports {
		exports[i] = Export{export.Name, externTypeOf(decoded, export.Kind, export.Index)}
	}
	return exports
}

// Interpreted reports whether the module runs on the interpreter rather than as machine code.
func (m *Module) Interpreted() bool { return m.code.program.Mode() == engine.Interpreter }

// Close frees the module's code as soon as its instances are closed too. They
// go on working, but no more can be made. It always returns nil.
func (m *Module) Close() error {
	if !m.closed.Swap(true) {
		m.code.release()
	}
	return nil
}
