package render

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/harness"
)

// These tests run on synctest's clock, which moves only when all else waits.

func TestProgressIsSilentOnAShortRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var buf bytes.Buffer
		p := NewProgress(&buf)
		p.Update(harness.Progress{Done: 1, Total: 2})
		time.Sleep(9 * time.Second)
		p.Done()
		p.Done()
		time.Sleep(time.Hour)
		if buf.Len() > 0 {
			t.Errorf("it wrote %q", buf.String())
		}
	})
}

func TestProgressWritesFewPlainLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var buf bytes.Buffer
		p := NewProgress(&buf)
		time.Sleep(10500 * time.Millisecond)
		for done := 1; done <= 1500; done++ {
			p.Update(harness.Progress{Done: done, Total: 1500, Findings: done / 500})
			time.Sleep(100*time.Millisecond + time.Nanosecond)
		}
		p.Update(harness.Progress{Reducing: true, Done: 1, Total: 3, Findings: 3})
		time.Sleep(time.Minute)
		p.Done()
		want := []string{
			"starting: 10s",
			"running: 95 of 1,500 pairs, 0 findings, 20s, about 4m56s left",
			"running: 295 of 1,500 pairs, 0 findings, 40s, about 2m43s left",
			"running: 695 of 1,500 pairs, 1 finding, 1m20s, about 1m33s left",
			"running: 1,295 of 1,500 pairs, 2 findings, 2m20s, about 22s left",
			"reducing: 1 of 3 findings, 3m20s",
			"",
		}
		if diff := cmp.Diff(want, strings.Split(buf.String(), "\n")); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func BenchmarkProgressUpdate(b *testing.B) {
	p := NewProgress(io.Discard)
	defer p.Done()
	for b.Loop() {
		p.Update(harness.Progress{Done: 1, Total: 2})
	}
}
