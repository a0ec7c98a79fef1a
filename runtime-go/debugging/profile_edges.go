// Writes the counts of a program that is built with -edgeprofile. See "Counting edges" in docs/runtime-interface.md.

package runtime

import (
	"internal/strconv"
	"unsafe"
)

const edgeCountMark, edgeCodeMark = 1, 2

// edgeProfile is the path of the file, which the link step sets.
var edgeProfile string

//funcval:c fv_edges_start
func edgesStart() uintptr

//funcval:c fv_edges_end
func edgesEnd() uintptr

type edgeRecord struct{ size, words uintptr }

func (r *edgeRecord) appendTo(text []byte) []byte {
	first := unsafe.Add(unsafe.Pointer(r), unsafe.Sizeof(*r))
	words := unsafe.Slice((*int64)(first), r.words)
	if len(words) == 0 || words[0] == 0 {
		return text
	}
	for at := unsafe.Add(first, 8*r.words); *(*byte)(at) != 0; at = unsafe.Add(at, 1) {
		switch c := *(*byte)(at); c {
		case edgeCountMark:
			text, words = strconv.AppendInt(text, max(words[0], 0), 10), words[1:]
		case edgeCodeMark:
			if fn := findFunction(uintptr(words[0])); fn != nil {
				text = append(text, fn.scope().symbol()...)
			}
			words = words[1:]
		default:
			text = append(text, c)
		}
	}
	return text
}

// writeEdgeProfile adds to the file in one write, so that many programs can share it.
func writeEdgeProfile() {
	const writeOnly, create, appending = 1, 0x40, 0x400
	text := []byte("funcval edges 1\n")
	for at := edgesStart(); at < edgesEnd(); {
		record := (*edgeRecord)(unsafe.Pointer(at))
		text, at = record.appendTo(text), at+record.size
	}
	fd := openFile(edgeProfile, writeOnly|create|appending|closeOnExec)
	if fd < 0 || restartedCall(sysWrite, uintptr(fd), uintptr(sliceBytes(text)), uintptr(len(text)), 0) != len(text) {
		print("runtime: cannot write the profile of edges to ", edgeProfile, "\n")
		exit(2)
	}
	KeepAlive(text)
}
