package plan

import (
	"regexp"
	"slices"
	"strings"
)

// A Pattern names resources by address. An address covers its instances, and a module's address
// covers what is inside it. "*" is the only wildcard; brackets are literal.
type Pattern string

const (
	// keyText is what stands between the quotes of an instance key.
	keyText = `(?:[^"\\]|\\.)*`
	// instanceKey matches an optional [0] or ["name"].
	instanceKey = `(?:\[(?:\d+|"` + keyText + `")\])?`
)

var (
	quotedKey = regexp.MustCompile(`"` + keyText + `"`)
	// patternToken splits a pattern into quoted keys, dots and the text between them.
	patternToken = regexp.MustCompile(quotedKey.String() + `|\.|[^."]+|"`)
)

// Wild reports whether the pattern holds a wildcard, which Terraform's -target does not take.
func (p Pattern) Wild() bool { return strings.Contains(string(p), "*") }

// CoversAny reports whether the pattern names one of these resource instances.
func (p Pattern) CoversAny(addresses []string) bool {
	return slices.ContainsFunc(addresses, matcher{p.compile()}.covers)
}

func (p Pattern) compile() *regexp.Regexp {
	var expr strings.Builder
	for _, token := range patternToken.FindAllString(maskKeys(strings.ToValidUTF8(string(p), "?")), -1) {
		wildcard := `.*`
		switch token[0] {
		case '.':
			expr.WriteString(instanceKey)
		case '"':
			wildcard = keyText
		}
		expr.WriteString(strings.ReplaceAll(regexp.QuoteMeta(token), `\*`, wildcard))
	}
	return regexp.MustCompile(`^` + expr.String() + instanceKey + `$`)
}

// maskKeys hides the dots inside instance keys, so that each dot that is left ends a step.
func maskKeys(address string) string {
	return quotedKey.ReplaceAllStringFunc(address, func(key string) string { return strings.ReplaceAll(key, ".", "\x00") })
}

// scopes returns the addresses that cover a resource: its own, and those of the modules around it.
func scopes(address string) []string {
	address = maskKeys(address)
	all, steps := []string{address}, strings.Split(address, ".")
	for end := 2; end < len(steps) && steps[end-2] == "module"; end += 2 {
		all = append(all, strings.Join(steps[:end], "."))
	}
	return all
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
	all := scopes(address)
	return slices.ContainsFunc(m, func(re *regexp.Regexp) bool { return slices.ContainsFunc(all, re.MatchString) })
}
