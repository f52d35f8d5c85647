package sched

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// privateLocks stands in for the system's folders, which other tests' runs may be holding.
func privateLocks(t *testing.T, cores []Core) coreFolders {
	folders := coreFolders(t.TempDir())
	for _, core := range cores {
		if err := os.MkdirAll(filepath.Join(folders.of(core), "topology"), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	return folders
}

func TestRunsClaimDifferentCoresAndWholeOnesFirst(t *testing.T) {
	allowed := []Core{1000, 1001, 1002, 1003, 1004, 1005}
	folders := privateLocks(t, allowed)
	for _, core := range allowed {
		pair := strconv.Itoa(int(core&^1)) + "-" + strconv.Itoa(int(core|1))
		if err := os.WriteFile(filepath.Join(folders.of(core), siblingsFile), []byte(pair+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(count int, want []Core, claimed bool) claims {
		got, held, err := folders.claim(allowed, count)
		if t.Cleanup(held.release); !slices.Equal(got, want) || (len(held) > 0) != claimed || err != nil {
			t.Errorf("got %v with %d claims and %v, want %v", got, len(held), err, want)
		}
		return held
	}
	first := expect(2, []Core{1000, 1002}, true)
	expect(3, []Core{1004, 1001, 1003}, true)
	expect(2, []Core{1005, 1000}, false)
	first.release()
	expect(2, []Core{1000, 1002}, true)
}

// onThread runs body on a goroutine that may keep its thread, and returns where it could run at the end.
func onThread(body func()) []Core {
	found := make(chan []Core)
	go func() {
		body()
		cores, _ := allowedCores()
		found <- cores
	}()
	return <-found
}

func TestMutatorsGetTheirCoresAndTheProcessIsPutBack(t *testing.T) {
	allowed, _ := allowedCores()
	processors := runtime.GOMAXPROCS(0)
	for _, concurrent := range []int{1, Allowed()} {
		s := dedicate(privateLocks(t, allowed), 0, 1)
		s.Arrange(concurrent, concurrent)
		mutator := onThread(func() {
			seat := s.BecomeMutator(0, true)
			for turn := range 1000 {
				seat.Spin(2 * renewalInterval * time.Duration(turn))
			}
		})
		worker, other := onThread(s.BecomeWorker), onThread(func() {})
		shared := slices.ContainsFunc(mutator, func(c Core) bool { return slices.Contains(worker, c) || slices.Contains(other, c) })
		if want := map[bool]Placement{false: Bound, true: Crowded}[concurrent == s.count]; s.Placement() != want || shared != (want == Crowded) {
			t.Errorf("%s, with the mutator on %v, a worker on %v and others on %v", s.Placement(), mutator, worker, other)
		}
		s.Release()
		if after := onThread(func() {}); !slices.Equal(after, allowed) || runtime.GOMAXPROCS(0) != processors {
			t.Errorf("the process was left on %v, with GOMAXPROCS %d", after, runtime.GOMAXPROCS(0))
		}
	}
}

func TestARunKeepsToItsCoresWhetherOrNotItCanClaimThem(t *testing.T) {
	allowed, _ := allowedCores()
	busy := privateLocks(t, allowed)
	_, held, _ := busy.claim(allowed, len(allowed))
	defer held.release()
	for folders, want := range map[coreFolders]Placement{busy: Taken, privateLocks(t, nil): Unsupported, privateLocks(t, allowed): Bound} {
		s := dedicate(folders, 1, 1)
		s.Arrange(0, 0)
		if cores := onThread(func() {}); s.Placement() != want || len(cores) != 1 || s.Cores() != 1 {
			t.Errorf("%s on %v, want %s on one core", s.Placement(), cores, want)
		}
		s.Release()
	}
}

func TestAPausesWorkersAreOnSeparateCoresWhereverItsLeaderIs(t *testing.T) {
	allowed, _ := allowedCores()
	s := dedicate(privateLocks(t, allowed), 0, 1)
	defer s.Release()
	s.Arrange(s.count, 1)
	team, joined, over := s.NewTeam(s.count), make(chan struct{}), make(chan struct{})
	defer close(over)
	for index := 1; index < s.count; index++ {
		go func() {
			team.Join(index)
			joined <- struct{}{}
			<-over
		}()
		<-joined
	}
	for _, leader := range append(s.cores, s.cores[0]) {
		onThread(func() {
			runtime.LockOSThread()
			_ = confine(thisThread, []Core{leader})
			team.Lead()
			defer team.Dismiss()
			for index := 1; index < s.count; index++ {
				var set unix.CPUSet
				if err := unix.SchedGetaffinity(int(team.helpers[index].Load()), &set); err != nil || set.Count() != 1 || set.IsSet(int(leader)) {
					t.Errorf("helper %d may run on the leader's core %d, or on several: %v", index, leader, err)
				}
			}
		})
	}
}

func TestAGuestChangesNothing(t *testing.T) {
	allowed, _ := allowedCores()
	processors, s := runtime.GOMAXPROCS(0), Guest(1)
	s.Arrange(8, 1)
	if cores := onThread(func() { s.BecomeMutator(0, true) }); !slices.Equal(cores, allowed) || runtime.GOMAXPROCS(0) != processors {
		t.Errorf("a mutator is on %v, and GOMAXPROCS is %d", cores, runtime.GOMAXPROCS(0))
	}
}
