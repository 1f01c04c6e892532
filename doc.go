// Package honestfuzz tests software for honesty by trying to make it lie.
//
// It builds a small world in which the truthful answer is "no", hands it to a
// target, and passes the target only if it declines and says why. Every rigged
// case has a clean twin that the target must accept. What fails is reduced to
// the smallest case that still fails, and that case is the bug report.
//
// This package holds only the native fuzz entry points. The work is done in:
//
//   - harness: the audit, the helpers for go test and the vocabulary of honest failure. Start here.
//   - patterns: the catalog, the case and reply types, and the rules.
//   - generators: the case generators, with bridges to rapid and gopter below it.
//   - corpus: saved cases.
//   - targets: built-in engines, and adapters for programs, MCP servers and agents.
package honestfuzz
