package main

import (
	"bufio"
	"bytes"
	"cmp"
	"container/heap"
	"context"
	"errors"
	"fmt"
	"go/doc/comment"
	"go/format"
	"html/template"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/russross/blackfriday/v2"
)

type lengths struct{ sort.IntSlice }

func (l *lengths) Push(x any) { l.IntSlice = append(l.IntSlice, x.(int)) }
func (l *lengths) Pop() (x any) {
	x, l.IntSlice = l.IntSlice[l.Len()-1], l.IntSlice[:l.Len()-1]
	return x
}

func words() {
	counts, byLength, longest := map[string]int{}, map[int][]string{}, new(lengths)
	for _, text := range files("src/os", "*.go", 120) {
		for lines := bufio.NewScanner(bytes.NewReader(text)); lines.Scan(); {
			line := strings.TrimPrefix(strings.TrimSpace(lines.Text()), "// ")
			if before, _, ok := strings.Cut(line, "("); ok && !strings.Contains(before, "func") {
				line = strings.Join(strings.Split(strings.ReplaceAll(line, ", ", ","), ","), " ")
			}
			for _, word := range strings.Fields(line) {
				if word = strings.ToLower(strings.Trim(word, ".,;:()")); strings.IndexFunc(word, unicode.IsLetter) >= 0 {
					counts[word]++
				}
			}
			if heap.Push(longest, len(line)); longest.Len() > 100 {
				heap.Pop(longest)
			}
		}
	}
	all := slices.Sorted(maps.Keys(counts))
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	sort.SliceStable(all, func(i, j int) bool { return len(all[i]) < len(all[j]) })
	table := tabwriter.NewWriter(io.Discard, 0, 8, 1, ' ', 0)
	for _, word := range all {
		byLength[len(word)] = append(byLength[len(word)], word)
		fmt.Fprintf(table, "%q\t%5d\t%.2f%%\t%v\n", word, counts[word], float64(counts[word])/100, strings.EqualFold(word, "Err"))
		delete(counts, word)
	}
	check(table.Flush())
}

func search() {
	texts := files("src/time", "*.go", 12)
	for _, pattern := range []string{`func \((\w+) \*?(\w+)\)`, `^\s*(if|for) .*\{$`, `(?i)\bzone\w*`, `^[a-z]+ [A-Z]\w*`, `\d+(\.\d+)?`} {
		expression := regexp.MustCompile(pattern)
		expression.FindAllIndex(texts[1], -1)
		for _, text := range texts {
			for line := range strings.SplitSeq(string(text), "\n") {
				if expression.FindStringSubmatch(line) != nil {
					expression.ReplaceAllString(line, "<$0>")
				}
			}
		}
	}
}

func sources() {
	for _, text := range files("src/encoding", "*.go", 50) {
		must(format.Source(text))
	}
}

func documents() {
	for _, text := range files("src", "*.md", 40) {
		blackfriday.Run(text)
		new(comment.Printer).HTML(new(comment.Parser).Parse(string(text)))
	}
}

const page = `<h1>{{len .}} orders</h1>{{range .}}<a href="/order?id={{.ID}}" title="{{.Client}}">{{.Client}}</a>
{{if .IsPaid}}paid{{else}}due{{end}}<ul>{{range $i, $item := .Items}}<li>{{$i}}: {{.Name}} {{printf "%.2f" .Price}}{{end}}</ul>{{end}}`

func pages() {
	for part := range slices.Chunk(orders(2000), 20) {
		check(template.Must(template.New("").Parse(page)).Execute(io.Discard, part))
	}
}

func logs() {
	for _, handler := range []slog.Handler{slog.NewJSONHandler(io.Discard, nil), slog.NewTextHandler(io.Discard, nil)} {
		logger := slog.New(handler).With("service", "orders")
		for _, o := range orders(4000) {
			err := fmt.Errorf("order %d of %s: %w", o.ID, o.Client, io.ErrUnexpectedEOF)
			logger.Info("placed", "id", o.ID, "at", o.Placed, "paid", o.IsPaid, "short", errors.Is(err, io.EOF), "took", time.Duration(o.ID))
			fmt.Fprintln(io.Discard, o.Items, err)
		}
	}
}

func service() {
	routes, all := http.NewServeMux(), orders(1200)
	var visits sync.Map
	routes.HandleFunc("POST /clients/{name}", func(w http.ResponseWriter, r *http.Request) {
		visits.LoadOrStore(r.PathValue("name"), true)
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprintln(w, r.FormValue("tag"))
	})
	server := httptest.NewServer(routes)
	defer server.Close()
	var clients sync.WaitGroup
	queue := make(chan order, 8)
	for range 2 {
		clients.Go(func() {
			for o := range queue {
				ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
				form := strings.NewReader(url.Values{"tag": o.Tags}.Encode())
				request := must(http.NewRequestWithContext(ctx, "POST", server.URL+"/clients/"+url.PathEscape(o.Client), form))
				request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
				response := must(server.Client().Do(request))
				must(io.ReadAll(response.Body))
				check(response.Body.Close())
				cancel()
			}
		})
	}
	for _, o := range all {
		queue <- o
	}
	close(queue)
	clients.Wait()
}
