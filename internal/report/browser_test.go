package report_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front"
	"github.com/honejit/hone/internal/report/diff"
	"github.com/honejit/hone/internal/report/explain"
	"github.com/honejit/hone/internal/testenv"
	"github.com/honejit/hone/internal/tuning"
)

const sample = "testdata/sample.wat"

var options = compile.Options{Platform: abi.Platform{Arch: abi.AMD64}, Settings: must(tuning.ParseSettings("vectorize-loops=false"))}

func open(path string) (compile.Unit, error) { return front.Open(path, options.Platform) }

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func TestExplainPage(t *testing.T) {
	story := must(explain.Follow(must(open(sample)), options, 0))
	browse(t, must(story.Page()), "testdata/explain.js")
}

func TestDiffPage(t *testing.T) {
	comparison := diff.Comparison{Base: options, New: options, Levels: []compile.Level{compile.O2}, Open: open, Top: 5}
	comparison.Base.Settings = must(tuning.ParseSettings("strip-shift-masks=false", "narrow-compares=false"))
	result := must(comparison.Run(t.Context(), []string{sample}))
	browse(t, must(result.Page()), "testdata/diff.js")
}

// driver runs a script after the page's own, and leaves its verdict in the document.
const driver = `<script>
const problems = [];
addEventListener("error", event => problems.push(event.message));
addEventListener("load", () => {
  const one = selector => document.querySelector(selector), all = selector => [...document.querySelectorAll(selector)];
  const check = (what, holds) => holds || problems.push("not so: " + what);
  try { %s } catch (error) { problems.push(error.stack); }
  check("no guest's markup is live", !one("img") && document.title !== "hacked");
  check("nothing else was loaded", performance.getEntriesByType("resource").length === 0);
  document.body.textContent = "verdict: " + (problems.join("; ") || "fine") + ".";
});
</script>`

// browse uses a page in headless Chromium as a script says.
func browse(t *testing.T, page []byte, script string) {
	t.Parallel()
	chromium, dir := testenv.Tool(t, "chromium"), t.TempDir()
	path := filepath.Join(dir, "page.html")
	if err := os.WriteFile(path, fmt.Appendf(page, driver, must(os.ReadFile(script))), 0o666); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + dir, "--window-size=1600,900", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	document, err := exec.CommandContext(ctx, chromium, append(args, (&url.URL{Scheme: "file", Path: path}).String())...).Output()
	if verdict := regexp.MustCompile(`<body>verdict: [^<]*`).Find(document); err != nil || string(verdict) != "<body>verdict: fine." {
		t.Errorf("got %q, %v", verdict, err)
	}
}
