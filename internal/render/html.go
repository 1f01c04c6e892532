package render

import (
	"errors"

	"github.com/honestfuzz/honestfuzz/harness"
)

// HTML returns the report as HTML.
func HTML(r *harness.Report, version string) ([]byte, error) {
	return nil, errors.New("the HTML report is not written yet")
}
