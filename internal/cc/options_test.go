package cc

import (
	"slices"
	"strings"
	"testing"
)

func TestAcceptedFlags(t *testing.T) {
	for line := range strings.SplitSeq(`-O,-O3,-Os,-Ofast,-g3,-ggdb,-pipe,-W,-Wall,-Wno-anything,-Wformat=2,-std=gnu11,-std=iso9899:1999,-ansi,`+
		`-fwrapv,-fno-strict-aliasing,-fno-tree-vectorize,-fno-unroll-loops,-ffp-contract=off,-fno-stack-protector,-fcf-protection=none,`+
		`-fdebug-prefix-map=/a/b=c,-fvisibility=hidden,-fno-builtin-memcpy,-flto=auto,-finput-charset=UTF-8,-m64,-msse2,-mtune=generic,-mno-avx,`+
		`-D_FORTIFY_SOURCE=2 -U_FORTIFY_SOURCE,-fno-inline,-march=native,-march=haswell,--param a=1,--set fold=false,--verify,--target=x86_64-pc-linux-gnu,-Xlinker -q,-isystem dir,-undef`, ",") {
		if _, err := parseOptions(strings.Fields(line)); err != nil {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestHigherLevelsAreNotFrugal(t *testing.T) {
	for line, lifted := range map[string]bool{"-O2": false, "-Os": false, "-O3": true, "-Ofast": true, "-O3 -O2": false, "-O3 --set frugal=true": false} {
		o, err := parseOptions(strings.Fields(line))
		if err != nil || slices.Contains(o.code.Settings.Assignments(), "frugal=false") != lifted {
			t.Errorf("%s: error %v, or frugal is wrongly %v", line, err, lifted)
		}
	}
}

func TestRefusedFlags(t *testing.T) {
	for line := range strings.SplitSeq(`-fstack-protector,-fstack-clash-protection,-fcf-protection,-fsanitize=address,-ftrapv,-fopenmp,-fshort-enums,`+
		`-fpack-struct=1,-fexceptions,-frounding-math,-fexec-charset=latin1,-fno-signed-bitfields,-fbogus,-m32,-mno-sse,-mno-red-zone,-mcmodel=large,`+
		`-D_FORTIFY_SOURCE=2,-march=bogus,-pg,--coverage,-gsplit-dwarf,-std=c++17,-std=99,-Ox,-x c++,--set bogus=1,--target=riscv64-linux-gnu,--bogus,-o,-c -,-MG`, ",") {
		if _, err := parseOptions(strings.Fields(line)); err == nil {
			t.Errorf("%s is accepted", line)
		}
	}
}

func TestLastFlagWins(t *testing.T) {
	o, err := parseOptions(strings.Fields("-S -c -O2 -O0 -fwrapv -fno-wrapv -fno-common -fcommon -fPIC -fPIE a.c -lm -x c b -x none c"))
	if err != nil {
		t.Fatal(err)
	}
	inputs := []input{{"a.c", cSource}, {"-lm", linkerFlag}, {"b", cSource}, {"c", linkerInput}}
	if o.stage != compileStage || o.level != "0" || o.features != defaultFeatures|common || o.pic != forPIE || !slices.Equal(o.inputs, inputs) {
		t.Errorf("got %+v", o)
	}
}

func TestSplitArguments(t *testing.T) {
	got := splitArguments("a\\ b \"c 'd'\"\r\n'' é\\\"")
	if want := []string{"a b", "c 'd'", "", `é"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
