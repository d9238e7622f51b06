package compile

import (
	"fmt"

	"github.com/honejit/hone/internal/tuning"
)

// NewOptions checks what a user of a public package asked for. It leaves Platform unset.
func NewOptions(level Level, knobs []string, verify bool, workers int) (Options, error) {
	if level != O2 && level != O0 || workers < 0 {
		return Options{}, fmt.Errorf("invalid options: level %d, %d workers", level, workers)
	}
	settings, err := tuning.ParseSettings(knobs...)
	return Options{Level: level, Settings: settings, Verify: verify, Workers: workers}, err
}
