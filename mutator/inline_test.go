package mutator_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"example.com/gclab/barrier"
	"example.com/gclab/mutator"
)

const (
	fixture       = "./testdata/fastpaths"
	fixturePrefix = "mutator/testdata/fastpaths."

	loadSlow     = "barrier.(*State).LoadSlow"
	storeSlow    = "barrier.(*State).StoreSlow"
	storeRelease = "heap.storeRelease"
)

func testsOf[P mutator.Path]() barrier.Tests { return barrier.Tests(unsafe.Sizeof(*new(P))) }

// slowPathsOf returns all that code with these tests has a reason to call.
func slowPathsOf(tests barrier.Tests, arch string) []string {
	names := []string{"mutator.(*Mutator).allocateArraySlow", "mutator.(*Mutator).allocateSlow", "mutator.(*Mutator).yield"}
	if tests&barrier.WatermarkTest != 0 {
		names = append(names, "mutator.(*Mutator).passWatermark")
	}
	if tests&barrier.LoadTests != 0 {
		names = append(names, loadSlow)
	}
	if tests&barrier.StoreTests != 0 {
		names = append(names, storeSlow)
	}
	if tests&barrier.CardMark != 0 && arch == "arm64" {
		names = append(names, storeRelease)
	}
	return slices.Sorted(slices.Values(names))
}

// A fast path that is not inlined shows in the machine code of its caller as a mention of some function that is not a slow path.
func TestFastPathsInlineAndCallOnlySlowPaths(t *testing.T) {
	const allTests = barrier.LoadTests | barrier.StoreTests | barrier.CardMark
	onPath := func(size barrier.Tests) string { return fmt.Sprintf("Specialised[go.shape.[%d]uint8]", size) }
	callers := map[string]barrier.Tests{"Plain": allTests | barrier.WatermarkTest, onPath(testsOf[mutator.AnyBarrier]()): allTests | barrier.WatermarkTest}
	for _, tests := range []barrier.Tests{
		testsOf[mutator.NoBarrier](), testsOf[mutator.WideNoBarrier](),
		testsOf[mutator.CardBarrier](), testsOf[mutator.WideCardBarrier](),
		testsOf[mutator.CrossingBarrier](), testsOf[mutator.WideCrossingBarrier](),
		testsOf[mutator.SlotBitBarrier](), testsOf[mutator.WideSlotBitBarrier](),
		testsOf[mutator.ColourBarrier](), testsOf[mutator.ColourStoreBarrier](),
		allTests, barrier.Narrow | allTests,
	} {
		callers[onPath(tests)] = tests
	}
	for _, arch := range []string{"amd64", "arm64"} {
		functions := compile(t, arch, fixture)
		for name, tests := range callers {
			caller := functions[fixturePrefix+name]
			mentioned := caller.mentions()
			indirect, direct := len(caller.matching(`CALL \(?\w+\)?$`)), len(caller.matching("CALL "+module))
			if indirect > len(mentioned)-direct {
				t.Errorf("%s on %s has %d indirect calls, but takes the address of %d slow paths", name, arch, indirect, len(mentioned)-direct)
			}
			if got, want := slices.Compact(slices.Sorted(slices.Values(mentioned))), slowPathsOf(tests, arch); !slices.Equal(got, want) {
				t.Errorf("%s on %s calls\n%s\nwant\n%s", name, arch, got, want)
			}
		}
	}
}

// count is how many instructions must match a pattern.
type count struct {
	what, pattern string
	want          int
}

func expectCounts(t *testing.T, c code, counts ...count) {
	t.Helper()
	for _, count := range counts {
		if got := len(c.matching(count.pattern)); got != count.want {
			t.Errorf("it has %d %s, want %d: %q", got, count.what, count.want, c)
		}
	}
}

func TestALoadWithNoBarrierIsOneInstruction(t *testing.T) {
	expectCounts(t, compile(t, "amd64", fixture)[fixturePrefix+"LoadWithNoBarrier"].inlined(),
		count{"instructions of a nil test", `TESTQ|J`, 2},
		count{"loads of four bytes", `MOVL \(\w+\)\(\w+\*8\), \w+$`, 1},
		count{"instructions in all", ``, 3})
}

func TestAStoreWithCardsIsAStoreAndACardMark(t *testing.T) {
	store := compile(t, "amd64", fixture)[fixturePrefix+"StoreWithCardBarrier"].inlined()
	expectCounts(t, store,
		count{"nil tests", `TESTQ`, 1},
		count{"branches and calls", `J|CALL`, 1},
		count{"stores of four bytes", `MOVL \w+, .*\)$`, 1},
		count{"card marks", `MOVB \$1, .*\)$`, 1},
		count{"writes and fences", `MOV.*\)$|XCHG|LOCK|MFENCE`, 2})
	// The rest find the slot and its card, and have Go check the mutator for nil.
	if len(store) > 8 {
		t.Errorf("it takes %d instructions: %q", len(store), store)
	}
}

func TestOnArm64ACardMarkIsAByteStore(t *testing.T) {
	const readModifyWrite = `CAS|LDA?XR|STL?XR|SWP|LDADD|LDOR|LDCLR`
	functions := compile(t, "arm64", fixture)
	expectCounts(t, functions[fixturePrefix+"LoadWithNoBarrier"].inlined(),
		count{"acquiring loads", `LDARW`, 1},
		count{"calls", `CALL`, 0})
	expectCounts(t, functions[fixturePrefix+"StoreWithCardBarrier"].inlined(),
		count{"releasing stores", `STLRW`, 1},
		count{"plain card marks, for cards that only pauses read", `MOVB \w+, \(R\d+\)`, 1},
		count{"releasing card marks, for the others", `CALL ` + module + storeRelease, 1},
		count{"calls", `CALL`, 1},
		count{"atomic updates", readModifyWrite, 0})
}

func TestWorkloadsCallNoFastPath(t *testing.T) {
	fastPath := regexp.MustCompile(`^mutator\.(inline|inlineRef|\(\*Mutator\)\.(load|store|allocate|allocateArray|(Load|Store)(Element)?)|\(?\*?Fast\[.*)$|` +
		`\.(load|store|allocate|allocateArray)\.func`)
	for _, arch := range []string{"amd64", "arm64"} {
		operations := 0
		for name, function := range compile(t, arch, "../workload/...") {
			if !strings.HasPrefix(name, "workload") {
				continue
			}
			if strings.HasSuffix(name, ".Op") {
				operations++
			}
			if called := slices.DeleteFunc(function.mentions(), func(s string) bool { return !fastPath.MatchString(s) }); len(called) > 0 {
				t.Errorf("%s on %s calls %s", name, arch, called)
			}
		}
		if operations == 0 {
			t.Errorf("the listing for %s has no Op method", arch)
		}
	}
}
