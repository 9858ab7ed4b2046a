package scan

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/lists"
)

// A call is a function's arguments, converted to the types that it takes, before it has run.
type call struct {
	*budget
	at    hcl.Range
	args  []cty.Value
	sizes []size
}

// prices has each function whose work or result can grow faster than its arguments. A price includes a step for each
// byte of the result. A function that is added to scan needs an entry here unless its work is linear.
var prices = map[string]func(call) int{
	"concat": priceOfConcat, "distinct": priceOfSets, "format": priceOfFormat, "formatlist": priceOfFormat,
	"jsondecode": priceOfJSON, "range": priceOfRange, "regex": priceOfRegex, "regexall": priceOfRegex,
	"replace": priceOfReplace, "setintersection": priceOfSets, "setproduct": priceOfProduct, "setsubtract": priceOfSets,
	"setunion": priceOfSets,

	"contains":   func(c call) int { return times(c.length(0), c.size(1).steps) },
	"join":       func(c call) int { return times(c.total().elements, len(c.text(0))) },
	"jsonencode": func(c call) int { return 2 * c.total().textSteps },
	"parseint":   func(c call) int { return times(len(c.text(0))/16, len(c.text(0))/16) },
	"split":      func(c call) int { return times(strings.Count(c.text(1), c.text(0)), 2*elementSteps) },
	"trim":       func(c call) int { return times(len(c.text(0)), len(c.text(1))/bytesPerStep) },
	"csvdecode": func(c call) int {
		header, _, _ := strings.Cut(c.text(0), "\n")
		// A header in quotes may span lines.
		if strings.Count(header, `"`)%2 == 1 || strings.TrimSpace(header) == "" {
			header = c.text(0)
		}
		return times(strings.Count(c.text(0), "\n"), len(header)+attributeSteps*(1+strings.Count(header, ",")))
	},
}

// payForCall reports whether a function may be called.
func (b *budget) payForCall(name string, args []cty.Value, at hcl.Range) bool {
	c := call{b, at, make([]cty.Value, len(args)), make([]size, len(args))}
	for i, arg := range args {
		c.args[i], _ = arg.Unmark()
		// Measuring again also pays for cty's own visits.
		c.sizes[i], _ = b.measure(arg, at)
	}
	if !b.spend(4*expressionSteps+c.total().steps+c.total().bytes/2, at) {
		return false
	}
	price := prices[name]
	return price == nil || b.spend(price(c), at)
}

// The methods that take an index give zero for an argument that is missing or unknown, since the call then does no work.

func (c call) size(i int) size {
	if i >= len(c.sizes) {
		return size{}
	}
	return c.sizes[i]
}

func (c call) text(i int) (text string) {
	if i < len(c.args) {
		text, _ = textOf(c.args[i])
	}
	return text
}

func (c call) length(i int) int {
	if i >= len(c.args) || !hasElements(c.args[i]) {
		return 0
	}
	return c.args[i].LengthInt()
}

func (c call) total() (sum size) {
	for _, z := range c.sizes {
		sum.steps, sum.elements, sum.bytes, sum.textSteps = sum.steps+z.steps, sum.elements+z.elements, sum.bytes+z.bytes, sum.textSteps+z.textSteps
	}
	return sum
}

func (c call) types() []cty.Type {
	types := make([]cty.Type, len(c.args))
	for i, arg := range c.args {
		types[i] = arg.Type()
	}
	return types
}

// priceOfCommonType is that of converting all the arguments to one type.
func (c call) priceOfCommonType() int {
	if types := c.types(); slices.ContainsFunc(types, func(t cty.Type) bool { return !t.Equals(types[0]) }) {
		return priceOfUnifying(types) + c.total().textSteps
	}
	return priceOfUnifying(c.types())
}

func priceOfConcat(c call) int {
	if slices.ContainsFunc(c.types(), cty.Type.IsTupleType) {
		return len(c.args) * len(c.args) / 8
	}
	return c.priceOfCommonType()
}

// priceOfSets is that of making one set out of all the arguments' elements, once for each argument.
func priceOfSets(c call) int {
	var elements []cty.Value
	for _, arg := range c.args {
		if hasElements(arg) {
			elements = append(elements, arg.AsValueSlice()...)
		}
	}
	return times(len(c.args), priceOfSet(elements)) + c.priceOfCommonType()
}

func priceOfProduct(c call) int {
	rows, row, unifying := 1, 0, 0
	for i, arg := range c.args {
		rows = times(rows, max(1, c.length(i)))
		row += elementSteps + (c.sizes[i].steps+c.sizes[i].textSteps)/max(1, c.length(i))
		unifying += priceOfUnifying(partsOf(arg.Type()))
	}
	return times(rows, row) + unifying
}

func priceOfRange(c call) int {
	const mostElements = 1024 // cty gives up there.
	numbers := []float64{0, 0, 1}
	for i := range min(len(c.args), len(numbers)) {
		numbers[i], _ = strconv.ParseFloat(c.text(i), 64)
	}
	elements := min(math.Abs((numbers[1]-numbers[0])/cmp.Or(numbers[2], math.SmallestNonzeroFloat64)), mostElements)
	if math.IsNaN(elements) {
		elements = mostElements
	}
	return times(int(elements), c.total().steps)
}

func priceOfJSON(c call) int {
	text := []byte(c.text(0))
	if !c.spend(times(len(text), elementSteps), c.at) {
		return 0
	}
	depth, err := checkJSON(text, c.at)
	if err != nil && !errors.Is(err, errNotJSON) {
		c.fail(err)
	}
	// cty reads the text again at each level.
	return times(len(text), depth)
}

