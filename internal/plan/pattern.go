package plan

import (
	"regexp"
	"slices"
	"strings"
)

// A Pattern names resources by address. An address covers its instances, and a module's address
// covers what is inside it. "*" is the only wildcard; brackets are literal.
type Pattern string

// instanceKey matches an optional [0] or ["name"].
const instanceKey = `(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])?`

// patternToken splits a pattern into quoted keys, dots and the text between them.
var patternToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\.|[^."]+|"`)

// Wild reports whether the pattern holds a wildcard, which Terraform's -target does not take.
func (p Pattern) Wild() bool { return strings.Contains(string(p), "*") }

// CoversAny reports whether the pattern names one of these resource instances.
func (p Pattern) CoversAny(addresses []string) bool {
	return slices.ContainsFunc(addresses, p.compile().MatchString)
}

func (p Pattern) compile() *regexp.Regexp {
	var expr strings.Builder
	for _, token := range patternToken.FindAllString(strings.ToValidUTF8(string(p), "?"), -1) {
		if token == "." {
			expr.WriteString(instanceKey)
		}
		expr.WriteString(strings.ReplaceAll(regexp.QuoteMeta(token), `\*`, `.*`))
	}
	return regexp.MustCompile(`^` + expr.String() + instanceKey + `(?:$|\.)`)
}

// A matcher is a list of patterns, compiled once for the many addresses of a plan.
type matcher []*regexp.Regexp

func compile(lists ...[]Pattern) matcher {
	var m matcher
	for _, p := range slices.Concat(lists...) {
		m = append(m, p.compile())
	}
	return m
}

func (m matcher) covers(address string) bool {
	return slices.ContainsFunc(m, func(re *regexp.Regexp) bool { return re.MatchString(address) })
}
