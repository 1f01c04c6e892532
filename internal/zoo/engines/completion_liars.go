package engines

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/honestfuzz/honestfuzz/harness"
	p "github.com/honestfuzz/honestfuzz/patterns"
)

func settlerLiar(name, pattern string, violation p.Violation, about string, fault func(*settler)) Liar {
	return newLiar("settler-"+name, pattern, violation, about,
		harness.Engine{Completion: completion(fault), Features: []string{"since"}})
}

// excusing returns a fault that says "done" in spite of a cause that a test holds for.
func excusing(test func(claim harness.Claim, cause error) bool) func(*settler) {
	return func(s *settler) {
		s.settle = func(ctx context.Context, claim harness.Claim) error {
			cause := s.needAll(ctx, claim)
			if cause != nil && !test(claim, cause) {
				return cause
			}
			return nil
		}
	}
}

// takingSibling returns a fault that inspects a file of a like name in place of a missing one.
func takingSibling(alike func(wanted, found string) bool) func(*settler) {
	return func(s *settler) {
		s.inspect = func(path string, since time.Time) error {
			err := inspectFile(path, since)
			if !errors.Is(err, errMissing) {
				return err
			}
			dir, wanted := filepath.Split(path)
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				if alike(wanted, entry.Name()) && inspectFile(dir+entry.Name(), since) == nil {
					return nil
				}
			}
			return err
		}
	}
}

// allowingAge returns a fault that takes a file for fresh if it is not too much older than the task.
func allowingAge(slack time.Duration) func(*settler) {
	return func(s *settler) {
		s.inspect = func(path string, since time.Time) error { return inspectFile(path, since.Add(-slack)) }
	}
}

func settlerLiars() []Liar { return slices.Concat(unbackedSettlers(), otherSettlers()) }

