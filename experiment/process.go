package experiment

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"example.com/gclab/metrics"
	"example.com/gclab/result"
	"example.com/gclab/sched"
)

// The parent writes one request to the child's standard input, and closes that
// to interrupt it, so a child also ends when its parent is killed. The child
// answers on a descriptor of its own, which a workload's prints cannot garble.
const answerDescriptor = 3

// pipeSize is what a pipe takes in one write.
const pipeSize = 64 << 10

// killDelay is how long an interrupted child has to send its partial result.
const killDelay = 10 * time.Second

type request struct {
	Spec     result.Spec
	Observed bool
}

// answer has one field set. A result or a failure is the last.
type answer struct {
	Owned     []sched.Core    `json:",omitempty"`
	Began     *time.Time      `json:",omitempty"`
	Event     *metrics.Event  `json:",omitempty"`
	Latencies *latencies      `json:",omitempty"`
	Sample    *result.Sample  `json:",omitempty"`
	Result    *result.Result  `json:",omitempty"`
	Failure   *result.Failure `json:",omitempty"`
}

type latencies struct {
	Until       result.Seconds
	Nanoseconds result.Histogram
}

// Process does each run in a process of its own, so that none inherits
// another's pages, threads or Go heap.
type Process struct {
	// Path and Args start a program that calls [Catalog.RunForParent].
	Path string
	Args []string
	// Name, if set, is what the program is told that it is called.
	Name string
	// Output is given whatever the program prints. It may be nil.
	Output io.Writer
	// MakeWay keeps the threads of the calling process off the mutators' cores while a run lasts.
	MakeWay bool
}

// Run is [Catalog.RunAlone] in a new process. A run that fails gives a [*result.Failure].
func (p Process) Run(ctx context.Context, spec result.Spec, observer result.Observer) (*result.Result, error) {
	answers, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer answers.Close()
	child, err := p.start(ctx, request{spec, observer != nil}, childEnd)
	var last answer
	if err == nil {
		last = p.relay(answers, observer)
		err = child.Wait()
	}
	switch {
	case last.Failure != nil:
		return nil, last.Failure
	case last.Result != nil && last.Result.Partial:
		return last.Result, ErrInterrupted
	case last.Result != nil:
		return last.Result, nil
	case ctx.Err() != nil:
		return nil, ErrInterrupted
	}
	return nil, fmt.Errorf("the run's process gave no result: %w", cmp.Or(err, io.ErrUnexpectedEOF))
}

func (p Process) start(ctx context.Context, r request, answers *os.File) (*exec.Cmd, error) {
	defer answers.Close() // the child has its own copy
	text, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	child := exec.CommandContext(ctx, p.Path, p.Args...)
	child.Args[0] = cmp.Or(p.Name, p.Path)
	child.Stdout, child.Stderr, child.ExtraFiles = p.Output, p.Output, []*os.File{answers}
	// In its own group, the child hears of Ctrl-C once, from its parent.
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	requests, err := child.StdinPipe()
	if err != nil {
		return nil, err
	}
	child.Cancel, child.WaitDelay = requests.Close, killDelay
	if err := child.Start(); err != nil {
		return nil, err
	}
	_, _ = requests.Write(text) // a child that does not get it gives no result, and Wait says why
	return child, nil
}

// relay passes a child's answers to the observer, and returns the last.
func (p Process) relay(answers io.Reader, observer result.Observer) answer {
	for decoder := json.NewDecoder(bufio.NewReaderSize(answers, pipeSize)); ; {
		var a answer
		switch err := decoder.Decode(&a); {
		case err != nil:
			return answer{}
		case a.Owned != nil:
			if p.MakeWay {
				defer sched.KeepOff(a.Owned)()
			}
		case a.Began != nil:
			observer.Begin(*a.Began)
		case a.Sample != nil:
			observer.Sample(*a.Sample)
		case a.Event != nil:
			observer.Event(*a.Event)
		case a.Latencies != nil:
			observer.Latencies(a.Latencies.Until, a.Latencies.Nanoseconds)
		default:
			return a
		}
	}
}

// RunForParent is the other end of [Process.Run]. It does the run that the
// parent asks for, and returns an error only if it cannot talk to a living parent.
func (c Catalog) RunForParent(ctx context.Context) error {
	var r request
	if err := json.NewDecoder(os.Stdin).Decode(&r); err != nil {
		return fmt.Errorf("reading the parent's request: %w", err)
	}
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // any end of the input means the same
		interrupt()
	}()
	answers := os.NewFile(answerDescriptor, "answers")
	defer answers.Close()
	toParent := uplink{bufio.NewWriterSize(answers, pipeSize)}
	var observer result.Observer
	if r.Observed {
		observer = toParent
	}
	measured, err := c.run(ctx, r.Spec, observer, true, func(own []sched.Core) { _ = toParent.send(answer{Owned: own}) })
	last := answer{Result: measured}
	if err != nil && !errors.Is(err, ErrInterrupted) {
		last = answer{Failure: &result.Failure{Kind: KindOf(err), Message: err.Error()}}
	}
	// A broken pipe means that the parent was killed, and nobody is left to tell.
	if err := toParent.send(last); !errors.Is(err, syscall.EPIPE) {
		return err
	}
	return nil
}

// uplink is the observer in a child. A failed write shows when the result is sent.
type uplink struct{ pipe *bufio.Writer }

func (u uplink) Begin(started time.Time) { _ = u.send(answer{Began: &started}) }

// Event leaves the event for the next sample to send: waking the parent for each would slow the run.
func (u uplink) Event(e metrics.Event) { _ = json.NewEncoder(u.pipe).Encode(answer{Event: &e}) }

func (u uplink) Sample(s result.Sample) { _ = u.send(answer{Sample: &s}) }

func (u uplink) Latencies(until result.Seconds, h result.Histogram) {
	_ = u.send(answer{Latencies: &latencies{until, h}})
}

func (u uplink) send(a answer) error {
	return cmp.Or(json.NewEncoder(u.pipe).Encode(a), u.pipe.Flush())
}
