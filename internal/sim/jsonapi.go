package sim

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const jsonAPIType = "application/vnd.api+json"

type document[D any] struct {
	Data     D                 `json:"data"`
	Included []json.RawMessage `json:"included,omitempty"`
	Meta     *meta             `json:"meta,omitempty"`
}

type object[A any] struct {
	ID            string              `json:"id"`
	Type          string              `json:"type"`
	Attributes    A                   `json:"attributes"`
	Relationships map[string]relation `json:"relationships,omitempty"`
	Links         map[string]string   `json:"links,omitempty"`
}

// relation's zero value is an explicit null.
type relation struct {
	Data *identifier  `json:"data"`
	many []identifier // in place of Data, unless it is nil
}

func (r relation) MarshalJSON() ([]byte, error) {
	data := encode(r.Data)
	if r.many != nil {
		data = encode(r.many)
	}
	return json.Marshal(map[string]json.RawMessage{"data": data})
}

type identifier struct {
	ID   string `json:"id"`
	Type string `json:"type"`
}

type meta struct {
	Pagination pagination `json:"pagination"`
}

type pagination struct {
	Current    int  `json:"current-page"`
	Previous   *int `json:"prev-page"`
	Next       *int `json:"next-page"`
	TotalPages int  `json:"total-pages"`
	TotalCount int  `json:"total-count"`
}

func relationTo(kind, id string) relation {
	return relation{Data: &identifier{ID: id, Type: kind}}
}

func relationToMany(kind string, ids ...string) relation {
	many := make([]identifier, len(ids))
	for i, id := range ids {
		many[i] = identifier{ID: id, Type: kind}
	}
	return relation{many: many}
}

func (d document[D]) reply(status int) Reply {
	return bodyReply(status, jsonAPIType, encode(d))
}

func (o object[A]) reply(status int) Reply {
	return document[object[A]]{Data: o}.reply(status)
}

// listOf renders items as a document whose data is never null.
func listOf[T, A any](items []T, m *meta, render func(T) object[A]) document[[]object[A]] {
	objects := make([]object[A], len(items))
	for i, item := range items {
		objects[i] = render(item)
	}
	return document[[]object[A]]{Data: objects, Meta: m}
}

// encodeEach renders items for a document's included objects, which are of mixed types.
func encodeEach[T, A any](items []T, render func(T) object[A]) []json.RawMessage {
	objects := make([]json.RawMessage, len(items))
	for i, item := range items {
		objects[i] = encode(render(item))
	}
	return objects
}

// includes reports whether r asks for a relation, or for something that lies behind it.
func (r *request) includes(relation string) bool {
	return slices.ContainsFunc(strings.Split(r.URL.Query().Get("include"), ","), func(asked string) bool {
		return asked == relation || strings.HasPrefix(asked, relation+".")
	})
}

// paginate returns the page of items that r asks for.
func paginate[T any](r *request, items []T) ([]T, *meta) {
	size := min(r.positive("page[size]", 20), 100)
	p := pagination{
		Current:    r.positive("page[number]", 1),
		TotalPages: max(1, (len(items)+size-1)/size),
		TotalCount: len(items),
	}
	if p.Current > 1 {
		p.Previous = new(p.Current - 1)
	}
	if p.Current < p.TotalPages {
		p.Next = new(p.Current + 1)
	}
	if p.Current > p.TotalPages {
		return nil, &meta{p}
	}
	start := (p.Current - 1) * size
	return items[start:min(start+size, len(items))], &meta{p}
}

func (r *request) positive(parameter string, fallback int) int {
	if n, err := strconv.Atoi(r.URL.Query().Get(parameter)); err == nil && n > 0 {
		return n
	}
	return fallback
}

func terraformError(status int) Reply {
	if status == http.StatusTooManyRequests {
		return tooManyRequests(30, time.Second)
	}
	return terraformProblem(status, "")
}

func terraformProblem(status int, detail string) Reply {
	return errorDocument(status, strconv.Itoa(status), strings.ToLower(http.StatusText(status)), detail)
}

// tooManyRequests has a number for its status, unlike every other error.
func tooManyRequests(allowed int, reset time.Duration) Reply {
	reply := errorDocument(http.StatusTooManyRequests, http.StatusTooManyRequests, "Too many requests", "")
	reply.Header.Set("X-RateLimit-Limit", strconv.Itoa(allowed))
	reply.Header.Set("X-RateLimit-Remaining", "0")
	reply.Header.Set("X-RateLimit-Reset", strconv.FormatFloat(reset.Seconds(), 'f', -1, 64))
	return reply
}

func errorDocument[S string | int](status int, statusField S, title, detail string) Reply {
	type problem struct {
		Status S      `json:"status"`
		Title  string `json:"title"`
		Detail string `json:"detail,omitempty"`
	}
	return bodyReply(status, jsonAPIType, encode(struct {
		Errors []problem `json:"errors"`
	}{[]problem{{statusField, title, detail}}}))
}
