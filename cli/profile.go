package cli

import (
	"bytes"
	"errors"
	"runtime/pprof"

	"github.com/spf13/pflag"
)

// cpuProfile is a flag for a command that does its run in this process.
type cpuProfile struct{ destination }

func (e *exports) addCPUProfile(flags *pflag.FlagSet) cpuProfile {
	p := cpuProfile{addDestination(flags, "cpu-profile", "save a profile of the whole run, for go tool pprof")}
	e.others = append(e.others, p.destination)
	return p
}

func (p cpuProfile) check() error {
	switch {
	case !p.given:
		return nil
	case p.value == standardOutput:
		return errors.New("--cpu-profile needs a file, since a profile is not text")
	}
	return probe(p.value)
}

// around does work, under the profiler if the flag was given. The work says whether its profile is worth saving.
func (p cpuProfile) around(work func() (keep bool)) error {
	if !p.given {
		work()
		return nil
	}
	var profile bytes.Buffer
	err := pprof.StartCPUProfile(&profile)
	keep := work()
	if err != nil {
		return err
	}
	if pprof.StopCPUProfile(); !keep {
		return nil
	}
	return save(p.value, profile.Bytes())
}
