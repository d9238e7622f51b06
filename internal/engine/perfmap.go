package engine

import (
	"fmt"
	"os"
	"sync"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
)

// perfMap opens the file in which Linux perf looks for the names of this process's
// generated code. Anyone can guess its name, so it is made anew and no link is followed.
var perfMap = sync.OnceValues(func() (*os.File, error) {
	path := fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())
	_ = os.Remove(path) // if an earlier process's stays, the next step fails
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
})

// AddToPerfMap tells Linux perf the names of the program's machine code.
func (p *Program) AddToPerfMap() error {
	c := p.code.Load()
	if c == nil {
		return ErrClosed
	}
	if c.lazy != nil {
		return c.lazy.addToPerfMap()
	}
	var lines []byte
	for symbol, span := range c.image.Funcs {
		lines = appendPerfLine(lines, c.start, span, c.name(ssa.Symbol(symbol)))
	}
	return writePerfMap(lines)
}

func appendPerfLine(lines []byte, base uint64, span compile.Span, name string) []byte {
	// perf skips a name of fewer than three bytes.
	return fmt.Appendf(lines, "%x %x %-3s\n", base+uint64(span.Start), span.End-span.Start, Printable(name))
}

func writePerfMap(lines []byte) error {
	file, err := perfMap()
	if err == nil {
		_, err = file.Write(lines)
	}
	if err != nil {
		return fmt.Errorf("write the perf map: %w", err)
	}
	return nil
}
