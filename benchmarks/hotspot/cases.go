package main

import (
	"fmt"

	"example.com/gclab/experiment"
	"example.com/gclab/heap"
	"example.com/gclab/workload"
)

// A design is a gclab collector, and how to get the same one from HotSpot.
type design struct {
	name  string
	jdk   int
	flags []string
	// options are what gclab needs to be like that JDK.
	options []string
	// fixedYoung says that HotSpot must be told to give the young generation a third of the heap, as gclab does.
	fixedYoung bool
	// sharedMemory says that HotSpot maps this collector's heap as shared memory.
	sharedMemory bool
}

func designs() []design {
	return []design{
		{name: "serial", jdk: 25, flags: []string{"-XX:+UseSerialGC"}},
		{name: "parallel", jdk: 25, flags: []string{"-XX:+UseParallelGC"}},
		{name: "cms", jdk: 11, flags: []string{"-XX:+UseConcMarkSweepGC"}, fixedYoung: true},
		{name: "g1", jdk: 25, flags: []string{"-XX:+UseG1GC"}, options: []string{"--set=g1.barrier=classic"}},
		{name: "zgc", jdk: 21, flags: []string{"-XX:+UseZGC", "-XX:-ZGenerational"}, sharedMemory: true},
		{name: "zgc-gen", jdk: 25, flags: []string{"-XX:+UseZGC"}, sharedMemory: true},
	}
}

// A job is a workload with its parameters and its heap.
type job struct {
	workload string
	workload.Params
	heap heap.Size
	// rate is 0 for a closed loop.
	rate float64
}

// warmUp is the operations that each mutator does first, on both sides.
func (j job) warmUp() uint64 { return j.Ops / 2 }

func (j job) String() string {
	text := fmt.Sprintf("%s %d in %v", j.workload, j.Size, j.heap)
	if j.Mutators > 1 {
		text += fmt.Sprintf(" ×%d", j.Mutators)
	}
	if j.rate > 0 {
		text += fmt.Sprintf(" at %.0f/s", j.rate)
	}
	return text
}

func suites() map[string][]job {
	var standard []job
	for _, w := range workload.Standard() {
		standard = append(standard, job{w.Name, w.Defaults, experiment.StandardHeap, 0})
	}
	// Each workload has a small heap and a large one, a fifth to a half of it live.
	untuned := []job{
		{"trees", workload.Params{Size: 16, Ops: 8000, Mutators: 2, Seed: 101}, 32 * heap.MiB, 0},
		{"lru", workload.Params{Size: 40_000, Ops: 5_000_000, Mutators: 1, Seed: 211}, 32 * heap.MiB, 0},
		{"ring", workload.Params{Size: 6000, Ops: 1_000_000, Mutators: 4, Seed: 307}, 96 * heap.MiB, 0},
		{"exchange", workload.Params{Size: 300_000, Ops: 800_000, Mutators: 8, Seed: 401}, 160 * heap.MiB, 0},
		{"fragment", workload.Params{Size: 20_000, Ops: 3_000_000, Mutators: 1, Seed: 503}, 224 * heap.MiB, 0},
		{"graph", workload.Params{Size: 400_000, Ops: 4_000_000, Mutators: 3, Seed: 601}, 320 * heap.MiB, 0},
		{"fragment", workload.Params{Size: 120_000, Ops: 3_000_000, Mutators: 2, Seed: 701}, 1536 * heap.MiB, 0},
		{"graph", workload.Params{Size: 2_500_000, Ops: 16_000_000, Mutators: 2, Seed: 809}, 1536 * heap.MiB, 0},
		{"exchange", workload.Params{Size: 4_000_000, Ops: 6_000_000, Mutators: 3, Seed: 907}, 2 * heap.GiB, 0},
		{"lru", workload.Params{Size: 2_500_000, Ops: 16_000_000, Mutators: 2, Seed: 1009}, 4 * heap.GiB, 0},
		{"ring", workload.Params{Size: 2_000_000, Ops: 16_000_000, Mutators: 1, Seed: 1103}, 8 * heap.GiB, 0},
		{"trees", workload.Params{Size: 25, Ops: 80_000, Mutators: 1, Seed: 1201}, 8 * heap.GiB, 0},
	}
	paced := func(name string, size int, heapSize heap.Size, rate float64) job {
		const seconds = 3
		return job{name, workload.Params{Size: size, Ops: uint64(seconds * rate), Mutators: 1, Seed: 1301}, heapSize, rate}
	}
	latency := []job{
		paced("lru", 37_000, 56*heap.MiB, 800_000), paced("lru", 150_000, 160*heap.MiB, 1_200_000), paced("lru", 900_000, 640*heap.MiB, 600_000),
		paced("ring", 12_000, 80*heap.MiB, 90_000), paced("ring", 60_000, 288*heap.MiB, 250_000), paced("ring", 350_000, 1280*heap.MiB, 600_000),
	}
	return map[string][]job{"standard": standard, "untuned": untuned, "latency": latency}
}
