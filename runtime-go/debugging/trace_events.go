// The events of an execution trace. Each processor appears as a thread of its own, and a system call that loses its processor
// as a wait. The tracer keeps its own state for each goroutine, and writes whatever steps lead from that to what it is told.

package runtime

import (
	"internal/abi"
	"internal/trace/tracev2"
)

const (
	tracedRun = iota
	tracedReady
	tracedCreate
	tracedBlock
	tracedYield
	tracedExit
	tracedRetake
	tracedPauseBegin
	tracedPauseEnd
	tracedCycleBegin
	tracedCycleEnd
	tracedAssistBegin
	tracedAssistEnd
)

// traceHook is nil unless a trace is being taken, and a program that never starts one has none of this linked.
var traceHook func(kind int, gp *g, text string)

// traceEvent needs the caller pinned.
//
//funcval:inline
func traceEvent(kind int, gp *g, text string) {
	if hook := traceHook; hook != nil {
		hook(kind, gp, text)
	}
}

type tracedGoroutine struct {
	id, sequence uint64
	session      uint32
	status       tracev2.GoStatus
	on           *tracedProcessor // while it runs
}

type tracedProcessor struct {
	traceStream
	running *g
}

var tracer struct {
	lock mutex
	traceWriter
	isOn       bool
	session    uint32
	collection uint64 // counts the beginnings and ends
	// The last is for threads without a processor.
	processors *[maxProcessors + 1]tracedProcessor
	announced  int32
}

func ownTracedProcessor() *tracedProcessor {
	if pp := getg().m.p; pp != nil {
		return &tracer.processors[pp.id]
	}
	return &tracer.processors[maxProcessors]
}

func (tp *tracedProcessor) event(kind tracev2.EventType, arguments ...uint64) {
	tracer.event(&tp.traceStream, kind, arguments...)
}

//go:noinline
func ownTraceStack() uint64 {
	var stack rawStack
	if self := getg(); self == self.m.current {
		stack.addCallers(self, callerFrame(getfp()))
	}
	return tracer.stack(&stack)
}

func suspendedTraceStack(gp *g) uint64 {
	var stack rawStack
	top := gp.suspendedStack()
	stack.add(top.pc)
	stack.addCallers(gp, top.fp)
	return tracer.stack(&stack)
}

func (gp *g) isTraced() bool { return gp.traced.id == gp.id && gp.traced.session == tracer.session }

func (tp *tracedProcessor) create(gp *g, kind tracev2.EventType, status tracev2.GoStatus) {
	var start rawStack
	if gp.start != nil {
		start.add(abi.FuncPCABIInternal(gp.start) + 1)
	}
	gp.traced = tracedGoroutine{id: gp.id, session: tracer.session, status: status}
	tp.event(kind, gp.id, tracer.stack(&start), ownTraceStack())
}

func (tp *tracedProcessor) stop(kind tracev2.EventType, status tracev2.GoStatus, arguments ...uint64) {
	if gp := tp.running; gp != nil {
		tp.event(kind, arguments...)
		tp.running, gp.traced.on, gp.traced.status = nil, nil, status
	}
}

func (tp *tracedProcessor) stopInSyscall() {
	if gp := tp.running; gp != nil {
		var stack rawStack
		stack.add(gp.call.pc)
		tp.stop(tracev2.EvGoBlock, tracev2.GoWaiting, tracer.text("system call"), tracer.stack(&stack))
	}
}

func (tp *tracedProcessor) unblock(gp *g) {
	if t := &gp.traced; gp.isTraced() && t.status == tracev2.GoWaiting {
		t.sequence, t.status = t.sequence+1, tracev2.GoRunnable
		tp.event(tracev2.EvGoUnblock, gp.id, t.sequence, ownTraceStack())
	}
}

func (tp *tracedProcessor) start(gp *g) {
	announceProcessors()
	tp.stopInSyscall()
	t := &gp.traced
	if !gp.isTraced() {
		tp.create(gp, tracev2.EvGoCreate, tracev2.GoRunnable)
	} else if t.on != nil {
		t.on.stopInSyscall()
	}
	tp.unblock(gp)
	t.sequence, t.status, t.on, tp.running = t.sequence+1, tracev2.GoRunning, tp, gp
	tp.event(tracev2.EvGoStart, gp.id, t.sequence)
}

