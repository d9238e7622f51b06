package engine

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/interp"
	"github.com/honejit/hone/internal/ssa/verify"
)

// standIns are a byte for each interpreted function, which give it an address that fits in a pointer and that nothing else has.
type standIns struct{ native.Block }

// Free implements storage. The collector does it.
func (standIns) Free() {}

func interpretedCode(unit compile.Unit, checked bool) *code {
	size := uint64(unit.NumFuncs())
	bytes := standIns{native.NewBlock(unit.NumFuncs() + 1)}
	c := &code{
		start: bytes.Address(),
		name:  unit.Name,
		funcs: &lazyFuncs{unit: unit, checked: checked, ready: make([]atomic.Pointer[ssa.Func], size)},
	}
	c.register(size, bytes)
	return c
}

// lazyFuncs translates the functions of a unit as they are needed.
type lazyFuncs struct {
	unit    compile.Unit
	checked bool
	ready   []atomic.Pointer[ssa.Func] // by symbol

	mu        sync.Mutex
	translate compile.Translator
}

func (l *lazyFuncs) get(symbol ssa.Symbol) (*ssa.Func, error) {
	if f := l.ready[symbol].Load(); f != nil {
		return f, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if f := l.ready[symbol].Load(); f != nil {
		return f, nil
	}
	if l.translate == nil {
		l.translate = l.unit.NewTranslator()
	}
	f := new(ssa.Func)
	err := l.translate(symbol, f)
	if err == nil && l.checked {
		err = verify.Func(f)
	}
	if err != nil {
		return nil, err
	}
	l.ready[symbol].Store(f)
	return f, nil
}

const (
	// slotBytes is the room for the stack slots of a thread's interpreted functions.
	slotBytes = 1 << 20
	// pollsPerPause is how often the interpreter considers giving way.
	pollsPerPause = 8192
)

// interpreter is a thread's machine, and its interp.Host. The machine reads and
// writes this process's memory as machine code would, trusting the checks in the IR.
type interpreter struct {
	machine interp.Machine
	thread  *thread
	slots   native.Block
	polls   uint
	latest  *code // the callee of a call is most often in the same program as the last
}

func (c *Call) interpret(address uint64, args [4]uint64) (uint64, error) {
	t := c.thread
	if t.interpreter == nil {
		t.interpreter = &interpreter{thread: t}
		t.interpreter.machine.Host = t.interpreter
	}
	in := t.interpreter
	in.latest = c.code
	defer func() { in.latest = nil }()

	f, _, err := in.Func(address)
	if err != nil {
		return 0, err
	}
	if f == nil || len(f.Signature.Params) > len(args) || len(f.Signature.Results) > 1 {
		return 0, fmt.Errorf("no function that can be entered is at %#x", address)
	}
	var values [len(args)]interp.Value
	for i, arg := range args {
		values[i].Lo = arg
	}
	err = in.machine.Call(address, values[:len(f.Signature.Params)], values[:len(f.Signature.Results)])
	if trap, ok := err.(*interp.Trap); ok {
		return 0, &Trap{trap.Code, functionNames(trap.Backtrace, maxBacktrace)}
	}
	if err != nil {
		return 0, err
	}
	return values[0].Lo, nil
}

func (in *interpreter) backtrace(limit int) []string {
	if in == nil {
		return nil
	}
	return functionNames(in.machine.Backtrace(), limit)
}

func functionNames(addresses []uint64, limit int) (names []string) {
	for _, address := range addresses {
		if len(names) == limit {
			break
		}
		if holder := codeAt(address); holder != nil {
			names = holder.appendNames(names, address)
		}
	}
	return names
}

// Func implements interp.Host.
func (in *interpreter) Func(address uint64) (*ssa.Func, uint64, error) {
	if in.latest == nil || !in.latest.place.holds(address) {
		in.latest = codeAt(address)
	}
	c := in.latest
	if c == nil || c.funcs == nil {
		return nil, 0, nil
	}
	f, err := c.funcs.get(ssa.Symbol(address - c.start))
	return f, c.start, err
}

// Bytes implements interp.Host.
func (in *interpreter) Bytes(address uint64, size int) []byte { return native.Bytes(address, size) }

// CallHost implements interp.Host.
func (in *interpreter) CallHost(_ *interp.Machine, x, y, z uint64) (uint64, error) {
	c := in.thread.innermost
	if result, resume := (*handler)(c).Host(x, y, z); resume {
		return result, nil
	}
	return 0, c.takeError()
}

// Poll implements interp.Host. Go preempts the interpreter as it does any Go code.
func (in *interpreter) Poll() error {
	c := in.thread.innermost
	if profiling() {
		c.sampleInGo()
	}
	if in.polls++; in.polls%pollsPerPause == 0 {
		c.giveWay()
	}
	if c.cancelled() {
		return c.ctx.Err()
	}
	return nil
}

// Stack implements interp.Host.
func (in *interpreter) Stack() (start, size uint64) {
	if in.slots.Words() == nil {
		in.slots = native.NewBlock(slotBytes)
	}
	return in.slots.Address(), slotBytes
}
