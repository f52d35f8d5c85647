package jvmlog

import (
	"testing"

	"example.com/gclab/heap"
)

func TestTheWidthOfReferencesIsWhatTheLogSays(t *testing.T) {
	for name, want := range map[string]heap.Size{"g1-25.log": 4, "serial-11.log": 4, "zgc-21.log": 0} {
		logs, err := Load("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		if got := logs[0].Annotated().ReferenceSize(); got != want {
			t.Errorf("%s has references of %d bytes, want %d", name, got, want)
		}
	}
}
