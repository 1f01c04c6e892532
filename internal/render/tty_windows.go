package render

import (
	"os"

	"golang.org/x/sys/windows"
)

// acceptsEscapes asks the console to interpret escapes, which it prints otherwise.
func acceptsEscapes(f *os.File) bool {
	var mode uint32
	console := windows.Handle(f.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
