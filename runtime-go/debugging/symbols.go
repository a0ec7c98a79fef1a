// Finds functions, files and lines from the tables in docs/runtime-interface.md. Every inlined call is a frame: its
// program counter has the number of scopes to skip in its top 16 bits, so that it still means the same when it is stored
// alone.

package runtime

import (
	"internal/abi"
	"sync/atomic"
	"unsafe"
)

type functionRecord struct {
	entry, limit, scopeAddress, line, groupAddress, groupCount, frameMap uint32
}

type rowGroup struct {
	address, rowsAddress uint32
}

type scope struct {
	name, file, flags, call uint32
}

const (
	scopeIsWrapper = 1 << iota
	scopeIsNoSplit
	scopeIsRuntime
	scopeHasNoFrame
	scopeIsAssembly
)

// The top of flags is the first line of an inlined function, and the top of call is the line of the call. The bits
// that are left say how many scopes back the caller is.
const (
	scopeDistanceUnit = 32
	scopeLineUnit     = 4096
)

func (s *scope) firstLine() int  { return int(s.flags / scopeLineUnit) }
func (s *scope) callLine() int   { return int(s.call / scopeLineUnit) }
func (s *scope) hasCaller() bool { return s.distance() != 0 }

func (s *scope) distance() int {
	return int(s.flags%scopeLineUnit/scopeDistanceUnit*scopeLineUnit + s.call%scopeLineUnit)
}

// stackDepth is for assembly, where it takes the place of both lines.
func (s *scope) stackDepth() uintptr {
	return uintptr(s.firstLine()*(1<<32/scopeLineUnit) + s.callLine())
}

const inlineLevel = 1 << 48

// Programs compare the stacks that Callers gives, so there an inlined call has one program counter, wherever in the
// callee the code has got to. That has this bit, the number of the callee's scope, and the function's last address.
const byScope = 1 << 62

//funcval:c fv_function_table
func functionTable() *functionRecord

//funcval:c fv_function_table_size
func functionTableSize() uintptr

func whole(address uint32) uintptr { return imageBase + uintptr(address) }
func at[T any](address uint32) *T  { return (*T)(unsafe.Pointer(whole(address))) }

func (f *functionRecord) scope() *scope { return at[scope](f.scopeAddress) }
func (s *scope) symbol() string         { return cString(whole(s.name)) }

// scopeAt gives nil past the last, which the index of groups follows.
func (f *functionRecord) scopeAt(number uintptr) *scope {
	if address := uintptr(f.scopeAddress) + number*unsafe.Sizeof(scope{}); address < uintptr(f.groupAddress) {
		return at[scope](uint32(address))
	}
	return nil
}

func (s *scope) caller() *scope {
	if !s.hasCaller() {
		return nil
	}
	return (*scope)(unsafe.Add(unsafe.Pointer(s), -s.distance()*int(unsafe.Sizeof(*s))))
}

// isInlined does not count wrappers, which no stack shows.
func (s *scope) isInlined() bool {
	for s = s.caller(); s != nil && s.flags&scopeIsWrapper != 0; {
		s = s.caller()
	}
	return s != nil
}

// lastAtMost gives the last of the ascending records whose first word is at most pc, or nil.
func lastAtMost[T any](records []T, pc uintptr) (found *T) {
	for len(records) > 0 {
		middle := len(records) / 2
		if whole(*(*uint32)(unsafe.Pointer(&records[middle]))) <= pc {
			found, records = &records[middle], records[middle+1:]
		} else {
			records = records[:middle]
		}
	}
	return found
}

// Loggers and tests ask about the same few addresses again and again. An entry of these caches is one word, so any thread
// or signal handler may replace it.
var (
	recentFunctions [1 << recentBits]atomic.Uint32
	recentRows      [1 << recentBits]atomic.Uint64
)

const recentBits = 10

// recentIndex and the bits of the address above recentBits together determine it.
func recentIndex(pc uintptr) uintptr { return (pc ^ pc>>recentBits) % (1 << recentBits) }

func (f *functionRecord) contains(pc uintptr) bool {
	return whole(f.entry) <= pc && pc < whole(f.limit)
}

func findFunction(pc uintptr) *functionRecord {
	recent := &recentFunctions[recentIndex(pc)]
	if address := recent.Load(); address != 0 && at[functionRecord](address).contains(pc) {
		return at[functionRecord](address)
	}
	f := lastAtMost(unsafe.Slice(functionTable(), functionTableSize()/unsafe.Sizeof(functionRecord{})), pc)
	if f == nil || !f.contains(pc) {
		return nil
	}
	recent.Store(uint32(addressOf(f) - imageBase))
	return f
}

// readNumber decodes an unsigned LEB128 number, and gives the address after it.
//
//funcval:inline
func readNumber(p uintptr) (number, next uintptr) {
	for shift := 0; ; shift += 7 {
		part := uintptr(*(*byte)(unsafe.Pointer(p)))
		number, p = number|part&0x7f<<(shift&63), p+1
		if part < 0x80 {
			return number, p
		}
	}
}

func (f *functionRecord) hasRows() bool { return f.groupCount != 0 || *at[byte](f.groupAddress) != 0 }

