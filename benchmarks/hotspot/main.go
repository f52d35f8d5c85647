// Command hotspot runs the standard workloads on gclab and on real HotSpot, under
// the same designs and heaps, and prints gclab ÷ HotSpot with 95% intervals.
//
// Every run has its own process, and the sides take turns. A case counts only if
// all its runs give one checksum. README.md defines the measures.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
	"github.com/spf13/pflag"
)

func main() {
	o, err := parseOptions(os.Args[1:])
	if err == nil {
		err = benchmark(o)
	}
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "hotspot:", err)
		os.Exit(1)
	}
}

func benchmark(o options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	scratch, err := os.MkdirTemp("", "gclab-hotspot-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	if o.bench == "" {
		o.bench = filepath.Join(scratch, "bench")
		if _, _, err := execute(ctx, "go", "build", "-o", o.bench, "example.com/gclab/cmd/bench"); err != nil {
			return err
		}
	}
	lab, jvm := newGclab(o.bench), hotSpot{o.jdks, scratch}
	available, err := lab.collectors(ctx)
	if err != nil {
		return err
	}
	chosen, err := chooseDesigns(o.collectors, available)
	if err != nil {
		return err
	}
	if len(chosen) == 0 {
		return fmt.Errorf("%s has none of HotSpot's collectors", o.bench)
	}
	var heading strings.Builder
	fmt.Fprintf(&heading, "gclab ÷ HotSpot on %d cores, with --repeat %d. Brackets hold 95%% intervals; ~ marks no clear difference.\n\n", runtime.NumCPU(), o.repeats)
	for _, d := range chosen {
		version, err := jvm.install(ctx, d.jdk, os.Stderr)
		if err != nil {
			return err
		}
		fmt.Fprintf(&heading, "- %s: %s, %s, against %s\n", d.name, version, strings.Join(d.flags, " "),
			strings.Join(append([]string{fmt.Sprint("--huge-pages=", lab.hugePages(d))}, d.options...), " "))
	}
	if err := jvm.compile(ctx, chosen[0].jdk); err != nil {
		return err
	}
	board := &scoreboard{out: os.Stdout, file: o.markdown, heading: heading.String()}
	return board.fill(ctx, contest{[sides]runner{lab.run, jvm.run}, o.repeats, o.limit}, chosen, o.jobs)
}

// scoreboard shows each row as it comes, and keeps them all in a file if it has one.
type scoreboard struct {
	out           io.Writer
	file, heading string
	rows          []row
}

// fill runs every case. One that fails does not stop the others.
func (b *scoreboard) fill(ctx context.Context, c contest, chosen []design, jobs []job) error {
	if err := b.show(b.heading); err != nil {
		return err
	}
	failed := 0
	for _, d := range chosen {
		var outcomes []outcome
		for _, j := range jobs {
			o := c.hold(ctx, d, j)
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if outcomes = append(outcomes, o); o.err != nil {
				failed++
			}
			if err := b.add(o.row()); err != nil {
				return err
			}
		}
		if err := b.add(summary(outcomes)); err != nil {
			return err
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d cases failed", failed, len(chosen)*len(jobs))
	}
	return nil
}

func (b *scoreboard) add(r row) error {
	b.rows = append(b.rows, r)
	return b.show(r.String())
}

func (b *scoreboard) show(text string) error {
	if _, err := fmt.Fprintln(b.out, text); err != nil || b.file == "" {
		return err
	}
	return renameio.WriteFile(b.file, []byte(b.heading+"\n"+markdown(b.rows)), 0o644)
}
