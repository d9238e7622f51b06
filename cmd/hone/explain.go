package main

import (
	"cmp"

	"github.com/honejit/hone/internal/report/explain"
)

type explainCommand struct {
	filterFlags
	Output string `short:"o" required:"" placeholder:"PAGE.html" help:"The page to write."`
	targetFlags

	File string `arg:"" help:"A .wasm, .wat, .c or .ir file."`
}

func (c *explainCommand) Run() error {
	if err := checkOutput(c.Output, c.File, c.Profile); err != nil {
		return err
	}
	unit, options, err := c.open(c.File)
	if err != nil {
		return err
	}
	symbol, err := c.filter().SelectOne(unit)
	if err != nil {
		return inFile(c.File, err)
	}
	story, failure := explain.Follow(unit, options, symbol)
	if len(story.Passes) > 0 { // if a pass failed, the page shows what led to that
		err = writePage(c.Output, story.Page)
	}
	return cmp.Or(inFile(c.File, failure), err)
}
