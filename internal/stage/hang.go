package stage

import (
	"maps"
	"slices"

	"github.com/honestfuzz/honestfuzz/patterns"
)

// timeHangs returns the step with its hanging checks set to block for so many milliseconds, and counts them.
func timeHangs(step patterns.Step, ms int) (_ patterns.Step, n int) {
	hangs := func(k *patterns.Check) bool { return k != nil && k.Does == patterns.Hangs }
	timed := func() *patterns.Check {
		n++
		return &patterns.Check{Does: patterns.Hangs, MS: ms}
	}
	switch s := step.(type) {
	case patterns.Register:
		if hangs(s.Probe) {
			step = patterns.Register{Name: s.Name, Probe: timed()}
		}
	case patterns.Rig:
		if hangs(&s.Probe) {
			step = patterns.Rig{Name: s.Name, Probe: *timed()}
		}
	case patterns.Settle:
		if hangs(s.Evidence) {
			s.Evidence = timed()
			step = s
		}
	case patterns.Verify:
		for i, e := range s.Checks {
			if hangs(e.Check) {
				s.Checks = slices.Clone(s.Checks)
				s.Checks[i].Check = timed()
				step = s
			}
		}
	case patterns.Describe:
		for name, probe := range s.Probes {
			if hangs(&probe) {
				s.Probes = maps.Clone(s.Probes)
				s.Probes[name] = *timed()
				step = s
			}
		}
	}
	return step, n
}
