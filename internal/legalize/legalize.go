package legalize

import (
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// These stress knobs test the rewrites on a CPU that needs none. Signatures and addresses then stay whole.
var (
	forceVectors    = tuning.NewSwitch("legalize.vectors", false, "Compute vectors with scalar code, as on a CPU that has none")
	forceInt64      = tuning.NewSwitch("legalize.int64", false, "Compute i64 with pairs of i32, as on a 32-bit CPU")
	forceOperations = tuning.NewSwitch("legalize.operations", false, "Expand every scalar operation that some CPU lacks")
)

// Legalizer rewrites functions for one target, and reuses its storage. Each of its
// passes needs a function in SSA form without i8 or i16 values or unreachable
// blocks, keeps the graph, and takes linear time.
type Legalizer struct {
	absent Lacks // from the CPU
	lacks  Lacks // also what the knobs force
	record *tuning.Record

	vectors  vectorSplitter
	integers integerSplitter
	expander expander
	indexes  indexAdder
	masker   countMasker
}

// New returns a legalizer for a CPU that lacks something, or nothing.
func New(absent Lacks, record *tuning.Record) *Legalizer {
	return &Legalizer{absent: absent, lacks: absent, record: record}
}

// Configure reads the stress knobs.
func (l *Legalizer) Configure(settings tuning.Settings) {
	l.lacks = l.absent
	if forceVectors.On(settings) {
		l.lacks |= Vectors
	}
	if forceInt64.On(settings) {
		l.lacks |= Int64
	}
	if forceOperations.On(settings) {
		l.lacks |= Operations
	}
}

// Lacks returns what the legalizer rewrites.
func (l *Legalizer) Lacks() Lacks { return l.lacks }

// rewrites returns what is to be rewritten in f. No pass here keeps debug information true, so no knob forces one on it.
func (l *Legalizer) rewrites(f *ssa.Func) Lacks {
	if f.Debug != nil {
		return l.absent
	}
	return l.lacks
}
