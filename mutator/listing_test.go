package mutator_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "example.com/gclab/"

// instruction is one line of the compiler's listing.
type instruction struct{ position, op, operands string }

func (i instruction) String() string { return i.op + " " + i.operands }

// code is a function's instructions, without the no-ops that mark inlined calls.
type code []instruction

// compile returns the functions of some packages by name, as an ordinary build for arch has them.
func compile(t *testing.T, arch string, packages ...string) map[string]code {
	build := exec.CommandContext(t.Context(), "go", append([]string{"build", "-gcflags=-S"}, packages...)...)
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH="+arch, "GOFLAGS=")
	listing, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, listing)
	}
	functions, name := map[string]code{}, ""
	for line := range strings.Lines(string(listing)) {
		if symbol, _, found := strings.Cut(line, " STEXT"); found {
			name = strings.TrimPrefix(symbol, module)
			functions[name] = nil
		} else if fields := strings.Split(strings.TrimSpace(line)+"\t", "\t"); len(fields) > 2 && strings.HasSuffix(fields[0], ")") {
			if i := (instruction{fields[0], fields[1], fields[2]}); !i.isNoOp() {
				functions[name] = append(functions[name], i)
			}
		}
	}
	return functions
}

func (i instruction) isNoOp() bool {
	return slices.Contains([]string{"TEXT", "PCDATA", "FUNCDATA", "NOP", "NOOP", "HINT"}, i.op) || i.String() == "XCHGL AX, AX"
}

// matching returns the instructions that match a pattern from their start.
func (c code) matching(pattern string) code {
	wanted := regexp.MustCompile(`^(?:` + pattern + `)`)
	return slices.DeleteFunc(slices.Clone(c), func(i instruction) bool { return !wanted.MatchString(i.String()) })
}

// inlined returns what the one call in a function of the fixture became. It leaves out the function's own
// frame, and what follows its last return: the panics, and the growing of the stack.
func (c code) inlined() code {
	end := len(c)
	for end > 0 && c[end-1].op != "RET" {
		end--
	}
	return slices.DeleteFunc(slices.Clone(c[:end]), func(i instruction) bool { return strings.Contains(i.position, "fastpaths.go") })
}

// mentions returns the project's functions that c calls or takes the address of.
func (c code) mentions() (names []string) {
	symbol := regexp.MustCompile(`^\$?` + regexp.QuoteMeta(module) + `(.*?)(·f)?\(SB\)`)
	for _, i := range c {
		if !strings.Contains(i.operands, module) {
			continue
		}
		if match := symbol.FindStringSubmatch(i.operands); match != nil && (i.op == "CALL" || match[2] != "") {
			names = append(names, match[1])
		}
	}
	return names
}
