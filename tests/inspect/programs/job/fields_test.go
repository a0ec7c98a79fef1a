package job

import (
	"slices"
	"testing"
)

func BenchmarkTotal(b *testing.B) {
	records := slices.Repeat([]string{"ada,lovelace,1815,london"}, 100)
	for b.Loop() {
		Total(records)
	}
}