var (
	formatVerb = regexp.MustCompile(`%[^a-zA-Z%]*.`)
	digits     = regexp.MustCompile(`\d+`)
)

// priceOfFormat takes each verb to write the largest argument, and each list to give a row for each element.
func priceOfFormat(c call) int {
	if !c.spend(len(c.text(0)), c.at) {
		return 0
	}
	verbs, row := formatVerb.FindAllString(c.text(0), -1), len(c.text(0))+expressionSteps
	for _, verb := range verbs {
		for _, number := range digits.FindAllString(verb, -1) {
			width, _ := strconv.Atoi(number) // It is the greatest if it is out of range.
			row += times(width, 2)
		}
		if takesNumber := !strings.ContainsAny(verb[len(verb)-1:], "svqt%"); takesNumber && slices.ContainsFunc(c.sizes, func(z size) bool { return z.hasHugeText }) {
			c.fail(errHugeNumber(c.at))
		}
	}
	rows, largest := 1, 0
	for i := range c.args {
		rows = max(rows, c.length(i))
	}
	for i, z := range c.sizes[min(1, len(c.sizes)):] {
		uses := rows
		if isSequence(c.args[i+1].Type()) {
			uses = 1
		}
		largest = max(largest, times(uses, z.steps+z.bytes+z.textSteps))
	}
	return times(rows, row+len(c.args)) + times(len(verbs), largest)
}

func priceOfRegex(c call) int {
	c.payForMatches(c.text(0), c.text(1))
	return 0
}

func priceOfReplace(c call) int {
	text, replacement := c.text(0), c.text(2)
	pattern, isRegex := betweenSlashes(c.text(1))
	if !isRegex {
		return times(strings.Count(text, pattern), len(replacement))
	}
	// Each $ may stand for the whole match.
	return times(c.payForMatches(pattern, text), len(replacement)) + times(strings.Count(replacement, "$"), len(text))
}

// payForMatches pays for finding each match of a regular expression, and returns their number. Any one search may read
// the whole text, so it looks for no more matches than the budget allows.
func (c call) payForMatches(pattern, text string) int {
	const compileSteps = 20
	// A class such as \pL, or a range without regard to case, is built letter by letter.
	classes := strings.Count(pattern, `\p`) + strings.Count(pattern, `\P`)
	if strings.Contains(pattern, "(?") && caseless.MatchString(pattern) {
		classes += strings.Count(pattern, "-") * len(notASCII.FindAllString(pattern, 1)) * 50
	}
	if !c.spend(times(len(pattern), compileSteps)+times(classes, 100*compileSteps), c.at) {
		return 0
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0
	}
	states := statesOf(parsed)
	search := times(len(text)+1, states, 1+parsed.MaxCap()/16)/2 + times(parsed.MaxCap()+1, attributeSteps+len(text)/bytesPerStep)
	if !c.spend(times(states, compileSteps)+search, c.at) {
		return 0
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return 0
	}
	matches := len(compiled.FindAllStringIndex(text, (maxSteps-c.steps)/search+1))
	c.spend(times(matches, search), c.at)
	return matches
}

var (
	caseless = regexp.MustCompile(`\(\?[a-zA-Z]*i`)
	notASCII = regexp.MustCompile(`\\x|[^[:ascii:]]`)
)

// statesOf returns about how large a regular expression is with its repeats written out.
func statesOf(re *syntax.Regexp) int {
	states := 1
	if re.Op == syntax.OpLiteral {
		states = len(re.Rune)
	}
	for _, sub := range re.Sub {
		states += statesOf(sub)
	}
	return times(states, max(1, re.Min, re.Max))
}

func priceOfSet(elements []cty.Value) int {
	var z size
	if z.addSet(elements, position{visits: 1}); z.overflows() {
		return maxSteps + 1
	}
	return z.steps
}

// priceOfUnifying is that of finding a type to which all of these convert. cty compares each with each, and does so
// again for their attributes and elements.
func priceOfUnifying(types []cty.Type) int {
	if len(types) == 0 {
		return 0
	}
	sameKeys := func(t cty.Type) bool {
		return t.IsObjectType() && maps.EqualFunc(t.AttributeTypes(), types[0].AttributeTypes(), func(_, _ cty.Type) bool { return true })
	}
	var steps int
	if lists.All(types, sameKeys) {
		for name := range types[0].AttributeTypes() {
			attributes := make([]cty.Type, len(types))
			for i, t := range types {
				attributes[i] = t.AttributeType(name)
			}
			steps += priceOfUnifying(attributes)
		}
		return steps
	}
	var parts []cty.Type
	for _, t := range types {
		parts = append(parts, partsOf(t)...)
	}
	// cty also stores each pair of types that differ.
	pairs := times(len(types), len(types))
	if lists.All(types, types[0].Equals) {
		pairs /= 3
	}
	return pairs/2 + priceOfUnifying(parts)
}

// price is that of keeping an instance, and of the work on it that evaluates no expression.
func (i *instance) price() int {
	steps := instanceSteps + times(len(i.address)/bytesPerStep, 1+len(i.Body.Attributes))
	length := func(references *hclsyntax.Attribute) int {
		if references == nil {
			return 0
		}
		return lengthOf(references.SrcRange)
	}
	steps += 4 * (length(i.Body.Attributes["depends_on"]) + length(innerAttribute(i.Body, "lifecycle", "ignore_changes")))
	// Each trigger is kept until the scan ends.
	steps += 32 * length(innerAttribute(i.Body, "lifecycle", "replace_triggered_by"))
	if i.module != nil {
		steps += attributeSteps * len(i.module.code.blocks)
	}
	return steps
}
