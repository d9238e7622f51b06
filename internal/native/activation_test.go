package native

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/native/handmade"
)

// guest is the handmade code, a stack to run it on, and its Handler.
type guest struct {
	Activation
	stack   *Stack
	address func(name string) uint64
	visited func() // runs whenever the guest leaves for Go
}

func newGuest(t testing.TB) *guest {
	image, names := handmade.Image(t)
	code, err := NewCode(image.Text)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(code.Free)
	stack, err := NewStack()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stack.Free)
	g := &guest{stack: stack, address: func(name string) uint64 {
		return code.Address() + uint64(image.Funcs[slices.Index(names, name)].Start)
	}}
	g.Handler = g
	return g
}

func (g *guest) Host(x, _, _ uint64) (uint64, bool) { return x, g.Yielded() }

func (g *guest) Yielded() bool {
	if g.visited != nil {
		g.visited()
	}
	return true
}

// The handmade register tests load every register from their first argument and
// store it to their second: integers from word 0, the flags in a word of their own, and vectors from word 32.
const (
	flagsWord      = 15
	arm64FlagsWord = 26
	firstVector    = 32
	registerWords  = firstVector + 64
)

func randomRegisters(seed uint64) Block {
	random, block := rand.New(rand.NewPCG(seed, 0)), NewBlock(8*registerWords)
	for i := range block.Words() {
		block.Words()[i] = random.Uint64()
	}
	if runtime.GOARCH == "amd64" {
		const arithmetic, alwaysSet = 0x8d5, 0x202
		block.Words()[flagsWord] = block.Words()[flagsWord]&arithmetic | alwaysSet
	}
	block.Words()[arm64FlagsWord] &= 0xF << 28
	return block
}

// roundTrip runs a register test, and checks that the words that kept chooses came back.
func (g *guest) roundTrip(t *testing.T, name string, in Block, argument uint64, kept func(word int) bool) {
	out := NewBlock(8 * registerWords)
	if _, exit := g.Enter(g.stack.Top(), g.address(name), in.Address(), out.Address(), argument, 0); exit != Returned {
		t.Errorf("exit %d", exit)
	}
	for i, want := range in.Words() {
		if got := out.Words()[i]; kept(i) && got != want {
			t.Errorf("word %d is %#x, want %#x", i, got, want)
		}
	}
}

// scrambler returns a function that overwrites every register, and moves Go's stack.
func scrambler(t *testing.T, name string) func() {
	other, in := newGuest(t), randomRegisters(99)
	return func() {
		runtime.KeepAlive(deepen(1000))
		runtime.GC()
		other.roundTrip(t, name, in, uint64(abi.RoutinePoll.Offset()), func(int) bool { return false })
	}
}

func deepen(n int) int {
	if n == 0 {
		return 0
	}
	return deepen(n-1) + 1
}

func TestRoutinesKeepRegisters(t *testing.T) {
	between := func(word, first, last int) bool { return first <= word && word <= last }
	type test struct {
		name, function string
		routine        abi.Routine
		kept           func(word int) bool
	}
	tests := []test{
		{"host", "callRoutine", abi.RoutineHost, func(w int) bool { return between(w, 16, 25) }},
		{"poll", "callRoutine", abi.RoutinePoll, func(w int) bool { return w <= 25 || w >= firstVector }},
	}
	if runtime.GOARCH == "amd64" {
		tests[0].kept = func(w int) bool { return between(w, 3, 4) || between(w, 8, 13) }
		tests[1].kept = func(w int) bool { return between(w, 1, 14) || w >= firstVector && w%4 < 2 }
	}
	if cpu.X86.HasAVX {
		tests = append(tests, test{"wide poll", "callRoutineAVX", abi.RoutinePoll, func(w int) bool { return between(w, 1, 14) || w >= firstVector }})
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			g, scramble, visits := newGuest(t), scrambler(t, test.function), 0
			g.visited = func() { visits++; scramble() }
			g.roundTrip(t, test.function, randomRegisters(1), uint64(test.routine.Offset()), test.kept)
			if visits == 0 {
				t.Error("the routine did not reach Go")
			}
		})
	}
}

func TestPreemptionKeepsRegistersAndFlags(t *testing.T) {
	if !EnableGuardPages() || runtime.GOARCH == "amd64" && !cpu.X86.HasAVX {
		t.Skip("needs guard pages, and AVX on amd64")
	}
	wait, call, lastInteger := "waitAVX", "callRoutineAVX", flagsWord
	if runtime.GOARCH == "arm64" {
		wait, call, lastInteger = "wait", "callRoutine", arm64FlagsWord
	}
	g, scramble := newGuest(t), scrambler(t, call)
	for seed := range uint64(8) {
		remaining := NewBlock(8) // the guest spins until this is 0
		remaining.Words()[0] = 3
		g.visited = func() {
			scramble()
			remaining.Words()[0] -= min(remaining.Words()[0], 1)
		}
		g.roundTrip(t, wait, randomRegisters(seed), remaining.Address(), func(w int) bool { return w <= lastInteger || w >= firstVector })
	}
}

// A signal may find the guest in any instruction of a routine.
func TestSignalStorm(t *testing.T) {
	if !EnableGuardPages() {
		t.Skip("needs guard pages")
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	thread, done := currentThread(), make(chan struct{})
	go func() {
		defer close(done)
		for range 20_000 {
			signalThread(thread)
			runtime.KeepAlive(deepen(2000))
		}
	}()
	g := newGuest(t)
	host, trap := g.address("host"), g.address("unreachable")
	for i := uint64(0); ; i++ {
		if got, exit := g.Enter(g.stack.Top(), host, i, 0, 0, 0); got != i || exit != Returned {
			t.Fatalf("got %d and exit %d, want %d", got, exit, i)
		}
		if _, exit := g.Enter(g.stack.Top(), trap, 0, 0, 0, 0); exit != Trapped || g.PC-trap > 20 {
			t.Fatalf("exit %d at %#x, want a trap near %#x", exit, g.PC, trap)
		}
		select {
		case <-done:
			return
		default:
		}
	}
}

func BenchmarkEnter(b *testing.B) {
	g := newGuest(b)
	sum := g.address("sum")
	for b.Loop() {
		g.Enter(g.stack.Top(), sum, 1, 2, 3, 4)
	}
}

func BenchmarkHostRoutine(b *testing.B) {
	g := newGuest(b)
	b.ResetTimer()
	g.Enter(g.stack.Top(), g.address("hostLoop"), uint64(b.N), 0, 0, 0)
}
