package deploy

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"example.com/gclab/result"
)

const markup = `</text></svg><img src=x onerror="document.title='broken'"><script>document.title='broken'</script>`

// pageWithMarkupForNames makes a report of real runs, one of which has been given awkward names.
func pageWithMarkupForNames(t *testing.T) (path string) {
	t.Helper()
	saved, path := filepath.Join(t.TempDir(), "runs.json"), filepath.Join(t.TempDir(), "report.html")
	must(exec.CommandContext(t.Context(), "bench", "compare", "--workload", "trees", "--size", "8", "--heap", "32m",
		"--duration", "300ms", "--repeat", "1", "--inject", "collect-every=4m", "--out", saved).Output())(t)
	c := must(result.Load(saved))(t)
	r := c.Runs[0]
	r.Collector, r.Events[0].Name, r.Machine.CPU, r.OptionsInForce[markup] = markup, markup, markup, markup
	if err := os.WriteFile(saved, must(json.Marshal(c))(t), 0o666); err != nil {
		t.Fatal(err)
	}
	must(exec.CommandContext(t.Context(), "bench", "report", saved, "--html", path).Output())(t)
	return path
}

// What the page is asked in the browser. The buttons' last steps are replaced, since there is nobody to answer a dialog.
const inspection = `(async () => {
	const charts = [...document.querySelectorAll("figure svg")];
	const spills = (chart, label) => {
		const [outer, inner] = [chart.getBoundingClientRect(), label.getBoundingClientRect()];
		return inner.left < outer.left - 2 || inner.right > outer.right + 2;
	};
	let saved, name;
	URL.createObjectURL = blob => { saved = blob; return "#" };
	HTMLAnchorElement.prototype.click = function () { name = this.download };
	window.print = () => {};
	document.querySelector("[data-save=svg]").click();
	const file = new DOMParser().parseFromString(await saved.text(), "image/svg+xml");
	const seen = {
		Title: document.title, Text: document.body.innerText, Saved: name + " " + file.documentElement.tagName + " " + !file.querySelector("parsererror"),
		Drawn: charts.filter(chart => chart.getBoundingClientRect().height > 50).map(chart => chart.closest("figure").dataset.name).join(" "),
		Spilled: charts.flatMap(chart => [...chart.querySelectorAll("text")].filter(label => spills(chart, label))).map(label => label.textContent),
		Strays: document.querySelectorAll("img, main script").length + performance.getEntriesByType("resource").length,
		Scrolls: document.documentElement.scrollWidth > innerWidth,
	};
	document.querySelector("[data-save=pdf]").click();
	return seen;
})()`

func TestTheReportWorksInChromium(t *testing.T) {
	t.Parallel()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(need(t, "chromium", "chromium")),
		chromedp.WindowSize(1280, 900), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium refuses root otherwise
	}
	path := pageWithMarkupForNames(t)
	allocator, release := chromedp.NewExecAllocator(t.Context(), options...)
	defer release()
	browser, closeBrowser := chromedp.NewContext(allocator)
	defer closeBrowser()

	must(chromedp.Run(browser, chromedp.Navigate("file://"+path)))(t)
	type sight struct {
		Title, Text, Saved, Drawn string
		Spilled                   []string
		Strays                    int
		Scrolls                   bool
	}
	seen := must(chromedp.Run(browser, chromedp.Evaluate[sight](inspection, chromedp.EvalAwaitPromise)))(t)
	if !strings.Contains(seen.Title, markup) || !strings.Contains(seen.Text, markup) || seen.Strays != 0 {
		t.Errorf("a name did not stay text, or something was fetched: %+v", seen)
	}
	for _, name := range []string{"pause-by-percentile", "latency-at-", "histograms", "utilisation", "timeline-zgc", "phases-zgc", "heap-map-zgc"} {
		if !strings.Contains(seen.Drawn, name) {
			t.Errorf("%s is not among the charts drawn: %s", name, seen.Drawn)
		}
	}
	if seen.Scrolls || len(seen.Spilled) > 0 || seen.Saved != "pause-by-percentile.svg svg true" {
		t.Errorf("scrolls sideways: %v; labels cut off: %q; saved: %q", seen.Scrolls, seen.Spilled, seen.Saved)
	}
	pdf := must(chromedp.Run(browser, chromedp.PrintToPDF(chromedp.PDFPreferCSSPageSize())))(t)
	if pages := bytes.Count(pdf, []byte("/Type /Page\n")); pages != 1 {
		t.Errorf("a chart printed as %d pages", pages)
	}
}
