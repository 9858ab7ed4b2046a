package counter_test

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

// In generated text, § marks the counter's digits, and ¤ the same digits somewhere else.
const here = "§"

// A name is a key as a binding gives it, and the ways in which a value may spell it.
type name struct {
	key       string
	hcl, json []string
}

var names = []name{
	{"a", []string{`a`, `"a"`, `("a")`, `"\u0061"`}, []string{`"a"`, `"\u0061"`}},
	{"A", []string{`A`, `"A"`}, []string{`"A"`}},
	{"api-key", []string{`api-key`, `"api-key"`}, []string{`"api-key"`}},
	{"a.b", []string{`"a.b"`}, []string{`"a.b"`}},
	{"", []string{`""`}, []string{`""`}},
	{"true", []string{`true`, `"true"`, `(true)`}, []string{`"true"`}},
	{"null", []string{`null`, `"null"`}, []string{`"null"`}},
	{"70", []string{`70`, `"70"`, `070`, `70.0`, `7e1`}, []string{`"70"`}},
	{"070", []string{`"070"`}, []string{`"070"`}},
	{`a" = 1, {`, []string{`"a\" = 1, {"`}, []string{`"a\" = 1, {"`}},
	{"cl\u00e9", []string{"cl\u00e9", "\"cle\u0301\""}, []string{"\"cl\u00e9\"", `"cle\u0301"`}},
	{"🔑/", []string{`"🔑/"`, `"\U0001F511/"`}, []string{`"\ud83d\udd11\/"`}},
}

// A syntax is what may stand at each place of a value.
type syntax struct {
	spellings                           func(name) []string
	around, gaps, equals, commas        []string
	counters, neighbours, lists, firsts []string
}

var hclSyntax = syntax{
	spellings: func(n name) []string { return n.hcl },
	firsts:    []string{"", "\ufeff"},
	around:    []string{"", " ", "\n", "\t/* a = ¤ */", " # a = ¤\n", " // \"¤\n"},
	gaps:      []string{"", " ", "\t", " /* ¤ ✓ */ "},
	equals:    []string{"=", ":"},
	commas:    []string{",", "\n", ",\n\n", " # }, a = ¤\n", ", // ¤\n"},
	counters:  []string{here, `"` + here + `"`, here + ".0", "(" + here + ")", "((\n\"" + here + "\"))"},
	neighbours: []string{
		"¤", `"¤"`, "-¤", "¤.5", "¤ + 1", "null", "true ? ¤ : 0", `"a = ¤, ✓ \" } /* #"`, `"${¤}-$${a}%{if true}¤%{endif}"`,
		"[for a in [¤] : {a = a}]", "{for a in [\"a\"] : a => ¤}", "(<<EOT\na = ¤\n}\"\nEOT\n)", "[<<-a\n  {a = ${¤}}\n  a\n]",
	},
	lists: []string{"[%s]", "[¤, %s,\n]", "(%s)"},
}

var jsonSyntax = syntax{
	spellings:  func(n name) []string { return n.json },
	firsts:     []string{""},
	around:     []string{"", " ", "\n\t"},
	gaps:       []string{"", " ", "\n"},
	equals:     []string{":"},
	commas:     []string{","},
	counters:   []string{here, `"` + here + `"`, here + ".0"},
	neighbours: []string{"¤", `"¤"`, "-¤", "¤e2", "null", "false", "[]", `"\"a\": ¤, ✓ \\"`, `"${ \/ ¤ //"`},
	lists:      []string{"[%s]", "[¤, %s]"},
}

type writer struct {
	*rapid.T
	syntax
}

func (w writer) one(of []string) string { return rapid.SampledFrom(of).Draw(w.T, "text") }

// holding writes a value with the counter some levels down, and returns the key that leads there.
func (w writer) holding(depth int) (text string, key []string) {
	if depth == 0 {
		return w.one(w.counters), nil
	}
	keys := w.names(1)
	chosen := rapid.IntRange(0, len(keys)-1).Draw(w.T, "chosen")
	inner, key := w.holding(depth - 1)
	return w.object(keys, func(i int) string {
		if i == chosen {
			return inner
		}
		return w.neighbour(2)
	}), append([]string{keys[chosen].key}, key...)
}

func (w writer) neighbour(depth int) string {
	switch rapid.IntRange(0, 2*depth).Draw(w.T, "kind") {
	case 1:
		return w.object(w.names(0), func(int) string { return w.neighbour(depth - 1) })
	case 2:
		return fmt.Sprintf(w.one(w.lists), w.neighbour(depth-1))
	}
	return w.one(w.neighbours)
}

func (w writer) names(least int) []name {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(names), least, 4, func(n name) string { return n.key }).Draw(w.T, "keys")
}

func (w writer) object(keys []name, member func(i int) string) string {
	var text strings.Builder
	for i, k := range keys {
		if i > 0 {
			text.WriteString(w.one(w.commas))
		}
		text.WriteString(w.one(w.gaps) + w.one(w.spellings(k)) + w.one(w.gaps) + w.one(w.equals) + w.one(w.gaps) + member(i))
	}
	return "{" + w.one(w.around) + text.String() + w.one(w.around) + "}"
}

// drawValue returns a value with a mark in place of the counter's digits. decoy stands wherever a
// careless edit might take it for the counter.
func drawValue(t *rapid.T, decoy string) (marked string, key []string) {
	w := writer{t, jsonSyntax}
	if rapid.IntRange(0, 2).Draw(t, "syntax") != 1 {
		w.syntax = hclSyntax
	}
	text, key := w.holding(rapid.IntRange(0, 3).Draw(t, "depth"))
	text = w.one(w.firsts) + w.one(w.around) + text + w.one(w.around)
	return strings.NewReplacer("¤", decoy, "\n", w.one([]string{"\n", "\r\n"})).Replace(text), key
}
