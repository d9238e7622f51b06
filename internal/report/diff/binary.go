package diff

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/report"
	"github.com/honejit/hone/internal/ssa"
)

// Binary is another hone, which is asked through its "asm --json".
type Binary struct {
	Path  string
	Flags []string // for its asm, apart from the level
}

// otherProcess is a side that another hone compiles.
type otherProcess struct {
	binary *Binary
	path   string
	unit   compile.Unit
	level  compile.Level
	filter report.Filter

	rows map[ssa.Symbol]*report.Function // by the symbol that this hone gives them
}

// absent is the failure of a function that a side does not have.
const absent = "there is no such function"

// refusal is a binary's error about a whole file.
type refusal struct{ message string }

func (r *refusal) Error() string { return r.message }

// prepare matches functions by name, since two versions may number their helpers differently.
func (p *otherProcess) prepare(ctx context.Context, symbols []ssa.Symbol) (prepared preparation, err error) {
	rows, err := p.ask(ctx, p.filter, "passes,failures")
	unmatched := map[string][]ssa.Symbol{}
	for _, symbol := range symbols {
		name := string([]rune(p.unit.Name(symbol))) // as JSON mends it
		unmatched[name] = append(unmatched[name], symbol)
	}
	p.rows = make(map[ssa.Symbol]*report.Function, len(rows))
	for _, row := range rows {
		if row.PassBytes != nil {
			prepared.passBytes = row.PassBytes
		}
		if namesakes := unmatched[row.Name]; len(namesakes) > 0 {
			p.rows[namesakes[0]], unmatched[row.Name] = row, namesakes[1:]
		} else {
			prepared.strangers = append(prepared.strangers, row.Name)
		}
	}
	return prepared, err
}

func (p *otherProcess) newMeter() meter { return p }

func (p *otherProcess) MeasureTimed(symbol ssa.Symbol) *report.Function {
	if row := p.rows[symbol]; row != nil {
		return row
	}
	return &report.Function{Error: absent}
}

// Score has nothing to do, as the rows come with their scores.
func (*otherProcess) Score(*report.Function, bool) {}

func (p *otherProcess) list(ctx context.Context, functions []*report.Function) ([]*report.Function, error) {
	rows, err := p.ask(ctx, report.Filter{Indexes: indexes(functions)}, "listing")
	listed := make([]*report.Function, len(functions))
	for i, f := range functions {
		at := slices.IndexFunc(rows, func(row *report.Function) bool { return row.Index == f.Index })
		if at < 0 {
			return nil, cmp.Or(err, fmt.Errorf("%s did not list %s", p.binary.Path, report.Printable(f.Name)))
		}
		listed[i] = rows[at]
	}
	return listed, nil
}

// ask runs the binary, and returns its rows.
func (p *otherProcess) ask(ctx context.Context, filter report.Filter, parts string) ([]*report.Function, error) {
	args := append([]string{"asm", "--json", "--with=" + parts, p.level.String()}, p.binary.Flags...)
	if filter.Glob != "" {
		args = append(args, "--func="+filter.Glob)
	}
	for _, index := range filter.Indexes {
		args = append(args, fmt.Sprint("--index=", index))
	}
	command := exec.CommandContext(ctx, p.binary.Path, append(args, "--", p.path)...)
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.Output()
	rows, garbled := decodeRows(output)

	// Status 1 is an error in the input. If there are rows, they tell of it.
	const inputError = 1
	switch message := strings.TrimSpace(complaints.String()); {
	case err != nil && command.ProcessState.ExitCode() != inputError:
		return nil, fmt.Errorf("running %s: %s", p.binary.Path, cmp.Or(message, err.Error()))
	case garbled != nil:
		return nil, fmt.Errorf("%s does not answer as \"hone asm --json\" does: %w", p.binary.Path, garbled)
	case err != nil && len(rows) == 0:
		return nil, &refusal{cmp.Or(message, err.Error())}
	}
	return rows, nil
}

func decodeRows(output []byte) (rows []*report.Function, err error) {
	for line := range bytes.Lines(output) {
		row := new(report.Function)
		if err := json.Unmarshal(line, row); err != nil {
			return nil, err
		}
		if row.Hash == "" && row.Error == "" {
			return nil, errors.New("a row has no hash")
		}
		rows = append(rows, row)
	}
	return rows, nil
}
