package abi

import "testing"

func TestClassesMerge(t *testing.T) {
	type scalar struct {
		offset int64
		class  Class
	}
	tests := map[string]struct {
		scalars []scalar
		want    Classes
	}{
		"float and int share an eightbyte": {[]scalar{{0, ClassSSE}, {4, ClassInteger}, {8, ClassSSE}}, Classes{ClassInteger, ClassSSE}},
		"long double":                      {[]scalar{{0, ClassX87}, {8, ClassX87Up}}, Classes{ClassX87, ClassX87Up}},
		"long double or int":               {[]scalar{{0, ClassX87}, {8, ClassX87Up}, {0, ClassInteger}}, InMemory},
		"long double or double":            {[]scalar{{0, ClassX87}, {8, ClassX87Up}, {0, ClassSSE}}, InMemory},
		"long double or __int128":          {[]scalar{{0, ClassX87}, {8, ClassX87Up}, {0, ClassInteger}, {8, ClassInteger}}, Classes{ClassInteger, ClassInteger}},
		"vector or long":                   {[]scalar{{0, ClassSSE}, {8, ClassSSEUp}, {0, ClassInteger}}, Classes{ClassInteger, ClassSSE}},
		"vector or two doubles":            {[]scalar{{0, ClassSSE}, {8, ClassSSEUp}, {8, ClassSSE}}, Classes{ClassSSE, ClassSSE}},
		"three eightbytes":                 {[]scalar{{0, ClassSSE}, {16, ClassSSE}}, InMemory},
	}
	for name, test := range tests {
		var c Classes
		for _, s := range test.scalars {
			c.Merge(s.offset, s.class)
		}
		if got := c.Settled(); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestArgumentGoesWholeOnTheStack(t *testing.T) {
	used := Registers{Integer: 5}
	if used.Take(Classes{ClassInteger, ClassInteger}) {
		t.Error("a pair fits in one register")
	}
	if !used.Take(Classes{ClassInteger, ClassSSE}) || used != (Registers{6, 1}) {
		t.Errorf("a later argument left %v used", used)
	}
}
