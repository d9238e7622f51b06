package diag

import (
	"sort"

	"github.com/honejit/hone/internal/front/c/token"
)

// Action is what becomes of a warning.
type Action uint8

// The actions.
const (
	Ignore Action = iota
	Warn
	Fail
)

// A region starts at a "#pragma GCC diagnostic". It holds the settings of the
// region before it, with one changed.
type region struct {
	start  token.Pos
	option string
	action Action
	outer  int // the number of the region that holds the other settings, from 1
}

// Set decides what becomes of a warning from pos on.
func (r *Reporter) Set(pos token.Pos, option string, action Action) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.regions = append(r.regions, region{r.files.Outermost(pos), option, action, len(r.regions)})
}

// Push saves what Set has decided.
func (r *Reporter) Push() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pushed = append(r.pushed, len(r.regions))
}

// Pop restores, from pos on, what the matching Push saved.
func (r *Reporter) Pop(pos token.Pos) {
	r.mu.Lock()
	defer r.mu.Unlock()
	outer := 0
	if n := len(r.pushed); n > 0 {
		outer, r.pushed = r.pushed[n-1], r.pushed[:n-1]
	}
	r.regions = append(r.regions, region{start: r.files.Outermost(pos), outer: outer})
}

// actionAt returns what becomes of a warning at pos.
func (r *Reporter) actionAt(pos token.Pos, option string) Action {
	pos = r.files.Outermost(pos)
	i := sort.Search(len(r.regions), func(i int) bool { return r.files.Before(pos, r.regions[i].start) })
	for ; i > 0 && option != ""; i = r.regions[i-1].outer {
		if r.regions[i-1].option == option {
			return r.regions[i-1].action
		}
	}
	if on, set := r.opts.Enabled[option]; set && !on {
		return Ignore
	}
	if fail, set := r.opts.AsError[option]; fail || !set && r.opts.WarningsAsErrors {
		return Fail
	}
	return Warn
}
