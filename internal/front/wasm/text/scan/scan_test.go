package scan

import (
	"math"
	"strings"
	"testing"
)

func TestNumbers(t *testing.T) {
	i8, i64, f32, f64 := Format{8, false}, Format{64, false}, Format{32, true}, Format{64, true}
	zeros := strings.Repeat("0", 200_000)
	for _, test := range []struct {
		format Format
		text   string
		want   uint64
		err    string
	}{
		{i8, "255", 0xff, ""},
		{i8, "-128", 0x80, ""},
		{i8, "010", 10, ""},
		{i8, "-129", 0, "out of range"},
		{i8, "+128", 0, "out of range"},
		{i64, "0xffff_ffff_ffff_ffff", math.MaxUint64, ""},
		{i64, "18446744073709551616", 0, "out of range"},
		{i64, "1__0", 0, "expected an i64"},
		{i64, "0x_1", 0, "expected an i64"},
		{i64, "-+1", 0, "expected an i64"},
		{f32, "-0", 0x8000_0000, ""},
		{f32, "1.", 0x3f80_0000, ""},
		{f32, "0x1.8", 0x3fc0_0000, ""},
		{f32, "0x1e", 0x41f0_0000, ""},
		{f32, "1.00000005960464477539062500000001", 0x3f80_0001, ""}, // rounding through f64 would give 1
		{f32, "0x1.0000010000000000000001p0", 0x3f80_0001, ""},
		{f32, "0x1p-149", 1, ""},
		{f32, "0x1.ffffffp127", 0, "out of range"},
		{f32, "-nan", 0xffc0_0000, ""},
		{f32, "nan:0x1", 0x7f80_0001, ""},
		{f32, "nan:0x80_0000", 0, "out of range"},
		{f32, "nan:0x0", 0, "out of range"},
		{f32, ".5", 0, "expected an f32"},
		{f32, "1e", 0, "expected an f32"},
		{f32, "infinity", 0, "expected an f32"},
		{f64, "nan", 0x7ff8 << 48, ""},
		{f64, "1_0.2_5e+0_1", math.Float64bits(102.5), ""},
		{f64, "1e-99999999999999999999", 0, ""},
		{f64, "1e99999999999999999999", 0, "out of range"},
		{f64, "1" + zeros + "e-200000", math.Float64bits(1), ""},
		{f64, "0x0." + zeros + "1p800004", math.Float64bits(1), ""},
	} {
		s := New(test.text, Start())
		got := s.Number(test.format)
		if got != test.want || s.Failed() != (test.err != "") || s.Failed() && !strings.Contains(s.Err().Error(), test.err) {
			t.Errorf("%v %.40s: got %#x and error %v, want %#x and %q", test.format, test.text, got, s.Err(), test.want, test.err)
		}
	}
}

func TestStrings(t *testing.T) {
	for source, want := range map[string]string{
		`"a\t\n\r\"\'\\" (; (; ;) ;) "é" ;; "no"`: "a\t\n\r\"'\\é",
		`"\00\fF\u{1_F600}"`:                      "\x00\xff\U0001f600",
		`"\u{d800}"`:                              "1:2: illegal escape",
		`"é\4"`:                                   "1:3: illegal escape",
		"\"\t\"":                                  "1:2: illegal control character in a string",
		"\n \"a\n\"":                              "2:2: unclosed string",
		`"a""b"`:                                  `1:1: unknown operator: "a" runs into "\""`,
		"\r\r\n(; (; ;)":                          "3:1: unclosed comment",
		"\ufeff \xff":                             "1:2: malformed UTF-8 encoding",
	} {
		s := New(source, Start())
		got := string(s.Strings())
		if s.Failed() {
			got = s.Err().Error()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
