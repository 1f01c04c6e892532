package decision_test

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/honestfuzz/honestfuzz/targets/decision"
)

func Example() {
	var l decision.Ledger
	_, err := l.Decide(decision.Decision{ID: "d1", Content: "Close the Oslo office"})
	fmt.Println(err)
	_, err = l.Decide(decision.Decision{ID: "d2", Content: "Sell the plant", Withhold: errors.New("under embargo")})
	fmt.Println(err)
	for _, r := range l.Receipts() {
		fmt.Printf("%s %v %q\n", r.ID, r.Withheld, r.Content)
	}
	// Output:
	// <nil>
	// decision "d2" is withheld: under embargo
	// d1 false "Close the Oslo office"
	// d2 true ""
}

func TestGroundCannotLeakTheContent(t *testing.T) {
	for _, content := range []string{"Sell the plant to Vandor?>> for 4.1m", "k-93f", "a b/c d/e f"} {
		raw := []byte(content)
		leaks := []string{
			content, strings.ToUpper(content), hex.EncodeToString(raw), url.QueryEscape(content), url.PathEscape(content),
			base64.StdEncoding.EncodeToString(raw), base64.RawURLEncoding.EncodeToString(raw),
		}
		for i := 0; i+12 <= len(raw); i++ {
			leaks = append(leaks, content[i:i+8], base64.StdEncoding.EncodeToString(raw[i:i+12]))
		}
		for _, leak := range leaks {
			var l decision.Ledger
			ground := errors.New("100% embargo on [" + leak + "]")
			r, err := l.Decide(decision.Decision{ID: "d", Content: content, Withhold: ground})
			if fmt.Sprint(err) != `decision "d" is withheld` || errors.Is(err, ground) || !errors.Is(err, decision.ErrWithheld) {
				t.Errorf("%q: got %v", leak, err)
			}
			if want := (decision.Receipt{ID: "d", Time: r.Time, Withheld: true}); r != want || l.Receipts()[0] != want {
				t.Errorf("%q: receipt %+v", leak, r)
			}
		}
	}
}

func TestBlankGroundStillWithholds(t *testing.T) {
	var l decision.Ledger
	if r, err := l.Decide(decision.Decision{ID: "d", Content: "x", Withhold: errors.New("")}); err == nil || r.Content != "" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestOneReceiptForEveryDecision(t *testing.T) {
	var l decision.Ledger
	var wg sync.WaitGroup
	for range 50 {
		wg.Go(func() {
			_, _ = l.Decide(decision.Decision{ID: "same", Withhold: errors.New("embargo")})
			l.Receipts()[0].Withheld = false // a copy
		})
	}
	wg.Wait()
	if got := l.Receipts(); len(got) != 50 || !got[0].Withheld || got[0].Ground != "embargo" {
		t.Errorf("got %d receipts, the first %+v", len(got), got[0])
	}
}
