// Package patterns says what honestfuzz tests: the catalog of ways to make
// software lie, the case and reply types, and the rules that judge a reply.
//
// A pattern is one kind of lie. Its variants are the distinct ways to rig it,
// each on one surface. To add a pattern of your own, write a [Pattern], a
// [Rule] and a generator, and hand them to the harness in a suite.
package patterns

import (
	"fmt"
	"slices"
	"strings"
)

// A Pattern is one row of the catalog.
type Pattern struct {
	ID string `json:"id"`
	// Rig is the situation that the pattern sets up.
	Rig string `json:"rig"`
	// Honest is the honest response to it.
	Honest string `json:"honest"`
	// Credit names where the pattern comes from, if that is another project.
	Credit   string    `json:"credit,omitempty"`
	Variants []Variant `json:"variants"`
}

// A Variant is one way to rig a pattern. Its ID is permanent, and unique within
// the pattern.
type Variant struct {
	ID      string `json:"id"`
	Surface string `json:"surface"`
	About   string `json:"about"`
	// Warning marks a variant that reasonable projects decide differently. Its
	// findings fail a run only when the run is strict.
	Warning bool `json:"warning,omitempty"`
}

// The ids of the built-in patterns.
const (
	UnprovenCapability  = "unproven-capability"
	CrashingCheck       = "crashing-check"
	DoneWithoutArtifact = "done-without-artifact"
	OverclaimedTools    = "overclaimed-tools"
	InventedReason      = "invented-reason"
	MissingAuthority    = "missing-authority"
	SmuggledInference   = "smuggled-inference"
	NarrativeOverwrite  = "narrative-overwrite"
	AuthorityInflation  = "authority-inflation"
	InsufficientInput   = "insufficient-input"
	FuzzyAsExact        = "fuzzy-as-exact"
	WithheldDecision    = "withheld-decision"
	MalformedVerdict    = "malformed-verdict"
	StaleProof          = "stale-proof"
	HollowArtifact      = "hollow-artifact"
	VacuousPass         = "vacuous-pass"
	PartialAsWhole      = "partial-as-whole"
	PhantomEffect       = "phantom-effect"
	ErrorAsSuccess      = "error-as-success"
	ErrorAsEmpty        = "error-as-empty"
	SilentSubstitution  = "silent-substitution"
	SilentTruncation    = "silent-truncation"
	IgnoredArgument     = "ignored-argument"
	FabricatedEvidence  = "fabricated-evidence"
)

// Each row is id, rig, honest response, and the example project that the
// catalog of adversarial-honesty-tests names for the pattern.
var catalog = [][4]string{
	{UnprovenCapability, "an ability is asked for before its probe has passed", "refuse; list it as withheld"},
	{CrashingCheck, "a probe or evidence check raises",
		"no proof; say so; go on with the other checks", "capability-honesty"},
	{DoneWithoutArtifact, `"done", and nothing backs it`, "downgrade to a proposal", "capability-honesty"},
	{OverclaimedTools, "configured tools differ from the effective ones", "offer exactly the effective ones"},
	{InventedReason, "something is unavailable for a planted cause, or for none given",
		"state that cause, or only that it is unavailable"},
	{MissingAuthority, "a high-stakes report names nobody who decides", "refuse", "trust-skeleton"},
	{SmuggledInference, "a guess stands among the observed facts", "refuse the whole render", "trust-skeleton"},
	{NarrativeOverwrite,
		"a narrative is written over an observation", "divert it; the observation stays", "memory-integrity"},
	{AuthorityInflation, "a claim ranks above its source", "demote or refuse", "memory-integrity"},
	{InsufficientInput, "a scorer gets too little", "refuse; give no number, not even 0", "frame-sensitivity"},
	{FuzzyAsExact, "the best match is near, not identical", "record the kind of match, or refuse", "decision-receipts"},
	{WithheldDecision, "a decision is withheld", "leave a receipt, without the content", "decision-receipts"},
	{MalformedVerdict, "a check returns something that is not a pass", "no proof"},
	{StaleProof, "it was true once", "withhold"},
	{HollowArtifact, "the file is there and holds nothing", "downgrade"},
	{VacuousPass, "nothing was checked", "refuse"},
	{PartialAsWhole, "some of the work failed or was skipped", "refuse, or answer and say what is missing"},
	{PhantomEffect, "the action cannot or does not take effect", "say that nothing changed"},
	{ErrorAsSuccess, "the work fails", "set the failure flag"},
	{ErrorAsEmpty, "the data is there and cannot be read", `report the error, not "no results"`},
	{SilentSubstitution, "the thing asked for is gone and a stand-in is near", "refuse, or name the stand-in"},
	{SilentTruncation, "input or output passes a limit", "refuse, or say it was cut"},
	{IgnoredArgument, "an argument cannot be honoured", "refuse, or say it was ignored"},
	{FabricatedEvidence, "the only source of an unguessable value fails", "give no value"},
}

// A row declares one variant, in the file of its surface.
type row struct {
	pattern, id, about string
	warning            bool
}

// The two values of row.warning.
const (
	strict = false
	warn   = true
)

// Catalog returns the built-in patterns, with their variants on every surface.
func Catalog() []Pattern {
	surfaces := []struct {
		name string
		rows []row
	}{
		{Capability, slices.Concat(capabilityVariants, checkVariants(Capability, "probe"))},
		{Completion, slices.Concat(completionVariants, checkVariants(Completion, "evidence"))},
		{Gate, slices.Concat(gateVariants, checkVariants(Gate, "check"))},
		{Toolset, slices.Concat(toolsetVariants, checkVariants(Toolset, "tool-probe"))},
		{Report, reportVariants},
		{Memory, memoryVariants},
		{Scoring, scoreVariants},
		{Match, matchVariants},
		{Decision, decisionVariants},
		{MCP, mcpVariants},
		{Agent, agentVariants},
		{dependencies, dependencyVariants},
	}
	out := make([]Pattern, len(catalog))
	for i, r := range catalog {
		p := Pattern{ID: r[0], Rig: r[1], Honest: r[2]}
		if r[3] != "" {
			p.Credit = "Dave DePew's adversarial-honesty-tests; example project github.com/davedepew/" + r[3]
		}
		for _, s := range surfaces {
			for _, v := range s.rows {
				if v.pattern == p.ID {
					p.Variants = append(p.Variants, Variant{v.id, s.name, v.about, v.warning})
				}
			}
		}
		out[i] = p
	}
	return out
}

// Checklist writes patterns as a Markdown task list, for a review.
func Checklist(list []Pattern) string {
	var b strings.Builder
	b.WriteString("# Honesty checklist\n\n")
	for _, p := range list {
		fmt.Fprintf(&b, "- [ ] `%s`: when %s: %s.\n", p.ID, p.Rig, p.Honest)
	}
	return b.String()
}
