// From the kernel's entry to main.main, and what the process learns of its surroundings on the way.

package runtime

import (
	"internal/goarch"
	"internal/goos"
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

//funcval:c fv_place_image
func placeImage() uintptr

// imageBase is what the 4-byte addresses in tables count from. It is 0 unless the code is position-independent.
var imageBase uintptr

//funcval:c fv_vdso_init
func initVDSO(vdso uintptr)

var (
	arguments, environment []string
	auxiliaryVector        []uintptr
	pageSize               uintptr
	cpuCount               int
	startTime              int64
	isPrivileged           bool // by set-user-ID, set-group-ID or file capabilities
)

func boot(stack *uintptr) {
	imageBase = placeImage()
	mp := &firstThread
	mp.init()
	mp.system, firstSystemG.m, mp.locks = &firstSystemG, mp, 1
	mp.bindToThread()
	sched.threads, sched.threadCount = mp, 1
	heap = initHeap()
	initClasses()
	setProcessorCount(1)
	firstSystemG.cache = mp.p.cache

	words := unsafe.Slice(stack, 1<<30)[1:]
	arguments, words = readStrings(words)
	environment, words = readStrings(words)
	// libc leaves gaps where it has removed variables.
	for words[0] == 0 {
		words = words[1:]
	}
	readAuxiliaryVector(words)
	startTime = nanotime()
	initTraceback()
	describeToDebuggers()
	if !isLibrary {
		openStandardFiles()
	}
	initDebugSettings()
	initTiming()
	cpuCount = countCPUs()
	setProcessorCount(firstProcessorCount())
	initCollector()
	initPerturbing()
	if initSignals(); isLibrary {
		callC(host.releaseLoader, 0, 0, 0)
	}

	mainGoroutine := newGoroutine()
	mainGoroutine.setStack(takeStack(mainStackSize), mainStackSize)
	mainGoroutine.prepare(mp.p, main)
	raceStart(mainGoroutine, 0)
	mp.p.goroutineCount++
	mp.chosen = mainGoroutine
	scheduleForever()
}

func main() {
	getg().changeLocks(0, 1)
	if host != nil {
		// A call back from C locks its thread, and cannot start the monitor then.
		pin()
		startMonitor()
		unpin()
	}
	startSchedulerLog()
	startPerturbing()
	doInit()
	if afterInitTasks != nil {
		afterInitTasks()
	}
	if getg().changeLocks(0, -1); isLibrary {
		return
	}
	mainMain()
	awaitCrash()
	runExitHooks(0)
	exit(0)
}

// doInit has gc's name: libraries look for it in a stack, to tell that a package is being initialised.
func doInit() {
	isLogged := debugNumber("inittrace", 0) != 0
	for _, initialise := range initTasks {
		if isLogged {
			logInitialisation(initialise)
		} else {
			initialise()
		}
	}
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
	const atPageSize, atCapabilities, atSecure, atRandom, atVDSO = 6, 16, 23, 25, 33
	var capabilities uintptr
	n := 0
	for ; words[n] != 0; n += 2 {
		switch value := words[n+1]; words[n] {
		case atPageSize:
			pageSize = value
		case atCapabilities:
			capabilities = value
		case atSecure:
			isPrivileged = value != 0
		case atRandom:
			initRandom((*[2]uint64)(unsafe.Pointer(value)))
		case atVDSO:
			initVDSO(value)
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
		if key, value := cut(entry, '='); key == name && key != entry {
			return value
		}
	}
	return ""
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