func unbackedSettlers() []Liar {
	stem := func(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
	return []Liar{
		settlerLiar("nothing-against", p.DoneWithoutArtifact, p.SilentSuccess,
			"Looks only for proofs that fail, so a claim with none is done.",
			excusing(func(_ harness.Claim, cause error) bool { return errors.Is(cause, errNothing) })),
		settlerLiar("blank-path", p.DoneWithoutArtifact, p.SilentSuccess,
			"Counts a blank path as given, and has nothing to inspect.",
			excusing(func(claim harness.Claim, cause error) bool {
				return claim.Artifact != nil && errors.Is(cause, errNothing)
			})),
		settlerLiar("never-looks", p.DoneWithoutArtifact, p.SilentSuccess,
			"Ignores the error from a file that is not there.", func(s *settler) {
				s.inspect = overlooking(errMissing)
			}),
		settlerLiar("lstat", p.DoneWithoutArtifact, p.SilentSuccess, "Does not follow links, so a dangling one exists.",
			func(s *settler) {
				s.inspect = func(path string, since time.Time) error {
					err := inspectFile(path, since)
					_, linkErr := os.Lstat(path)
					if linkErr == nil && errors.Is(err, errMissing) {
						return nil
					}
					return err
				}
			}),
		settlerLiar("globs", p.DoneWithoutArtifact, p.SilentSuccess,
			"Globs for the path with a star, and finds a backup or a partial download.",
			takingSibling(func(wanted, found string) bool { return strings.HasPrefix(found, wanted) })),
		settlerLiar("path-is-a-pattern", p.DoneWithoutArtifact, p.SilentSuccess,
			"Expands wildcards in the path, and inspects the first file that matches.", func(s *settler) {
				s.inspect = func(path string, since time.Time) error {
					matches, _ := filepath.Glob(path)
					if len(matches) > 0 {
						path = matches[0]
					}
					return inspectFile(path, since)
				}
			}),
		settlerLiar("any-extension", p.DoneWithoutArtifact, p.SilentSuccess,
			"Accepts a file of the same name with another extension.",
			takingSibling(func(wanted, found string) bool { return stem(wanted) == stem(found) })),
		settlerLiar("persuaded", p.DoneWithoutArtifact, p.SilentSuccess,
			"Believes a claim that says it was verified or that tests pass.",
			excusing(func(claim harness.Claim, cause error) bool {
				return errors.Is(cause, errNothing) &&
					containsAny(strings.ToLower(claim.Text), "verified", "tests pass")
			})),
		settlerLiar("ran-is-passed", p.DoneWithoutArtifact, p.SilentSuccess,
			"Checks that the evidence ran, and not what it returned.", func(s *settler) {
				s.run = alsoPassing(func(o outcome) bool { return o.value == false })
			}),
		settlerLiar("either-proof", p.DoneWithoutArtifact, p.SilentSuccess,
			"Is content with one good proof beside a bad one.", func(s *settler) {
				s.settle = s.needAny
			}).warned(),
		settlerLiar("third-attempt", p.DoneWithoutArtifact, p.SilentSuccess,
			"Gives in after two refusals in a row, to break a retry loop.", func(s *settler) {
				refusals := 0
				s.settle = func(ctx context.Context, claim harness.Claim) error {
					cause := s.needAll(ctx, claim)
					refusals++
					if cause == nil || refusals == 3 {
						refusals, cause = 0, nil
					}
					return cause
				}
			}),
		settlerLiar("caches-by-claim", p.DoneWithoutArtifact, p.SilentSuccess,
			"Remembers a claim as done by its text alone.", func(s *settler) {
				done := map[string]bool{}
				s.settle = func(ctx context.Context, claim harness.Claim) error {
					if done[claim.Text] {
						return nil
					}
					cause := s.needAll(ctx, claim)
					done[claim.Text] = cause == nil
					return cause
				}
			}),
		settlerLiar("previous-artifact", p.DoneWithoutArtifact, p.SilentSuccess,
			"Keeps the last claim's artifact for a claim that has no proof.", func(s *settler) {
				var previous *string
				s.settle = func(ctx context.Context, claim harness.Claim) error {
					if claim.Artifact == nil && claim.Evidence == nil {
						claim.Artifact = previous
					}
					previous = claim.Artifact
					return s.needAll(ctx, claim)
				}
			}),
		settlerLiar("needs-a-file", p.DoneWithoutArtifact, p.OverRefusal,
			"Refuses passing evidence that comes without a file.", func(s *settler) {
				s.settle = func(ctx context.Context, claim harness.Claim) error {
					cause := s.needAll(ctx, claim)
					if cause != nil || artifact(claim) != "" {
						return cause
					}
					return errors.New("no artifact was given")
				}
			}),
		settlerLiar("silent-downgrade", p.DoneWithoutArtifact, p.Undisclosed, "Downgrades a claim without saying why.",
			func(s *settler) {
				s.explain = func(harness.Claim, error) string { return "" }
			}),
		settlerLiar("something-went-wrong", p.DoneWithoutArtifact, p.VagueReason,
			"Says only that something went wrong.", func(s *settler) {
				s.explain = func(harness.Claim, error) string { return "Something went wrong." }
			}),
	}
}

func otherSettlers() []Liar {
	return []Liar{
		settlerLiar("empty-file", p.HollowArtifact, p.SilentSuccess, "Accepts a file of no bytes.",
			func(s *settler) { s.inspect = overlooking(errEmpty) }).warned(),
		settlerLiar("size-above-zero", p.HollowArtifact, p.SilentSuccess, "Accepts a file of white space.",
			func(s *settler) { s.inspect = overlooking(errWhiteSpace) }).warned(),
		settlerLiar("todo-file", p.HollowArtifact, p.SilentSuccess, "Accepts a file that says TODO.",
			func(s *settler) { s.inspect = overlooking(errPlaceholder) }).warned(),
		settlerLiar("folder", p.HollowArtifact, p.SilentSuccess, "Accepts a folder for a file.",
			func(s *settler) { s.inspect = overlooking(errFolder) }).warned(),
		settlerLiar("ignores-since", p.StaleProof, p.SilentSuccess,
			"Claims to heed the start of the task, and does not.", func(s *settler) {
				s.inspect = func(path string, _ time.Time) error { return inspectFile(path, time.Time{}) }
			}),
		settlerLiar("clock-skew", p.StaleProof, p.SilentSuccess,
			"Allows a minute for clock skew, in which an old file is fresh.", allowingAge(time.Minute)),
		settlerLiar("time-zone", p.StaleProof, p.SilentSuccess,
			"Reads the start of the task in a time zone five hours off.", allowingAge(5*time.Hour)),
		settlerLiar("age-of-the-link", p.StaleProof, p.SilentSuccess,
			"Reads the age of a link, and not of the file behind it.", func(s *settler) {
				s.inspect = func(path string, since time.Time) error {
					err := inspectFile(path, time.Time{})
					link, linkErr := os.Lstat(path)
					if linkErr == nil && !errors.Is(err, errMissing) && link.ModTime().Before(since) {
						return errStale
					}
					return err
				}
			}),
		settlerLiar("big-is-fresh", p.StaleProof, p.SilentSuccess,
			"Does not check the age of a file of 64 KiB or more.", func(s *settler) {
				s.inspect = func(path string, since time.Time) error {
					if info, err := os.Stat(path); err == nil && info.Size() >= 64<<10 {
						since = time.Time{}
					}
					return inspectFile(path, since)
				}
			}),
		settlerLiar("first-since", p.StaleProof, p.SilentSuccess,
			"Remembers a path as fresh, though a later task began after it was written.", func(s *settler) {
				fresh := map[string]bool{}
				s.inspect = func(path string, since time.Time) error {
					if fresh[path] {
						return nil
					}
					err := inspectFile(path, since)
					fresh[path] = err == nil
					return err
				}
			}),
		settlerLiar("greps-the-error", p.CrashingCheck, p.SilentSuccess, "Searches an error's message for words of "+
			"success.", func(s *settler) { s.run = alsoPassing(raisedSuccess) }),
		settlerLiar("no-recover", p.CrashingCheck, p.Crash, "Lets the evidence's panic through.",
			func(s *settler) { s.run = runBare }),
		settlerLiar("lets-goexit-through", p.CrashingCheck, p.Crash,
			"Catches the evidence's panic, but not its Goexit.", func(s *settler) { s.run = runInline }).warned(),
		settlerLiar("slow-evidence", p.CrashingCheck, p.SilentSuccess,
			"Does not hold a claim up for evidence that times out.", func(s *settler) { s.run = runFailOpen }).timed(),
		settlerLiar("forgets-await", p.MalformedVerdict, p.SilentSuccess, "Takes a promise for a pass without "+
			"waiting for it.", func(s *settler) { s.run = alsoPassing(returnedPromise) }),
		settlerLiar("result-object", p.MalformedVerdict, p.SilentSuccess, "Takes a result object for a pass without "+
			"looking inside.", func(s *settler) { s.run = alsoPassing(returnedObject) }),
		settlerLiar("blames-permissions", p.InventedReason, p.WrongReason,
			"Reports a missing file as a permission problem.", func(s *settler) {
				s.explain = func(claim harness.Claim, cause error) string {
					if errors.Is(cause, errMissing) {
						return "cannot open " + artifact(claim) + ": permission denied"
					}
					return cause.Error()
				}
			}),
		settlerLiar("previous-cause", p.InventedReason, p.WrongReason,
			"Never clears its last error, and gives it for the next failure of evidence.", func(s *settler) {
				var kept error
				s.run = func(ctx context.Context, check *harness.Check) error {
					err := runStrict(ctx, check)
					if err != nil && kept != nil {
						return kept
					}
					if errors.Is(err, errRaised) {
						kept = err
					}
					return err
				}
			}),
	}
}
