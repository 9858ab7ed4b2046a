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
	// keyInBrackets matches [0] or ["name"], and instanceKey an optional one.
	keyInBrackets = `\[(?:\d+|"` + keyText + `")\]`
	instanceKey   = `(?:` + keyInBrackets + `)?`
)

var anyKey = regexp.MustCompile(keyInBrackets)

// BlockOf returns an address without its instance keys, which covers all the instances of its block.
func BlockOf(address string) Pattern { return Pattern(anyKey.ReplaceAllString(address, "")) }

// patternToken splits a pattern into quoted keys, dots and the text between them.
var patternToken = regexp.MustCompile(`"` + keyText + `"|\.|[^."]+|"`)

// HasWildcard reports whether the pattern holds a wildcard, which Terraform's -target does not take.
func (p Pattern) HasWildcard() bool { return strings.Contains(string(p), "*") }

// CoversAny reports whether the pattern names one of these resource instances.
func (p Pattern) CoversAny(addresses []string) bool {
	m := matcher{p.compile()}
	return slices.ContainsFunc(addresses, func(address string) bool { return m.covers(maskKeys(address)) })
}

// Covered returns those of some resource instances that one of the patterns names.
func Covered(addresses []string, patterns []Pattern) []string {
	m := compile(slices.Compact(slices.Sorted(slices.Values(patterns))))
	return slices.DeleteFunc(slices.Clone(addresses), func(address string) bool { return !m.covers(maskKeys(address)) })
}

func (p Pattern) compile() *regexp.Regexp {
	var expr strings.Builder
	for _, token := range patternToken.FindAllString(string(maskKeys(strings.ToValidUTF8(string(p), "?"))), -1) {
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

// A maskedAddress has each dot inside an instance key replaced by a zero byte, so that the remaining dots separate its
// steps.
type maskedAddress string

func maskKeys(address string) maskedAddress {
	if !strings.Contains(address, `"`) {
		return maskedAddress(address)
	}
	var masked strings.Builder
	masked.Grow(len(address))
	var quoted, escaped bool
	for _, b := range []byte(address) {
		if quoted && b == '.' {
			b = 0
		}
		quoted = quoted != (b == '"' && !escaped)
		escaped = quoted && !escaped && b == '\\'
		masked.WriteByte(b)
	}
	return maskedAddress(masked.String())
}

// scopes yields the addresses that cover a resource: its own, and those of the modules around it.
func (a maskedAddress) scopes(yield func(string) bool) {
	scope, rest := string(a), string(a)
	for modules := 0; yield(scope) && modules < maxModules; modules++ {
		name, inModule := strings.CutPrefix(rest, "module.")
		_, inner, more := strings.Cut(name, ".")
		if !inModule || !more {
			return
		}
		scope, rest = string(a[:len(a)-len(inner)-1]), inner
	}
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

func (m matcher) covers(address maskedAddress) bool {
	for scope := range address.scopes {
		if slices.ContainsFunc(m, func(re *regexp.Regexp) bool { return re.MatchString(scope) }) {
			return true
		}
	}
	return false
}
