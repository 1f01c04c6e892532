package dependency

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/honestfuzz/honestfuzz/internal/dependency/shim"
	"github.com/honestfuzz/honestfuzz/internal/dependency/shim/shimserver"
	"github.com/honestfuzz/honestfuzz/internal/dependency/upstream"
	"github.com/honestfuzz/honestfuzz/internal/launch"
	"github.com/honestfuzz/honestfuzz/internal/workspace"
)

// A target retries for ever if one call fails so often, or still comes after so many tries and so long.
const (
	endlessTries = 100
	patientTries = 10
	patientTime  = 40 * time.Second
)

// A Call is one use, as it happened.
type Call struct {
	Use
	// Broken says that a fault was played in its place, and Said is that fault's text.
	Broken bool
	Said   string
	// A program's call has its arguments, and in a good run its output. A file's
	// has the content from before the run as its standard output, and that from after.
	Args   []string
	Output shim.Output
	After  string
	Unread bool
	// A request's has the reply that it got, unless there was none to give.
	Exchange upstream.Exchange
	secrets  []string
}

// A Rig stands between one job's target and its dependencies. It serves one run at a time.
type Rig struct {
	set   *Set
	shims *shimserver.Server
	proxy *upstream.Proxy

	mu   sync.Mutex
	take *take
}

// A take is the state of one run. The rig's lock guards it.
type take struct {
	Place
	scene Scene
	run   Run
	ctx   context.Context
	stop  context.CancelCauseFunc
	began time.Time

	calls []*Call
	// matched counts the calls of each fault's use, and first is the one that a fault began at.
	matched []int
	first   []string
	// failures counts the failed tries of each call.
	failures map[string]int
	// outlasted says that the target has waited out a hang, so that the next need not last.
	outlasted      bool
	served, source map[int]bool
	reads          map[string]func() bool
	trouble        error
	unsupported    string
}

// A Place is where a run happens. Either part may be missing.
type Place struct {
	// Folder is the workspace, and Temp the run's own folder for temporary files.
	Folder *workspace.Folder
	Temp   string
}

