package launch

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// patience is how many times, a millisecond apart, a process is looked at while it starts or dies.
const patience = 500

// tie makes the child die with us, and marks its environment, which its
// descendants inherit even if they start a session of their own.
func tie(cmd *exec.Cmd) string {
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	mark := "HONESTFUZZ_CHILD=" + rand.Text()
	cmd.Env = append(cmd.Environ(), mark)
	return mark
}

// Pdeathsig fires when the starting thread ends, not the process, so children
// are started from one thread that never does.
var starter = sync.OnceValue(newThread)

// start isolates a command and starts it. It returns the mark of [tie].
func start(cmd *exec.Cmd) (mark string, err error) {
	from := starter
	if cmd.SysProcAttr == unprivileged {
		from = boundThread
	}
	mark = isolate(cmd)
	from().run(func() { err = cmd.Start() })
	return mark, err
}

// marked lists the live processes whose environment holds the mark.
func marked(mark string) (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		pid, err := strconv.Atoi(e.Name())
		if err != nil {
			continue
		}
		if bytes.Contains(environment("/proc/"+e.Name()), []byte(mark)) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// environment reads the environment of a process that is no older than we are. While a process
// loads another program, the read comes back empty or cut short, so it is held against the stated size.
func environment(proc string) []byte {
	for range patience {
		stat := readStat(proc)
		if stat(statMemory) == 0 || stat(statStarted) < ourStart() {
			return nil
		}
		env, err := os.ReadFile(proc + "/environ")
		if err != nil || stat(statCode) != 0 && uint64(len(env)) == stat(statEnvEnd)-stat(statEnvStart) {
			return env
		}
		time.Sleep(time.Millisecond)
	}
	return nil
}

// Fields of /proc/PID/stat, as proc(5) numbers them. The dead have no memory,
// and a program has no code until it is loaded.
const (
	statStarted  = 22
	statMemory   = 23
	statCode     = 26
	statEnvStart = 50
	statEnvEnd   = 51
)

var ourStart = sync.OnceValue(func() uint64 { return readStat("/proc/self")(statStarted) })

// readStat returns the numbers of a process by field, and 0 for one that it lacks.
func readStat(proc string) func(field int) uint64 {
	data, _ := os.ReadFile(proc + "/stat")
	// The second field is a name in brackets, which may hold anything.
	fromThird := bytes.Fields(data[bytes.LastIndexByte(data, ')')+1:])
	return func(field int) uint64 {
		if field-3 >= len(fromThird) {
			return 0
		}
		n, _ := strconv.ParseUint(string(fromThird[field-3]), 10, 64)
		return n
	}
}

// survivors also goes by the mark, since a group counts the dead that nobody has waited for.
func survivors(p *os.Process, mark string) bool { return groupLives(p) && len(marked(mark)) > 0 }

func killMarked(mark string) {
	// A marked process may fork while we look, and takes a while to die, so look again after any kill.
	for range patience {
		pids := marked(mark)
		if len(pids) == 0 {
			return
		}
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		time.Sleep(time.Millisecond)
	}
}
