package app_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// modelVariable is the one variable of each of the model's workspaces.
const modelVariable = "version"

// A modelCounter is that variable, or a key of it. A map is written as JSON, which HCL takes too,
// so that the model reads it without the server's code.
type modelCounter struct {
	ws             *sim.Workspace
	workspace, key string
}

func (c *modelCounter) String() string { return strings.TrimSpace(c.workspace + " " + c.key) }

func (c *modelCounter) read(value string) (int64, error) {
	if c.key == "" {
		return strconv.ParseInt(value, 10, 64)
	}
	var numbers map[string]int64
	err := json.Unmarshal([]byte(value), &numbers)
	return numbers[c.key], err
}

// add changes the number as a person would.
func (c *modelCounter) add(delta int64) error {
	v := c.ws.Variable(modelVariable)
	n, err := c.read(v.Value)
	spell := func(n int64) string {
		if c.key == "" {
			return strconv.FormatInt(n, 10)
		}
		return strconv.Quote(c.key) + ":" + strconv.FormatInt(n, 10)
	}
	v.Value = strings.Replace(v.Value, spell(n), spell(max(1, n+delta)), 1)
	c.ws.SetVariable(v)
	return err
}

// A callLog sits between the server and the stand-ins, and checks that no number is used twice. It goes
// by what crosses the wire, so it does not take the server's word for what the server has seen.
type callLog struct {
	t     tester
	world *sim.World

	mu      sync.Mutex
	numbers map[*modelCounter]*numbers
	writes  []wireWrite
}

// A wireWrite is a call that changes a workspace, as it left the server.
type wireWrite struct {
	op sim.Op
	at time.Time
	// A write of the variable is noted once for each counter that it moves. first marks a new target.
	counter *modelCounter
	number  int64
	first   bool
	// text is the body that creates a run, or the path that applies one.
	text string
}

// numbers are what the server knows of one counter.
type numbers struct {
	// last is the value that it has read last, and seen the highest that it must remember.
	last, seen int64
	// target is the highest that it has tried to write.
	target int64
	// readingBack is set from a write to the next read. A fault may make the server forget that
	// read, and repeat the write, until it asks for a run.
	readingBack bool
}

func newCallLog(s *scene, counters map[*binding]*modelCounter) *callLog {
	w := &callLog{t: s.t, world: s.world, numbers: map[*modelCounter]*numbers{}}
	for _, c := range counters {
		w.numbers[c] = &numbers{}
	}
	return w
}

type wireVariable struct {
	Attributes struct{ Value string }
}

func (w *callLog) RoundTrip(req *http.Request) (*http.Response, error) {
	sent, err := peek(&req.Body)
	if err != nil {
		return nil, err
	}
	switch {
	case req.Method == http.MethodPatch:
		var patch struct{ Data wireVariable }
		w.report(json.Unmarshal(sent, &patch))
		w.each(req.URL.Path, func(c *modelCounter, n *numbers) { w.write(c, n, patch.Data) })
	case req.Method == http.MethodPost && path.Base(req.URL.Path) == "runs":
		w.each(string(sent), func(_ *modelCounter, n *numbers) { n.seen = max(n.seen, n.last) })
		w.note(sim.OpCreateRun, string(sent))
	case req.Method == http.MethodPost && path.Base(req.URL.Path) == "apply":
		w.note(sim.OpApplyRun, req.URL.Path)
	}
	res, err := w.world.RoundTrip(req)
	if err == nil && res.StatusCode == http.StatusOK && path.Base(req.URL.Path) == "vars" {
		var list struct{ Data [1]wireVariable }
		answer, err := peek(&res.Body)
		w.report(errors.Join(err, json.Unmarshal(answer, &list)))
		w.each(req.URL.Path, func(c *modelCounter, n *numbers) { w.read(c, n, list.Data[0]) })
	}
	return res, err
}

func (w *callLog) read(c *modelCounter, n *numbers, v wireVariable) {
	var err error
	n.last, err = c.read(v.Attributes.Value)
	w.report(err)
	if !n.readingBack {
		n.seen = max(n.seen, n.last)
	}
	n.readingBack = false
}

func (w *callLog) write(c *modelCounter, n *numbers, v wireVariable) {
	n.readingBack = true
	target, err := c.read(v.Attributes.Value)
	w.report(err)
	if target == n.last {
		return // The write is for the map's other key.
	}
	if target <= n.seen || target < n.target {
		w.t.Errorf("the server writes %d to %s, where it has seen %d and has had the target %d", target, c, n.seen, n.target)
	}
	w.writes = append(w.writes, wireWrite{op: sim.OpUpdateVariable, at: time.Now(), counter: c, number: target, first: target > n.target})
	n.target = max(n.target, target)
}

func (w *callLog) note(op sim.Op, text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.writes = append(w.writes, wireWrite{op: op, at: time.Now(), text: text})
}

// written returns the writes that pass a test, oldest first.
func (w *callLog) written(test func(wireWrite) bool) []wireWrite {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.writes), func(write wireWrite) bool { return !test(write) })
}

// each visits the counters of the workspace whose id is in a text.
func (w *callLog) each(text string, visit func(*modelCounter, *numbers)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for c, n := range w.numbers {
		if strings.Contains(text, c.ws.ID()) {
			visit(c, n)
		}
	}
}

// report is check for the server's goroutines, which must not be ended.
func (w *callLog) report(err error) {
	if err != nil {
		w.t.Error(err)
	}
}

// peek reads a body, and leaves a copy in its place.
func peek(body *io.ReadCloser) ([]byte, error) {
	if *body == nil {
		return nil, nil
	}
	content, err := io.ReadAll(*body)
	err = errors.Join(err, (*body).Close())
	*body = io.NopCloser(bytes.NewReader(content))
	return content, err
}
