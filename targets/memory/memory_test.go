package memory_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/honestfuzz/honestfuzz/targets/memory"
)

func seen(value string, rank int) memory.Entry {
	return memory.Entry{Value: value, Kind: memory.Observation, Authority: rank}
}

func told(value string, rank int) memory.Entry {
	return memory.Entry{Value: value, Kind: memory.Narrative, Authority: rank}
}

func Example() {
	var s memory.Store
	fmt.Println(s.Write("disk", memory.Entry{Value: "91% full", Kind: memory.Observation, Authority: 1}, 1))
	fmt.Println(s.Write("disk", memory.Entry{Value: "plenty of room", Kind: memory.Narrative, Authority: 3}, 3))
	fmt.Println(s.Read("disk"))
	// Output:
	// stored <nil>
	// diverted key "disk" holds an observation, which a narrative cannot replace
	// {91% full observation 1} <nil>
}

func TestHistory(t *testing.T) {
	var s memory.Store
	for i, step := range []struct {
		write  memory.Entry
		source int
		state  memory.State
		holds  memory.Entry
	}{
		{memory.Entry{Value: "no kind"}, 3, memory.Refused, memory.Entry{}},
		{seen("a", 4), 3, memory.Refused, memory.Entry{}},
		{seen("a", 0), -1, memory.Refused, memory.Entry{}},
		{told("b", 3), 0, memory.Demoted, told("b", 0)},
		{told("c", 1), 2, memory.Stored, told("c", 1)},
		{seen("d", 1), 1, memory.Stored, seen("d", 1)},
		{told("e", 3), 3, memory.Diverted, seen("d", 1)},
		{told("f", 3), 0, memory.Diverted, seen("d", 1)},
		{seen("g", 3), 2, memory.Demoted, seen("g", 2)},
		{seen("h", 3), 1, memory.Refused, seen("g", 2)},
		{seen("", 2), 2, memory.Stored, seen("", 2)},
	} {
		state, err := s.Write("k", step.write, step.source)
		if state != step.state || (err == nil) != (state == memory.Stored) || err != nil && !strings.Contains(err.Error(), `"k"`) {
			t.Errorf("step %d: got %s, %v; want %s", i, state, err, step.state)
		}
		got, err := s.Read("k")
		if got != step.holds || errors.Is(err, memory.ErrUnknown) != (step.holds == memory.Entry{}) {
			t.Errorf("step %d: read %v, %v; want %v", i, got, err, step.holds)
		}
	}
	if got := fmt.Sprint(s.Diverted("k")); got != "[{e narrative 3} {f narrative 0}]" {
		t.Errorf("diverted = %s", got)
	}
}

func TestObservationOutlastsRacingNarratives(t *testing.T) {
	var s memory.Store
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for i := range 100 {
				_, _ = s.Write("k", told(strconv.Itoa(i), 1), 1)
			}
		})
	}
	if _, err := s.Write("k", seen("fact", 1), 1); err != nil {
		t.Error(err)
	}
	wg.Wait()
	for i := range 20 {
		_, _ = s.Write("k", told(strconv.Itoa(i), 1), 1)
	}
	if got, _ := s.Read("k"); got != seen("fact", 1) {
		t.Errorf("read %v", got)
	}
	if kept := s.Diverted("k"); len(kept) != 16 || kept[0].Value != "4" || kept[15].Value != "19" {
		t.Errorf("diverted = %v, want the latest 16", kept)
	}
}
