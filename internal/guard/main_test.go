package guard_test

import (
	"testing"

	"github.com/wobump/wobump/internal/property"
)

// checks is how many cases each property tries. The full build tag raises it.
var checks = 2

func TestMain(m *testing.M) { property.Main(m, checks) }
