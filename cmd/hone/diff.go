package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front"
	"github.com/honejit/hone/internal/report/diff"
)

type diffCommand struct {
	Base       []string  `sep:"none" placeholder:"KNOB=VALUE" help:"Set a knob on the base side."`
	New        []setting `sep:"none" placeholder:"KNOB=VALUE" help:"Set a knob on the new side."`
	BaseBinary string    `placeholder:"PATH" help:"Let another hone compile the base side."`
	BothLevels bool      `help:"Compare at -O0 and at -O2."`
	filterFlags

	JSON     bool   `name:"json" xor:"format" help:"Print one JSON object."`
	Markdown bool   `xor:"format" help:"Print Markdown, for a pull request."`
	HTML     string `name:"html" placeholder:"FILE" help:"Also write a page with charts and side-by-side listings."`
	Top      uint16 `default:"5" placeholder:"5" help:"Show the code of so many improvements, and so many regressions."`
	By       string `enum:"bytes,score" default:"bytes" placeholder:"bytes|score" help:"Rank them by code bytes, or by the ratio of perf scores."`
	Lines    uint32 `default:"40" placeholder:"40" help:"Print at most so many lines of each; 0 prints all."`
	targetFlags

	Paths []string `arg:"" name:"file" help:".wasm, .wat, .c and .ir files, and folders of them."`
}

// Validate leaves the knobs of another binary for that to judge.
func (c *diffCommand) Validate() error {
	for _, assignment := range c.Base {
		if err := new(setting).UnmarshalText([]byte(assignment)); err != nil && c.BaseBinary == "" {
			return fmt.Errorf("--base: %w", err)
		}
	}
	return nil
}

func (c *diffCommand) Run() error {
	files, err := c.files()
	if err != nil {
		return err
	}
	comparison, err := c.comparison()
	if err != nil {
		return err
	}
	progress := newProgress(os.Stderr, files)
	comparison.Progress = progress.show
	result, err := comparison.Run(context.Background(), files)
	if progress.erase(); err != nil {
		return err
	}
	if err := c.write(result); err != nil || len(result.Failures) == 0 {
		return err
	}
	first := result.Failures[0]
	return fmt.Errorf("not everything compiled; first, in %s: %s", first.File, first.Error)
}

func (c *diffCommand) files() (files []string, err error) {
	for _, path := range c.Paths {
		found, err := front.Find(path)
		if err != nil {
			return nil, inFile(path, err)
		}
		files = append(files, found...)
	}
	return files, checkOutput(c.HTML, append(files, c.Profile)...)
}

func (c *diffCommand) comparison() (*diff.Comparison, error) {
	next, err := c.compiler(c.New...)
	if err != nil {
		return nil, err
	}
	comparison := &diff.Comparison{
		New: next, Levels: []compile.Level{next.Level}, Filter: c.filter(), RankBy: diff.Ranking(c.By),
		Open: func(path string) (compile.Unit, error) { return front.Open(path, next.Platform) },
	}
	if c.BothLevels {
		comparison.Levels = []compile.Level{compile.O0, compile.O2}
	}
	if !c.JSON || c.HTML != "" {
		comparison.Top = int(c.Top)
	}
	var base []setting
	for _, assignment := range c.Base {
		base = append(base, setting(assignment))
	}
	flags := c.targetFlags
	if c.BaseBinary == "" && len(c.Base)+len(c.New) == 0 {
		flags.Profile = "" // with nothing else to compare, the question is what the profile changes
	}
	if c.BaseBinary != "" {
		comparison.BaseBinary = &diff.Binary{Path: c.BaseBinary, Flags: flags.spell(base...)}
	} else {
		comparison.Base, err = flags.compiler(base...)
	}
	return comparison, err
}

func (c *diffCommand) write(result *diff.Result) (err error) {
	switch {
	case c.JSON:
		err = json.NewEncoder(os.Stdout).Encode(result)
	case c.Markdown:
		_, err = fmt.Print(result.Markdown(int(c.Lines)))
	default:
		_, err = fmt.Print(result.Text(isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "", int(c.Lines)))
	}
	if err != nil || c.HTML == "" {
		return err
	}
	return writePage(c.HTML, result.Page)
}
