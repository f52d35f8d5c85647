package main

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/gclab/jvmlog"
	"example.com/gclab/result"
)

//go:embed *.java
var javaSources embed.FS

// hotSpot runs jobs on real JVMs.
type hotSpot struct {
	// jdks holds a folder for each major version, and classes the compiled workloads.
	jdks, classes string
}

func (h hotSpot) home(jdk int) string { return filepath.Join(h.jdks, strconv.Itoa(jdk)) }

func (h hotSpot) tool(jdk int, name string) string { return filepath.Join(h.home(jdk), "bin", name) }

// install gets a JDK if it is missing, and returns its version.
func (h hotSpot) install(ctx context.Context, jdk int, progress io.Writer) (string, error) {
	if _, err := os.Stat(h.tool(jdk, "java")); err != nil {
		fmt.Fprintf(progress, "Installing JDK %d in %s\n", jdk, h.home(jdk))
		_, _, err := execute(ctx, "micromamba", "create", "--yes", "--prefix", h.home(jdk),
			"--override-channels", "--channel", "conda-forge", fmt.Sprint("openjdk=", jdk))
		if err != nil {
			return "", fmt.Errorf("cannot install JDK %d (with --jdks DIR, your own in DIR/%[1]d is used): %w", jdk, err)
		}
	}
	output, _, err := execute(ctx, h.tool(jdk, "java"), "--version")
	version, _, _ := strings.Cut(string(output), "\n")
	if err == nil && !regexp.MustCompile(fmt.Sprintf(`^\S+ %d\b`, jdk)).MatchString(version) {
		err = fmt.Errorf("%s holds %q, not JDK %d", h.home(jdk), version, jdk)
	}
	return version, err
}

// compile runs javac apart, since a JVM that ran the source would count the compiler in its memory.
func (h hotSpot) compile(ctx context.Context, jdk int) error {
	if err := os.CopyFS(h.classes, javaSources); err != nil {
		return err
	}
	_, _, err := execute(ctx, h.tool(jdk, "javac"), "--release", "11", "-sourcepath", h.classes, filepath.Join(h.classes, "Driver.java"))
	return err
}

func (h hotSpot) run(ctx context.Context, d design, j job) (sample, error) {
	var young []string
	if d.fixedYoung {
		young = []string{fmt.Sprintf("-Xmn%d", j.heap/3)}
	}
	output, resident, err := execute(ctx, h.tool(d.jdk, "java"), slices.Concat(d.flags, young, []string{
		fmt.Sprintf("-Xms%d", j.heap), fmt.Sprintf("-Xmx%d", j.heap),
		"-XX:+AlwaysPreTouch", "-XX:+UseTransparentHugePages", "-Xlog:safepoint,gc", "-cp", h.classes, "Driver",
		j.workload, fmt.Sprint(j.Size), fmt.Sprint(j.Ops), fmt.Sprint(j.Mutators), fmt.Sprint(j.Seed), fmt.Sprint(j.warmUp()), fmt.Sprint(j.rate),
	})...)
	if err != nil {
		return sample{}, err
	}
	measured, err := readTimedPart(output)
	return sample{measured, resident}, err
}

// readTimedPart reads what Driver.java and its JVM printed. A pause is the total of a collector's safepoint.
func readTimedPart(output []byte) (*result.Result, error) {
	parts := regexp.MustCompile(`(?s)timed part starts(.*)timed part ends.*checksum ([0-9a-f]+) after (\d+ns) with p99 (\d+ns) and p99.9 (\d+ns)`).FindSubmatch(output)
	if parts == nil {
		return nil, fmt.Errorf("the JVM printed no result: %s", tail(output))
	}
	var times [3]result.Seconds
	for i, text := range parts[3:] {
		length, err := time.ParseDuration(string(text))
		if err != nil {
			return nil, err
		}
		times[i] = result.SecondsOf(length)
	}
	measured := &result.Result{Checksum: fmt.Sprintf("%016s", parts[2]), Seconds: times[0]}
	measured.Latency = &result.Latency{Summary: result.Summary{P99: times[1], P999: times[2]}}
	switch logs, err := jvmlog.Read("the JVM's log", bytes.NewReader(parts[1])); {
	case errors.Is(err, jvmlog.ErrNoPauses), errors.Is(err, jvmlog.ErrNotALog):
		// Nothing was collected in the timed part.
	case err != nil:
		return nil, err
	case logs[0].Unread.Count > 0:
		return nil, fmt.Errorf("cannot read %s", logs[0].Unread.Examples[0])
	default:
		measured.Events = logs[0].Result.Events
	}
	return measured, nil
}
