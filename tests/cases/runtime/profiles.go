// Each profile names the function that did the work, and the memory profile's estimates are near the truth.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"time"
)

var (
	sum  int
	kept []*[8]int
	last *[8]int
)

//go:noinline
func burnsTime() {
	for i := range 100_000_000 {
		sum = sum*31 + i
	}
}

//go:noinline
func callsBurner() { burnsTime(); burnsTime() }

//go:noinline
func keeps() { kept = append(kept, new([8]int)) }

//go:noinline
func drops() { last = new([8]int) }

//go:noinline
func waitsLong() { <-time.After(20 * time.Millisecond) }

//go:noinline
func holdsLock() {
	var lock sync.Mutex
	var waiter sync.WaitGroup
	lock.Lock()
	waiter.Go(func() { lock.Lock(); lock.Unlock() })
	for dump := make([]byte, 1<<16); !bytes.Contains(dump[:runtime.Stack(dump, true)], []byte("[sync.Mutex.Lock")); {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(200 * time.Millisecond)
	lock.Unlock()
	waiter.Wait()
}

func has(profile *bytes.Buffer, words ...string) (found []bool) {
	unzipped, _ := gzip.NewReader(profile)
	content, _ := io.ReadAll(unzipped)
	for _, word := range words {
		found = append(found, bytes.Contains(content, []byte(word)))
	}
	return found
}

// sampled counts the objects of 64 bytes that a function allocated, and those of them that are live.
func sampled(name string) (all, live int64) {
	records := make([]runtime.MemProfileRecord, 1000)
	n, _ := runtime.MemProfile(records, true)
	for _, r := range records[:n] {
		for _, pc := range r.Stack() {
			if strings.HasSuffix(runtime.FuncForPC(pc-1).Name(), name) && r.AllocBytes == 64*r.AllocObjects {
				all, live = all+r.AllocObjects, live+r.InUseObjects()
			}
		}
	}
	return all, live
}

func main() {
	runtime.MemProfileRate = 6400
	runtime.GC()
	for range 100_000 {
		keeps()
		drops()
	}
	runtime.GC()
	runtime.GC()
	for _, name := range []string{".keeps", ".drops"} {
		all, live := sampled(name)
		fmt.Println(name, all > 800 && all < 1200, live > all/2)
	}

	var profile bytes.Buffer
	pprof.StartCPUProfile(&profile)
	pprof.Do(context.Background(), pprof.Labels("tenant", "north"), func(context.Context) { callsBurner() })
	pprof.StopCPUProfile()
	fmt.Println("cpu", has(&profile, "main.burnsTime", "main.callsBurner", "north"))

	runtime.SetBlockProfileRate(1)
	runtime.SetMutexProfileFraction(1)
	waitsLong()
	holdsLock()
	for _, name := range []string{"heap", "block", "mutex"} {
		profile.Reset()
		pprof.Lookup(name).WriteTo(&profile, 0)
		fmt.Println(name, has(&profile, "main.keeps", "main.waitsLong", "main.holdsLock")[map[string]int{"block": 1, "mutex": 2}[name]])
	}
}
