package render

import (
	"io"
	"os"

	"golang.org/x/term"
)

// Color reports whether to write colours to w: it is a terminal, NO_COLOR is
// unset or empty, and TERM is not dumb.
func Color(w io.Writer) bool {
	_, ok := screenWidth(w)
	return ok && os.Getenv("NO_COLOR") == "" && acceptsEscapes(w.(*os.File))
}

// screenWidth returns the columns of w, if it is a terminal that can redraw a line.
func screenWidth(w io.Writer) (columns int, ok bool) {
	f, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" || !term.IsTerminal(int(f.Fd())) {
		return 0, false
	}
	if columns, _, err := term.GetSize(int(f.Fd())); err == nil && columns > 0 {
		return columns, true
	}
	return 80, true
}
