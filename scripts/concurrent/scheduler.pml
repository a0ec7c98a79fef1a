/* A model of goroutines, threads, processors, system calls and pauses, for the model checker spin. Each process, and each
 * inline but choose and change, has the name of the function of runtime-go that it stands for. A change to one of those
 * functions belongs here too.
 *
 * In every order of events:
 *   - a processor has one thread, and a goroutine one thread;
 *   - no stack changes while it is being scanned, and when marking ends none has changed since its last scan;
 *   - no goroutine runs while the world is stopped;
 *   - when nothing more can happen, no goroutine is left runnable and no pause unfinished.
 *
 * What is done under sched.lock is one step here. There is one run queue, in any order. Memory is sequentially
 * consistent, as the runtime's atomic operations are. The goroutines do STEPS things in all, of any kind, and then end.
 *
 * Each of these macros plants a fault:
 *   NO_TOUCH_AFTER_CALL   exitsyscall does not admit its goroutine
 *   NO_TOUCH_BY_CHANNEL   claim does not touch the receiver's stack
 *   NO_LAST_LOOK          rest does not look for work
 *   NO_WAIT_FOR_OWNER     nextGoroutine gives a locked thread a processor while it still has one
 */

#ifndef PROCESSORS
#define PROCESSORS 2
#endif
#ifndef GOROUTINES
#define GOROUTINES 2
#endif
#ifndef STEPS
#define STEPS 3
#endif
#define THREADS (GOROUTINES + 1)
#define NONE 7

mtype = { idle, running, inSyscall, stopped, runnable, waiting, dead };

/* Processors. One that is offered waits for a sleeping thread, as after startProcessor or startThread. */
mtype status[PROCESSORS] = idle;
byte offered, offeredToSpin;

/* Threads. */
byte processorOf[THREADS] = NONE;
byte lockedG[THREADS] = NONE;
bool isWoken[THREADS];
byte awake; /* Sleeping threads are all alike, so the first of them takes an offer. */

/* Goroutines. The sets have a bit for each. */
mtype state[GOROUTINES] = runnable;
byte lockedTo[GOROUTINES] = NONE;
byte queued, onThread;
byte touched, held, toScan;
byte changed; /* since the last scan. The runtime has no such record: it is what the assertions check. */

byte spinning, stepsLeft = STEPS;
bool isStopping, isStopped, hasWorldSemaphore;

#define BIT(n) (1 << (n))
#define HAS(set, n) (((set) & BIT(n)) != 0)
#define ANY_IDLE (status[0] == idle || status[PROCESSORS - 1] == idle)
#define IS_ROUND_OVER (toScan == 0 && held == 0)

inline choose(n, set) {
  if
  :: HAS(set, 0) -> n = 0
  :: HAS(set, 1) -> n = 1
  :: HAS(set, 2) -> n = 2
  fi
}

inline takeIdleProcessor(p) {
  p = (status[0] == idle -> 0 : PROCESSORS - 1);
  status[p] = running
}

inline acquire(thread, p) {
  assert(processorOf[thread] == NONE);
  processorOf[thread] = p
}

inline putIdleProcessor(p) { status[p] = (isStopping -> stopped : idle) }

inline passOn(p) {
  if
  :: isStopping -> putIdleProcessor(p)
  :: else -> offered = offered | BIT(p)
  fi
}

inline wakeProcessor() {
  atomic {
    if
    :: ANY_IDLE && spinning == 0 ->
       takeIdleProcessor(n);
       spinning++;
       offered = offered | BIT(n);
       offeredToSpin = offeredToSpin | BIT(n);
       n = 0
    :: else
    fi
  }
}

inline touch(which) { atomic { !HAS(held, which) -> touched = touched | BIT(which) } }

inline change(which) {
  atomic {
    assert(!HAS(held, which) && !isStopped && status[processorOf[me]] == running);
    changed = changed | BIT(which)
  }
}

inline admit() {
  touch(g);
  state[g] = running
}

inline switchTo() {
  admit();
  atomic {
    assert(!HAS(onThread, g));
    onThread = onThread | BIT(g);
    change(g)
  }
}

/* The goroutine has left for the thread's system context. */
inline switchContext() { atomic { onThread = onThread & ~BIT(g); g = NONE } }

inline Gosched() { atomic { state[g] = runnable; queued = queued | BIT(g) } }

inline claim() {
#ifndef NO_TOUCH_BY_CHANNEL
  touch(other);
#endif
  change(other)
}

inline ready() {
  atomic { queued = queued | BIT(other); other = 0 };
  wakeProcessor()
}

inline lendProcessor() {
  atomic {
    lent = processorOf[me];
    processorOf[me] = NONE;
    state[g] = inSyscall;
    status[lent] = inSyscall
  }
}

inline resumeAfterSyscall() {
  atomic {
    if
    :: ANY_IDLE -> takeIdleProcessor(n); acquire(me, n); n = 0
    :: else -> Gosched(); g = NONE
    fi
  }
}

/* The processor may be in any thread's system call by now. */
inline exitsyscall() {
  if
  :: atomic { status[lent] == inSyscall -> status[lent] = running; acquire(me, lent); lent = 0 };
#ifdef NO_TOUCH_AFTER_CALL
     state[g] = running;
#else
     admit();
#endif
     change(g)
  :: atomic { status[lent] != inSyscall -> lent = 0; onThread = onThread & ~BIT(g) };
     resumeAfterSyscall();
     if
     :: g != NONE -> switchTo()
     :: else -> goto awaitOwn
     fi
  fi
}

