package jvmlog

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkRead(b *testing.B) {
	var plain strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&plain, "[%.3fs][info][gc] GC(%d) Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(256M) %.3fms\n", float64(i)/100, i, float64(i*7919%5000)/1000)
	}
	texts := map[string]string{"plain": plain.String()}
	for _, name := range []string{"serial-25", "g1-25", "g1-21-decorated", "zgc-gen-25"} {
		_, collections, _ := strings.Cut(sample(b, name), "GC(0)")
		texts[name] = strings.Repeat(collections, 1000)
	}
	for name, text := range texts {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := Read(name, strings.NewReader(text)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
