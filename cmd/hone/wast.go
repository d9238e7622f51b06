package main

import (
	"context"
	"fmt"
	"os"

	"github.com/honejit/hone/internal/infile"
	"github.com/honejit/hone/internal/wast"
)

type wastCommand struct {
	engineFlags

	Files []string `arg:"" name:"file" help:"The scripts."`
}

func (c *wastCommand) Run() error {
	passed, failed := 0, 0
	for _, path := range c.Files {
		report, err := c.runScript(path)
		for _, failure := range report.Failures {
			fmt.Fprintln(os.Stderr, failure)
		}
		passed, failed = passed+report.Passed, failed+len(report.Failures)
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			failed++
		}
	}
	if _, err := fmt.Printf("%d passed, %d failed\n", passed, failed); err != nil || failed == 0 {
		return err
	}
	return exitStatus(statusFailure)
}

func (c *wastCommand) runScript(path string) (wast.Report, error) {
	source, err := infile.Read(context.Background(), path)
	if err != nil {
		return wast.Report{}, inFile(path, err)
	}
	return wast.Run(context.Background(), path, source, c.options())
}
