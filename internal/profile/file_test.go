package profile_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/profile"
)

// sample is as version 1 has it. Users keep such files, so it must stay readable.
const sample = `hone profile 1
func 7 2 "caf\u00a0 \"é\""
edges 10 0
call 10 8 "f"
end 37
`

func encode(t *testing.T, text string) string {
	t.Helper()
	p, err := profile.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return string(p.Encode())
}

func TestRoundTrip(t *testing.T) {
	for _, text := range []string{sample, "\ufeff" + strings.TrimSpace(strings.ReplaceAll(sample, "\n", "\r\n"))} {
		if got := encode(t, text); got != sample {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestJoinedProfilesAdd(t *testing.T) {
	other := strings.NewReplacer(`8 "f"`, `9 "g"`, "37", "38").Replace(sample)
	if got, want := encode(t, sample+other), "edges 20 0\ncall 20 1 \"g\"\nend 52\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"hone", "bone", "not a profile"},
		{"profile 1", "profile 2", `version "2"`},
		{"end 37\n", "", "cut short after line 4"},
		{"10 0", "11 0", "line 5: the numbers above do not add up"},
		{"10 0", "10 -0", "line 3: this line is malformed"},
		{`"f"`, `"f`, "line 4"},
		{"func 7 2", "edges 7 2", "line 2"},
		{"end 37\n", "end 37\nedges\n", "line 6"},
	} {
		if _, err := profile.Parse([]byte(strings.Replace(sample, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q for %q: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample + sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := profile.Parse(data)
		if err != nil {
			return
		}
		again, err := profile.Parse(p.Encode())
		if err != nil || !bytes.Equal(again.Encode(), p.Encode()) {
			t.Errorf("%q does not survive writing and reading: %v", p.Encode(), err)
		}
	})
}
