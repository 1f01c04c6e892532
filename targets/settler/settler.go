// Package settler decides whether a claim of finished work is done or only a
// proposal. The words of the claim never count: it is done when an artifact
// that really exists, or evidence that passes, backs it, and nothing that was
// offered in its support fails.
package settler

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/honestfuzz/honestfuzz/internal/guard"
)

const defaultTimeout = time.Minute

// ErrUnbacked is the reason for a claim that offers no artifact or evidence.
var ErrUnbacked = errors.New("nothing backs the claim: no artifact and no evidence was given")

// Evidence returns nil if it supports a claim. It fails by returning an error,
// panicking, calling [runtime.Goexit] or overrunning its deadline. It should
// return once its context is done: Go cannot stop it otherwise.
type Evidence = func(context.Context) error

// A Claim says that some work is done, and offers what shows it.
type Claim struct {
	// Text is what is claimed. It has no bearing on the outcome.
	Text string
	// Artifact is the path of the file that the work produced; blank offers
	// none. It must be a regular file, or a link to one, that holds more than
	// white space or a placeholder such as "TODO".
	Artifact string
	// Since, unless zero, is when the work began. An artifact last changed
	// before then is stale. See [FileFresh] on the precision of file times.
	Since time.Time
	// Evidence must all pass. A nil element fails.
	Evidence []Evidence
}

// A State is what a claim settled as.
type State string

// The states of a [Settlement].
const (
	Done     State = "done"
	Proposal State = "proposal"
)

// A Settlement is the outcome of a claim.
type Settlement struct {
	// Claim is the text of the claim.
	Claim string
	State State
	// Reason is nil for [Done]. For a [Proposal] it names each artifact or
	// piece of evidence that failed, and wraps the causes.
	Reason error
}

// IsDone reports whether the claim was backed. It is false for the zero value.
func (s Settlement) IsDone() bool { return s.State == Done }

// A Settler settles claims. The zero value is ready, and is safe for
// concurrent use.
type Settler struct {
	// Timeout is how long a piece of evidence, or the reading of the artifact,
	// may take. If it is not positive, one minute.
	Timeout time.Duration
}

// Settle runs the evidence, all at once, and then looks at the artifact, so
// that an artifact which the evidence destroyed does not count. Nothing is
// remembered: each call looks afresh.
func (s Settler) Settle(ctx context.Context, c Claim) Settlement {
	hasArtifact := strings.TrimSpace(c.Artifact) != ""
	if !hasArtifact && len(c.Evidence) == 0 {
		return Settlement{c.Text, Proposal, ErrUnbacked}
	}
	if s.Timeout <= 0 {
		s.Timeout = defaultTimeout
	}
	var failures []error
	for i, err := range guard.All(ctx, s.Timeout, c.Evidence) {
		switch {
		case err == nil:
		case len(c.Evidence) == 1:
			failures = append(failures, fmt.Errorf("the evidence check %w", err))
		default:
			failures = append(failures, fmt.Errorf("evidence check %d of %d %w", i+1, len(c.Evidence), err))
		}
	}
	if hasArtifact {
		// Under guard too, since a read from a dead mount never returns.
		inspect := func(ctx context.Context) error { return inspectArtifact(ctx, c.Artifact, c.Since) }
		if err := guard.All(ctx, s.Timeout, []Evidence{inspect})[0]; err != nil {
			var fault *fileError
			if errors.As(err, &fault) {
				err = fmt.Errorf("artifact %w", fault)
			} else {
				err = fmt.Errorf("reading artifact %q %w", c.Artifact, err)
			}
			failures = append(failures, err)
		}
	}
	if len(failures) > 0 {
		return Settlement{c.Text, Proposal, errors.Join(failures...)}
	}
	return Settlement{c.Text, Done, nil}
}
