package execute_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// debuggee writes a random program to be watched. Each line assigns at most once, and last,
// so the variables have the same values anywhere in it. Nothing is undefined, given -fwrapv.
type debuggee struct {
	*rand.Rand
	text      strings.Builder
	names     int
	functions []string
	// What is in scope.
	places, counters, records, arrays []string
	loops                             int
}

const debuggeePrelude = `struct inner { short low; unsigned char tag; signed char small; };
struct record { int first; struct inner in; long wide; unsigned bits : 5; int more : 11; double real; };
volatile long sink;
__attribute__((noinline)) void touch(int *p) { *p += sink; }
`

var scalarTypes = []string{"int", "unsigned", "long", "unsigned long", "short", "unsigned char", "signed char", "_Bool", "int"}

func randomDebuggee(seed uint64) string {
	d := &debuggee{Rand: rand.New(rand.NewPCG(seed, 0))}
	d.text.WriteString(debuggeePrelude)
	d.function("static inline", 2)
	d.function("__attribute__((noinline))", 4)
	d.function("static", 6)
	d.function("__attribute__((noinline))", 12)
	d.line("int main(void) {")
	for range 2 {
		d.line("%s(%d, %d, %d);", d.functions[len(d.functions)-1], d.IntN(9), d.Int32(), -d.IntN(300))
	}
	d.line("}")
	return d.text.String()
}

func (d *debuggee) line(format string, args ...any) { fmt.Fprintf(&d.text, format+"\n", args...) }
func (d *debuggee) pick(list ...string) string      { return list[d.IntN(len(list))] }

func (d *debuggee) name(prefix string) string {
	d.names++
	return fmt.Sprint(prefix, d.names)
}

func (d *debuggee) function(specifiers string, statements int) {
	name := d.name("f")
	d.places, d.records, d.arrays = []string{"a", "b", "c"}, nil, nil
	d.line("%s long %s(int a, %s b, %s c) {", specifiers, name, d.pick(scalarTypes...), d.pick(scalarTypes...))
	d.statements(statements, 3)
	d.line("return %s;\n}", d.expression(2))
	d.functions = append(d.functions, name)
}

func (d *debuggee) expression(depth int) string {
	switch kind := d.IntN(10); {
	case kind == 0:
		return d.pick("0", "1", "7", "255", "-3", "0x12345")
	case kind == 1 && len(d.counters) > 0:
		return d.pick(d.counters...)
	case kind < 4 || depth == 0:
		return d.pick(d.places...)
	case kind == 4:
		return fmt.Sprintf("(%s %s)", d.expression(depth-1), d.pick("& 0xff", "& 0xffff", ">> 3", "<< 2", "+ 1", "| 256", "/ 3"))
	case kind == 5:
		return fmt.Sprintf("(%s)%s", d.pick(scalarTypes...), d.expression(depth-1))
	}
	return fmt.Sprintf("(%s %s %s)", d.expression(depth-1), d.pick("+", "-", "*", "^", "&", "<", "==", ">="), d.expression(depth-1))
}

func (d *debuggee) condition() string {
	return d.pick(d.expression(1)+" & 1", d.expression(1)+" & 2", d.expression(1)+" < "+d.expression(1), d.expression(0)+" && "+d.expression(1))
}

func (d *debuggee) statements(n, depth int) {
	for range n {
		if d.IntN(3) == 0 {
			d.declaration()
		}
		if depth > 0 && d.IntN(3) == 0 {
			d.control(depth - 1)
		} else {
			d.simple()
		}
	}
}

func (d *debuggee) block(depth int) {
	places, records, arrays := d.places, d.records, d.arrays
	d.line("{")
	d.statements(1+d.IntN(3), depth)
	d.line("}")
	d.places, d.records, d.arrays = places, records, arrays
}

func (d *debuggee) declaration() {
	name, value := d.name("v"), func() string { return d.expression(1) }
	switch d.IntN(8) {
	case 0, 1:
		d.line("struct record %s = {%s, {%s, 1, %s}, %s, 3, %s, (short)%s * 0.5};", name, value(), value(), value(), value(), value(), value())
		d.records = append(d.records, name)
		for _, field := range []string{"first", "in.low", "in.small", "wide", "bits", "more"} {
			d.places = append(d.places, name+"."+field)
		}
	case 2:
		d.line("int %s[3] = {%s, %s};", name, value(), value())
		d.arrays, d.places = append(d.arrays, name), append(d.places, name+"[0]", name+"[2]")
	case 3:
		d.line("union { long whole; int half[2]; unsigned char byte; } %s = {%s};", name, value())
		d.places = append(d.places, name+".whole", name+".half[1]", name+".byte")
	default:
		d.line("%s %s = %s;", d.pick(scalarTypes...), name, d.expression(2))
		d.places = append(d.places, name, name)
	}
}

func (d *debuggee) simple() {
	switch kind := d.IntN(16); {
	case kind < 2 && len(d.functions) > 0 && d.loops < 2:
		d.line("%s = %s(%s, %s, %s);", d.pick(d.places...), d.pick(d.functions...), d.expression(1), d.expression(0), d.expression(0))
	case kind < 4:
		d.line("sink = %s;", d.expression(1))
	case kind == 4 && len(d.records) > 1:
		d.line("%s = %s;", d.pick(d.records...), d.pick(d.records...))
	case kind == 5 && len(d.arrays) > 0:
		d.line(d.pick("%s[%s & 1] = 5;", "touch(&%s[%s & 1]);"), d.pick(d.arrays...), d.expression(0))
	case kind == 6 && d.loops > 0:
		d.line("if (%s)\n%s;", d.condition(), d.pick("break", "continue"))
	case kind == 8:
		x := d.pick(d.places...)
		d.line("if (%s >= 0) {\nint %s = 1;\nif (%[1]s <= 9)\nsink = %[2]s;\n}", x, d.name("v"))
	case kind == 9: // a branch that an earlier one decides
		flag, x := d.name("v"), d.pick(d.places...)
		d.line("int %s = 0;\nif (%s) {\nsink = 2;\n%s = %s;\n%[1]s = 1;\n}", flag, d.condition(), x, d.expression(0))
		d.line("%s += 1;\nif (%s)\nsink = %[1]s;", x, flag)
	case kind == 7:
		twice := d.pick(d.places...)
		d.line("%s = %s;\nsink = 1;\n%[1]s = %[3]s;", twice, d.expression(1), d.expression(1))
	default:
		d.line("%s %s %s;", d.pick(d.places...), d.pick("=", "=", "+=", "^="), d.expression(d.IntN(3)))
	}
}

func (d *debuggee) control(depth int) {
	switch d.IntN(6) {
	case 0, 1:
		counter := d.name("i")
		d.line("for (int %s = 0;\n%[1]s < %s;\n%[1]s++)", counter, d.pick("2", "3", "(a & 1) + 1"))
		d.counters, d.loops = append(d.counters, counter), d.loops+1
		d.block(depth)
		d.counters, d.loops = d.counters[:len(d.counters)-1], d.loops-1
	case 2:
		d.line("switch (%s & 3) {", d.expression(1))
		for _, label := range []string{"case 0", "case 2", "default"} {
			d.line("%s:", label)
			d.block(0)
			d.line("%s", d.pick("break;", "break;", ";"))
		}
		d.line("}")
	case 3:
		d.line("if (%s)\n%s = %s;", d.condition(), d.pick(d.places...), d.expression(d.IntN(2)))
	default:
		d.line("if (%s)", d.condition())
		if d.block(depth); d.IntN(2) == 0 {
			d.line("else")
			d.block(depth)
		}
	}
}
