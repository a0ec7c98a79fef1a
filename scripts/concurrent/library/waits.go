// Ways to block and to be woken. Most use a new channel or lock, so that one lost wake-up hangs the program.

package main

import (
	"context"
	"reflect"
	"runtime"
	"sync"
	"time"
)

func yield(_ *worker, r ref) ref {
	runtime.Gosched()
	return r
}

// inGoroutine has the result copied to its waiting stack.
func inGoroutine(w *worker, next step, r ref) ref {
	result, other := make(chan ref), w.child()
	go func() { result <- next(other, r) }()
	return <-result
}

func viaSelect(w *worker, next step, r ref) ref {
	requests, small, wide := make(chan ref, w.below(2)), make(chan ref), make(chan bundle)
	other := w.child()
	go func() {
		result := next(other, <-requests)
		select {
		case small <- result:
		case wide <- bundle{refs: [3]ref{2: result}}:
		}
	}()
	requests <- r
	select {
	case r = <-small:
		return r
	case b := <-wide:
		return b.refs[2]
	}
}

func selectAmongMany(w *worker, r ref) ref {
	cases := make([]reflect.SelectCase, 2+w.below(12))
	for i := range cases {
		cases[i] = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(make(chan ref))}
	}
	go cases[w.below(len(cases))].Chan.Send(reflect.ValueOf(r))
	_, value, _ := reflect.Select(cases)
	return value.Interface().(ref)
}

var (
	buffered = make(chan ref, 16)
	meeting  = make(chan ref)
)

func swapBuffered(w *worker, r ref) ref {
	select {
	case buffered <- r:
		return w.fresh()
	case old := <-buffered:
		return old.checked()
	}
}

// meet passes items between workers, unless its timer is first.
func meet(w *worker, r ref) ref {
	select {
	case meeting <- r:
		return w.fresh()
	case theirs := <-meeting:
		return theirs.checked()
	case <-time.After(w.moment()):
		return r
	}
}

// broadcast has several goroutines each hold an item through a wait.
func broadcast(w *worker, r ref) ref {
	var all sync.WaitGroup
	start := make(chan struct{})
	for range 1 + w.below(12) {
		other := w.child()
		all.Go(func() {
			held := other.fresh()
			<-start
			held.checked()
		})
	}
	buildList(w, r)
	close(start)
	all.Wait()
	return r
}

func contend(w *worker, r ref) ref {
	var all sync.WaitGroup
	var lock sync.RWMutex
	for range 2 + w.below(3) {
		other := w.child()
		all.Go(func() {
			lock.Lock()
			r = other.swap(&r, other.fresh())
			lock.Unlock()
			lock.RLock()
			r.checked()
			lock.RUnlock()
		})
	}
	all.Wait()
	return r
}

func underCondition(w *worker, next step, r ref) ref {
	var result ref
	condition, other := sync.NewCond(new(sync.Mutex)), w.child()
	go func() {
		found := next(other, r)
		condition.L.Lock()
		result = found
		condition.L.Unlock()
		condition.Signal()
	}()
	condition.L.Lock()
	defer condition.L.Unlock()
	for result.it == nil {
		condition.Wait()
	}
	return result
}

func sleep(w *worker, r ref) ref {
	duration, start := w.moment(), time.Now()
	time.Sleep(duration)
	expect(time.Since(start) >= duration, "a sleep ended early")
	return r
}

func afterTimer(w *worker, next step, r ref) ref {
	result, other := make(chan ref), w.child()
	time.AfterFunc(time.Hour, func() { result <- next(other, r) }).Reset(w.moment())
	return <-result
}

// juggleTimers drops some that are pending, for the collector to take out.
func juggleTimers(w *worker, r ref) ref {
	ticker := time.NewTicker(10*time.Microsecond + w.moment())
	for range w.below(8) {
		time.NewTimer(w.moment() << w.below(12))
	}
	if <-ticker.C; w.oneIn(2) {
		ticker.Stop()
	}
	limited, cancel := context.WithTimeout(context.WithValue(context.Background(), boxed{}, r), w.moment())
	defer cancel()
	<-limited.Done()
	return limited.Value(boxed{}).(ref)
}
