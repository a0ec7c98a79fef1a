// Package web has GScript's HTTP server.
//
// The language has no locks, so handlers run one at a time. A request is read before its handler's turn and the
// response is sent after it, so a slow client holds up nobody else, and an error can still become status 500.
package web

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"

	"gscript/core"
)

const maxBodySize = 64 << 20

// route holds the handlers of one pattern, by method.
type route struct {
	pattern  string
	handlers map[string]func(*HttpContext)
}

var (
	mux    = http.NewServeMux()
	routes = map[string]*route{}
	// turn is held while a handler runs. The script's top level has stopped in HttpRun by then.
	turn    sync.Mutex
	serving bool
)

func HttpHandle(method, pattern string, handler func(*HttpContext)) {
	if handler == nil {
		core.Fail("httpHandle: the handler is nil")
	}
	r := routes[pattern]
	if r == nil {
		r = &route{pattern, map[string]func(*HttpContext){}}
		mux.Handle(pattern, r)
		routes[pattern] = r
	}
	method = strings.ToUpper(method)
	if r.handlers[method] != nil {
		core.Fail("httpHandle: %s %s already has a handler", method, pattern)
	}
	r.handlers[method] = handler
}

func HttpRun(address string) {
	if serving {
		core.Fail("httpRun: the server is already running")
	}
	if address == "" {
		core.Fail("httpRun: the address is empty")
	}
	listener, err := net.Listen("tcp", address)
	core.Check("httpRun", err)
	serving = true
	core.Println("listening on " + listener.Addr().String())
	core.Check("httpRun", http.Serve(listener, mux))
}

func (r *route) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, maxBodySize))
	if err != nil {
		status := http.StatusBadRequest
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			status = http.StatusRequestEntityTooLarge
		}
		http.Error(w, http.StatusText(status), status)
		return
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	answer, ok := r.run(&HttpContext{Path: r.pattern, request: request, body: body})
	if !ok {
		http.Error(w, http.StatusText(http.StatusInternalServerError), http.StatusInternalServerError)
	} else if answer.status != 0 {
		w.Header().Set("Content-Type", answer.contentType)
		w.WriteHeader(answer.status)
		w.Write(answer.body)
	}
}

// run is not ok if the method has no handler, or the handler fails.
func (r *route) run(ctx *HttpContext) (answer response, ok bool) {
	turn.Lock()
	defer turn.Unlock()
	defer func() {
		ctx.finished = true
		if problem := recover(); problem != nil {
			core.Report(problem)
		}
	}()
	handler := r.handlers[ctx.request.Method]
	if handler == nil {
		return response{}, false
	}
	handler(ctx)
	return ctx.response, true
}
