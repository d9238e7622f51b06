package module

import (
	"math"
	"strings"
	"testing"
)

// checkError compares an error with part of its message, or with "" for none.
func checkError(t *testing.T, input string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%x: got error %v, want %q", input, err, want)
	}
}

func TestNumbers(t *testing.T) {
	u32 := func(c *Cursor) int64 { return int64(c.U32()) }
	s32 := func(c *Cursor) int64 { return c.Signed(32) }
	s64 := func(c *Cursor) int64 { return c.Signed(64) }
	zeros, ones := strings.Repeat("\x80", 9), strings.Repeat("\xff", 9)
	for _, test := range []struct {
		read  func(*Cursor) int64
		input string
		want  int64
		err   string
	}{
		{u32, "\x7f", 127, ""},
		{u32, "\x81\x80\x80\x80\x00", 1, ""},
		{u32, "\xff\xff\xff\xff\x0f", math.MaxUint32, ""},
		{u32, "\xff\xff\xff\xff\x1f", 0, "0x10: integer too large"},
		{u32, zeros, 0, "0x10: integer representation too long"},
		{u32, "\x80", 0, "0x11: unexpected end"},
		{s32, "\x40", -64, ""},
		{s32, "\x80\x80\x80\x80\x78", math.MinInt32, ""},
		{s32, "\x80\x80\x80\x80\x08", 0, "too large"},
		{s32, "\xff\xff\xff\xff\x77", 0, "too large"},
		{s64, zeros + "\x7f", math.MinInt64, ""},
		{s64, ones + "\x00", math.MaxInt64, ""},
		{s64, ones + "\x01", 0, "too large"},
		{s64, zeros + "\x7e", 0, "too large"},
		{s64, zeros + "\x80\x00", 0, "too long"},
	} {
		c := NewCursor([]byte(test.input), 0x10)
		if got := test.read(&c); got != test.want || c.Len() != 0 {
			t.Errorf("%x: got %d with %d bytes left, want %d", test.input, got, c.Len(), test.want)
		}
		checkError(t, test.input, c.Err(), test.err)
	}
}

func TestNames(t *testing.T) {
	const good = "\x00\x02\x01m" + "\x01\x07\x02\x01\x01f\x04\x01g"
	for _, test := range []struct{ section, want string }{
		{good, "m,,f,g"},
		{good + "\x09\x01\xff", "m,,f,g"}, // an unknown subsection
		{good[:len(good)-1], ",,,"},
		{"\x01\x07\x02\x04\x01g\x01\x01f", ",,,"}, // out of order
		{"\x01\x04\x01\x01\x01\xff", ",,,"},
	} {
		m := Module{Customs: []Custom{{Name: "other"}, {Name: NameSection, Bytes: []byte(test.section)}}}
		if got := strings.Join([]string{m.Name(), m.FuncName(0), m.FuncName(1), m.FuncName(4)}, ","); got != test.want {
			t.Errorf("%x: got %q, want %q", test.section, got, test.want)
		}
	}
}
