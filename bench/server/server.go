// A JSON server that keeps a given number of megabytes of small, linked records alive. It prints its address.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"runtime/metrics"
	"strconv"
)

// With its name and its place in the table, a record takes 80 bytes.
type record struct {
	name     string
	previous *record
	prices   [3]int
}

const recordBytes = 80

type order struct {
	ID    int      `json:"id"`
	Items []string `json:"items"`
}

type receipt struct {
	ID      int    `json:"id"`
	Account string `json:"account"`
	Total   int    `json:"total"`
}

func main() {
	megabytes, err := strconv.Atoi(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	records := make([]*record, max(1, megabytes<<20/recordBytes))
	for i := range records {
		records[i] = &record{name: fmt.Sprintf("account-%012d", i), previous: records[i/2], prices: [3]int{1, 2, 3}}
	}

	http.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		var o order
		if err := json.NewDecoder(r.Body).Decode(&o); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		account := records[o.ID%len(records)]
		answer := receipt{ID: o.ID, Account: account.name}
		for i, item := range o.Items {
			answer.Total += len(item) * account.prices[i%3]
		}
		w.Header().Set("Content-Type", "application/json")
		json.NewEncoder(w).Encode(answer)
	})
	http.HandleFunc("GET /pause", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, medianPause())
	})
	http.HandleFunc("GET /exit", func(http.ResponseWriter, *http.Request) { os.Exit(0) })

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}

// medianPause gives the upper bound of its bucket, in seconds.
func medianPause() float64 {
	samples := []metrics.Sample{{Name: "/sched/pauses/total/gc:seconds"}}
	metrics.Read(samples)
	pauses := samples[0].Value.Float64Histogram()
	var total, seen uint64
	for _, count := range pauses.Counts {
		total += count
	}
	for i, count := range pauses.Counts {
		if seen += count; 2*seen > total {
			return pauses.Buckets[i+1]
		}
	}
	return 0
}
