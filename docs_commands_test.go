package gclab

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"
)

// command is a command line that the docs show.
type command struct {
	// source is the folder of the program's main package.
	source string
	args   []string
}

// commandsOf returns the page's uses of bench, and of the tutorials' program, without what the shell does to their output.
func commandsOf(t *testing.T, p docPage) (commands []command) {
	prefixes := map[string]string{"go run ./cmd/bench ": "cmd/bench", "bench ": "cmd/bench", "go run . ": tutorialModule}
	for _, code := range p.code {
		// In a sentence, "bench report FILE" is a form and not a command.
		if code.language != "sh" && (!strings.HasPrefix(code.text, "go run ") || strings.HasSuffix(code.text, "COMMAND")) {
			continue
		}
		for line := range strings.Lines(strings.ReplaceAll(code.text, "\\\n", " ")) {
			for prefix, source := range prefixes {
				if rest, ok := strings.CutPrefix(line, prefix); ok {
					args, err := shlex.Split(rest)
					if err != nil {
						t.Fatalf("%s: %v", line, err)
					}
					if i := slices.IndexFunc(args, func(arg string) bool { return arg == "|" || arg == ">" }); i >= 0 {
						args = args[:i]
					}
					commands = append(commands, command{source, args})
				}
			}
		}
	}
	return commands
}

func (c command) has(arg string) bool { return slices.Contains(c.args, arg) }

// shortened adds flags that make a long command quick. The last value of a flag wins, but all are parsed.
func (c command) shortened() []string {
	args, name := slices.Clone(c.args), c.args[0]
	if c.has("--listen") || name == "serve" {
		args = append(args, "--listen", "127.0.0.1:0")
	}
	readsFiles := len(c.args) > 1 && !strings.HasPrefix(c.args[1], "-")
	switch {
	case name == "torture":
		return append(args, "--duration", "1ms", "--seed", "1")
	case !slices.Contains([]string{"run", "compare", "minheap"}, name) || readsFiles || c.corrupts():
		return args
	case name == "minheap":
		args = append(args, "--heap", "8m")
	case name == "compare":
		args = append(args, "--repeat", "1")
	}
	if c.has("--duration") {
		return append(args, "--size", "4", "--pre-touch=false", "--duration", "10ms")
	}
	return append(args, "--size", "4", "--pre-touch=false", "--ops", "100")
}

func (c command) corrupts() bool {
	return slices.ContainsFunc(c.args, func(arg string) bool { return strings.HasPrefix(arg, "skip-barrier=") })
}

const (
	exitCorruption  = 4
	exitInterrupted = 130
)

func (c command) check(t *testing.T, program, dir string) {
	switch {
	case c.args[0] == "serve":
		expectExit(t, 0, interrupted, program, dir, c.shortened())
	case c.args[0] == "sweep":
		// A plan is checked whole before it begins. A tiny one in its place then saves what later commands read.
		if strings.HasPrefix(c.args[1], "examples/") {
			expectExit(t, exitInterrupted, interrupted, program, readerFolder(t), c.args)
		}
		copyFile(t, "testdata/tiny-plan.toml", filepath.Join(dir, c.args[1]))
		expectExit(t, 0, undisturbed, program, dir, c.args)
	case c.corrupts():
		expectExit(t, exitCorruption, undisturbed, program, dir, c.shortened())
	default:
		expectExit(t, 0, undisturbed, program, dir, c.shortened())
	}
}

func undisturbed(*os.Process) {}

func interrupted(p *os.Process) { _ = p.Signal(os.Interrupt) } // if it has ended, its exit code says why

// expectExit runs a program in dir, and calls begun once it has printed its first message.
func expectExit(t *testing.T, code int, begun func(*os.Process), program, dir string, args []string) {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	pipe, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stderr := bufio.NewReader(pipe)
	first, _ := stderr.ReadString('\n')
	begun(cmd.Process)
	rest, _ := io.ReadAll(stderr)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != code {
		t.Errorf("%s: %v, want exit code %d\n%s%s", strings.Join(args, " "), err, code, first, rest)
	}
}

// readerFolder returns a folder with the files that the docs take for granted.
func readerFolder(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("examples")); err != nil {
		t.Fatal(err)
	}
	copyFile(t, "jvmlog/testdata/g1-25.log", filepath.Join(dir, "gc.log"))
	return dir
}

func copyFile(t *testing.T, from, to string) {
	data, err := os.ReadFile(from)
	if err == nil {
		err = os.WriteFile(to, data, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// A page's commands run in order in one folder, so that each finds what the ones before it saved.
func TestDocumentedCommandsRun(t *testing.T) {
	programs := map[string]string{}
	for _, source := range []string{"cmd/bench", tutorialModule} {
		programs[source] = filepath.Join(t.TempDir(), "bench")
		if output, err := exec.CommandContext(t.Context(), "go", "build", "-C", source, "-o", programs[source]).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", source, err, output)
		}
	}
	pages := readPages(t)
	if len(commandsOf(t, pages["README.md"])) == 0 {
		t.Error("found no commands in the README")
	}
	for path, page := range pages {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			dir := readerFolder(t)
			for _, c := range commandsOf(t, page) {
				c.check(t, programs[c.source], dir)
			}
		})
	}
}
