package sim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type address struct {
	module, kind, name string
	index              string // as the address spells it
	key                json.RawMessage
}

var (
	addressPattern = regexp.MustCompile(`^((?:module\.[\w-]+(?:\[[^\]]+\])?\.)*)(\w+)\.([\w-]+)(?:\[(0|[1-9]\d*|".*")\])?$`)
	modulePattern  = regexp.MustCompile(`module\.([\w-]+)(?:\[([^\]]+)\])?`)
)

func parseAddress(text string) address {
	m := addressPattern.FindStringSubmatch(text)
	if m == nil {
		panic(fmt.Sprintf("sim: %q is not the address of a managed resource", text))
	}
	a := address{module: strings.TrimSuffix(m[1], "."), kind: m[2], name: m[3], index: m[4], key: json.RawMessage(m[4])}
	if strings.HasPrefix(a.index, `"`) {
		// An address and JSON differ in what they escape, and how.
		key, err := strconv.Unquote(a.index)
		if err != nil {
			panic(fmt.Sprintf("sim: %q has a key that is not a string", text))
		}
		a.key = encode(key)
	}
	return a
}

func (a address) provider() string {
	switch name, _, _ := strings.Cut(a.kind, "_"); name {
	case "terraform":
		return "terraform.io/builtin/terraform"
	case "postgresql":
		return "registry.terraform.io/cyrilgdn/postgresql"
	default:
		return "registry.terraform.io/hashicorp/" + name
	}
}

// compare gives the order of a plan, in which shallow modules come before deep ones.
func (a address) compare(b address) int {
	as, bs := modulePattern.FindAllStringSubmatch(a.module, -1), modulePattern.FindAllStringSubmatch(b.module, -1)
	return cmp.Or(
		cmp.Compare(len(as), len(bs)),
		slices.CompareFunc(as, bs, func(x, y []string) int { return cmp.Or(cmp.Compare(x[1], y[1]), compareKeys(x[2], y[2])) }),
		cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name), compareKeys(a.index, b.index),
	)
}

func compareKeys(a, b string) int {
	// A string key parses as 0, so two of them are ordered by their text.
	x, _ := strconv.Atoi(a)
	y, _ := strconv.Atoi(b)
	return cmp.Or(cmp.Compare(x, y), cmp.Compare(strings.Trim(a, `"`), strings.Trim(b, `"`)))
}

// within reports whether a resource is one of addresses, or lies in one. An
// empty list holds everything.
func within(resource string, addresses []string) bool {
	return len(addresses) == 0 || slices.ContainsFunc(addresses, func(a string) bool {
		rest, ok := strings.CutPrefix(resource, a)
		return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}
