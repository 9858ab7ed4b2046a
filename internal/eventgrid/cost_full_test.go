//go:build full

package eventgrid_test

import "testing"

func TestAwkwardBodiesCostInProportionAtTheSizeLimit(t *testing.T) { costsInProportion(t, 2<<20) }
