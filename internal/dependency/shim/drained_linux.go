package shim

import (
	"syscall"
	"unsafe"
)

// drained reports whether standard input is a pipe that has been read to its end.
func drained() bool {
	const readable, hungUp = 0x1, 0x10
	stdin := struct {
		fd          int32
		asked, seen int16
	}{asked: readable}
	var noWait syscall.Timespec
	_, _, _ = syscall.Syscall6(syscall.SYS_PPOLL,
		uintptr(unsafe.Pointer(&stdin)), 1, uintptr(unsafe.Pointer(&noWait)), 0, 0, 0)
	return stdin.seen == hungUp
}
