package render

import (
	"errors"

	"github.com/honestfuzz/honestfuzz/harness"
)

// SARIF returns the report as SARIF.
func SARIF(r *harness.Report, version string) ([]byte, error) {
	return nil, errors.New("the SARIF report is not written yet")
}