func announceProcessors() {
	for ; tracer.announced < sched.everMade; tracer.announced++ {
		tracer.processors[tracer.announced].event(tracev2.EvProcStatus, uint64(tracer.announced), uint64(tracev2.ProcRunning))
	}
}

func recordTraceEvent(kind int, gp *g, text string) {
	lock(&tracer.lock)
	defer unlock(&tracer.lock)
	if !tracer.isOn {
		return
	}
	switch tp := ownTracedProcessor(); kind {
	case tracedRun:
		tp.start(gp)
	case tracedReady:
		tp.unblock(gp)
	case tracedCreate:
		if gp.isSystem {
			tp.create(gp, tracev2.EvGoCreateBlocked, tracev2.GoWaiting)
		} else {
			tp.create(gp, tracev2.EvGoCreate, tracev2.GoRunnable)
		}
	case tracedBlock:
		tp.stop(tracev2.EvGoBlock, tracev2.GoWaiting, tracer.text(text), ownTraceStack())
	case tracedYield:
		tp.stop(tracev2.EvGoStop, tracev2.GoRunnable, tracer.text(text), ownTraceStack())
	case tracedExit:
		tp.stop(tracev2.EvGoDestroy, tracev2.GoBad)
	case tracedRetake:
		if gp != nil && gp.isTraced() && gp.traced.on != nil && gp.status == gInSyscall {
			gp.traced.on.stopInSyscall()
		}
	default:
		if tp.running != nil {
			tp.recordCollector(kind, text)
		}
	}
}

func (tp *tracedProcessor) recordCollector(kind int, text string) {
	switch kind {
	case tracedPauseBegin:
		tp.event(tracev2.EvSTWBegin, tracer.text(text), ownTraceStack())
	case tracedPauseEnd:
		tp.event(tracev2.EvSTWEnd)
		tp.event(tracev2.EvHeapAlloc, uint64(heapBytes()))
	case tracedCycleBegin:
		tracer.collection++
		tp.event(tracev2.EvGCBegin, tracer.collection, ownTraceStack())
		tp.event(tracev2.EvHeapGoal, uint64(pacer.goal))
	case tracedCycleEnd:
		tracer.collection++
		tp.event(tracev2.EvGCEnd, tracer.collection)
	case tracedAssistBegin:
		tp.event(tracev2.EvGCMarkAssistBegin, ownTraceStack())
	case tracedAssistEnd:
		tp.event(tracev2.EvGCMarkAssistEnd)
	}
}

// recordStatuses starts a generation, with the world stopped.
func recordStatuses() {
	self, own := getg(), ownTracedProcessor()
	tracer.announced = 0
	announceProcessors()
	for _, gp := range goroutines.all {
		t := &gp.traced
		if gp.status == gDead {
			continue
		}
		if !gp.isTraced() && tracer.isOn {
			// It is waiting for a thread of C's, and is created when it first runs.
			continue
		}
		if !gp.isTraced() {
			*t = tracedGoroutine{id: gp.id, session: tracer.session, status: tracev2.GoWaiting}
			if gp.status == gRunnable {
				t.status = tracev2.GoRunnable
			}
		}
		if t.sequence = 0; gp != self {
			own.event(tracev2.EvGoStatusStack, gp.id, noTraceThread, uint64(t.status), suspendedTraceStack(gp))
		}
	}
	self.traced.status, self.traced.on, own.running = tracev2.GoRunning, own, self
	own.event(tracev2.EvGoStatus, self.id, own.thread, uint64(tracev2.GoRunning))
	own.event(tracev2.EvProcsChange, uint64(sched.count), ownTraceStack())
	own.event(tracev2.EvHeapGoal, uint64(pacer.goal))
	if collector.phase.Load() == phaseMarking {
		tracer.collection++
		own.event(tracev2.EvGCActive, tracer.collection)
	}
}

func recordUserEvent(kind tracev2.EventType, numbers []uint64, texts ...string) {
	if traceHook == nil {
		return
	}
	lock(&tracer.lock)
	if tracer.isOn {
		var room [5]uint64
		arguments := append(room[:0], numbers...)
		for _, text := range texts {
			arguments = append(arguments, tracer.text(text))
		}
		ownTracedProcessor().event(kind, append(arguments, ownTraceStack())...)
	}
	unlock(&tracer.lock)
}
