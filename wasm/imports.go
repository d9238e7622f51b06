package wasm

import "sync"

// Extern is something that can be imported: a [*HostFunc], [*Func], [*Table],
// [*Memory] or [*Global].
type Extern interface {
	// externType returns the extern's type as it is now, or nil if it is a nil pointer.
	externType() ExternType
	// home returns the instance that keeps the extern, or nil if an importer needs no link to one.
	home() *Instance
}

// Imports is a set of externs by module and name. Build it once and give it to
// any number of instances, from any goroutine. The zero Imports is empty.
type Imports struct {
	mu      sync.RWMutex
	externs map[importName]Extern
}

type importName struct{ module, name string }

// Define adds an extern, replacing any of the same name, and returns the set.
func (s *Imports) Define(module, name string, extern Extern) *Imports {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.externs == nil {
		s.externs = map[importName]Extern{}
	}
	s.externs[importName{module, name}] = extern
	return s
}

// DefineInstance adds every export of an instance under one module name, and returns the set.
func (s *Imports) DefineInstance(module string, instance *Instance) *Imports {
	for _, export := range instance.code.module.Exports {
		s.Define(module, export.Name, instance.Export(export.Name))
	}
	return s
}

func (s *Imports) lookup(module, name string) Extern {
	if s == nil {
		return nil
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.externs[importName{module, name}]
}
