//go:build !windows

package render

import "os"

func acceptsEscapes(*os.File) bool { return true }
