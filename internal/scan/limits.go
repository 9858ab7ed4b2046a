package scan

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
)

// docs/reference/scan.md states these limits, so change it with them.
const (
	maxFileSize    = 4 << 20
	maxTokens      = 800_000 // in one file
	maxNesting     = 200     // brackets and operators in an expression, and collections in a value
	maxDigits      = 300     // in a number, and in what its exponent adds
	maxModuleDepth = 32
	maxInstances   = 100_000
	maxDepth       = 5_000   // expressions that are being evaluated, one inside another
	maxValueSize   = 4 << 20 // one for each element, and for each byte of text
	maxSteps       = 30_000_000
	maxErrorLength = 1000
)

// A step is about a tenth of a microsecond of work, or eight bytes of memory that stay in use. These prices were
// measured on HCL and cty.
const (
	bytesPerStep    = 8
	expressionSteps = 10
	instanceSteps   = 100
	useSteps        = 300
	elementSteps    = 6   // of a list
	attributeSteps  = 16  // of a map or an object, whose keys are sorted for each visit
	markSteps       = 3   // to copy one to another value
	numberSteps     = 400 // to write one as text
)

// A budget bounds the time and the memory of a scan. Neither HCL nor cty can be stopped once called, so the price of
// each call is worked out from the [size] of its operands, and paid first. Once the budget is spent every expression is
// unknown, and the scan ends with its error.
type budget struct {
	steps, depth, instances int
	err                     error
}

func (b *budget) exceed(at hcl.Range, format string, args ...any) {
	b.fail(errorAt(at, format, args...))
}

// fail keeps the first error.
func (b *budget) fail(err error) { b.err = cmp.Or(b.err, err) }

// spend reports whether work that takes this many steps may be done.
func (b *budget) spend(steps int, at hcl.Range) bool {
	if b.steps += steps; b.steps > maxSteps && b.err == nil {
		b.exceed(at, "the code takes more than %d steps to evaluate; check this line for a large value that is computed or used many times, or split the configuration", maxSteps)
	}
	return b.err == nil
}

// times multiplies prices. It stops above any budget, so that it cannot overflow.
func times(factors ...int) int {
	const ceiling = 1 << 31
	product := int64(1)
	for _, factor := range factors {
		product = min(product*int64(min(factor, ceiling)), ceiling)
	}
	return int(product)
}

// enter reports whether one more expression may be evaluated. The caller must call leave whatever the answer is.
func (b *budget) enter(at hcl.Range) bool {
	if b.depth++; b.depth > maxDepth && b.err == nil {
		b.exceed(at, "expressions depend on one another more than %d levels deep; shorten the chain", maxDepth)
	}
	// A name is looked for in each loop around it.
	return b.spend(expressionSteps+min(b.depth, maxNesting)/8, at)
}

func (b *budget) leave() { b.depth-- }

func (b *budget) addInstances(n int, at hcl.Range) bool {
	if b.instances += min(n, maxInstances+1); b.instances > maxInstances {
		b.exceed(at, "the code makes more than %d instances; scan a smaller configuration", maxInstances)
	}
	return b.err == nil
}

func (b *budget) tooLarge(at hcl.Range) {
	b.exceed(at, "a value has more than %d elements and bytes; make it smaller", maxValueSize)
}
