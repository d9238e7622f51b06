// Package wast runs the .wast scripts in which WebAssembly's test suite is written.
package wast

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/script"
	"github.com/honejit/hone/internal/front/wasm/text"
	"github.com/honejit/hone/wasm"
)

// Report is the outcome of a script. Every command either passes or fails.
type Report struct {
	Passed   int
	Failures []Failure
}

// Failure is a command that failed.
type Failure struct {
	File string
	Line int
	Err  error
}

func (f Failure) Error() string { return fmt.Sprintf("%s:%d: %v", f.File, f.Line, f.Err) }

// Run runs every command of a script, compiling with the options, which may be
// nil. The file's name is only for messages. The error says that the script
// could not be parsed, or that ctx ended.
func Run(ctx context.Context, file string, source []byte, options *wasm.Options) (Report, error) {
	commands, err := script.Parse(source)
	if err != nil {
		return Report{}, fmt.Errorf("%s:%w", file, err)
	}
	r := &runner{ctx: ctx, options: options, instances: map[string]*wasm.Instance{}}
	defer r.close()
	if err := r.defineSpectest(); err != nil {
		return Report{}, err
	}
	var report Report
	for i := range commands {
		command := &commands[i]
		switch err := r.run(command); {
		case ctx.Err() != nil:
			return report, Failure{file, command.Line, ctx.Err()}
		case err != nil:
			report.Failures = append(report.Failures, Failure{file, command.Line, fmt.Errorf("%v: %w", command.Kind, err)})
		default:
			report.Passed++
		}
	}
	return report, nil
}

// runner holds the state of one script.
type runner struct {
	ctx       context.Context
	options   *wasm.Options
	imports   []*wasm.Imports           // one for each registered name
	names     []string                  // those names
	instances map[string]*wasm.Instance // by identifier; the current one is under ""
	unnamed   *wasm.Instance            // the current one, if nothing else can refer to it
	closers   []func() error
}

func (r *runner) close() {
	for _, closer := range r.closers {
		_ = closer() // none of them fails
	}
}

func (r *runner) run(c *script.Command) error {
	switch c.Kind {
	case script.Instantiate:
		return r.define(c.Module)
	case script.Register:
		return r.register(c.As, c.ModuleID)
	case script.Perform:
		_, err := r.perform(c.Action)
		return err
	case script.AssertReturn:
		return r.assertReturn(c)
	case script.AssertTrap, script.AssertExhaustion:
		_, err := r.perform(c.Action)
		return expectTrap(err, c.Message)
	case script.AssertMalformed:
		return r.assertRefused(c, module.Malformed)
	case script.AssertInvalid:
		return r.assertRefused(c, module.Invalid)
	case script.AssertUnlinkable:
		_, err := r.instantiate(c.Module)
		if link, ok := errors.AsType[*wasm.LinkError](err); ok && strings.HasPrefix(link.Err.Error(), c.Message) {
			return nil
		}
		return unexpected(err, c.Message)
	case script.AssertUninstantiable:
		_, err := r.instantiate(c.Module)
		return expectTrap(err, c.Message)
	}
	return errors.ErrUnsupported
}

func (r *runner) compile(m *script.Module) (*wasm.Module, error) {
	binary, err := m.Binary()
	if err != nil {
		return nil, err
	}
	compiled, err := wasm.Compile(r.ctx, binary, r.options)
	if err != nil {
		return nil, m.Locate(err)
	}
	r.closers = append(r.closers, compiled.Close)
	return compiled, nil
}

func (r *runner) instantiate(m *script.Module) (*wasm.Instance, error) {
	compiled, err := r.compile(m)
	if err != nil {
		return nil, err
	}
	instance, err := compiled.Instantiate(r.ctx, &wasm.Config{Imports: r.imports})
	if err == nil {
		r.closers = append(r.closers, instance.Close)
	}
	return instance, err
}

// define makes a module the current one. If it fails, so do the commands that use it.
func (r *runner) define(m *script.Module) error {
	if r.unnamed != nil {
		_ = r.unnamed.Close() // a long script would run out of address space
	}
	instance, err := r.instantiate(m)
	r.instances[""], r.instances[m.ID], r.unnamed = instance, instance, nil
	if m.ID == "" {
		r.unnamed = instance
	}
	return err
}

func (r *runner) instance(id string) (*wasm.Instance, error) {
	if instance := r.instances[id]; instance != nil {
		return instance, nil
	}
	return nil, errors.New(strings.TrimSpace("no module " + id))
}

func (r *runner) register(name, id string) error {
	instance, err := r.instance(id)
	if err != nil {
		return err
	}
	if instance == r.unnamed {
		r.unnamed = nil
	}
	r.setImports(name, new(wasm.Imports).DefineInstance(name, instance))
	return nil
}

// setImports replaces all that was registered under a name.
func (r *runner) setImports(name string, imports *wasm.Imports) {
	if i := slices.Index(r.names, name); i >= 0 {
		r.imports[i] = imports
		return
	}
	r.names, r.imports = append(r.names, name), append(r.imports, imports)
}

func (r *runner) perform(action *script.Action) ([]wasm.Value, error) {
	instance, err := r.instance(action.ModuleID)
	if err != nil {
		return nil, err
	}
	if global := instance.Global(action.Name); action.Get && global != nil {
		value, err := global.Get()
		return []wasm.Value{value}, err
	}
	if f := instance.Func(action.Name); !action.Get && f != nil {
		args := make([]wasm.Value, len(action.Args))
		for i, arg := range action.Args {
			args[i] = fromScript(arg)
		}
		return f.Call(r.ctx, args...)
	}
	return nil, fmt.Errorf("no fitting export %q", action.Name)
}

func (r *runner) assertReturn(c *script.Command) error {
	results, err := r.perform(c.Action)
	if err != nil {
		return err
	}
	got := make([]script.Value, len(results))
	for i, result := range results {
		got[i] = toScript(result)
	}
	if !slices.EqualFunc(c.Results, got, script.Result.Matches) {
		return fmt.Errorf("%q: got %v, want %v", c.Action.Name, got, c.Results)
	}
	return nil
}

// assertRefused checks the kind of a fault. Its wording is free.
func (r *runner) assertRefused(c *script.Command, want module.ErrorKind) error {
	_, err := r.compile(c.Module)
	if fault, ok := errors.AsType[*module.Error](err); ok {
		if fault.Kind == want {
			return nil
		}
	} else if _, ok := errors.AsType[*text.Error](err); ok && want == module.Malformed {
		return nil
	}
	return unexpected(err, c.Message)
}

// expectTrap compares a trap's message, which a script may cut short or follow with an index.
func expectTrap(err error, want string) error {
	if trap, ok := errors.AsType[*wasm.Trap](err); ok {
		if got := trap.Code.Error(); strings.HasPrefix(got, want) || got == strings.TrimRight(want, " 0123456789") {
			return nil
		}
	}
	return unexpected(err, want)
}

func unexpected(err error, want string) error {
	if err == nil {
		return fmt.Errorf("succeeded, want %q", want)
	}
	return fmt.Errorf("got %q, want %q", err, want)
}
