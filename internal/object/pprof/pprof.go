// Package pprof writes CPU profiles in the format that "go tool pprof" reads.
//
// It stands in for github.com/google/pprof/profile, which compiles dozens of
// regular expressions at the start of every process that imports it.
package pprof

import (
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"io"
	"maps"
	"slices"
	"time"
)

// Builder gathers the samples of a profile.
type Builder struct {
	period  time.Duration
	started time.Time

	// A function, its one location and its name all have one number: its index in texts.
	texts   []string
	numbers map[string]uint64
	counts  map[string]uint64 // by stack, as packed numbers
}

// The texts that every profile starts with.
const (
	_ = iota
	textSamples
	textCount
	textCPU
	textNanoseconds
	textGuest
	firstName
)

// NewBuilder starts a profile, in which a count of one stands for period.
func NewBuilder(period time.Duration) *Builder {
	return &Builder{
		period: period, started: time.Now(),
		texts:   []string{"", "samples", "count", "cpu", "nanoseconds", "guest"},
		numbers: map[string]uint64{}, counts: map[string]uint64{},
	}
}

// Add counts a stack of function names, innermost first.
func (b *Builder) Add(stack []string, count uint64) {
	var packed []byte
	for _, name := range stack {
		number, known := b.numbers[name]
		if !known {
			number = uint64(len(b.texts))
			b.numbers[name], b.texts = number, append(b.texts, name)
		}
		packed = binary.AppendUvarint(packed, number)
	}
	b.counts[string(packed)] += count
}

// Write ends the profile and writes it.
func (b *Builder) Write(w io.Writer) error {
	zipped := gzip.NewWriter(w)
	_, err := zipped.Write(b.encode())
	return cmp.Or(err, zipped.Close())
}

// The fields of the message Profile in profile.proto. Those of the messages within it are named where they are written.
const (
	fieldSampleType = 1
	fieldSample     = 2
	fieldMapping    = 3
	fieldLocation   = 4
	fieldFunction   = 5
	fieldText       = 6
	fieldTime       = 9
	fieldDuration   = 10
	fieldPeriodType = 11
	fieldPeriod     = 12
)

func (b *Builder) encode() message {
	const mapping, hasFunctions = 1, 7
	cpuTime := numbers(textCPU, textNanoseconds) // type, unit
	m := message{}.bytes(fieldSampleType, numbers(textSamples, textCount)).bytes(fieldSampleType, cpuTime)
	for _, stack := range slices.Sorted(maps.Keys(b.counts)) {
		count := b.counts[stack]
		sample := message{}.bytes(1, []byte(stack)).number(2, count).number(2, count*uint64(b.period)) // locations, values
		m = m.bytes(fieldSample, sample)
	}
	m = m.bytes(fieldMapping, numbers(mapping, 0, 0, 0, textGuest).number(hasFunctions, 1)) // ID, start, limit, offset, file
	for n := uint64(firstName); n < uint64(len(b.texts)); n++ {
		m = m.bytes(fieldLocation, numbers(n, mapping).bytes(4, numbers(n))) // ID, mapping, line with its function
		m = m.bytes(fieldFunction, numbers(n, n, n))                         // ID, name, name to demangle
	}
	for _, text := range b.texts {
		m = m.bytes(fieldText, []byte(text))
	}
	m = m.number(fieldTime, uint64(b.started.UnixNano())).number(fieldDuration, uint64(time.Since(b.started)))
	return m.bytes(fieldPeriodType, cpuTime).number(fieldPeriod, uint64(b.period))
}

// message is an encoded protocol buffer.
type message []byte

// numbers returns a message whose fields, from 1 on, have these values.
func numbers(values ...uint64) (m message) {
	for i, value := range values {
		m = m.number(uint64(i+1), value)
	}
	return m
}

func (m message) number(field, value uint64) message {
	return binary.AppendUvarint(binary.AppendUvarint(m, field<<3), value)
}

func (m message) bytes(field uint64, data []byte) message {
	const lengthPrefixed = 2
	return append(binary.AppendUvarint(binary.AppendUvarint(m, field<<3|lengthPrefixed), uint64(len(data))), data...)
}
