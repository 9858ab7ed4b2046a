package app_test

import (
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// deliverSignedBy sends a token that is good but for its key, perhaps.
func (s *scene) deliverSignedBy(key sim.Key) int {
	s.t.Helper()
	token := s.world.EventGridToken(sim.V2)
	token.Key = key
	return s.deliverAs(token).status
}

func (s *scene) deliverWithMadeUpKey(n int) int {
	s.t.Helper()
	token := s.world.EventGridToken(sim.V2)
	token.KeyID = "made-up-" + strconv.Itoa(n)
	return s.deliverAs(token).status
}

func TestNewKeyWorksAtOnceAndAWithdrawnOneForAnHour(t *testing.T) {
	play(t, func(s *scene) {
		s.startWithEntra()
		equal(s.t, "the first key", s.deliverSignedBy(0), 200)
		next := s.world.RollKey()
		equal(s.t, "the next key", s.deliverSignedBy(next), 200)

		s.world.WithdrawKey(0)
		s.pass(59 * time.Minute)
		equal(s.t, "the withdrawn key", s.deliverSignedBy(0), 200)
		equal(s.t, "fetches", s.calls(sim.OpListKeys), 2)
		s.pass(time.Minute)
		equal(s.t, "the withdrawn key after an hour", s.deliverSignedBy(0), 401)
		equal(s.t, "the next key after an hour", s.deliverSignedBy(next), 200)
		equal(s.t, "fetches", s.calls(sim.OpListKeys), 3)
	})
}

func TestKnownKeysOutlastAnOutageForADay(t *testing.T) {
	play(t, func(s *scene) {
		s.mayLogErrors = true
		s.startWithEntra()
		equal(s.t, "before", s.deliverSignedBy(0), 200)
		heal := s.world.Inject(sim.Fault{Op: sim.OpListKeys, Hook: sim.NeverAnswer})

		s.pass(23*time.Hour + 58*time.Minute)
		began := time.Now()
		for range 10 {
			equal(s.t, "a known key", s.deliverSignedBy(0), 200)
		}
		equal(s.t, "the wait of ten deliveries", time.Since(began), 5*time.Second)
		contains(s.t, "the log", s.output.tail("could not be refreshed", 1), `"level":"warn"`, "deadline exceeded")
		equal(s.t, "a new key", s.deliverSignedBy(s.world.RollKey()), 503)

		s.pass(2 * time.Minute)
		equal(s.t, "after a day", s.deliverSignedBy(0), 503)
		heal()
		equal(s.t, "after the outage", s.deliverSignedBy(0), 200)
	})
}

func TestMadeUpKeysCauseFewFetchesAndLoseNoEvent(t *testing.T) {
	play(t, func(s *scene) {
		s.mayLogErrors = true
		b := s.db()
		s.startWithEntra()
		statuses := map[int]int{}
		for n := range 60 {
			s.pass(time.Second)
			statuses[s.deliverWithMadeUpKey(n)]++
		}
		equal(s.t, "statuses in a minute", statuses, map[int]int{401: 8, 503: 52})
		equal(s.t, "fetches in a minute", s.calls(sim.OpListKeys), 8)
		equal(s.t, "a known key meanwhile", s.deliverSignedBy(0), 200)

		s.world.RollKey()
		delivery, err := s.entraGrid(sim.V2).Deliver(s.t.Context(), b.change())
		check(s.t, err)
		equal(s.t, "delivery with a real new key", delivery, sim.Delivery{Attempts: 2, Status: http.StatusOK})
		s.pass(aWhile)
		b.wantOnce(8)
	})
}

func TestTokensShareOneFetch(t *testing.T) {
	play(t, func(s *scene) {
		s.mayLogErrors = true
		s.startWithEntra()
		hang, release := sim.Hang()
		s.world.Inject(sim.Fault{Op: sim.OpListKeys, Hook: hang})

		// The last key is published only after the fetch has been answered.
		keys := []sim.Key{0, 0, 0, 0, 0, 1}
		statuses := make([]int, len(keys))
		var deliveries sync.WaitGroup
		for i, key := range keys {
			deliveries.Go(func() { statuses[i] = s.deliverSignedBy(key) })
			synctest.Wait()
		}
		s.deliver(s.vault.Set("unbound").Event()) // A static token does not wait.
		release()
		deliveries.Wait()
		equal(s.t, "statuses", statuses, []int{200, 200, 200, 200, 200, 503})
		equal(s.t, "fetches", s.calls(sim.OpListKeys), 1)
		equal(s.t, "the last, again", s.deliverSignedBy(s.world.RollKey()), 200)
	})
}

func TestWithoutKeysTheAnswerIs503(t *testing.T) {
	const discovery, keys = sim.OpDiscoverTenant, sim.OpListKeys
	for cause, fault := range map[string]sim.Fault{
		"answered 400; check entra.tenant_id": {Op: discovery, Hook: sim.Status(400)},
		"answered 302":                        {Op: discovery, Hook: sim.Answer(302, "", "Location", "https://elsewhere.example/")},
		"invalid character":                   {Op: discovery, Hook: sim.Answer(200, "<h1>Sign in to the proxy</h1>")},
		"an https jwks_uri":                   {Op: discovery, Hook: sim.Answer(200, `{"issuer": "i", "jwks_uri": "http://elsewhere.example/"}`)},
		"answered 503":                        {Op: keys, Hook: sim.Status(503)},
		"connection reset":                    {Op: keys, Hook: sim.LoseReply},
		"deadline exceeded":                   {Op: keys, Hook: sim.NeverAnswer},
		"no RSA signing key":                  {Op: keys, Hook: sim.Answer(200, `{"keys": [{"kty": "new"}, {"kty": "oct", "kid": "key0", "k": "AQAB"}]}`)},
		"more than 1 MiB":                     {Op: keys, Hook: sim.Answer(200, strings.Repeat(" ", 1<<20)+"{}")},
	} {
		t.Run(cause, func(t *testing.T) {
			play(t, func(s *scene) {
				s.mayLogErrors = true
				s.startWithEntra()
				heal := s.world.Inject(fault)
				s.wantReply("the API", s.readAs(s.world.PersonToken(sim.V2, ada, "viewer")), 503, "Try again")
				for range 4 {
					equal(s.t, "the webhook", s.deliverSignedBy(0), 503)
					contains(s.t, "the log", s.logged("request"), cause)
				}
				heal()
				s.pass(10 * time.Second)
				equal(s.t, "afterwards", s.deliverSignedBy(0), 200)
			})
		})
	}
}
