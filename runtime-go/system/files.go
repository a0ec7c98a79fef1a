// The few files that the runtime reads and writes for itself.

package runtime

import "unsafe"

const readOnly, readWrite, nonBlocking, closeOnExec = 0, 2, 0x800, 0x80000

// openFile gives a descriptor, or a negated errno.
func openFile(path string, flags uintptr) int {
	const currentDirectory = ^uintptr(99)
	name := path + "\x00"
	fd := restartedCall(sysOpenat, currentDirectory, uintptr(stringBytes(name)), flags, 0o666)
	KeepAlive(stringBytes(name))
	return fd
}

// eachLine stops when visit gives false, or at an error. A line lasts only for its call.
func eachLine(path string, visit func(line string) (goesOn bool)) {
	fd := openFile(path, readOnly|closeOnExec)
	if fd < 0 {
		return
	}
	buffer, used := make([]byte, 4096), 0
	for goesOn := true; goesOn; {
		if used == len(buffer) {
			buffer = append(buffer, buffer...)
		}
		n := restartedCall(sysRead, uintptr(fd), addressOf(&buffer[used]), uintptr(len(buffer)-used), 0)
		rest := stringAt(sliceBytes(buffer), used+max(n, 0))
		for goesOn && (bytealgIndexByteString(rest, '\n') >= 0 || n == 0 && rest != "") {
			var line string
			line, rest = cut(rest, '\n')
			goesOn = visit(line)
		}
		used, goesOn = copy(buffer, rest), goesOn && n > 0
	}
	// Linux frees the descriptor whatever the result.
	systemCall(sysClose, uintptr(fd), 0, 0, 0)
}

// openStandardFiles keeps the first files that the program opens from taking the place of a closed 0, 1 or 2.
func openStandardFiles() {
	const getFlags = 1
	for fd := range int32(3) {
		if _, errno := fcntl(fd, getFlags, 0); errno == errBadDescriptor && openFile("/dev/null", readWrite) != int(fd) {
			print("runtime: standard file descriptor ", fd, " closed, unable to open /dev/null\n")
			throw("cannot open standard fds")
		}
	}
}

// stalledWrites counts the waits for a full descriptor since anything was written.
var stalledWrites int

// writeAll drops what it cannot write, as there is nobody to tell. It waits only so long for a descriptor that does not
// block, whose reader may be a goroutine that cannot run meanwhile.
func writeAll(fd uintptr, p unsafe.Pointer, n int) {
	const mostStalls = 500
	for done := 0; done < n; {
		written := restartedCall(sysWrite, fd, uintptr(p)+uintptr(done), uintptr(n-done), 0)
		if written > 0 {
			done, stalledWrites = done+written, 0
		} else if written == -errAgain && stalledWrites < mostStalls {
			stalledWrites++
			sleepThread(1e6)
		} else {
			return
		}
	}
}
