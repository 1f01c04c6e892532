package guard

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// A limit is the context that [context.WithDeadline] makes, made only when it is
// first asked for. Its timer costs more than most checks do.
type limit struct {
	caller   context.Context
	deadline time.Time

	ended  atomic.Bool
	mu     sync.Mutex
	made   context.Context
	cancel context.CancelFunc
}

func (l *limit) get() context.Context {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.made != nil:
	case l.ended.Load():
		l.made, l.cancel = context.WithCancel(context.WithoutCancel(l.caller))
		l.cancel()
	default:
		l.made, l.cancel = context.WithDeadline(l.caller, l.deadline)
	}
	return l.made
}

func (l *limit) Deadline() (time.Time, bool) { return l.get().Deadline() }
func (l *limit) Done() <-chan struct{}       { return l.get().Done() }
func (l *limit) Value(key any) any           { return l.get().Value(key) }

func (l *limit) Err() error {
	if !l.ended.Load() && !l.passed() {
		return nil
	}
	return l.get().Err()
}

// passed reports whether the time is up, or the caller has stopped waiting.
func (l *limit) passed() bool { return time.Until(l.deadline) <= 0 || l.caller.Err() != nil }

// end cancels the context, even for a check that has kept it and asks later.
func (l *limit) end() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ended.Store(true)
	if l.made != nil {
		l.cancel()
	}
}
