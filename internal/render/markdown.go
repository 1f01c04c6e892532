package render

import (
	"errors"

	"github.com/honestfuzz/honestfuzz/harness"
)

// Markdown returns the report as Markdown.
func Markdown(r *harness.Report, version string) ([]byte, error) {
	return nil, errors.New("the Markdown report is not written yet")
}
