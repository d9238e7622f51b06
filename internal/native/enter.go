//go:build amd64 || arm || arm64 || riscv64 || loong64

package native

// Go must never see a frame that moved SP while it walks a stack. So enter has
// no frame, and leaves Go's stack just as its caller's call made it. To reach Go
// again, a routine switches back and jumps to callOut, an ordinary function that
// seems to have been called in enter's stead, and that ends by jumping to resume:
//
//	Go stack:     Enter ─ call ─┐                ┌─ callOut ─ dispatch ─┐              ┌─ return
//	guest stack:                └─ enter ─ code ─ host                  resume ─ code ─┘
//
// Calls and returns stay paired, which keeps the CPU's return prediction right.
// Go's stack may move during dispatch, so resume records its place again.

const canEnter = true

func enter(a *Activation, sp, code, a0, a1, a2, a3 uint64) (result uint64)

// Goroutine returns a number, never 0, that no other running goroutine has.
func Goroutine() uint64

// dispatch is called by callOut. Its prologue is where the goroutine yields, if Go asked it to.
func dispatch(a *Activation, x, y, z uint64, polling bool) (result uint64, resume bool) {
	if polling {
		return 0, a.Handler.Yielded()
	}
	return a.Handler.Host(x, y, z)
}

// Only assembly calls dispatch.
var _ = dispatch
