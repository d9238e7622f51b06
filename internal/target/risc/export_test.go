package risc

import "github.com/honejit/hone/internal/codegen"

// ISAOf returns the CPU of a back end that New made.
func ISAOf(t codegen.Target) *ISA { return t.(*target).emitter.ISA }
