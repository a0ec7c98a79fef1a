// For an interpreter that works through reflect: its closures, types and methods are handed to compiled code.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sort"
	"strings"
	"sync"
	"text/template"
)

type item struct {
	Name  string  `json:"name"`
	Price float64 `json:"price,omitempty"`
	Tags  []string
}

type byPrice []item

func (p byPrice) Len() int           { return len(p) }
func (p byPrice) Less(i, j int) bool { return p[i].Price < p[j].Price }
func (p byPrice) Swap(i, j int)      { p[i], p[j] = p[j], p[i] }

func fibonacci(n int) int {
	if n < 2 {
		return n
	}
	return fibonacci(n-1) + fibonacci(n-2)
}

func main() {
	var items []item
	var lock sync.Mutex
	var group sync.WaitGroup
	for i := 0; i < 24; i++ {
		group.Add(1)
		go func(n int) {
			defer group.Done()
			made := item{fmt.Sprint("item ", n), float64(fibonacci(n)+n) / 8, strings.Fields("a b c")[:n%4]}
			lock.Lock()
			items = append(items, made)
			lock.Unlock()
		}(i)
	}
	group.Wait()
	sort.Sort(byPrice(items))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		json.NewEncoder(w).Encode(items)
	}))
	defer server.Close()
	response, err := http.Get(server.URL)
	if err != nil {
		panic(err)
	}
	io.Copy(os.Stdout, response.Body)
	functions := template.FuncMap{"twice": func(x float64) float64 { return 2 * x }}
	template.Must(template.New("").Funcs(functions).Parse("{{range .}}{{twice .Price}} {{end}}\n")).Execute(os.Stdout, items)
	func() {
		defer func() { fmt.Println("recovered:", recover()) }()
		fmt.Println(items[len(items)].Name)
	}()
}
