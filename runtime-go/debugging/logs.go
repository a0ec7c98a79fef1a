// GODEBUG=inittrace=1 and schedtrace=N, in gc's formats.

package runtime

import (
	"internal/abi"
	"sync/atomic"
)

// logInitialisation leaves out a package that has nothing to run.
func logInitialisation(initialise func()) {
	const millisecond, suffix = 1e6, ".init"
	code := findFunction(abi.FuncPCABIInternal(initialise))
	var before, after memoryFigures
	pauseWorld(before.read)
	start := nanotime()
	initialise()
	end := nanotime()
	pauseWorld(after.read)
	if code == nil || code.limit-code.entry <= 4 {
		return
	}
	name := code.scope().symbol()
	printlock()
	print("init ", name[:len(name)-len(suffix)], " @")
	printThousandths(start-startTime, millisecond, " ms, ")
	printThousandths(end-start, millisecond, " ms clock, ")
	print(after.objectBytes+after.freedBytes-before.objectBytes-before.freedBytes, " bytes, ")
	print(after.objects+after.freedObjects-before.objects-before.freedObjects, " allocs\n")
	printunlock()
}

func startSchedulerLog() {
	if debugNumber("schedtrace", 0) > 0 {
		lock(&sched.lock)
		startThread(logScheduler, nil, false)
		unlock(&sched.lock)
	}
}

func logScheduler() {
	for interval := int64(debugNumber("schedtrace", 0)) * 1e6; ; sleepThread(interval) {
		lock(&sched.lock)
		idleThreads := 0
		for mp := sched.idleThreads; mp != nil; mp = mp.nextIdle {
			idleThreads++
		}
		count, idle, threads := sched.count, sched.idleCount, sched.threadCount
		unlock(&sched.lock)
		printlock()
		print("SCHED ", (nanotime()-startTime)/1e6, "ms: gomaxprocs=", count, " idleprocs=", idle, " threads=", threads)
		print(" spinningthreads=", atomic.LoadInt32(&sched.spinning), " needspinning=0 idlethreads=", idleThreads)
		print(" runqueue=", atomic.LoadInt32(&sched.runnable.length), " [ ")
		for _, pp := range processors[:count] {
			print(atomic.LoadInt32(&pp.runnable.length), " ")
		}
		print("] schedticks=[ ")
		for _, pp := range processors[:count] {
			print(atomic.LoadUint32(&pp.switches), " ")
		}
		print("]\n")
		printunlock()
	}
}
