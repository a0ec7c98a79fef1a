// GOMAXPROCS. Unless the program or its environment chooses a number, it follows the CPUs that the process may use and
// its quota: the monitor looks once a second, and a system goroutine makes the change.

package runtime

import (
	"internal/strconv"
	"math/bits"
	"unsafe"
)

var cpuLimit struct {
	lock          mutex
	isChosen      bool
	seeksQuota    bool // it counts, and its files have not been looked for
	quota         cpuQuota
	cpus          int // as the monitor last saw
	updater       *g
	isUpdaterIdle bool
}

// countCPUs repeats its first answer if a filter refuses the call. The mask is as large as any kernel's.
func countCPUs() int {
	var mask [8192 / 64]uint64
	if systemCall(sysSchedGetaffinity, 0, unsafe.Sizeof(mask), addressOf(&mask), 0) < 0 {
		return max(cpuCount, 1)
	}
	count := 0
	for _, word := range mask {
		count += bits.OnesCount64(word)
	}
	return count
}

func firstProcessorCount() int32 {
	cpuLimit.seeksQuota = debugNumber("containermaxprocs", 1) > 0
	if count, err := strconv.Atoi(getenv("GOMAXPROCS")); err == nil && count > 0 && count < 1<<31 {
		cpuLimit.isChosen = true
		return int32(min(count, maxProcessors))
	}
	return defaultProcessorCount(cpuCount)
}

// mustOpenQuota spares small machines the search, as no quota lowers the count below two.
func mustOpenQuota(cpus int) bool { return cpuLimit.seeksQuota && cpus > 2 }

// defaultProcessorCount needs cpuLimit.lock, and a processor if it must open the quota.
func defaultProcessorCount(cpus int) int32 {
	if mustOpenQuota(cpus) {
		cpuLimit.quota, cpuLimit.seeksQuota = openCPUQuota("/proc/self/cgroup", "/proc/self/mountinfo"), false
	}
	return int32(min(limitCPUs(cpuLimit.quota, cpus), maxProcessors))
}

// changeProcessorCount calls choose with cpuLimit.lock, and gives the earlier count.
func changeProcessorCount(choose func() int32) (old int32) {
	semacquire(&worldSemaphore)
	lock(&cpuLimit.lock)
	old = sched.count
	count := choose()
	unlock(&cpuLimit.lock)
	if count != old {
		start := nanotime()
		stopTheWorld()
		pause := nanotime() - start
		otherPauses.stopping.add(pause)
		otherPauses.total.add(pause)
		startTheWorld(count)
	}
	semrelease(&worldSemaphore)
	return old
}

// GOMAXPROCS sets how many goroutines may run at once, if n is positive, and returns the earlier setting.
func GOMAXPROCS(n int) int {
	if n <= 0 {
		return int(sched.count)
	}
	return int(changeProcessorCount(func() int32 {
		cpuLimit.isChosen = true
		return int32(min(n, maxProcessors))
	}))
}

// SetDefaultGOMAXPROCS sets GOMAXPROCS from the CPUs and the quota that the process has, and has it follow them.
func SetDefaultGOMAXPROCS() {
	changeProcessorCount(func() int32 {
		cpuLimit.isChosen = false
		return defaultProcessorCount(countCPUs())
	})
}

// spawnCountUpdater comes before the monitor starts, which cannot make a goroutine.
func spawnCountUpdater() {
	if debugNumber("updatemaxprocs", 1) > 0 {
		cpuLimit.updater, cpuLimit.isUpdaterIdle = spawn(updateProcessorCount, 0, true), true
		cpuLimit.updater.waitReason = updaterIsIdle
	}
}

const updaterIsIdle = "GOMAXPROCS updater (idle)"

func updateProcessorCount() {
	for {
		changeProcessorCount(func() int32 {
			if cpuLimit.isChosen {
				return sched.count
			}
			return defaultProcessorCount(cpuLimit.cpus)
		})
		lock(&cpuLimit.lock)
		cpuLimit.isUpdaterIdle = true
		park(updaterIsIdle, false, &cpuLimit.lock)
	}
}

// reviewProcessorCount is for the monitor.
func reviewProcessorCount() {
	lock(&cpuLimit.lock)
	if cpuLimit.isUpdaterIdle && !cpuLimit.isChosen {
		if cpuLimit.cpus = countCPUs(); mustOpenQuota(cpuLimit.cpus) || defaultProcessorCount(cpuLimit.cpus) != sched.count {
			cpuLimit.isUpdaterIdle = false
			ready(cpuLimit.updater)
		}
	}
	unlock(&cpuLimit.lock)
}
