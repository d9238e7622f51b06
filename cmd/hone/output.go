package main

import (
	"errors"

	"github.com/honejit/hone/internal/outfile"
)

func writePage(path string, render func() ([]byte, error)) error {
	page, err := render()
	if err == nil {
		err = outfile.Write(path, page)
	}
	return inFile(path, err)
}

// checkOutput refuses an output that is one of the inputs.
func checkOutput(output string, inputs ...string) error {
	for _, input := range inputs {
		if outfile.Same(input, output) {
			return inFile(output, errors.New("the output would overwrite the input"))
		}
	}
	return nil
}
