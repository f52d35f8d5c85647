package cli

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"go.uber.org/atomic"
)

// signalEcho is how long further signals count as the first: timeout(1) sends
// one to its command and then another to the whole process group.
const signalEcho = 100 * time.Millisecond

// untilInterrupted returns a context that an interrupt, a SIGTERM or a closed terminal ends. A second one ends the program at once.
func untilInterrupted() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() { time.AfterFunc(signalEcho, stop) })
	return ctx, stop
}

// outliveReaders makes a write to a closed pipe an error. It would otherwise end the program before its files are saved.
func outliveReaders() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// checkedOutput remembers a failed write, so that no command can overlook one.
type checkedOutput struct {
	io.Writer
	err atomic.Error
}

func (o *checkedOutput) Write(text []byte) (int, error) {
	n, err := o.Writer.Write(text)
	if err != nil {
		o.err.Store(cannotWrite("standard output", err))
	}
	return n, err
}
