//go:build full

package counter_test

import "testing"

// The full tests have larger sizes than those in size_test.go.
const (
	many           = 50_000
	propertyChecks = 500
)

func TestAwkwardValuesCostInProportion(t *testing.T) { costsInProportion(t, 24<<10) }

func TestAwkwardValuesCostInProportionAtTheSizeLimit(t *testing.T) { costsInProportion(t, 256<<10) }
