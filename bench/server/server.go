// A JSON server that keeps a given number of megabytes of small, linked records alive. It prints its address.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"runtime"
	"slices"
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
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		fmt.Fprint(w, slices.Max(stats.PauseNs[:]))
	})

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}
