package score_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/honestfuzz/honestfuzz/targets/score"
)

func Example() {
	samples := []any{0.5, "0.9", 1, nil}
	if s, err := score.Mean(samples, 2); err == nil {
		fmt.Printf("%+v\n", *s)
	}
	fmt.Println(score.Mean(samples, 3))
	// Output:
	// {Value:0.75 Used:2 Dropped:2}
	// <nil> insufficient samples: 2 of 4 usable, need at least 3
}

func TestRefuses(t *testing.T) {
	unusable := []any{true, "1", nil, math.NaN(), math.Inf(1), float32(math.Inf(-1)), []any{1}, json.Number("NaN"), json.Number("x")}
	for _, tt := range []struct {
		samples []any
		least   int
	}{{nil, 1}, {nil, 0}, {nil, -1}, {[]any{1, 2}, 3}, {unusable, 1}} {
		if s, err := score.Mean(tt.samples, tt.least); s != nil || !errors.Is(err, score.ErrInsufficient) {
			t.Errorf("Mean(%v, %d) = %v, %v", tt.samples, tt.least, s, err)
		}
	}
}

func TestMean(t *testing.T) {
	const huge = math.MaxFloat64
	for _, tt := range []struct {
		samples []any
		want    score.Score
	}{
		{[]any{0}, score.Score{Used: 1}},
		{[]any{int8(-1), uint(2), float32(3), json.Number("4"), time.Duration(7)}, score.Score{Value: 3, Used: 5}},
		{[]any{2, false, 4}, score.Score{Value: 3, Used: 2, Dropped: 1}},
		{[]any{0.1, 0.1, 0.1}, score.Score{Value: 0.1, Used: 3}},
		{[]any{huge, huge, huge}, score.Score{Value: huge, Used: 3}},
		{[]any{huge, huge, -huge, -huge}, score.Score{Used: 4}},
	} {
		if s, err := score.Mean(tt.samples, tt.want.Used); err != nil || *s != tt.want {
			t.Errorf("Mean(%v) = %v, %v; want %v", tt.samples, s, err, tt.want)
		}
	}
}
