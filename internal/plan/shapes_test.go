package plan_test

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/wobump/wobump/internal/plan"
)

// A shape is one way for a plan to be large. Each also delivers a bump to db_role.app.
type shape struct {
	name string
	// build returns a plan of no more than size bytes, and a few thousand for the frame.
	build func(size int) plan.Source
	want  outcome
	// capped marks a shape whose cost a fixed limit bounds, and not its size. It counts only at full size.
	capped bool
}

type outcome string

const (
	applies    outcome = "applies"
	holds      outcome = "holds"
	unreadable outcome = "unreadable"
)

// mostEntries is the limit on entries, less those of the bump and its schema.
const mostEntries = 200_000 - 20

// repeat lists an item n times, with each # in it replaced by a number. The numbers are in no order.
func repeat(item string, n int) string {
	var list strings.Builder
	parts := strings.Split(item, "#")
	for i := range n {
		for j, part := range parts {
			if j > 0 {
				list.WriteString(strconv.FormatInt(1<<24+int64(i)*1_000_003%(1<<24), 36))
			}
			list.WriteString(part)
		}
		list.WriteByte(',')
	}
	return strings.TrimSuffix(list.String(), ",")
}

// fill repeats an item as often as fits.
func fill(item string, size int) string { return repeat(item, size/(len(repeat(item, 1))+1)) }

func within(depth int, members string) string {
	return strings.Repeat(`"a":{`, depth) + members + strings.Repeat("}", depth)
}

func withValues(before, after string) plan.Source { return redacted(bumped(app).and(before, after)) }

func withEntries(entries string) plan.Source {
	return plan.Source{JSON: []byte(`{` + redactedMembers + `,"resource_changes":[` + bumped(app).json() + `,` + entries + `]}`)}
}

func withMember(member string) plan.Source { return document(redactedMembers+","+member, bumped(app)) }

func withSchemas(providers string, others ...resource) plan.Source {
	return document(`"plan_format_version":"1.2","provider_schemas":{`+providers+`}`, append(others, bumped(app))...)
}

func withRoleSchema(attributes string) plan.Source {
	return withSchemas(`"test":{"resource_schemas":{"db_role":{"block":{"attributes":{` + attributes + `}}}}}`)
}

// typical is a resource of ordinary size, with a number in its address.
func typical(actions, zone string) string {
	rest := `"id":"/subscriptions/0/roles/#","tags":{` + repeat(`"tag-#":"a value of ordinary length"`, 8) + `},"zone":`
	r := resource{address: `module.m["eu.#"].db_role.r`, actions: actions, before: rest + `"1"`, after: rest + zone}
	return r.json()
}

const typicalType = `"type_#":{"version":1,"block":{"attributes":{"id":{"type":"string","computed":true},"name":{"type":"string","required":true}}}}`

var long = strings.Repeat("k", 1000)

