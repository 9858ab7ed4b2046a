package scan

import (
	"math/big"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// A size says how much work a value makes. A part that the value holds twice counts twice, though memory has it once.
type size struct {
	// steps is the price of one visit to each part.
	steps int
	// elements counts the value and its parts, bytes their text, and keyBytes the share of keys in that.
	elements, bytes, keyBytes int
	// textSteps is the price of writing the value as text.
	textSteps int
	// hasHugeText is set if some text in it would be a huge number if it were converted.
	hasHugeText            bool
	hasHugeNumber, tooDeep bool
}

// measure pays for a visit to each part of a value, and reports whether the value is within the limits.
func (b *budget) measure(v cty.Value, at hcl.Range) (size, bool) {
	var z size
	if b.err != nil {
		return z, false
	}
	switch z.add(v, position{visits: 1}); {
	case z.hasHugeNumber:
		b.fail(errHugeNumber(at))
	case z.tooDeep:
		b.exceed(at, "a value is nested more than %d deep; flatten it", maxNesting)
	case z.elements+z.bytes > maxValueSize:
		b.tooLarge(at)
	}
	return z, b.spend(z.steps, at)
}

// measured returns the value, or an unknown one once the scan has met a limit.
func (b *budget) measured(v cty.Value, at hcl.Range) cty.Value {
	if _, ok := b.measure(v, at); !ok {
		return cty.DynamicVal
	}
	return v
}

// A position is where a part lies in its value.
type position struct {
	depth int
	// inherited is the price of the keys that lead to the part, and of the marks that it takes from the collections
	// around it.
	inherited int
	// visits is how often one visit to the value reaches the part.
	visits int
}

func (z *size) overflows() bool {
	return z.tooDeep || z.steps > maxSteps || z.elements+z.bytes > maxValueSize
}

func (z *size) addSteps(steps int, p position) { z.steps += times(steps, p.visits) }

func (z *size) add(v cty.Value, p position) {
	marks := priceOfMarks(v)
	z.elements++
	z.addSteps(elementSteps+p.depth/2, p)
	z.steps += marks + p.inherited
	p.inherited += marks * 2 / 3
	switch v, _ = v.Unmark(); {
	case !v.IsKnown() || v.IsNull():
		z.addType(v.Type(), p)
	case v.Type() == cty.String:
		z.addText(v.AsString(), p)
		z.hasHugeText = z.hasHugeText || isHugeNumber(v.AsString())
	case v.Type() == cty.Number:
		z.addNumber(v.AsBigFloat(), p)
	case v.Type() == cty.Bool:
	case v.LengthInt() == 0:
		z.addType(v.Type(), p)
	case v.Type().IsSetType():
		z.addSet(v.AsValueSlice(), p)
	default:
		z.addElements(v, p)
	}
}

func (z *size) addText(text string, p position) {
	z.bytes += len(text)
	z.addSteps(len(text)/64, p)
	// cty normalizes each text that it makes, which is slow outside ASCII.
	z.textSteps += len(text)/bytesPerStep + 2*(len(text)-utf8.RuneCountInString(text))
}

func (z *size) addNumber(n *big.Float, p position) {
	const maxExponent = maxDigits * 10 / 3 // It counts binary digits.
	exponent := n.MantExp(nil)
	z.hasHugeNumber = z.hasHugeNumber || max(exponent, -exponent) > maxExponent
	z.textSteps += numberSteps
	// cty writes a fraction as text even to compare it.
	if _, accuracy := n.Int64(); accuracy != big.Exact {
		z.addSteps(2*numberSteps+2*max(0, -exponent), p)
	}
}

func (z *size) addElements(collection cty.Value, p position) {
	z.tooDeep = z.tooDeep || p.depth >= maxNesting
	for it := collection.ElementIterator(); !z.overflows() && it.Next(); {
		key, element := it.Element()
		inner := position{p.depth + 1, p.inherited, p.visits}
		if key.Type() == cty.String {
			z.addText(key.AsString(), p)
			z.keyBytes += len(key.AsString())
			z.addSteps(attributeSteps-elementSteps, p)
			inner.inherited += len(key.AsString()) / bytesPerStep
		}
		z.add(element, inner)
	}
}

// addSet adds the elements of a set, which need not have been made yet. cty sorts them for each visit, and compares
// each with all that have the same hash, as unknown values do.
func (z *size) addSet(elements []cty.Value, p position) {
	z.tooDeep = z.tooDeep || p.depth >= maxNesting
	inner := position{p.depth + 1, p.inherited, times(p.visits, bits.Len(uint(len(elements))))}
	alike := map[int]int{}
	for _, element := range elements {
		if z.overflows() {
			return
		}
		before, textBefore := z.steps+p.inherited, z.textSteps
		if z.add(element, inner); z.overflows() {
			return
		}
		if !element.Type().IsPrimitiveType() {
			z.addSteps(z.textSteps-textBefore, inner)
		}
		element, _ = element.UnmarkDeep()
		hash := element.Hash()
		z.steps += times(z.steps-before, alike[hash])/bits.Len(uint(len(elements))) + z.textSteps - textBefore
		alike[hash]++
	}
}

// addType is for a value without parts, whose type may be large all the same.
func (z *size) addType(t cty.Type, p position) {
	z.tooDeep = z.tooDeep || p.depth > maxNesting
	p.depth++
	for _, part := range partsOf(t) {
		if z.overflows() {
			return
		}
		z.addSteps(elementSteps/2, p)
		z.addType(part, p)
	}
}

// partsOf returns the types of a type's attributes or elements.
func partsOf(t cty.Type) (parts []cty.Type) {
	switch {
	case t.IsObjectType():
		for _, attribute := range t.AttributeTypes() {
			parts = append(parts, attribute)
		}
	case t.IsTupleType():
		parts = t.TupleElementTypes()
	case t.IsCollectionType():
		parts = []cty.Type{t.ElementType()}
	}
	return parts
}

// priceOfMarks is that of copying a value's own marks.
func priceOfMarks(v cty.Value) (steps int) {
	for mark := range cty.ValueMarksOfType[any](v) {
		steps += markSteps
		switch mark := mark.(type) {
		case sameAs:
			steps += len(mark.path) / bytesPerStep
		case derivedFrom:
			steps += len(mark.path) / bytesPerStep
		}
	}
	return steps
}

// isHugeNumber reports whether a text is a number that would take long to read, to compute with or to write out.
func isHugeNumber(text string) bool {
	text = strings.TrimLeft(text[:min(len(text), 2*maxDigits+8)], "+-")
	rest := strings.TrimLeft(text, "0123456789.")
	if digits := len(text) - len(rest); digits == 0 || digits > maxDigits || rest == "" {
		return digits > maxDigits
	}
	exponent, _ := strconv.Atoi(rest[1:]) // It is 0 if it is none, and the greatest if it is out of range.
	return strings.ContainsAny(rest[:1], "eEpP") && (exponent > maxDigits || exponent < -maxDigits || len(rest) > maxDigits)
}
