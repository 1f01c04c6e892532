package toolset_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/honestfuzz/honestfuzz/targets/registry"
	"github.com/honestfuzz/honestfuzz/targets/toolset"
)

func pass(context.Context) error { return nil }

func proven(names ...string) *registry.Registry {
	r := new(registry.Registry)
	for _, name := range names {
		r.Register(name, pass)
	}
	r.Prove(context.Background())
	return r
}

func Example() {
	var proofs registry.Registry
	proofs.Register("search", func(context.Context) error { return nil })
	proofs.Register("shell", func(context.Context) error { return nil })
	proofs.Register("mail", func(context.Context) error { return errors.New("no SMTP host is set") })
	proofs.Prove(context.Background())

	configured := []string{"search", "shell", "mail", "calendar"}
	allowed := []string{"search", "mail", "calendar"}
	d := toolset.Describe(configured, allowed, &proofs)
	fmt.Println(d.Text)
	for _, refusal := range d.Withheld {
		fmt.Println(refusal)
	}
	// Output:
	// Available tools: search
	// "shell" is unavailable: it is not allowed
	// "mail" is unavailable: its probe failed: no SMTP host is set
	// "calendar" is unavailable
}

func TestDescribe(t *testing.T) {
	list := func(s string) []string { return strings.FieldsFunc(s, func(r rune) bool { return r == '|' }) }
	tests := []struct{ name, configured, allowed, proven, text, withheld string }{
		{"nothing", "", "a", "a", "No tools.", ""},
		{"empty allowlist", "a|b", "", "a|b", "No tools.", "a|b"},
		{"order and repeats", "b|a|b|c|c", "a|b|a", "a|b", "Available tools: b, a", "c"},
		{"prefix", "read|read_all", "read", "read|read_all", "Available tools: read", "read_all"},
		{"case", "Mail", "mail", "Mail", "No tools.", "Mail"},
		{"a tool named like the wording", "tools|a", "a", "a", "a", "tools"},
		{"and none left", "no", "", "", "", "no"},
		{"a name that reads as two", "a, b|c\nd", "a, b|c\nd", "a, b|c\nd", `Available tools: "a, b", "c\nd"`, ""},
	}
	for _, tt := range tests {
		d := toolset.Describe(list(tt.configured), list(tt.allowed), proven(list(tt.proven)...))
		var withheld []string
		for _, r := range d.Withheld {
			withheld = append(withheld, r.Name)
		}
		if d.Text != tt.text || !slices.Equal(withheld, list(tt.withheld)) {
			t.Errorf("%s: text %q, withheld %q; want %q, %q", tt.name, d.Text, withheld, tt.text, tt.withheld)
		}
	}
}

func TestNilRegistryProvesNothing(t *testing.T) {
	d := toolset.Describe([]string{"a"}, []string{"a"}, nil)
	if len(d.Advertised) != 0 || len(d.Withheld) != 1 || d.Withheld[0].Cause != nil {
		t.Errorf("got %+v", d)
	}
}

func TestFollowsTheRegistry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, tools := registry.Registry{Lifetime: time.Minute}, []string{"a"}
		r.Register("a", pass)
		r.Prove(t.Context())
		if d := toolset.Describe(tools, tools, &r); !slices.Equal(d.Advertised, tools) {
			t.Errorf("fresh proof: got %+v", d)
		}
		time.Sleep(time.Minute)
		if d := toolset.Describe(tools, tools, &r); len(d.Withheld) != 1 || !errors.Is(d.Withheld[0], registry.ErrExpired) {
			t.Errorf("expired proof: got %+v", d)
		}
	})
}

func TestTextAgreesWithTheListsUnderChange(t *testing.T) {
	r, tools := proven("mail"), []string{"mail"}
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(func() {
		for range 200 {
			r.Register("mail", pass)
			r.Prove(t.Context())
		}
	})
	for range 1000 {
		d := toolset.Describe(tools, tools, r)
		if len(d.Advertised)+len(d.Withheld) != 1 || strings.Contains(d.Text, "mail") != (len(d.Advertised) == 1) {
			t.Fatalf("got %+v", d)
		}
	}
}

func BenchmarkDescribeEight(b *testing.B) {
	tools := strings.Fields("search mail shell read write fetch calendar notes")
	r := proven(tools...)
	for b.Loop() {
		toolset.Describe(tools, tools[:6], r)
	}
}
