package counter_test

import (
	"testing"

	"github.com/wobump/wobump/internal/property"
)

func TestMain(m *testing.M) { property.Main(m, propertyChecks) }
