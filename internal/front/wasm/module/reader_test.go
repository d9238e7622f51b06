package module

import (
	"slices"
	"testing"
)

func TestImmediates(t *testing.T) {
	for code, right := range map[string]func(Instruction) bool{
		"\x20\x45":             func(in Instruction) bool { return in.Op == LocalGet && in.Index == 69 },
		"\x10\x80\x01":         func(in Instruction) bool { return in.Op == Call && in.Index == 128 },
		"\x41\x7f":             func(in Instruction) bool { return in.Op == I32Const && in.Bits == 1<<32-1 },
		"\x41\xff\x7e":         func(in Instruction) bool { return in.Bits == 1<<32-129 },
		"\x42\x7f":             func(in Instruction) bool { return in.Op == I64Const && in.Bits == 1<<64-1 },
		"\x43\x00\x00\x80\xbf": func(in Instruction) bool { return in.Bits == 0xbf800000 },
		"\x02\x40":             func(in Instruction) bool { return in.Block == BlockType{} },
		"\x03\x7b":             func(in Instruction) bool { return in.Block == BlockType{Result: V128} },
		"\x04\xc0\x00":         func(in Instruction) bool { return in.Block == BlockType{Index: 64, Indexed: true} },
		"\x0e\x02\x05\x06\x07": func(in Instruction) bool { return slices.Equal(in.Labels, []uint32{5, 6}) && in.Index == 7 },
		"\x11\x03\x04":         func(in Instruction) bool { return in.Index == 3 && in.Index2 == 4 },
		"\xfc\x0c\x01\x02":     func(in Instruction) bool { return in.Op == TableInit && in.Index == 1 && in.Index2 == 2 },
		"\xfd\xae\x01":         func(in Instruction) bool { return in.Op == I32x4Add },
		"\xfd\x55\x01\x09\x07": func(in Instruction) bool { return in.Align == 1 && in.MemOffset == 9 && in.Lane == 7 },
	} {
		// A byte after the instruction takes the reader down another path.
		for _, after := range []string{"", "\x0b", "\x8b"} {
			var in Instruction
			r := Reader{Cursor: NewCursor([]byte(code+after), 100)}
			if !r.Next(&in) || !right(in) || in.Offset != 100 || r.Len() != len(after) {
				t.Errorf("%x: got %+v, with %d bytes left and error %v", code+after, in, r.Len(), r.Err())
			}
		}
	}
}

func readAll(r *Reader, in *Instruction, f *Func) error {
	r.Open(f)
	for r.Next(in) {
		continue
	}
	return r.Err()
}

func TestMalformedBodies(t *testing.T) {
	for body, want := range map[string]string{
		"\x00\x01\x12\x00":                 "0x2: illegal opcode 0x12",
		"\x00\xfc\x20":                     "illegal opcode 0xfc 0x20",
		"\x00\xfd\x9a\x01":                 "illegal opcode 0xfd 0x9a",
		"\x00\xfd\x80\x80\x04":             "illegal opcode 0xfd 0x10000",
		"\x00\x20":                         "unexpected end",
		"\x00\x0e\xff\xff\xff\xff\x0f\x00": "length out of bounds",
		"\x00\x02\x41":                     "malformed block type",
		"\x00\x3f\x01":                     "zero byte expected",
		"\x01\xd1\x86\x03\x7f":             "module too large: at offset 0x0: too many locals: 50001",
	} {
		checkError(t, body, readAll(new(Reader), new(Instruction), &Func{Body: []byte(body)}), want)
	}
}

func TestReaderReusesStorage(t *testing.T) {
	var r Reader
	var in Instruction
	f := Func{Body: []byte("\x02\x01\x7f\x02\x7e" + "\x41\x00\x0e\x02\x00\x00\x00\x44\x00\x00\x00\x00\x00\x00\x00\x00\x0b")}
	allocations := testing.AllocsPerRun(10, func() {
		if err := readAll(&r, &in, &f); err != nil {
			t.Error(err)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}
