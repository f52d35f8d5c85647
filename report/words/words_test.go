package words

import (
	"testing"

	"example.com/gclab/result"
)

func TestTimesKeepThreeDigits(t *testing.T) {
	for seconds, want := range map[result.Seconds]string{
		0: "0", 42e-9: "42 ns", 1e-6: "1 µs", 0.00099996: "1 ms", 0.027349: "27.3 ms", 1.2: "1.2 s", 86400: "86,400 s",
	} {
		if got := Timespan(seconds); got != want {
			t.Errorf("%v is %q, want %q", seconds, got, want)
		}
	}
}