// rowAt also reports whether pc is the last of several bytes in its row.
func (f *functionRecord) rowAt(pc uintptr) (s *scope, line int, isLast bool) {
	// Above its lowest bit an entry has the scope's number, the line and the upper part of the address.
	const fieldBits, fieldSize, keyShift = 20, 1 << 20, 41
	recent, key := &recentRows[recentIndex(pc-imageBase)], uint64(pc-imageBase)>>recentBits+1
	if row := recent.Load(); row>>keyShift == key {
		return f.scopeAt(uintptr(row >> 1 % fieldSize)), int(row >> (1 + fieldBits) % fieldSize), row&1 != 0
	}
	number, line, isLast := f.decodeRow(pc)
	if row := key<<keyShift | uint64(line)<<(1+fieldBits) | uint64(number)<<1; number|uintptr(line) < fieldSize {
		if isLast {
			row |= 1
		}
		recent.Store(row)
	}
	return f.scopeAt(number), line, isLast
}

func (f *functionRecord) decodeRow(pc uintptr) (number uintptr, line int, isLast bool) {
	groups := unsafe.Slice(at[rowGroup](f.groupAddress), f.groupCount)
	address, p := whole(f.entry), whole(f.groupAddress)+uintptr(f.groupCount)*unsafe.Sizeof(rowGroup{})
	if group := lastAtMost(groups, pc); group != nil {
		address, p = whole(group.address), whole(group.rowsAddress)
		groups = groups[(addressOf(group)-whole(f.groupAddress))/unsafe.Sizeof(*group)+1:]
	}
	end := whole(f.limit)
	if len(groups) > 0 {
		end = whole(groups[0].address)
	}
	var step uintptr
	line = int(f.line)
	for count, p := readNumber(p); count > 0; count-- {
		step, p = readNumber(p)
		if address+step > pc {
			end = address + step
			break
		}
		address += step
		step, p = readNumber(p)
		if line += int(step>>2) ^ -int(step>>1&1); step&1 != 0 {
			number, p = readNumber(p)
		}
	}
	return number, line, pc+1 == end && pc > address
}

func findScope(pc uintptr) (s *scope, line int) {
	s, line, _ = findRow(pc)
	return s, line
}

func findRow(pc uintptr) (s *scope, line int, isLast bool) {
	f := findFunction(pc % inlineLevel)
	if f == nil {
		return nil, 0, false
	}
	if pc >= byScope {
		if s = f.scopeAt((pc - byScope) / inlineLevel); s == nil {
			return nil, 0, false
		}
		return s.caller(), s.callLine(), false
	}
	s, line, isLast = f.rowAt(pc % inlineLevel)
	// A return address may lie in less deeply inlined code than its call.
	for ; pc >= inlineLevel && s.hasCaller(); pc -= inlineLevel {
		s, line = s.caller(), s.callLine()
	}
	return s, line, isLast
}

// callOfScope gives the program counter of the call that was inlined as s, which is the scope at pc.
func callOfScope(s *scope, pc uintptr) uintptr {
	f := findFunction((pc - 1) % inlineLevel)
	number := (addressOf(s) - whole(f.scopeAddress)) / unsafe.Sizeof(*s)
	if number >= byScope/inlineLevel {
		return pc + inlineLevel
	}
	return byScope + number*inlineLevel + whole(f.limit) - 1
}

// lacksFrame reports whether an instruction that can fault runs before its function has made a frame.
func lacksFrame(pc uintptr) bool {
	s, _ := findScope(pc)
	for s != nil && s.hasCaller() {
		s = s.caller()
	}
	return s != nil && s.flags&scopeHasNoFrame != 0
}

// nameParts leaves out an instance's type arguments, as gc does.
func (s *scope) nameParts() (before, arguments, after string) {
	name := s.symbol()
	open, end := bytealgIndexByteString(name, '['), len(name)
	if open < 0 {
		return name, "", ""
	}
	for name[end-1] != ']' {
		end--
	}
	return name[:open], "[...]", name[end:]
}

func (s *scope) displayName() string {
	before, arguments, after := s.nameParts()
	return before + arguments + after
}

// fileParts places the runtime's own files where gc has its: programs tell its frames by that.
func (s *scope) fileParts() (root, folder, name string) {
	name = cString(whole(s.file))
	own := runtimeFolder()
	// With -trimpath the names are gc's already.
	if defaultGOROOT == "" || len(name) <= len(own) || name[:len(own)] != own {
		return "", "", name
	}
	return defaultGOROOT, "/src/runtime/", name[len(folderOf(name)):]
}

// folderOf keeps the last slash, and ignores one at the very end.
func folderOf(path string) string {
	length := len(path) - 1
	for length > 1 && path[length-1] != '/' {
		length--
	}
	return path[:max(length, 0)]
}

var runtimeFileAddress, runtimeFolderLength atomic.Uint32

func runtimeFolder() string {
	if runtimeFolderLength.Load() == 0 {
		file := findFunction(abi.FuncPCABIInternal(goexit)).scope().file
		runtimeFileAddress.Store(file)
		runtimeFolderLength.Store(uint32(len(folderOf(folderOf(cString(whole(file)))))))
	}
	length := runtimeFolderLength.Load()
	return stringAt(unsafe.Pointer(at[byte](runtimeFileAddress.Load())), int(length))
}

// joinedNames spares loggers an allocation for each of the runtime's frames.
var joinedNames [64]atomic.Pointer[joinedName]

type joinedName struct {
	file uint32
	name string
}

func (s *scope) fileName() string {
	root, folder, name := s.fileParts()
	if folder == "" {
		return name
	}
	slot := &joinedNames[uint64(s.file)*goldenRatio>>58]
	joined := slot.Load()
	// To the race detector, a string from another goroutine would come out of nowhere.
	if joined == nil || joined.file != s.file || raceEnabled {
		joined = &joinedName{s.file, root + folder + name}
		slot.Store(joined)
	}
	return joined.name
}
