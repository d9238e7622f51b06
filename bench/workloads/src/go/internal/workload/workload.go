// Package workload holds what the Go workloads share.
package workload

import (
	"os"
	"strconv"
)

// Must returns value, or panics with err.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Rounds returns the program's argument, if it has one.
func Rounds(usual int) int {
	if len(os.Args) > 1 {
		return Must(strconv.Atoi(os.Args[1]))
	}
	return usual
}
