package profile

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The file is text, which docs/optimizing-with-profiles.md describes. The run-time
// part of hone cc -fprofile-generate writes it too.
const (
	magic   = "hone profile "
	version = "1"
)

// ErrNotProfile is the error for a file that does not even start as a profile does.
var ErrNotProfile = errors.New("not a profile that hone wrote for its compiler")

// Encode returns the profile as a file.
func (p *Profile) Encode() []byte {
	text := []byte(magic + version)
	var total uint64
	line := func(word string, numbers ...uint64) {
		text = append(append(text, '\n'), word...)
		for _, n := range numbers {
			text, total = strconv.AppendUint(append(text, ' '), n, 10), total+n
		}
	}
	name := func(name string) { text = strconv.AppendQuote(append(text, ' '), name) }
	for _, r := range p.records {
		line("func", uint64(r.counts.Checksum), r.counts.Entries)
		name(r.name)
		line("edges", r.counts.Edges...)
		for i, call := range r.counts.Calls {
			line("call", call.Total, call.Lead)
			name(r.targets[i])
		}
	}
	line("end", total)
	return append(text, '\n')
}

// Parse reads a file. It may hold several profiles, one after another, and their counts are added.
func Parse(data []byte) (*Profile, error) {
	text := strings.TrimPrefix(string(data), "\ufeff")
	if !strings.HasPrefix(text, magic) {
		return nil, ErrNotProfile
	}
	p, number := parser{profile: new(Profile)}, 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		if other, starts := strings.CutPrefix(line, magic); starts && !p.open {
			if other != version {
				return nil, fmt.Errorf("the profile is of version %.20q, and this hone reads version %s", other, version)
			}
			p.open, p.total = true, 0
		} else if err := p.line(line); err != nil {
			return nil, fmt.Errorf("damaged profile: line %d: %w", number, err)
		}
	}
	if p.open {
		return nil, fmt.Errorf("damaged profile: it is cut short after line %d", number)
	}
	return p.profile, nil
}

type parser struct {
	profile *Profile
	open    bool    // between a first line and its end
	total   uint64  // of the numbers since the first line
	record  *record // being read
}

var (
	errLine = errors.New("this line is malformed, or out of place")
	errSum  = errors.New("the numbers above do not add up to this one")
)

func (p *parser) line(line string) error {
	if line == "" {
		return nil
	}
	word, numbers, name, err := splitLine(line)
	r, before := p.record, p.total
	for _, n := range numbers {
		p.total += n
	}
	switch {
	case err != nil || !p.open:
		return errLine
	case word == "func" && len(numbers) == 2 && numbers[0] <= math.MaxUint32:
		p.finishRecord()
		p.record = &record{name: name, counts: Counts{Checksum: uint32(numbers[0]), Entries: numbers[1]}}
	case word == "edges" && r != nil && r.counts.Edges == nil:
		r.counts.Edges = numbers
	case word == "call" && r != nil && len(numbers) == 2:
		r.counts.Calls, r.targets = append(r.counts.Calls, Call{Total: numbers[0], Lead: numbers[1]}), append(r.targets, name)
	case word == "end" && len(numbers) == 1:
		p.finishRecord()
		if p.open = false; numbers[0] != before {
			return errSum
		}
	default:
		return errLine
	}
	return nil
}

func (p *parser) finishRecord() {
	if p.record != nil {
		p.profile.add(p.record)
		p.record = nil
	}
}

// splitLine takes apart a word, any numbers, and perhaps a quoted name.
func splitLine(line string) (word string, numbers []uint64, name string, err error) {
	if quote := strings.IndexByte(line, '"'); quote >= 0 {
		name, err = strconv.Unquote(line[quote:])
		line = line[:quote]
	}
	word, line, _ = strings.Cut(line, " ")
	for field := range strings.FieldsSeq(line) {
		n, err := strconv.ParseUint(field, 10, 64)
		if err != nil {
			return "", nil, "", err
		}
		numbers = append(numbers, n)
	}
	return word, numbers, name, err
}
