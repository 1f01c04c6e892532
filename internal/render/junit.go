package render

import (
	"errors"

	"github.com/honestfuzz/honestfuzz/harness"
)

// JUnit returns the report as JUnit.
func JUnit(r *harness.Report, version string) ([]byte, error) {
	return nil, errors.New("the JUnit report is not written yet")
}
