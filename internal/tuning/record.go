package tuning

import (
	"fmt"

	"github.com/honejit/hone/internal/dense"
)

// Metric is a counter of something that the compiler does.
type Metric struct {
	Name, Help string
	index      int
}

var metrics []*Metric

// NewMetric declares a metric. Call it only to initialize a package variable.
func NewMetric(name, help string) *Metric {
	metric := &Metric{Name: name, Help: help, index: len(metrics)}
	metrics = append(metrics, metric)
	return metric
}

// Metrics returns every metric. The caller does not change the slice.
func Metrics() []*Metric { return metrics }

// Decision is something that a pass did or declined to do, with the reason.
type Decision struct {
	Pass, Text string
}

// Record collects the metrics and decisions of one function.
type Record struct {
	// Explaining says that decisions are wanted. Test it before calling Decide,
	// whose arguments would otherwise be built for nothing.
	Explaining bool
	Pass       string // the pass that is running
	Decisions  []Decision

	counts []int
}

// Reset prepares r for another function. It must precede any other use.
func (r *Record) Reset() {
	r.counts = dense.Zeroed(r.counts, len(metrics))
	r.Decisions = r.Decisions[:0]
}

// Count adds one to a metric.
func (r *Record) Count(m *Metric) { r.counts[m.index]++ }

// Add adds n to a metric.
func (r *Record) Add(m *Metric, n int) { r.counts[m.index] += n }

// Value returns the count of a metric.
func (r *Record) Value(m *Metric) int { return r.counts[m.index] }

// Decide notes a decision of the running pass.
func (r *Record) Decide(format string, args ...any) {
	r.Decisions = append(r.Decisions, Decision{r.Pass, fmt.Sprintf(format, args...)})
}
