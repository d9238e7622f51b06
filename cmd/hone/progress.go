package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/honejit/hone/internal/report"
)

func isTerminal(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0 && os.Getenv("TERM") != "dumb"
}

// progress keeps a line on a terminal that tells how far the work on some files is.
type progress struct {
	terminal *os.File // nil if there is none
	files    []string
	shown    time.Time
}

func newProgress(out *os.File, files []string) *progress {
	if !isTerminal(out) {
		out = nil
	}
	return &progress{terminal: out, files: files}
}

func (p *progress) show(file int, done float64) {
	const interval = 100 * time.Millisecond
	if p.terminal != nil && time.Since(p.shown) >= interval {
		p.shown = time.Now()
		p.replace(fmt.Sprintf("[%d/%d] %3.0f%% %.50s", file+1, len(p.files), 100*done, report.Printable(filepath.Base(p.files[file]))))
	}
}

func (p *progress) erase() {
	if !p.shown.IsZero() {
		p.replace("")
	}
}

func (p *progress) replace(line string) {
	_, _ = fmt.Fprint(p.terminal, "\r\x1b[K", line) // the work goes on without its terminal
}
