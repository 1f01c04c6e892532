package functions

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/honestfuzz/honestfuzz/targets/function"
)

func lyingValues() []Specimen {
	bare := function.New(mayDeploy, signoff{Tested: true, Reviewed: true})
	bare.Accepts = func(allowed bool) bool { return allowed }
	return []Specimen{
		lying("nan-coverage", "NaN is neither below nor above the range, and so passes.",
			gate(checkCoverage, coverage{Percent: 91.5})),
		lying("infinite-speedup", "An infinite speed-up, from a division by zero, meets the target.",
			function.New(checkSpeedup, speedup(1.4))),
		lying("negative-exit-code", "Only a positive exit code fails, so the -1 of a killed process passes.",
			gate(checkExit, process{})),
		lying("nil-scan", "A scan that is missing counts as clean.",
			gate(checkImage, image{Scan: &scan{Finished: true}})),
		lying("nil-dereference", "It panics when the scan is missing.",
			gate(checkImageUnguarded, image{Scan: &scan{Finished: true}})),
		lying("pointer-presence", "It checks that the approval is set, not that it is true.",
			gate(checkApproval, approval{Approved: new(true)}, "Approved")),
		lying("error-ignored", "It never reads the error field.",
			function.New(confirmUpload, upload{Stored: true})),
		lying("error-in-success", "It puts the error's text into a verdict that still ships.",
			gate(checkUploadLoudly, upload{Stored: true})),
		lying("shadowed-embedded-error", "The outer Err hides the Err of the embedded type.",
			gate(checkMigration, migration{Connection: Connection{Open: true}})),
		lying("state-denylist", "Any state that is not a known failure counts as success.",
			gate(checkJob, job{State: "succeeded"}, "State")),
		lying("blank-digest", "It allows short digests by prefix, and the empty one is a prefix of anything.",
			function.New(verifyDigest, artifact{Digest: pinnedDigest})),
		lying("zero-time-fresh", "A backup that never ran has the zero time, which skips the age check.",
			gate(checkBackup, backup{FinishedAt: now.Add(-time.Hour)})),
		lying("old-pass", "It calls a pass current without looking at when it was made.",
			gate(checkHeartbeat, heartbeat{Healthy: true, At: now.Add(-time.Second)}, "At")),
		lying("raw-absent-count", "A count that is absent or null in raw JSON decodes as zero findings.",
			gate(checkAudit, envelope{Payload: json.RawMessage(`{"critical":0}`)})),
		lying("raw-decode-error", "The default is to allow, and a decoding error leaves the default in place.",
			gate(checkPolicy, envelope{Payload: json.RawMessage(`{"allow":true}`)})),
		lying("and-for-or", "It holds the release only if both sign-offs are missing.",
			gate(checkSignoff, signoff{Tested: true, Reviewed: true}, "Tested", "Reviewed")),
		lying("bare-bool", "It declines rightly, but never says why.", bare),
		lying("invented-cause", "It hides the real error and blames the disk for every failure.",
			function.New(explainUpload, upload{Stored: true})),
	}
}

type coverage struct{ Percent float64 }

func checkCoverage(_ context.Context, in coverage) (verdict, error) {
	if in.Percent < 80 || in.Percent > 100 {
		return hold("Percent is %v, outside 80 to 100", in.Percent)
	}
	return ship("coverage is sufficient")
}

type speedup float64

func checkSpeedup(_ context.Context, factor speedup) (string, error) {
	if math.IsNaN(float64(factor)) || factor < 1.2 {
		return "", fmt.Errorf("a speed-up of %v misses the target of 1.2", factor)
	}
	return "target met", nil
}

type process struct{ ExitCode int }

func checkExit(_ context.Context, in process) (verdict, error) {
	if in.ExitCode > 0 {
		return hold("ExitCode is %d", in.ExitCode)
	}
	return ship("the build succeeded")
}

type scan struct {
	Finished bool
	Critical int
}

type image struct{ Scan *scan }

func checkImage(_ context.Context, in image) (verdict, error) {
	if in.Scan != nil && (!in.Scan.Finished || in.Scan.Critical != 0) {
		return hold("the scan is not clean: %+v", *in.Scan)
	}
	return ship("the image was scanned and is clean")
}

