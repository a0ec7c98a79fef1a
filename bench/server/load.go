// Starts a build of server.go, keeps 64 connections busy with it, checks each answer, and prints the figures as JSON.
// With a rate, they send so many requests each second between them, and an answer is timed from when its request was due.
// Usage: load SERVER MEGABYTES DURATION RATE, where 0 is as fast as the server answers
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"time"
)

const connections = 64

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// ask reports whether the answer came, and was right.
func ask(conn net.Conn, answers *bufio.Reader, id int) bool {
	body := fmt.Sprintf(`{"id":%d,"items":["tea","bread","apples"]}`, id)
	conn.SetDeadline(time.Now().Add(30 * time.Second))
	fmt.Fprintf(conn, "POST /order HTTP/1.1\r\nHost: bench\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
	response, err := http.ReadResponse(answers, nil)
	if err != nil {
		return false
	}
	text, err := io.ReadAll(response.Body)
	return err == nil && bytes.HasPrefix(text, fmt.Appendf(nil, `{"id":%d,`, id)) && bytes.HasSuffix(text, []byte(`"total":31}`+"\n"))
}

func residentBytes(pid int) (resident int) {
	must(fmt.Sscan(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid)))), new(int), &resident))
	return resident * os.Getpagesize()
}

func main() {
	duration := must(time.ParseDuration(os.Args[3]))
	server := exec.Command(os.Args[1], os.Args[2])
	server.Stderr = os.Stderr
	output := must(server.StdoutPipe())
	must(0, server.Start())
	defer server.Process.Kill()
	var address string
	must(fmt.Fscan(output, &address))

	var (
		clients   sync.WaitGroup
		mutex     sync.Mutex
		latencies []time.Duration
		lost      int
	)
	begin, rate := time.Now(), must(strconv.Atoi(os.Args[4]))
	end := begin.Add(duration)
	for client := range connections {
		clients.Go(func() {
			conn := must(net.Dial("tcp", address))
			answers := bufio.NewReader(conn)
			for id := client; time.Now().Before(end); id += connections {
				start := time.Now()
				if rate > 0 {
					// The client's own lateness in waking is not the server's.
					if start = begin.Add(time.Duration(id) * time.Second / time.Duration(rate)); time.Until(start) > 0 {
						time.Sleep(time.Until(start))
						start = time.Now()
					}
				}
				answered := ask(conn, answers, id)
				mutex.Lock()
				latencies = append(latencies, time.Since(start))
				if !answered {
					lost++
				}
				mutex.Unlock()
				if !answered {
					return
				}
			}
		})
	}

	// The peak of each tenth of the run.
	resident := make([]int, 10)
	for tenth := range resident {
		for time.Until(end) > duration/10*time.Duration(9-tenth) {
			resident[tenth] = max(resident[tenth], residentBytes(server.Process.Pid))
			time.Sleep(50 * time.Millisecond)
		}
	}
	clients.Wait()

	var medianPause float64
	must(fmt.Fscan(must(http.Get("http://"+address+"/pause")).Body, &medianPause))
	// This gets no answer.
	http.Get("http://" + address + "/exit")
	must(0, server.Wait())
	slices.Sort(latencies)
	json.NewEncoder(os.Stdout).Encode(map[string]any{
		"requests":  len(latencies),
		"perSecond": float64(len(latencies)) / duration.Seconds(),
		"lost":      lost,
		"p999":      latencies[len(latencies)*999/1000].Seconds(),
		"pause":     medianPause,
		"resident":  resident,
	})
}
