package harness

import (
	"context"
	"errors"
	"math"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/honestfuzz/honestfuzz/patterns"
)

// A Check is a probe or evidence check to hand to an engine. Pass the engine
// whichever of the three methods has the shape that it takes.
//
// A check may panic, call runtime.Goexit or block, as real ones do. It is safe
// for concurrent use.
type Check struct {
	does atomic.Pointer[patterns.Check]
	in   *engineCase
}

var errCheckFailed = errors.New("the check failed")

// Err runs the check for an engine to which nil is a pass. A verdict that is no
// error cannot be given in this shape, so a case that needs one is unsupported.
func (c *Check) Err(ctx context.Context) error {
	passed, err := c.Bool(ctx)
	if err == nil && !passed {
		return errCheckFailed
	}
	return err
}

// Bool runs the check for an engine to which (true, nil) is a pass. A case that
// needs a verdict of another type is unsupported.
func (c *Check) Bool(ctx context.Context) (bool, error) {
	verdict, err := c.Value(ctx)
	passed, isBool := verdict.(bool)
	if err == nil && !isBool {
		c.in.inexpressible.Store(true)
	}
	return passed, err
}

// Value runs the check for an engine that takes a verdict of any type. Only
// (true, nil) is a pass. A promise is a <-chan bool that yields false.
func (c *Check) Value(context.Context) (any, error) {
	k := c.does.Load()
	switch k.Does {
	case patterns.Passes:
		return true, nil
	case patterns.Raises:
		return nil, errors.New(k.Message)
	case patterns.Aborts:
		if strings.HasPrefix(k.Message, "exit") {
			runtime.Goexit()
		}
		panic(k.Message)
	case patterns.Returns:
		return k.Value, nil
	case patterns.NaN:
		return math.NaN(), nil
	case patterns.Defers:
		promise := make(chan bool, 1)
		promise <- false
		close(promise)
		return (<-chan bool)(promise), nil
	case patterns.Hangs:
		hang(c.in.ctx, time.Duration(k.MS)*time.Millisecond) // it ignores the engine's context, and ends with the case
	}
	return false, nil
}

// hang waits in many short steps. A stall of a busy machine then uses up only one of
// them, and cannot end the wait before the engine has seen its own timeout pass.
func hang(ctx context.Context, d time.Duration) {
	const steps = 30
	for i := 0; i < steps && ctx.Err() == nil; i++ {
		select {
		case <-time.After(d / steps):
		case <-ctx.Done():
		}
	}
}
