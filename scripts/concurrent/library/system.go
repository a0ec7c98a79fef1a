// System calls, child processes, descriptors and signals.

package main

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

func shortCall(w *worker, r ref) ref {
	for range 1 + w.below(8) {
		syscall.Syscall(syscall.SYS_GETPPID, 0, 0, 0)
	}
	return r
}

func blockingCall(w *worker, r ref) ref {
	pause := syscall.NsecToTimespec(int64(w.moment()))
	syscall.Nanosleep(&pause, nil)
	return r
}

func throughFile(_ *worker, r ref) ref {
	file := must(os.CreateTemp("", "concurrent"))
	defer os.Remove(file.Name())
	defer file.Close()
	must(file.WriteString(strconv.FormatUint(r.id, 10)))
	expect(string(must(os.ReadFile(file.Name()))) == strconv.FormatUint(r.id, 10), "a file came back changed")
	return r
}

// throughPipe waits in the poller, or at times in a call that blocks its thread.
func throughPipe(w *worker, r ref) ref {
	in, out, err := os.Pipe()
	must(in, err)
	defer in.Close()
	if w.oneIn(2) {
		in.Fd()
	} else {
		in.SetReadDeadline(time.Now().Add(w.moment()))
		_, err := in.Read(make([]byte, 1))
		expect(errors.Is(err, os.ErrDeadlineExceeded), "a deadline did not end a read")
		in.SetReadDeadline(time.Time{})
	}
	other := w.child()
	go func() {
		defer out.Close()
		must(out.Write(binary.BigEndian.AppendUint64(nil, buildList(other, r).id)))
	}()
	data := make([]byte, 8)
	must(io.ReadFull(in, data))
	expect(binary.BigEndian.Uint64(data) == r.id, "a pipe gave other bytes")
	return r
}

func throughChild(w *worker, r ref) ref {
	if text := strconv.FormatUint(r.id, 10); w.oneIn(8) {
		expect(string(must(exec.Command("echo", text).Output())) == text+"\n", "a child's output came back changed")
	}
	return r
}

func serveSignals(w *worker) {
	arrived := make(chan os.Signal, 1)
	signal.Notify(arrived, syscall.SIGWINCH)
	defer signal.Stop(arrived)
	syscall.Kill(os.Getpid(), syscall.SIGWINCH)
	<-arrived
	time.Sleep(w.moment())
}