var shapes = []shape{
	{name: "many unchanged resources", want: applies, build: func(size int) plan.Source { return withEntries(fill(typical("no-op", `"1"`), size)) }},
	{name: "many updated resources", want: holds, build: func(size int) plan.Source { return withEntries(fill(typical("update", `"2"`), size)) }},
	{name: "many created resources", want: holds, build: func(size int) plan.Source { return withEntries(fill(typical("create", `"1"`), size)) }},
	{name: "many delivered resources", want: applies, build: func(size int) plan.Source {
		return withEntries(fill(strings.NewReplacer(`"zone":"1"`, `"a_wo_version":6`, `"zone":"2"`, `"a_wo_version":7`).Replace(typical("update", `"2"`)), size))
	}},
	{name: "empty entries", want: unreadable, build: func(size int) plan.Source { return withEntries(fill(`{}`, size)) }},
	{name: "tiny data sources", want: applies, build: func(size int) plan.Source { return withEntries(fill(`{"mode":"data"}`, size)) }},
	{name: "tiny changes", want: unreadable, capped: true, build: func(size int) plan.Source {
		return withEntries(fill(`{"address":"#","change":{"actions":["update"],"after":[0]}}`, size))
	}},
	{name: "the most changes, on long paths", want: holds, capped: true, build: func(size int) plan.Source {
		key := long[:max(0, size/mostEntries-90)]
		return withEntries(repeat(`{"address":"a.b[\"#\"]","change":{"actions":["update"],"after":{"`+key+`":[0,0]}}}`, min(mostEntries, size/90)))
	}},
	{name: "many actions of one resource", want: unreadable, build: func(size int) plan.Source {
		return withEntries(`{"address":"a.b","change":{"actions":[` + fill(`""`, size) + `]}}`)
	}},
	{name: "many invoked actions", want: unreadable, capped: true, build: func(size int) plan.Source { return withMember(`"action_invocations":[` + fill(`{}`, size) + `]`) }},
	{name: "many deferred changes", want: unreadable, capped: true, build: func(size int) plan.Source { return withMember(`"deferred_changes":[` + fill(`{}`, size) + `]`) }},
	{name: "a huge string", want: holds, build: func(size int) plan.Source { return withValues(``, `"s":"`+fill(`x\n`, size)+`"`) }},
	{name: "a huge version", want: holds, build: func(size int) plan.Source { return withValues(``, `"a_wo_version":`+strings.Repeat("7", size)) }},
	{name: "a huge key", want: holds, build: func(size int) plan.Source { return withValues(``, `"\n`+strings.Repeat("k", size)+`":1`) }},
	{name: "a huge key of the plan's own", want: applies, build: func(size int) plan.Source { return withMember(`"\n` + strings.Repeat("k", size) + `":1`) }},
	{name: "two huge keys beside many", want: holds, build: func(size int) plan.Source {
		member := `"` + strings.Repeat("z", size/4) + `":1`
		return redacted(bumped(app).and(member, member).unknowns(fill(`"#":true`, size/2)))
	}},
	{name: "a huge address", want: unreadable, build: func(size int) plan.Source { return redacted(bumped(app), renamed(strings.Repeat("a", size))) }},
	{name: "a huge secret id", want: holds, build: func(size int) plan.Source {
		return redacted(bumped(app), resource{address: other, kind: "azurerm_key_vault_secret", after: `"name":"` + strings.Repeat("N", size) + `"`})
	}},
	{name: "deep modules", want: holds, build: func(size int) plan.Source {
		return withEntries(fill(renamed(strings.Repeat(`module.m["."].`, 500)+"a.b#").json(), size))
	}},
	{name: "a list, one item differs", want: holds, build: func(size int) plan.Source {
		items := fill(`0`, size/2)
		return withValues(`"l":[`+items+`,1]`, `"l":[`+items+`,2]`)
	}},
	{name: "a list, all differ", want: holds, build: func(size int) plan.Source {
		return withValues(`"l":[`+fill(`0`, size/2)+`]`, `"l":[`+fill(`1`, size/2)+`]`)
	}},
	{name: "a list of blocks, all differ", want: holds, build: func(size int) plan.Source { return withValues(`"auth":[]`, `"auth":[`+fill(`{"":0}`, size)+`]`) }},
	{name: "a list of words as versions", want: holds, build: func(size int) plan.Source { return withValues(``, `"sensitive_body_version":[`+fill(`"v"`, size)+`]`) }},
	{name: "a map, one value differs", want: holds, build: func(size int) plan.Source {
		members := fill(`"#":0`, size/2)
		return withValues(`"m":{`+members+`,"z":1}`, `"m":{`+members+`,"z":2}`)
	}},
	{name: "a map, all differ", want: holds, build: func(size int) plan.Source {
		return withValues(`"m":{`+fill(`"#":0`, size/2)+`}`, `"m":{`+fill(`"#":1`, size/2)+`}`)
	}},
	{name: "a map with escaped keys", want: holds, build: func(size int) plan.Source { return withValues(``, `"m":{`+fill(`"\t#":0`, size)+`}`) }},
	{name: "a sensitive list", want: holds, build: func(size int) plan.Source {
		return full(bumped(app).and(``, `"l":[`+fill(`[0]`, size)+`]`).hiding(`"l":true`))
	}},
	{name: "many unknown marks", want: applies, build: func(size int) plan.Source {
		return redacted(bumped(app).and(`"metadata":[]`, `"metadata":[]`).unknowns(`"metadata":[` + fill(`true`, size) + `]`))
	}},
	{name: "a string 30 deep", want: holds, build: func(size int) plan.Source { return withValues(``, within(30, `"s":"`+strings.Repeat("x", size)+`"`)) }},
	{name: "a list 30 deep", want: holds, build: func(size int) plan.Source { return withValues(``, within(30, `"l":[`+fill(`0`, size)+`]`)) }},
	{name: "a long key on many paths", want: holds, build: func(size int) plan.Source { return withValues(``, `"`+long+`":[`+fill(`0`, size)+`]`) }},
	{name: "many versions", want: unreadable, capped: true, build: func(size int) plan.Source {
		return withValues(``, `"sensitive_body_version":[`+fill(`7`, size)+`]`)
	}},
	{name: "the most versions, under a huge key", want: holds, capped: true, build: func(size int) plan.Source {
		n := min(mostEntries, size/4)
		return withValues(``, `"sensitive_body_version":{"`+strings.Repeat("k", size-2*n)+`":{`+within(28, `"l":[`+repeat(`7`, n)+`]`)+`}}`)
	}},
	{name: "schemas of many types", want: applies, build: func(size int) plan.Source {
		return withSchemas(`"test":{"resource_schemas":{` + fill(typicalType, size) + `}}`)
	}},
	{name: "schemas of many types, apart", want: applies, build: func(size int) plan.Source {
		src := full(bumped(app))
		src.Schemas = []byte(`{"provider_schemas":{"test":{"resource_schemas":{` + fill(`"#":{}`, size) + `}}}}`)
		return src
	}},
	{name: "schemas of many providers", want: applies, build: func(size int) plan.Source { return withSchemas(fill(`"#":{}`, size)) }},
	{name: "a huge schema", want: applies, build: func(size int) plan.Source { return withRoleSchema(fill(`"#":{}`, size)) }},
	{name: "a huge schema, all computed", want: unreadable, capped: true, build: func(size int) plan.Source {
		return withRoleSchema(fill(`"#":{"attributes":{"a":{"attributes":{"b":{"computed":true}}}}}`, size))
	}},
	{name: "many digests under a large schema", want: holds, build: func(size int) plan.Source {
		block := `"l":{"nesting_mode":"list","block":{"attributes":{` + repeat(`"#":{}`, 100) + `}}}`
		r := resource{address: other, after: `"l":[` + repeat(`"d"`, size/14) + `]`, sensitive: `"l":[` + repeat(`true`, size/14) + `]`}
		return withSchemas(fmt.Sprintf(`"test":{"resource_schemas":{"db_role":{"block":{"block_types":{%s}}}}}`, block), r)
	}},
}
