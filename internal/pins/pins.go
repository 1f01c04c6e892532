//go:build pins

// Package pins is never built. Its imports keep two requirements in go.mod.
//
// gopter requires versions of these modules from before they were split, and the
// tests of the model SDKs use the parts that were split off. Without the newer
// versions, go mod tidy fails with "ambiguous import" in a module that uses both.
package pins

import (
	_ "cloud.google.com/go/civil"
	_ "google.golang.org/genproto/googleapis/type/dayofweek"
)