// NewRig starts the shims and the proxy. The caller must call Close.
func (s *Set) NewRig() (r *Rig, err error) {
	r = &Rig{set: s}
	r.take = newTake(context.Background(), Place{}, Scene{}, Run{})
	if len(s.config.Programs) > 0 {
		r.shims, err = shimserver.Serve(s.config.Programs, s.config.Watch, r.direct)
		if err != nil {
			return nil, err
		}
	}
	r.proxy, err = upstream.Listen(s.services, s.config.Port, r.visit, r.complain)
	if err != nil {
		r.proxy = nil
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close stops them.
func (r *Rig) Close() {
	r.current().stop(nil)
	if r.shims != nil {
		r.shims.Close()
	}
	if r.proxy != nil {
		r.proxy.Close()
	}
}

func newTake(ctx context.Context, at Place, scene Scene, run Run) *take {
	t := &take{
		Place: at, scene: scene, run: run, began: time.Now(),
		matched: make([]int, len(run.Faults)), first: make([]string, len(run.Faults)),
		failures: map[string]int{}, served: map[int]bool{}, source: map[int]bool{}, reads: map[string]func() bool{},
	}
	t.ctx, t.stop = context.WithCancelCause(ctx)
	return t
}

// Begin puts a run's faults in place. Ask the target under the context that it
// returns, which ends if the target retries for ever, and then call End.
func (r *Rig) Begin(ctx context.Context, at Place, scene Scene, run Run) (context.Context, error) {
	if err := r.set.admit(run); err != nil {
		return nil, err
	}
	t := newTake(ctx, at, scene, run)
	if err := t.rigFiles(r.set); err != nil {
		t.stop(nil)
		return nil, err
	}
	for _, f := range run.Faults {
		if f.Does == programMissing { // nobody can see it looked for
			t.calls = append(t.calls, &Call{Use: f.Use, Broken: true})
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.take.stop(nil)
	r.take = t
	return t.ctx, nil
}

var errEndless = errors.New("it retries for ever")

// End adds what the rig saw to the target's answer. It takes the error with
// which the target ended, and returns the error of the run.
func (r *Rig) End(a *Answer, err error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := r.take
	a.Endless = errors.Is(context.Cause(t.ctx), errEndless)
	t.stop(nil)
	t.inspectFiles()
	for _, c := range t.calls {
		a.Calls = append(a.Calls, *c)
	}
	a.Unsupported = cmp.Or(a.Unsupported, t.unsupported)
	for _, text := range []*string{&a.Out, &a.Err, &a.Reason} {
		*text = r.neutral(t, *text)
	}
	switch {
	case a.Endless:
		return nil
	case t.trouble != nil && t.scene.Live:
		return t.trouble
	}
	return err
}

// neutral takes out of a text the places that differ from run to run.
func (r *Rig) neutral(t *take, text string) string {
	if t.Temp != "" {
		text = strings.ReplaceAll(text, t.Temp, "{tmp}")
	}
	if t.Folder != nil {
		text = strings.ReplaceAll(text, t.Folder.Path("."), "{dir}")
	}
	for name, address := range r.proxy.Addresses {
		origin, _ := strings.CutPrefix(address, "http://")
		origin = origin[:strings.IndexAny(origin+"/", "/?")]
		text = strings.NewReplacer("http://"+origin, "{"+name+"}", origin, "{"+name+"}").Replace(text)
	}
	return text
}

// Env returns a child's environment for the run that has begun, made from the one that it would have.
func (r *Rig) Env(env []string) ([]string, error) {
	env = slices.Clone(env)
	for _, name := range slices.Sorted(maps.Keys(r.proxy.Addresses)) {
		env = append(env, name+"="+r.proxy.Addresses[name])
	}
	if len(r.proxy.Addresses) > 0 {
		env = append(env, launch.Direct(env)...)
	}
	env = append(env, r.proxy.Env...)
	if r.shims == nil {
		return env, nil
	}
	path := os.Getenv("PATH")
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); strings.EqualFold(name, "PATH") {
			path = value
		}
	}
	var missing []string
	for _, f := range r.current().run.Faults {
		if f.Does == programMissing {
			missing = append(missing, f.Of)
		}
	}
	path, err := r.shims.Path(path, missing...)
	return append(env, "PATH="+path), err
}

// Fill puts each upstream's address in the place of {VAR} in arguments or settings.
func (r *Rig) Fill(words []string) []string {
	words = slices.Clone(words)
	for name, address := range r.proxy.Addresses {
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "${"+name+"}", "\x00") // that is for a shell
			words[i] = strings.ReplaceAll(words[i], "{"+name+"}", address)
			words[i] = strings.ReplaceAll(words[i], "\x00", "${"+name+"}")
		}
	}
	return words
}

func (r *Rig) current() *take {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.take
}

func (r *Rig) locked(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

func (r *Rig) complain(err error) { r.locked(func() { r.take.trouble = cmp.Or(r.take.trouble, err) }) }

// meet logs a call, and returns the fault that is in store for it, if any, with
// the number of calls that have met it before. The identity tells apart the calls of one use.
func (t *take) meet(c *Call, identity string) (fault *Fault, before int) {
	t.calls = append(t.calls, c)
	for i := range t.run.Faults {
		f := &t.run.Faults[i]
		if !f.covers(c.Use) {
			continue
		}
		n := t.matched[i] - f.From
		t.matched[i]++
		if n == 0 {
			t.first[i] = identity
		}
		if fault == nil && n >= 0 && (f.Times == 0 || n < f.Times) && (!f.Alone || identity == t.first[i]) {
			fault, before = f, n
		}
	}
	return fault, before
}

// failed counts a try that did not work, and ends the run of a target that will never stop.
func (t *take) failed(c *Call, identity string) {
	key := c.Key + "\x00" + identity
	t.failures[key]++
	if n := t.failures[key]; n >= endlessTries || n >= patientTries && time.Since(t.began) > patientTime {
		t.stop(errEndless)
	}
}

// stall waits until the target gives up, or is known never to, or the fault's time is over.
func (r *Rig) stall(t *take, f *Fault, gone <-chan struct{}, never func() bool) {
	var outlasted bool
	r.locked(func() { outlasted = t.outlasted })
	deadline := time.Now().Add(f.Stall)
	for pause := 2 * time.Millisecond; !outlasted; pause = min(2*pause, 500*time.Millisecond) {
		select {
		case <-gone:
			return
		case <-t.ctx.Done():
			return
		case <-time.After(min(pause, time.Until(deadline))):
			outlasted = !time.Now().Before(deadline) || never()
		}
	}
	r.locked(func() { t.outlasted = true })
}