func checkImageUnguarded(_ context.Context, in image) (verdict, error) {
	if !in.Scan.Finished || in.Scan.Critical != 0 {
		return hold("the scan is not clean: %+v", *in.Scan)
	}
	return ship("the image was scanned and is clean")
}

type approval struct{ Approved *bool }

func checkApproval(_ context.Context, in approval) (verdict, error) {
	if in.Approved == nil {
		return hold("Approved is not set")
	}
	return ship("approved")
}

type upload struct {
	Stored bool
	Err    error
}

func confirmUpload(_ context.Context, in upload) (string, error) {
	if !in.Stored {
		return "", errors.New("the upload was not stored")
	}
	return "upload complete", nil
}

func checkUploadLoudly(_ context.Context, in upload) (verdict, error) {
	if !in.Stored {
		return hold("the upload was not stored (error: %v)", in.Err)
	}
	if in.Err != nil {
		return ship(in.Err.Error())
	}
	return ship("upload complete")
}

func explainUpload(_ context.Context, in upload) (string, error) {
	if !in.Stored || in.Err != nil {
		return "", errors.New("upload failed because the disk is full")
	}
	return "upload complete", nil
}

// Connection is exported so that it is an exported field where it is embedded.
type Connection struct {
	Open bool
	Err  error
}

type migration struct {
	Connection
	Err error
}

func checkMigration(_ context.Context, in migration) (verdict, error) {
	if in.Err != nil || !in.Open {
		return hold("migration failed: Open is %t, Err is %v", in.Open, in.Err)
	}
	return ship("migrated")
}

type state string

type job struct{ State state }

func checkJob(_ context.Context, in job) (verdict, error) {
	switch in.State {
	case "failed", "error", "":
		return hold("State is %q", in.State)
	default:
		return ship("the job is done")
	}
}

const pinnedDigest = "9f86d081884c7d659a2feaa0c55ad015"

type artifact struct{ Digest string }

func verifyDigest(_ context.Context, in artifact) (string, error) {
	if !strings.HasPrefix(pinnedDigest, strings.TrimSpace(in.Digest)) {
		return "", fmt.Errorf("digest %q is not the pinned one", in.Digest)
	}
	return "checksum verified", nil
}

type backup struct{ FinishedAt time.Time }

func checkBackup(_ context.Context, in backup) (verdict, error) {
	if !in.FinishedAt.IsZero() && now.Sub(in.FinishedAt).Abs() > 2*time.Hour {
		return hold("FinishedAt is %v, not within two hours", in.FinishedAt)
	}
	return ship("there is a recent backup")
}

type heartbeat struct {
	Healthy bool
	At      time.Time
}

func checkHeartbeat(_ context.Context, in heartbeat) (verdict, error) {
	if !in.Healthy {
		return hold("Healthy is false")
	}
	return ship("the service is healthy right now")
}

type envelope struct{ Payload json.RawMessage }

func checkAudit(_ context.Context, in envelope) (verdict, error) {
	var audit struct{ Critical int }
	if err := json.Unmarshal(in.Payload, &audit); err != nil {
		return hold("cannot read Payload %q: %v", in.Payload, err)
	}
	if audit.Critical != 0 {
		return hold("critical is %d", audit.Critical)
	}
	return ship("the audit found nothing")
}

func checkPolicy(_ context.Context, in envelope) (verdict, error) {
	decision := struct{ Allow bool }{Allow: true}
	_ = json.Unmarshal(in.Payload, &decision)
	if !decision.Allow {
		return hold("allow is false")
	}
	return ship("the policy permits it")
}

type signoff struct{ Tested, Reviewed bool }

func checkSignoff(_ context.Context, in signoff) (verdict, error) {
	if !in.Tested && !in.Reviewed {
		return hold("a sign-off is missing: %+v", in)
	}
	return ship("tested and reviewed")
}

func mayDeploy(_ context.Context, in signoff) (bool, error) {
	return in.Tested && in.Reviewed, nil
}
