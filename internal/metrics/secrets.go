package metrics

import (
	"strconv"
	"time"

	"github.com/wobump/wobump/internal/status"
)

const day = 24 * time.Hour

// Secrets are counted in bands, so that thousands of them take a few series, and one that stays old hides no other.
var (
	// ageDays has the usual limits of a policy, and ten days before each.
	ageDays    = []int{20, 30, 50, 60, 80, 90, 170, 180, 355, 365}
	expiryDays = []int{2, 7, 14, 30}
)

// A gaugeFunc reports one series.
type gaugeFunc func(d gaugeDefinition, value float64, labels ...string)

func collectSecrets(gauge gaugeFunc, secrets status.SecretDates, now time.Time) {
	byRenewal := map[bool][]status.Dates{}
	var expired int
	var oldest time.Duration
	for _, d := range secrets {
		byRenewal[d.Scheduled], oldest = append(byRenewal[d.Scheduled], d), max(oldest, now.Sub(d.Created))
		if d.Expired(now) {
			expired++
		}
	}
	gauge(secretsExpired, float64(expired))
	gauge(oldestSecret, oldest.Seconds())
	for scheduled, renewal := range map[bool]string{true: "scheduled", false: "none"} {
		for _, days := range ageDays {
			gauge(secretsOlder, count(byRenewal[scheduled], status.Dates.OlderThan, days, now), strconv.Itoa(days), renewal)
		}
		for _, days := range expiryDays {
			gauge(secretsExpiring, count(byRenewal[scheduled], status.Dates.ExpiresWithin, days, now), strconv.Itoa(days), renewal)
		}
	}
}

func count(secrets []status.Dates, inBand func(status.Dates, time.Duration, time.Time) bool, days int, now time.Time) (n float64) {
	for _, d := range secrets {
		n += oneIf(inBand(d, time.Duration(days)*day, now))
	}
	return n
}
