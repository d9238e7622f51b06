// Package tuning holds the compiler's knobs, metrics and decisions. Each knob
// and metric is declared once, beside the code it concerns, and every command
// and report finds it here.
package tuning

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Knob is a setting of the compiler.
type Knob struct {
	Name, Help string

	index    int
	isSwitch bool
	usual    int
}

// Switch is a knob that is on or off.
type Switch struct{ *Knob }

// Number is a knob that holds a non-negative integer.
type Number struct{ *Knob }

var knobs []*Knob

func declare(knob *Knob) *Knob {
	knob.index = len(knobs)
	knobs = append(knobs, knob)
	return knob
}

// NewSwitch declares a switch. Call it only to initialize a package variable.
func NewSwitch(name string, usual bool, help string) Switch {
	return Switch{declare(&Knob{Name: name, Help: help, isSwitch: true, usual: boolToInt(usual)})}
}

// NewNumber declares a numeric knob. Call it only to initialize a package variable.
func NewNumber(name string, usual int, help string) Number {
	return Number{declare(&Knob{Name: name, Help: help, usual: usual})}
}

// Knobs returns every knob, by name.
func Knobs() []*Knob {
	return slices.SortedFunc(slices.Values(knobs), func(a, b *Knob) int { return cmp.Compare(a.Name, b.Name) })
}

// On reports whether the switch is on in s.
func (k Switch) On(s Settings) bool { return s.value(k.Knob) != 0 }

// Value returns the number in s.
func (k Number) Value(s Settings) int { return s.value(k.Knob) }

// Default returns the knob's default, as a user would write it.
func (k *Knob) Default() string { return k.format(k.usual) }

func (k *Knob) format(value int) string {
	if k.isSwitch {
		return strconv.FormatBool(value != 0)
	}
	return strconv.Itoa(value)
}

func (k *Knob) parse(text string) (int, error) {
	if k.isSwitch {
		on, err := strconv.ParseBool(text)
		if err != nil {
			return 0, fmt.Errorf("knob %s is true or false, not %q", k.Name, text)
		}
		return boolToInt(on), nil
	}
	value, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("knob %s is a whole number from 0 to %d, not %q", k.Name, 1<<31-1, text)
	}
	return int(value), nil
}

// Settings gives every knob a value. The zero Settings has the defaults.
type Settings struct{ values []int }

// ParseSettings returns the defaults, changed by assignments of the form KNOB=VALUE.
func ParseSettings(assignments ...string) (Settings, error) {
	if len(assignments) == 0 {
		return Settings{}, nil
	}
	s := Settings{make([]int, len(knobs))}
	for i, knob := range knobs {
		s.values[i] = knob.usual
	}
	for _, assignment := range assignments {
		name, text, ok := strings.Cut(assignment, "=")
		if !ok {
			return Settings{}, fmt.Errorf("setting %q is not of the form KNOB=VALUE", assignment)
		}
		i := slices.IndexFunc(knobs, func(k *Knob) bool { return k.Name == name })
		if i < 0 {
			return Settings{}, fmt.Errorf("unknown knob %q; the nearest is %q", name, nearestKnob(name))
		}
		var err error
		if s.values[i], err = knobs[i].parse(text); err != nil {
			return Settings{}, err
		}
	}
	return s, nil
}

// Assignments returns what differs from the defaults, in the form that ParseSettings reads.
func (s Settings) Assignments() []string {
	var changed []string
	for _, knob := range Knobs() {
		if value := s.value(knob); value != knob.usual {
			changed = append(changed, knob.Name+"="+knob.format(value))
		}
	}
	return changed
}

func (s Settings) value(k *Knob) int {
	if s.values == nil {
		return k.usual
	}
	return s.values[k.index]
}

func nearestKnob(name string) string {
	return slices.MinFunc(Knobs(), func(a, b *Knob) int {
		return cmp.Compare(editDistance(name, a.Name), editDistance(name, b.Name))
	}).Name
}

// editDistance counts the insertions, deletions and substitutions that turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			diagonal, row[j+1] = row[j+1], min(row[j]+1, row[j+1]+1, diagonal+boolToInt(a[i] != b[j]))
		}
	}
	return row[len(b)]
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
