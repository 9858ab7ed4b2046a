package httpapi

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/wobump/wobump/internal/store"
)

func TestAnExtremeTimeStillEndsAPeriod(t *testing.T) {
	for _, query := range []string{
		"until=0000-01-01T00:00:00Z",
		"until=0001-01-01T00:00:00Z",
		"since=0000-01-01T00:00:00Z&until=0001-01-01T00:00:00Z",
		"until=9999-12-31T23:59:59-12:00",
	} {
		period, err := readPeriod(httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/?"+query, nil), store.Page{})
		if err != nil || period.Until.IsZero() {
			t.Errorf("%s: got %v, %v", query, period, err)
		}
	}
}
