// From the kernel's entry to main.main, and what the process learns of its surroundings on the way.

package runtime

import (
	"internal/goarch"
	"internal/goos"
	"internal/strconv"
	"math/bits"
	"unsafe"
)

// The target, and the toolchain whose conventions the program follows.
const (
	GOOS     string = goos.GOOS
	GOARCH   string = goarch.GOARCH
	Compiler        = "gc"
)

// The link step gives these their values.
var buildVersion, defaultGOROOT, godebugDefault, modinfo string

//go:linkname initTasks go:inittasks
var initTasks []func()

//go:linkname mainMain main.main
func mainMain()

//funcval:c fv_clock_init
func initClock(vdso uintptr)

var (
	arguments, environment []string
	auxiliaryVector        []uintptr
	pageSize               uintptr
	cpuCount               int
	startTime              int64
	mainGoroutine          *g
)

func boot(stack *uintptr) {
	mp := &firstThread
	mp.system, firstSystemG.m, mp.locks = &firstSystemG, mp, 1
	mp.id = uint32(systemCall(sysGettid, 0, 0, 0, 0))
	sched.threads, sched.threadCount = mp, 1
	heap = initHeap()
	initClasses()
	setProcessorCount(1)
	firstSystemG.cache = mp.p.cache

	words := unsafe.Slice(stack, 1<<30)[1:]
	arguments, words = readStrings(words)
	environment, words = readStrings(words)
	readAuxiliaryVector(words)
	startTime = nanotime()
	cpuCount = countCPUs()
	count, err := strconv.Atoi(getenv("GOMAXPROCS"))
	if err != nil || count <= 0 {
		count = defaultProcessorCount()
	}
	setProcessorCount(int32(min(count, maxProcessors)))
	initCollector()
	initSignals()
	setTraceback(getenv("GOTRACEBACK"))

	mainGoroutine = newGoroutine(mainStackSize)
	mainGoroutine.prepare(mp.p, main)
	mp.p.goroutineCount++
	mp.chosen = mainGoroutine
	scheduleForever()
}

func main() {
	LockOSThread()
	for _, initialise := range initTasks {
		initialise()
	}
	UnlockOSThread()
	mainMain()
	awaitCrash()
	exit(0)
}

// readStrings reads C strings up to a nil pointer, and gives the words after that.
func readStrings(words []uintptr) (texts []string, rest []uintptr) {
	for ; words[0] != 0; words = words[1:] {
		texts = append(texts, cString(words[0]))
	}
	return texts, words[1:]
}

func cString(address uintptr) string {
	p := unsafe.Pointer(address)
	n := 0
	for *(*byte)(unsafe.Add(p, n)) != 0 {
		n++
	}
	return stringAt(p, n)
}

func readAuxiliaryVector(words []uintptr) {
	const atPageSize, atCapabilities, atRandom, atVDSO = 6, 16, 25, 33
	var capabilities uintptr
	n := 0
	for ; words[n] != 0; n += 2 {
		switch value := words[n+1]; words[n] {
		case atPageSize:
			pageSize = value
		case atCapabilities:
			capabilities = value
		case atRandom:
			initRandom((*[16]byte)(unsafe.Pointer(value)))
		case atVDSO:
			initClock(value)
		}
	}
	auxiliaryVector = words[:n:n]
	initCPU(capabilities)
}

// getAuxv is for golang.org/x/sys.
func getAuxv() []uintptr { return auxiliaryVector }

// cut splits around the first separator.
func cut(s string, separator byte) (before, after string) {
	if i := bytealgIndexByteString(s, separator); i >= 0 {
		return s[:i], s[i+1:]
	}
	return s, ""
}

func getenv(name string) string {
	for _, entry := range environment {
		if key, value := cut(entry, '='); key == name {
			return value
		}
	}
	return ""
}

func countCPUs() int {
	var mask [128]uint64
	systemCall(sysSchedGetaffinity, 0, unsafe.Sizeof(mask), addressOf(&mask), 0)
	count := 0
	for _, word := range mask {
		count += bits.OnesCount64(word)
	}
	return max(count, 1)
}

// defaultProcessorCount heeds a CPU quota at the root of the cgroup mount, which is where a container has its own.
func defaultProcessorCount() int {
	if cpuCount <= 2 || debugSetting("containermaxprocs") == "0" {
		return cpuCount
	}
	var buffer [64]byte
	firstLine := func(path string) string {
		line, _ := cut(readFile(path, buffer[:]), '\n')
		return line
	}
	quotaText, periodText := cut(firstLine("/sys/fs/cgroup/cpu.max\x00"), ' ')
	if quotaText == "" {
		quotaText = firstLine("/sys/fs/cgroup/cpu/cpu.cfs_quota_us\x00")
		periodText = firstLine("/sys/fs/cgroup/cpu/cpu.cfs_period_us\x00")
	}
	quota, _ := strconv.Atoi(quotaText)
	period, _ := strconv.Atoi(periodText)
	if quota <= 0 || period <= 0 {
		return cpuCount
	}
	return min(cpuCount, max((quota+period-1)/period, 2))
}

// NumCPU returns how many logical CPUs the process could use when it started.
func NumCPU() int { return cpuCount }

// Version returns the version of the Go library that the program was built from.
func Version() string { return buildVersion }

// GOROOT returns the GOROOT variable from when the process started, or else the root that the build used.
func GOROOT() string {
	if root := getenv("GOROOT"); root != "" {
		return root
	}
	return defaultGOROOT
}

// NumCgoCall returns 0, as there is no cgo.
func NumCgoCall() int64 { return 0 }
