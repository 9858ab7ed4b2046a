//go:build full

package counter_test

import "testing"

func TestAwkwardValuesCostInProportionAtTheSizeLimit(t *testing.T) { costsInProportion(t, 256<<10) }
