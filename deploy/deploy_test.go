package deploy

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

var update = flag.Bool("update", false, "write the dashboards and the table of metrics again")

// TestMain puts the real bench on the path, since only it knows every collector.
func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "gclab")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	if output, err := exec.Command("go", "build", "-o", folder, "../cmd/bench").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, output))
	}
	os.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
	m.Run()
}

// need skips a test whose program is missing, but fails it in CI.
func need(t *testing.T, program, debianPackage string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		missing := t.Skipf
		if os.Getenv("CI") == "true" {
			missing = t.Fatalf
		}
		missing("this test needs %s: apt-get install %s", program, debianPackage)
	}
	return path
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// start runs a server until the test ends, when it must take SIGTERM as a
// normal end. It returns the first address that the server logs after the marker.
func start(t *testing.T, marker, program string, args ...string) (address string) {
	t.Helper()
	server := exec.Command(program, args...)
	log := bufio.NewScanner(must(server.StderrPipe())(t))
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM) // Wait tells of one that has ended already
		for log.Scan() {
			t.Log(log.Text())
		}
		if err := server.Wait(); err != nil {
			t.Errorf("%s: %v", program, err)
		}
	})
	announcement := regexp.MustCompile(marker + `.*(127\.0\.0\.1:[1-9]\d*)`)
	for log.Scan() {
		if match := announcement.FindStringSubmatch(log.Text()); match != nil {
			return match[1]
		}
		t.Log(log.Text())
	}
	t.Fatalf("%s gave no address", program)
	return ""
}

func serve(t *testing.T, args ...string) (address string) {
	t.Helper()
	return start(t, "Serving metrics", "bench", append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
}

func get(t *testing.T, url string) (status int, body []byte) {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, must(io.ReadAll(response.Body))(t)
}

func generated(t *testing.T, path string, want []byte) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, want, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(must(os.ReadFile(path))(t), want) {
		t.Errorf("%s is out of date: run go test ./deploy -update", path)
	}
}

func TestTheDashboardsAreUpToDate(t *testing.T) {
	for name, text := range must(dashboards())(t) {
		generated(t, filepath.Join("grafana", "dashboards", name), text)
	}
}

func TestTheMetricsPageListsWhatIsServed(t *testing.T) {
	t.Parallel()
	// One operation in a hundred seconds: nothing is collected before the scrape.
	_, text := get(t, "http://"+serve(t, "--collectors", "all", "--size", "1", "--rate", "0.01", "--duration", "1h", "--pre-touch=false")+"/metrics")
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families := must(parser.TextToMetricFamilies(bytes.NewReader(text)))(t)
	table := "| Metric | Type | More labels | Collectors | Meaning |\n|---|---|---|---|---|\n"
	for _, name := range slices.Sorted(maps.Keys(families)) {
		labels, collectors := map[string]bool{}, map[string]bool{}
		for _, m := range families[name].GetMetric() {
			if m.GetHistogram().GetSampleCount() != 0 {
				t.Errorf("%s does not start at zero", name)
			}
			for _, label := range m.GetLabel() {
				if label.GetName() == "collector" {
					collectors[label.GetValue()] = true
				} else if label.GetName() != "workload" {
					labels["`"+label.GetName()+"`"] = true
				}
			}
		}
		if len(collectors) == len(families["gclab_build_info"].GetMetric()) {
			collectors = map[string]bool{"all": true}
		}
		list := func(set map[string]bool) string { return strings.Join(slices.Sorted(maps.Keys(set)), ", ") }
		table += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n",
			name, strings.ToLower(families[name].GetType().String()), list(labels), list(collectors), families[name].GetHelp())
	}
	const page, marker = "../docs/metrics.md", "<!-- Written by go test ./deploy -update -->\n"
	prose, _, _ := strings.Cut(string(must(os.ReadFile(page))(t)), marker)
	generated(t, page, []byte(prose+marker+table))
}

func TestComposePinsItsImagesAndKeepsToLoopback(t *testing.T) {
	text := string(must(os.ReadFile("compose.yaml"))(t))
	count := func(pattern string) int { return len(regexp.MustCompile(pattern).FindAllString(text, -1)) }
	if count(`ports:`) != 3 || count(`ports: \["127\.0\.0\.1:\d+:\d+"\]`) != 3 || count(`image:`) != count(`image: \S+:v?\d+\.\d+\.\d+\n`) {
		t.Error("a port is not on loopback, or an image is not pinned")
	}
}
