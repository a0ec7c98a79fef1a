// Mistakes that one might really make in the runtime, each as an edit of its source. planted-faults.ts tries them.

import type { Fault } from "../planting.ts";

export const faults: readonly Fault[] = [
  {
    name: "a goroutine comes back from a system call with its stack untouched",
    file: "runtime-go/scheduler/system_calls.go",
    right: "if mp.admit(self); hasStrayed {",
    wrong: "if self.status = gRunning; hasStrayed {",
  },
  {
    name: "a weak pointer gives out an object that is half scanned",
    file: "runtime-go/heap/examine.go",
    right: "case !examined.isTraced:",
    wrong: "case false:",
  },
  {
    name: "an atomic store of a pointer has no barrier",
    file: "middle/passes/barriers.ts",
    right: "else if (isAtomicWrite(op)) this.afterAtomic(value);",
    wrong: "",
  },
  {
    name: "a channel's buffer is written without a barrier",
    file: "runtime-go/scheduler/chan.go",
    right: "c.elemSize, c.hasPointers)",
    wrong: "c.elemSize, false)",
  },
  {
    name: "an integer is stored through a view without a barrier",
    file: "middle/passes/views.ts",
    right: "!this.viewed.has(address)",
    wrong: "true",
  },
  {
    name: "a swept span is taken to be zero still",
    file: "runtime-c/heap/sweep.c",
    right: "s->zeroed = false;",
    wrong: "",
  },
  {
    name: "the sweep frees what was allocated since marking ended",
    file: "runtime-c/heap/sweep.c",
    right: "if (s && s->epoch != fv_heap.epoch)",
    wrong: "if (s)",
  },
  {
    name: "a channel writes to a stack without touching it",
    file: "runtime-go/scheduler/chan.go",
    right: "w.g.touch()",
    wrong: "",
  },
  {
    name: "only the innermost segment of a stack is scanned",
    file: "runtime-go/heap/mark_stack.go",
    right: "s.report(segment.next.outerSP, segment.high)",
    wrong: "",
  },
  {
    name: "a stack is shrunk while its goroutine runs",
    file: "runtime-go/scheduler/stack_shrinking.go",
    right: " || !gp.holdStack()",
    wrong: "",
  },
  {
    name: "a goroutine is resumed before its last thread has left it",
    file: "runtime-go/scheduler/threads.go",
    right: "atomic.LoadUint32(&next.onThread) != 0",
    wrong: "false",
  },
  {
    name: "a locked thread is given a processor before it has let go of its own",
    file: "runtime-go/scheduler/threads.go",
    right: "atomic.LoadPointer((*unsafe.Pointer)(unsafe.Pointer(&owner.p))) != nil",
    wrong: "false",
  },
  {
    name: "a semaphore's waiter misses a release",
    file: "runtime-go/scheduler/semaphore.go",
    right: "bucket.count.Add(1)\n\tif tryAcquire(s) {",
    wrong: "bucket.count.Add(1)\n\tif false {",
  },
  {
    name: "a thread sleeps without a last look for work",
    file: "runtime-go/scheduler/threads.go",
    right: "== 0 && anyWork() {",
    wrong: "== 0 && false {",
  },
  {
    name: "a finalizer's object is not brought back",
    file: "runtime-go/heap/examine.go",
    right: "markRange(m.native, addressOf(&s.address), addressOf(&s.address)+8)",
    wrong: "",
  },
  {
    name: "a call back from C is not locked to its thread",
    file: "runtime-go/hosted/calls.go",
    right: "self.changeLocks(0, 1)",
    wrong: "",
  },
  {
    name: "C's stores through its arguments are not marked",
    file: "runtime-c/heap/border.c",
    right: "if (s->mask) mark_card(p);",
    wrong: "if (s->mask) {}",
  },
];
