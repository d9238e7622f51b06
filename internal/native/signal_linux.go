//go:build amd64 || (arm64 && !android)

package native

import (
	"os"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/honejit/hone/internal/abi"
)

const (
	stackShift   = 23
	stackPlaces  = 1 << (48 - stackShift)
	pollOffset   = abi.StackSize - 8*(int(abi.RoutinePoll)+1)
	routineFrame = 1 << 10 // more than a pause puts on the stack

	_ = uint(1<<stackShift-abi.StackSize) + uint(abi.StackSize-1<<stackShift) // the two must agree
)

// guardsStacks reports whether stacks have an inaccessible guard, which takes whole pages.
func guardsStacks() bool { return os.Getpagesize() <= stackGuard }

// The handler's tables.
var (
	// guestStacks has a bit for each place where a stack could be. Its untouched pages take no memory.
	guestStacks [stackPlaces / 64]atomic.Uint64
	// nextHandlers holds, by signal, the handler that ours displaced.
	nextHandlers [unix.SIGURG + 1]uint64
	// These are filled in by the assembler.
	handlerAddress, preemptedAddress uint64
)

var (
	handlersLock sync.Mutex
	hasHandlers  atomic.Bool
)

func markStack(bottom uint64, present bool) {
	place := bottom >> stackShift
	word, bit := &guestStacks[place/64], uint64(1)<<(place%64)
	if present {
		word.Or(bit)
	} else {
		word.And(^bit)
	}
}

// EnableGuardPages installs the signal handler if need be, and reports whether
// code may rely on it and on guarded memories.
func EnableGuardPages() bool {
	if asyncPreemptionOff(os.Getenv("GODEBUG")) || addressSpaceCapped() || !guardsStacks() || !canReserve() {
		return false
	}
	return installHandlers()
}

func asyncPreemptionOff(godebug string) (off bool) {
	for setting := range strings.SplitSeq(godebug, ",") {
		if value, found := strings.CutPrefix(setting, "asyncpreemptoff="); found {
			if n, err := strconv.Atoi(value); err == nil {
				off = n != 0
			}
		}
	}
	return off
}

// canReserve is false too where addresses have so few bits, such as 39, that only a few memories would fit.
var canReserve = sync.OnceValue(func() bool {
	const high = 1 << 46
	probe, err := unix.MmapPtr(-1, 0, unsafe.Pointer(at[byte](high)), 1, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil || unix.MunmapPtr(probe, 1) != nil || uintptr(probe) < high/2 {
		return false
	}
	reserved, err := reservations.take()
	if err == nil {
		reservations.put(reserved)
	}
	return err == nil
})

// PreemptionLost reports whether signal.Ignore has taken SIGURG, without which a guest
// could never be stopped. It is cheap enough to precede each entry, and CheckHandlers is the cure.
func PreemptionLost() bool { return signalIgnored(uint32(unix.SIGURG)) }

// CheckHandlers puts the handler back if package os/signal has replaced it with Go's. It makes system calls.
func CheckHandlers() {
	if hasHandlers.Load() {
		installHandlers()
	}
}

func installHandlers() bool {
	handlersLock.Lock()
	defer handlersLock.Unlock()
	if signal.Ignored(unix.SIGURG) {
		// Go takes the signal back and keeps it. The program still hears nothing of it.
		listener := make(chan os.Signal, 1)
		signal.Notify(listener, unix.SIGURG)
		signal.Stop(listener)
		defer signalEveryThread()
	}
	for _, number := range [...]unix.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL, unix.SIGURG} {
		if !installHandler(number) {
			return false
		}
	}
	hasHandlers.Store(true)
	return true
}

// action is the kernel's struct sigaction.
type action struct{ handler, flags, restorer, mask uint64 }

// installHandler puts ours in front of the signal's handler, and reports whether it is there.
func installHandler(number unix.Signal) bool {
	const needed = 0x4 | 0x8000000 // SA_SIGINFO and SA_ONSTACK, as Go's handler has them
	var current action
	if !sigaction(number, nil, &current) || current.flags&needed != needed {
		return false
	}
	if current.handler == handlerAddress {
		return true
	}
	// Go installs its handler over ours when a signal is wanted again after being
	// ignored. Any other newcomer may forward to ours, and chaining to it would loop.
	next := &nextHandlers[number]
	if ignored := current.handler <= 1; ignored || *next != 0 && *next != current.handler {
		return false
	}
	if *next != 0 {
		defer signalEveryThread()
	}
	*next, current.handler = current.handler, handlerAddress
	return sigaction(number, &current, nil)
}

func sigaction(number unix.Signal, set, old *action) bool {
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION,
		uintptr(number), uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(old)), unsafe.Sizeof(action{}.mask), 0, 0)
	return errno == 0
}

// signalEveryThread stands in for the signals that were lost while SIGURG was
// ignored: Go sends a thread no other until it has seen the last one arrive.
func signalEveryThread() {
	threads, _ := threadIDs() // without /proc they cannot be listed
	for id := range threads {
		signalThread(id)
	}
}

const threadFolder = "/proc/self/task"

func threadIDs() (map[int]bool, error) {
	entries, err := os.ReadDir(threadFolder)
	ids := map[int]bool{}
	for _, entry := range entries {
		if id, err := strconv.Atoi(entry.Name()); err == nil {
			ids[id] = true
		}
	}
	return ids, err
}

// interruptedAt steps from the caller of the poll routine to the instruction
// that a signal interrupted, if that caller is the stub named preempted.
func interruptedAt(caller Frame) Frame {
	if caller.PC-preemptedAddress >= preemptedSize {
		return caller
	}
	return interrupted(caller.SP)
}

func currentThread() int { return unix.Gettid() }

// signalThread preempts whatever guest a thread is running, and reports whether that can work.
func signalThread(id int) bool {
	return hasHandlers.Load() && unix.Tgkill(os.Getpid(), id, unix.SIGURG) == nil
}
