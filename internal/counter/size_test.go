//go:build !full

package counter_test

// These sizes keep plain go test quick. size_full_test.go has the larger ones.
const (
	// many is how often a piece is repeated to exceed the limits on depth and on operators.
	many           = 2_500
	propertyChecks = 100
)
