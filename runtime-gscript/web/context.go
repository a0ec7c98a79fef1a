// HttpContext: a handler's view of one request, and the response that it builds.

package web

import (
	"net/http"

	"gscript/core"
	"gscript/json"
)

type response struct {
	status      int
	contentType string
	body        []byte
}

type HttpContext struct {
	Path     string `gs:"path"`
	request  *http.Request
	body     []byte
	response response
	finished bool
}

func NewHttpContext() *HttpContext { return new(HttpContext) }

func (c *HttpContext) current() *http.Request {
	if c.request == nil || c.finished {
		core.Fail("this HttpContext belongs to no request in progress")
	}
	return c.request
}

// send adds to the body. As in net/http, the first call sets the status and the type.
func (c *HttpContext) send(status int, contentType, text string) {
	c.current()
	if status < 200 || status > 999 {
		core.Fail("invalid HTTP status %d", status)
	}
	if c.response.status == 0 {
		c.response.status, c.response.contentType = status, contentType
	}
	c.response.body = append(c.response.body, text...)
}

func (c *HttpContext) JSON(status int, v any) { c.send(status, "application/json", json.JSON(v)) }

func (c *HttpContext) HTML(status int, v any) {
	c.send(status, "text/html; charset=utf-8", core.Text(v))
}

func (c *HttpContext) QueryPath() string { return c.current().URL.Path }

func (c *HttpContext) FormValue(key string) string { return c.current().FormValue(key) }

func (c *HttpContext) PostFormValue(key string) string { return c.current().PostFormValue(key) }

func (c *HttpContext) RequestBody() string {
	c.current()
	return string(c.body)
}
