// Unusual ways to reach a step, and to leave it.

package main

import (
	"context"
	"iter"
	"reflect"
	"runtime"
	"runtime/pprof"
	"strconv"
)

func onLockedThread(w *worker, next step, r ref) ref {
	// One of its own, as gc lets no coroutine change its lock.
	return inGoroutine(w, func(w *worker, r ref) ref {
		// Without the unlocking, the thread ends with the goroutine.
		if runtime.LockOSThread(); !w.oneIn(4) {
			defer runtime.UnlockOSThread()
		}
		return next(w, r)
	}, r)
}

func pulled(w *worker, next step, r ref) ref {
	pull, stop := iter.Pull(func(yield func(ref) bool) {
		held := w.fresh()
		defer func() { held.checked() }()
		if yield(held) {
			yield(next(w, r))
		}
	})
	defer stop()
	first, _ := pull()
	second, _ := pull()
	first.checked()
	return second
}

func throughPanic(w *worker, next step, r ref) (result ref) {
	held := w.fresh()
	defer func() {
		result = next(w, recover().(ref))
		held.checked()
	}()
	defer buildList(w, r)
	panic(r)
}

var nowhere *item

func throughFault(w *worker, next step, r ref) (result ref) {
	defer func() {
		_, isFault := recover().(runtime.Error)
		expect(isFault, "a fault did not panic")
		result = next(w, result)
	}()
	result = r
	return ref{nowhere.left, 0}
}

func throughGoexit(w *worker, next step, r ref) ref {
	result, other := make(chan ref), w.child()
	go func() {
		defer func() { result <- next(other, r) }()
		deep(other, func(*worker, ref) ref {
			runtime.Goexit()
			return r
		}, r)
	}()
	return <-result
}

// deep often goes on to another segment of the stack.
func deep(w *worker, next step, r ref) ref { return descend(w, w.below(20<<w.below(8)), next, r) }

//go:noinline
func descend(w *worker, depth int, next step, r ref) ref {
	if depth == 0 {
		return next(w, r)
	}
	var frame [24]ref
	frame[depth%24] = w.leaf()
	r = descend(w, depth-1, next, r)
	frame[depth%24].checked()
	return r
}

// reflected has arguments and results both in registers and on the stack.
func reflected(w *worker, next step, r ref) ref {
	type shape = func(ref, [2]ref) (ref, [2]ref)
	made := reflect.MakeFunc(reflect.TypeFor[shape](), func(arguments []reflect.Value) []reflect.Value {
		result := next(w, arguments[0].Interface().(ref))
		return []reflect.Value{reflect.ValueOf(result), arguments[1]}
	}).Interface().(shape)
	outer := func(r ref, pair [2]ref) (ref, [2]ref) { return made(r, pair) }
	results := reflect.ValueOf(outer).Call([]reflect.Value{reflect.ValueOf(r), reflect.ValueOf([2]ref{w.fresh(), w.fresh()})})
	for _, each := range results[1].Interface().([2]ref) {
		each.checked()
	}
	return results[0].Interface().(ref)
}

func labelled(w *worker, next step, r ref) ref {
	pprof.Do(context.Background(), pprof.Labels("item", strconv.FormatUint(r.id%16, 10)), func(context.Context) { r = next(w, r) })
	return r
}
