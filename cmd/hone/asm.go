package main

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/honejit/hone/internal/report"
)

type asmCommand struct {
	filterFlags
	JSON bool     `name:"json" help:"Print one object for each function, a line each."`
	With []string `enum:"listing,passes,failures" placeholder:"PART" help:"Add to the JSON: listing, passes (their time and memory), failures."`
	targetFlags

	File string `arg:"" help:"A .wasm, .wat, .c or .ir file."`
}

func (c *asmCommand) Validate() error {
	if len(c.With) > 0 && !c.JSON {
		return errors.New("--with needs --json")
	}
	return nil
}

func (c *asmCommand) Run() (status error) {
	unit, options, err := c.open(c.File)
	if err != nil {
		return err
	}
	listings := report.Listings{
		Filter: c.filter(), JSON: c.JSON,
		WithListing:  slices.Contains(c.With, "listing"),
		WithPasses:   slices.Contains(c.With, "passes"),
		WithFailures: slices.Contains(c.With, "failures"),
		Failed: func(err error) {
			complain(inFile(c.File, err))
			status = exitStatus(statusFailure)
		},
	}
	if err := listings.Write(context.Background(), os.Stdout, unit, options); err != nil {
		return inFile(c.File, err)
	}
	return status
}
