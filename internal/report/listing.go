// Package report shows what the compiler made.
package report

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
)

// WriteListings compiles the functions that wants accepts by name, and writes their machine code in order.
func WriteListings(ctx context.Context, w io.Writer, unit compile.Unit, options compile.Options, wants func(name string) bool) error {
	texts, failures := make([][]byte, unit.NumFuncs()), make([]error, unit.NumFuncs())
	err := compile.Inspect(ctx, unit, options, compile.Inspection{
		Wants:   func(symbol ssa.Symbol) bool { return wants(unit.Name(symbol)) },
		Listing: true,
		Done: func(r *compile.Report) {
			if failures[r.Symbol] = r.Err; r.Err == nil {
				texts[r.Symbol] = listing(unit.Name(r.Symbol), r)
			}
		},
	})
	if err != nil {
		return err
	}
	_, err = w.Write(bytes.Join(texts, nil))
	return errors.Join(append(failures, err)...)
}

func listing(name string, r *compile.Report) []byte {
	text := fmt.Appendf(nil, "%q: ; %d bytes\n", name, len(r.Code.Bytes))
	for _, line := range r.Listing.Lines {
		switch line.Kind {
		case codegen.LabelLine:
			text = fmt.Appendf(text, "%v: ; weight %.3g\n", line.Label, line.Weight)
		case codegen.PaddingLine:
			text = fmt.Appendf(text, "  %5x  ; %d bytes of padding\n", line.Offset, len(line.Bytes))
		default:
			text = fmt.Appendf(text, "  %5x  %-24x %s", line.Offset, line.Bytes, line.Text)
			if line.Remark != "" {
				text = append(text, " ; "+line.Remark...)
			}
			text = append(text, '\n')
		}
	}
	return append(text, '\n')
}
