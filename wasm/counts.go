package wasm

import (
	"bytes"
	"context"
	"errors"

	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/wasm/translate"
	"github.com/honejit/hone/internal/profile"
)

// Profile says how often a module's branches went each way, and where its indirect
// calls led. As [Options.Profile] it guides the compiler. It does not change, so goroutines may share it.
type Profile struct{ counts *profile.Profile }

// ParseProfile reads what [Profile.Bytes] returned. Several of those, joined, are read as their sum.
func ParseProfile(data []byte) (*Profile, error) {
	counts, err := profile.Parse(data)
	if err != nil {
		return nil, err
	}
	return &Profile{counts}, nil
}

// Bytes returns the profile as a file.
func (p *Profile) Bytes() []byte { return p.forCompiler().Encode() }

func (p *Profile) forCompiler() *profile.Profile {
	if p.counts == nil {
		return new(profile.Profile)
	}
	return p.counts
}

// CompileCounting is [Compile] for a module that is to give a [Module.Profile].
// All its functions are compiled now, and counting makes them slower.
func CompileCounting(ctx context.Context, source []byte, options *Options) (*Module, error) {
	mode := options.mode()
	if mode == engine.Interpreter {
		return nil, errors.New("the interpreter cannot count for a profile")
	}
	unit, compiler, err := prepare(bytes.Clone(source), mode.Platform(), options)
	if err != nil {
		return nil, err
	}
	counters := engine.NewCounters(unit)
	compiler.Counters = counters.Place
	program, err := engine.Compile(ctx, unit, mode, compiler)
	if err != nil {
		return nil, translate.Locate(source, err)
	}
	m, err := newModule(unit, program, nil, options)
	if err == nil {
		m.code.counters = counters
	}
	return m, err
}

// Profile returns what all the module's instances have counted so far. They may still be running.
func (m *Module) Profile() (*Profile, error) {
	if m.code.counters == nil {
		return nil, errors.New("the module has no profile: it did not come from CompileCounting")
	}
	if !m.code.acquire() {
		return nil, ErrClosed
	}
	defer m.code.release()
	return &Profile{m.code.counters.Profile(m.code.program)}, nil
}
