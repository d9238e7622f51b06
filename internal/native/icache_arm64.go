//go:build linux || darwin

package native

import "runtime"

// flushInstructions makes instruction fetches see what was written to text.
func flushInstructions(text []byte) {
	line := uint64(64) // darwin denies reading the cache type, and its CPUs have no shorter lines
	if runtime.GOOS == "linux" {
		// Two fields hold the logarithms of the shortest instruction and data lines, in words.
		bits := cacheType()
		line = 4 << min(bits&15, bits>>16&15)
	}
	start := addressOf(text)
	flushLines(start&^(line-1), start+uint64(len(text)), line)
}

func cacheType() uint64

func flushLines(start, end, line uint64)
