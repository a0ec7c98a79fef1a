package main

import (
	"runtime"
	"sync"
	"time"
	_ "unsafe" // for go:linkname
)

// inBubble is synctest.Test without package testing, which takes long to compile.
//
//go:linkname inBubble internal/synctest.Run
func inBubble(func())

var (
	sharedGroup  sync.WaitGroup
	pointedGroup = new(sync.WaitGroup)
)

func outcome(f func()) (text string) {
	defer func() {
		switch value := recover().(type) {
		case runtime.Error:
			text = "a runtime.Error"
		case error:
			text = value.Error()
		case string:
			text = value
		}
	}()
	inBubble(f)
	return "ended"
}

// timersInOrder starts, moves and stops many timers, and counts those that fire at any time but their own.
func timersInOrder() {
	var lock sync.Mutex
	start, seed, fired, wrong := time.Now(), uint32(1), 0, 0
	random := func(n int) int {
		seed = seed*1664525 + 1013904223
		return int(seed>>8) % n
	}
	timers, due := make([]*time.Timer, 500), make([]time.Duration, 500)
	for i := range timers {
		due[i] = time.Duration(1 + random(300))
		timers[i] = time.AfterFunc(due[i], func() {
			lock.Lock()
			defer lock.Unlock()
			if fired++; time.Since(start) != due[i] {
				wrong++
			}
		})
		defer time.NewTicker(time.Duration(1 + random(300))).Stop()
	}
	for range 500 {
		if i := random(len(timers)); random(3) == 0 {
			timers[i].Stop()
		} else {
			due[i] = time.Duration(1 + random(300))
			timers[i].Reset(due[i])
		}
	}
	time.Sleep(time.Hour)
	println(fired, wrong)
}

var _ = define(map[string]func(){
	"bubbles": func() {
		inBubble(timersInOrder)
		inBubble(func() {
			start, ticker := time.Now(), time.NewTicker(time.Second)
			time.Sleep(1000*time.Hour + time.Millisecond)
			println((<-ticker.C).Sub(start).String(), (<-ticker.C).Sub(start).String())
			time.Sleep(1<<63 - 1)
		})
		inBubble(func() {
			var lock sync.Mutex
			lock.Lock()
			timer := time.AfterFunc(0, lock.Unlock)
			lock.Lock()
			println(timer.Stop())
		})
		println(outcome(func() { defer time.NewTicker(1).Stop(); select {} }))
		inBubble(func() { sharedGroup.Add(1) })
		sharedGroup.Done()
		inBubble(func() {
			pointedGroup.Go(func() { time.Sleep(time.Hour) })
			pointedGroup.Wait()
		})
		outside := time.NewTimer(time.Microsecond)
		inBubble(func() { println((<-outside.C).Year() > 2000) })
	},
	"stuck bubble": func() {
		go spin()
		defer func() { panic(recover()) }() // as package testing does
		inBubble(func() { go bystander() })
	},
	"signal from outside": func() {
		cond := sync.NewCond(new(sync.Mutex))
		cond.L.Lock()
		go inBubble(func() {
			go cond.Wait()
			cond.L.Lock()
			cond.L.Lock()
		})
		time.Sleep(200 * time.Millisecond)
		cond.Signal()
	},
	"old timers": func() {
		println(cap(time.NewTimer(0).C), outcome(func() {}))
	},
})
