package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	bars "github.com/jedib0t/go-pretty/v6/progress"
	"golang.org/x/term"

	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// redrawInterval is long, since drawing takes a core from the run being measured.
const redrawInterval = 250 * time.Millisecond

// progress tells which run is under way: on a terminal with a bar, elsewhere with a line for each.
type progress struct {
	out io.Writer
	// total is 0 if it is not known.
	begun, total int
	// outlook follows the count, where a narrow bar does not cut it off.
	outlook string
	// bar is nil if out is not a terminal.
	bar     *bars.Tracker
	drawing sync.WaitGroup
}

func startProgress(out io.Writer, total int) *progress {
	p := &progress{out: out, total: total}
	if !isTerminal(out) {
		return p
	}
	p.bar = &bars.Tracker{Total: int64(total), RemoveOnCompletion: true}
	writer := bars.NewWriter()
	writer.SetOutputWriter(out)
	writer.SetAutoStop(true)
	writer.SetUpdateFrequency(redrawInterval)
	writer.SetMessageLength(56)
	writer.SetTrackerLength(12)
	writer.SetTrackerPosition(bars.PositionRight)
	style := writer.Style()
	style.Chars = bars.StyleCharsBlocks
	style.Visibility.Value, style.Visibility.Percentage = false, false
	style.Options.Separator, style.Options.TimeInProgressPrecision = " ", time.Second
	writer.AppendTracker(p.bar)
	p.drawing.Go(writer.Render)
	return p
}

func loopOf(spec result.Spec) string {
	if spec.Rate > 0 {
		return "open loop"
	}
	return "closed loop"
}

func (p *progress) begin(what string) {
	count := fmt.Sprintf("Run %d", p.begun+1)
	if p.total > 0 {
		count += fmt.Sprintf(" of %d", p.total)
	}
	message := fmt.Sprintf("%s%s: %s", count, p.outlook, words.Plain(what))
	if p.bar == nil {
		fmt.Fprintln(p.out, message)
	} else {
		p.bar.SetValue(int64(p.begun))
		p.bar.UpdateMessage(message)
	}
	p.begun++
}

// end returns once the bar has been erased.
func (p *progress) end() {
	if p.bar != nil {
		p.bar.MarkAsDone()
		p.drawing.Wait()
		clearLine(p.out)
	}
}

// clearLine removes the "^C" that a terminal echoes, and any of the bar that it displaced.
func clearLine(out io.Writer) {
	if isTerminal(out) {
		fmt.Fprint(out, "\r\x1b[J")
	}
}

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
