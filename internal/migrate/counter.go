package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wobump/wobump/internal/lists"
)

// A feed is a slot that is to get a counter.
type feed struct {
	slot
	// after is the argument that it follows if it is new, or nil for the block's last.
	after *argument
	// byDefault is the code for the default of a module's variable for it, which keeps the module's other callers as they are: the
	// old number, or null where each has its own. It is empty if all callers are given the counter.
	byDefault string
}

// addCounters declares a root variable for each counter, and hands it through the modules to its version attributes.
func (w *rewrite) addCounters(moves []*move) {
	var order []counterKey
	feeds := map[counterKey][]feed{}
	for _, m := range moves {
		if m.counter.root == nil {
			continue
		}
		if feeds[m.counter] == nil {
			order = append(order, m.counter)
		}
		f := feed{slot: m.site, byDefault: strconv.FormatInt(m.counter.start, 10)}
		if m.twin != nil {
			f = feed{slot: slot{m.site.scope, m.site.block, m.twin.version, nil}, after: m.site.block.argument(m.site.name)}
		}
		feeds[m.counter] = append(feeds[m.counter], f)
	}
	for _, counter := range order {
		for _, f := range outermost(feeds[counter]) {
			w.feed(f, counter)
		}
	}
}

// outermost puts a module's input in the place of the feeds that are all of that input's uses. The module then needs no edit.
func outermost(feeds []feed) []feed {
	for _, f := range feeds {
		input := f.scope.bareVariable(f.expr)
		if input == nil || f.scope.call == nil {
			continue
		}
		isUse := func(other feed) bool { return other.scope == f.scope && f.scope.bareVariable(other.expr) == input }
		otherReaders := lists.Keep(f.scope.readers[input.name], func(r *reference) bool { return r.in.of != input })
		if len(lists.Keep(feeds, isUse)) == len(otherReaders) {
			f.slot, feeds = f.scope.inCall(input.label()), slices.DeleteFunc(slices.Clone(feeds), isUse)
			return outermost(append(feeds, f))
		}
	}
	return feeds
}

func (w *rewrite) feed(f feed, counter counterKey) {
	s := f.scope
	if f.expr != nil && s.constant(f.expr).byCaller {
		// No one default is right for all callers, so the old expression stays for them.
		f.byDefault = "null"
	}
	name, done := w.fed[f.inCode()]
	if !done {
		name = w.variableFor(f, counter)
		w.fed[f.inCode()] = name
		switch value := "var." + name; {
		case f.expr == nil:
			w.set(f.block, f.name, value, f.after)
		case f.byDefault == "null":
			w.replace(f.block.file, f.expr.Range(), fmt.Sprintf("coalesce(%s, %s)", value, f.expr.Range().SliceBytes(f.block.file.text)))
		default:
			w.replace(f.block.file, f.expr.Range(), value)
		}
	}
	if s.call == nil {
		w.counters[counter] = cmp.Or(w.counters[counter], name)
	} else {
		w.feed(feed{slot: s.inCall(name), byDefault: f.byDefault}, counter)
	}
}

// variableFor returns the variable of the feed's own module that is to hold the counter, which it declares if need be.
func (w *rewrite) variableFor(f feed, counter counterKey) string {
	isRoot := f.scope.call == nil
	if name := w.counters[counter]; isRoot && name != "" {
		return name
	}
	v := variable{
		name: w.newName(f.block.module, "var.", nameFor(f.slot)), kind: "number", byDefault: f.byDefault,
		description: "Raise this to send the secret to " + f.block.name + " again.",
	}
	if isRoot || w.roots[f.block.module] {
		v.description, v.byDefault = "wobump raises this in the workspace, to send the secret to "+f.block.name+" again.", strconv.FormatInt(counter.start, 10)
	}
	w.addVariable(f.block, v)
	return v.name
}

// nameFor names a counter after the block and the argument that it goes into, such as sql_password_version.
func nameFor(s slot) string {
	name := s.name
	if s.block.Type != "module" {
		if name = "secret_version"; strings.Contains(s.name, "password") {
			name = "password_version"
		}
	}
	label := strings.ReplaceAll(s.block.label(), "-", "_")
	if slices.Contains([]string{"this", "main", "default"}, label) || strings.HasPrefix(name, label+"_") {
		return name
	}
	first, _, _ := strings.Cut(name, "_")
	return strings.TrimSuffix(label, "_"+first) + "_" + name
}
