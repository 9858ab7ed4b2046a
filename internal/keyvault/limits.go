package keyvault

import (
	"net/http"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"golang.org/x/time/rate"

	"github.com/wobump/wobump/internal/remote"
)

// A vault allows 4,000 calls in 10 seconds, and a subscription five times that. Applications read
// from the same allowance, so the burst and 10 seconds' refill add up to only three quarters of it.
const (
	callsASecond        = 200
	callBurst           = 1000
	vaultsASubscription = 5
)

// limits assume that all vaults are in one subscription, since a vault's name does not tell.
type limits struct {
	all     *rate.Limiter
	byVault map[string]*rate.Limiter
}

func newLimits() limits {
	return limits{rate.NewLimiter(vaultsASubscription*callsASecond, vaultsASubscription*callBurst), map[string]*rate.Limiter{}}
}

func (l limits) of(vault string) throttle {
	if l.byVault[vault] == nil {
		l.byVault[vault] = rate.NewLimiter(callsASecond, callBurst)
	}
	return throttle{l.byVault[vault], l.all}
}

// A throttle delays each request, including one for a further page, until all of its limits allow it.
type throttle []*rate.Limiter

func (t throttle) Do(req *policy.Request) (*http.Response, error) {
	for _, limit := range t {
		if limit.Wait(req.Raw().Context()) != nil {
			return nil, &remote.Failure{Kind: remote.Throttled, Cause: "Key Vault's rate limits allow no more calls for now"}
		}
	}
	return req.Next()
}
