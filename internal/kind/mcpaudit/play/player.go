package play

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/stepjson"
)

// A Player plays scripts one at a time, and spares them the wait for a server where it can.
//
// A [Server.Stateless] is kept running for the scripts that rig nothing under
// it. A script that comes again, as a finding does to be confirmed, gets a fresh one.
type Player struct {
	Server *Server

	kept *Stage
	// twin is the digest of the last script's twin, if it has one.
	twin [sha256.Size]byte
	// next brings a server that was started ahead of need, or nil.
	next chan *Stage
	stop context.CancelFunc
}

// Run plays a script that the guard has passed.
func (p *Player) Run(ctx context.Context, sc script.Script) (*script.Trace, error) {
	if p.mayShare(sc) {
		trace, err := p.share(ctx, sc)
		if err == nil {
			return trace, nil
		}
		p.retire()
		if ctx.Err() != nil {
			return nil, err
		}
	}
	st, err := p.fresh(ctx, sc)
	if err != nil {
		return nil, err
	}
	defer st.Close()
	return st.play(ctx, sc)
}

func digest(sc script.Script) [sha256.Size]byte {
	var text strings.Builder
	for _, st := range sc.Steps {
		text.WriteString(stepjson.Text(st))
	}
	return sha256.Sum256([]byte(text.String() + jsonvalue.Text(sc.Files)))
}

func (p *Player) mayShare(sc script.Script) bool {
	if !p.Server.Stateless.Load() {
		return false
	}
	own := digest(sc)
	isTwin := own == p.twin
	p.twin = digest(sc.Twin())
	if p.twin == own {
		clear(p.twin[:])
	}
	if sc.Has(script.Rig) || sc.Has(script.Restart) {
		return false
	}
	_, again := p.Server.played.LoadOrStore(own, true)
	return isTwin || !again
}

var errRemembers = errors.New("the server shows what an earlier case wrote")

// share plays a script on the server that is kept. After an error, the script is still to be played.
func (p *Player) share(ctx context.Context, sc script.Script) (*script.Trace, error) {
	var err error
	if p.kept == nil {
		p.kept, err = p.Server.Open(ctx, p.Server.Files, false)
		if err != nil {
			return nil, err
		}
		p.kept.Reusable = true
	}
	_, err = p.kept.Client(ctx)
	if err == nil {
		err = p.kept.Reset(ctx, sc.Files)
	}
	if err != nil {
		return nil, err
	}
	start, err := p.kept.Snapshot()
	if err != nil {
		return nil, err
	}
	trace, err := p.kept.play(ctx, sc)
	if err != nil {
		return nil, err
	}
	if trace.Unheld != "" { // the server may be gone
		p.retire()
	}
	own, seen := script.SetOf(jsonvalue.Text(sc.Steps)).Stems(), trace.After.Tokens.Stems()
	maps.Copy(own, start.Tokens.Stems())
	for _, a := range slices.Concat(trace.Answers...) {
		maps.Copy(seen, a.Shows().Stems())
	}
	if len(own.Among(seen.Sorted())) < len(seen) {
		return nil, errRemembers
	}
	return trace, nil
}

func (p *Player) retire() {
	if p.kept != nil {
		p.kept.Close()
		p.kept = nil
	}
}

// fresh returns a stage that no script has used. If a running server will do
// for this script, one is likely to for the next, and is started meanwhile.
func (p *Player) fresh(ctx context.Context, sc script.Script) (*Stage, error) {
	first := sc.Steps[0]
	if p.Server.URL != "" || p.Server.Stateless.Load() || sc.Salted() || !slices.Equal(sc.Files, p.Server.Files) ||
		!first.IsCall() && first.Kind != script.Start {
		return p.Server.Open(ctx, sc.Files, sc.Salted())
	}
	var st *Stage
	if p.next != nil {
		defer context.AfterFunc(ctx, p.stop)()
		st = <-p.next
		p.stop()
	}
	ahead, stop := context.WithCancel(context.WithoutCancel(ctx))
	next := make(chan *Stage, 1)
	p.next, p.stop = next, stop
	go func() { next <- p.started(ahead) }()
	if st == nil {
		return p.Server.Open(ctx, sc.Files, false)
	}
	return st, nil
}

// started returns a stage whose server runs, or nil: a script then meets the failure itself.
func (p *Player) started(ctx context.Context) *Stage {
	st, err := p.Server.Open(ctx, p.Server.Files, false)
	if err != nil {
		return nil
	}
	if _, err := st.Client(ctx); err != nil {
		st.Close()
		return nil
	}
	return st
}

// Close ends the servers that are still running.
func (p *Player) Close() {
	p.retire()
	if p.next == nil {
		return
	}
	p.stop()
	if st := <-p.next; st != nil {
		st.Close()
	}
	p.next = nil
}
