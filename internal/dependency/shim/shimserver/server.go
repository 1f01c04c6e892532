// Package shimserver places shims, and answers them.
package shimserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/dependency/shim"
)

// A Director says what a shim is to do. It may take its time: the context ends
// if the shim does. With an order to record, it returns where the output goes.
type Director func(context.Context, shim.Call) (order shim.Order, recorded func(shim.Output))

// A Server answers the shims of some programs.
type Server struct {
	top      string
	names    []string
	together bool
	listener net.Listener
	mirrors  map[string]string // by the program that is left out, and its folder
}

// Serve places a shim for each program. Together, they lie in one folder, and
// what a real program starts meets none of them. The caller must call Close.
func Serve(names []string, together bool, direct Director) (*Server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	s := &Server{names: names, together: together, mirrors: map[string]string{}}
	parent := os.TempDir()
	if len(parent) > 70 && shim.Suffix == "" { // the path of a socket is short
		parent = "/tmp"
	}
	s.top, err = os.MkdirTemp(parent, "honestfuzz-")
	if err != nil {
		return nil, err
	}
	s.listener, err = net.Listen("unix", filepath.Join(s.top, shim.Socket))
	for _, name := range names {
		dir := s.folder(name)
		err = errors.Join(err, os.MkdirAll(dir, 0o700), place(self, filepath.Join(dir, name+shim.Suffix)))
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot place the shims: %w", err)
	}
	go func() {
		for {
			conn, err := s.listener.Accept()
			if err != nil {
				return
			}
			go answer(conn, direct)
		}
	}()
	return s, nil
}

func (s *Server) folder(name string) string {
	if s.together {
		name = shim.SharedFolder
	}
	return filepath.Join(s.top, shim.Folder, name)
}

// Close removes the shims.
func (s *Server) Close() {
	if s.listener != nil {
		_ = s.listener.Close()
	}
	_ = os.RemoveAll(s.top)
}

func answer(conn net.Conn, direct Director) {
	defer func() { _ = conn.Close() }()
	in := json.NewDecoder(io.LimitReader(conn, 16*shim.MaxKept))
	var call shim.Call
	if in.Decode(&call) != nil || len(call.Args) == 0 {
		return
	}
	ctx, gone := context.WithCancel(context.Background())
	defer gone()
	var out *shim.Output
	go func() {
		_ = in.Decode(&out)
		gone()
	}()
	order, recorded := direct(ctx, call)
	_ = json.NewEncoder(conn).Encode(order)
	<-ctx.Done()
	if out != nil && recorded != nil {
		recorded(*out)
	}
}

// Path returns a PATH that leads to the shims first. The missing programs are
// nowhere on it: a folder that holds one gives way to links to its other files.
func (s *Server) Path(path string, missing ...string) (string, error) {
	dirs := filepath.SplitList(path)
	for _, name := range missing {
		for i, dir := range dirs {
			var err error
			dirs[i], err = s.without(name, dir)
			if err != nil {
				return "", fmt.Errorf("%s cannot be hidden: %w", name, err)
			}
		}
	}
	for _, name := range s.names {
		if !slices.Contains(missing, name) && !slices.Contains(dirs, s.folder(name)) {
			dirs = slices.Insert(dirs, 0, s.folder(name))
		}
	}
	return strings.Join(dirs, string(filepath.ListSeparator)), nil
}

func (s *Server) without(name, dir string) (string, error) {
	if _, err := os.Stat(filepath.Join(dir, name+shim.Suffix)); err != nil {
		return dir, nil //nolint:nilerr // it is not in this one
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	key := name + "\x00" + dir
	if s.mirrors[key] != "" {
		return s.mirrors[key], nil
	}
	mirror := filepath.Join(s.top, strconv.Itoa(len(s.mirrors)))
	entries, err := os.ReadDir(dir)
	err = errors.Join(err, os.Mkdir(mirror, 0o700))
	for _, e := range entries {
		if err == nil && e.Name() != name+shim.Suffix {
			err = os.Symlink(filepath.Join(dir, e.Name()), filepath.Join(mirror, e.Name()))
		}
	}
	if err == nil {
		s.mirrors[key] = mirror
	}
	return mirror, err
}

// place makes a link, or on Windows, where that takes rights that few have, a copy.
func place(executable, at string) error {
	if runtime.GOOS != "windows" {
		return os.Symlink(executable, at)
	}
	if os.Link(executable, at) == nil {
		return nil
	}
	data, err := os.ReadFile(executable)
	if err != nil {
		return err
	}
	return os.WriteFile(at, data, 0o700)
}
