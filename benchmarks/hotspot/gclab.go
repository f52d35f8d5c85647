package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"

	"example.com/gclab/heap"
	"example.com/gclab/report"
	"example.com/gclab/result"
)

// gclab runs jobs through a built cmd/bench.
type gclab struct {
	program string
	// sharedHugePages says that the kernel gives huge pages to shared memory.
	sharedHugePages bool
}

func newGclab(program string) gclab {
	modes, _ := os.ReadFile("/sys/kernel/mm/transparent_hugepage/shmem_enabled") // no file, no huge pages
	return gclab{program, regexp.MustCompile(`\[(always|within_size|advise|force)]`).Match(modes)}
}

func (g gclab) collectors(ctx context.Context) ([]string, error) {
	listing, _, err := ask[report.Listing](ctx, g.program, "list")
	var names []string
	for _, c := range listing.Collectors {
		names = append(names, c.Name)
	}
	return names, err
}

// hugePages reports whether HotSpot can have them, since gclab may only then.
func (g gclab) hugePages(d design) bool { return !d.sharedMemory || g.sharedHugePages }

func (g gclab) run(ctx context.Context, d design, j job) (sample, error) {
	args := append([]string{"run",
		"--collector=" + d.name, "--workload=" + j.workload, fmt.Sprint("--size=", j.Size), fmt.Sprint("--ops=", j.Ops),
		fmt.Sprint("--mutators=", j.Mutators), fmt.Sprint("--seed=", j.Seed), fmt.Sprintf("--heap=%d", j.heap),
		"--pre-touch=true", fmt.Sprint("--huge-pages=", g.hugePages(d)), fmt.Sprint("--warm-up=", j.warmUp()),
	}, d.options...)
	if j.rate > 0 {
		args = append(args, fmt.Sprint("--rate=", j.rate))
	}
	measured, resident, err := ask[result.Result](ctx, g.program, args...)
	return sample{&measured, resident}, err
}

func ask[Answer report.Listing | result.Result](ctx context.Context, program string, args ...string) (answer Answer, resident heap.Size, err error) {
	output, resident, err := execute(ctx, program, append(args, "--json")...)
	if err == nil {
		err = json.Unmarshal(output, &answer)
	}
	return answer, resident, err
}