inline stopTheWorld() {
  atomic {
    isStopping = true;
    status[0] = (status[0] == idle -> stopped : status[0]);
    status[PROCESSORS - 1] = (status[PROCESSORS - 1] == idle -> stopped : status[PROCESSORS - 1])
  };
  atomic { PROCESSORS == 1 || status[1 - processorOf[me]] == stopped -> isStopped = true }
}

inline startTheWorld() {
  atomic {
    isStopping = false;
    isStopped = false;
    if
    :: PROCESSORS == 2 -> putIdleProcessor(1 - processorOf[me])
    :: else
    fi
  };
  if
  :: queued != 0 -> wakeProcessor()
  :: else
  fi
}

inline harvestStacks() { toScan = touched; touched = 0 }

/* A pause ends marking if the round that it begins is over within it. */
inline markInPause() {
  if
  :: atomic { IS_ROUND_OVER -> harvestStacks() };
     if
     :: atomic { IS_ROUND_OVER -> assert(changed == 0) }
     :: skip
     fi
  :: else
  fi;
  admit()
}

inline pauseToMark() {
  stopTheWorld();
  markInPause();
  startTheWorld();
  change(g);
  hasWorldSemaphore = false
}

inline handOff() {
  atomic { n = processorOf[me]; processorOf[me] = NONE };
  atomic { passOn(n); n = 0 }
}

inline stopSpinning() { atomic { isSpinning = false; spinning-- } }

active [THREADS] proctype scheduleForever() {
  byte me = _pid, g = NONE, n, other, lent;
  bool isSpinning;

end_asleep:
  atomic {
    offered != 0 && (awake & (BIT(me) - 1)) == BIT(me) - 1 ->
    awake = awake | BIT(me);
    choose(n, offered);
    acquire(me, n);
    isSpinning = HAS(offeredToSpin, n);
    offered = offered & ~BIT(n);
    offeredToSpin = offeredToSpin & ~BIT(n);
    n = 0
  };

findWork:
  if
  :: atomic { !isStopping && queued != 0 -> choose(g, queued); queued = queued & ~BIT(g) }; goto nextGoroutine
  :: else
  fi;
  atomic { putIdleProcessor(processorOf[me]); processorOf[me] = NONE };
  if
  :: isSpinning -> stopSpinning()
  :: else
  fi;

rest:
#ifndef NO_LAST_LOOK
  if
  :: atomic {
       ANY_IDLE && spinning == 0 && queued != 0 ->
       takeIdleProcessor(n); acquire(me, n); n = 0; isSpinning = true; spinning++
     };
     goto findWork
  :: else
  fi;
#else
  skip;
#endif
  awake = awake & ~BIT(me);
  goto end_asleep;

nextGoroutine:
  if
  :: isSpinning -> stopSpinning(); wakeProcessor()
  :: else
  fi;
  if
  :: lockedTo[g] != NONE ->
     atomic {
#ifndef NO_WAIT_FOR_OWNER
       processorOf[lockedTo[g]] == NONE ->
#endif
       acquire(lockedTo[g], processorOf[me]);
       processorOf[me] = NONE;
       isWoken[lockedTo[g]] = true;
       g = NONE
     };
     goto rest
  :: else
  fi;

resume:
  !HAS(onThread, g);
  switchTo();

  do
  :: atomic { stepsLeft > 0 -> stepsLeft-- };
     if
     :: Gosched(); break
     :: lendProcessor(); exitsyscall()
     :: atomic { lockedG[me] == NONE -> lockedG[me] = g; lockedTo[g] = me } /* changeLocks */
     :: state[g] = waiting; break /* park */
     :: atomic { state[(g + 1) % GOROUTINES] == waiting -> other = (g + 1) % GOROUTINES; state[other] = runnable };
        claim();
        ready()
     :: atomic { !hasWorldSemaphore -> hasWorldSemaphore = true }; pauseToMark()
     fi
  :: isStopping -> Gosched(); break /* yieldIfAsked */
  :: atomic { /* exitGoroutine */
       stepsLeft == 0 ->
       state[g] = dead;
       lockedTo[g] = NONE;
       lockedG[me] = NONE
     };
     break
  od;

  /* reschedule. To switch straight to the next goroutine is the same as to go by way of the system context at once. */
  switchContext();
  if
  :: lockedG[me] != NONE -> handOff()
  :: else -> goto findWork
  fi;

awaitOwn:
  if
  :: lockedG[me] == NONE -> goto rest
  :: else
  fi;
end_locked:
  atomic { isWoken[me] -> isWoken[me] = false; g = lockedG[me] };
  goto resume
}

/* The monitor, or the thread that stops the world. */
active proctype retake() {
end:
  do
  :: atomic { status[0] == inSyscall -> status[0] = running; passOn(0) }
  :: atomic { status[PROCESSORS - 1] == inSyscall -> status[PROCESSORS - 1] = running; passOn(PROCESSORS - 1) }
  od
}

/* Any marker. It leaves a stack that is touched to the next round. */
active proctype scanStack() {
  byte g;
end:
  do
  :: atomic {
       toScan != 0 ->
       choose(g, toScan);
       toScan = toScan & ~BIT(g);
       held = BIT(g) & ~touched; /* holdStack */
       g = 0
     };
     atomic { changed = changed & ~held; held = 0 } /* releaseStack */
  od
}

active proctype boot() {
  atomic { queued = BIT(GOROUTINES) - 1; status[0] = running; offered = 1; offeredToSpin = 1; spinning = 1 };
  timeout -> assert(queued == 0)
}
