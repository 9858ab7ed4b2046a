package app_test

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// recoveryTime is how soon after a credential's file has changed whatever failed is tried again.
const recoveryTime = 10 * time.Second

// tokenInFile has the server take its token for HCP Terraform from a file, which it watches.
func (s *scene) tokenInFile() {
	s.watchesFiles, s.terraform = true, append(s.terraform, "token: {file: token}")
	s.writeFile("token", sim.TerraformToken)
}

func (s *scene) replaceToken(expires time.Time) {
	s.writeFile("token", s.world.IssueTerraformToken(expires))
}

func TestNewTokenEndsWhatTheOldOneHeldUp(t *testing.T) {
	for name, then := range map[string]func(*scene){"its file changes": func(*scene) {}, "the server is restarted with it": func(s *scene) { s.stop(); s.launch() }} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				s.tokenInFile()
				s.top = append(s.top, "check_interval: 1m")
				// The checks of these take longer than recoveryTime under the rate limit, and are due first.
				s.terraform = append(s.terraform, "rate_limit: 5")
				for i := range 20 {
					s.bind("idle", fmt.Sprint("app-", i), 1)
				}
				followed, blocked := s.db(), s.bind("api", "web-prod", 3)
				s.start()
				s.pass(aWhile)
				s.deliver(followed.change())
				s.until("a run", func() bool { return len(followed.ourRuns()) > 0 })
				s.world.ExpireTerraformToken(time.Now())
				s.pass(70 * time.Second)
				s.deliver(blocked.change())
				s.pass(5 * time.Second)
				followed.want("blocked/permission_denied 8")
				blocked.want("blocked/permission_denied")
				equal(t, "broken", s.statuses()[api.StatusBroken], 20)

				s.replaceToken(time.Time{})
				then(s)
				s.pass(recoveryTime)
				equal(t, "still blocked", s.rotations(api.ListRotationsParams{State: []api.State{api.StateBlocked}}), nil)
				equal(t, "runs of the blocked rotation", len(blocked.ourRuns()), 1)
				s.pass(30 * time.Second)
				equal(t, "broken", s.statuses()[api.StatusBroken], 0)
				followed.wantOnce(8)
				blocked.wantOnce(4)
			})
		})
	}
}

func TestLateRefusalOfAReplacedTokenBreaksNothing(t *testing.T) {
	play(t, func(s *scene) {
		s.tokenInFile()
		b := s.db()
		s.start()
		s.world.Inject(sim.Fault{Op: sim.OpCreateRun, Times: 1, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
			s.world.ExpireTerraformToken(time.Now())
			s.replaceToken(time.Time{})
			time.Sleep(recoveryTime)
			return act(), nil
		}})
		b.rotate()
		b.wantOnce(8)
	})
}

func TestNewAzureCredentialEndsWhatTheOldOneHeldUp(t *testing.T) {
	for name, refusalTakes := range map[string]time.Duration{"a refusal": 0, "one that comes after the change": 8 * time.Second} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b := s.db()
				s.watchesFiles, s.env = true, map[string]string{"AZURE_FEDERATED_TOKEN_FILE": filepath.Join(s.dir, "assertion")}
				s.writeFile("assertion", "planted-expired")
				s.world.Inject(sim.Fault{Op: sim.OpIssueToken, Times: 1, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
					time.Sleep(refusalTakes)
					return act(), nil
				}})
				s.launch()
				s.pass(time.Second)
				equal(t, "adopted", s.statuses()[api.StatusAdopted], 0)
				s.writeFile("assertion", sim.ClientAssertion)
				s.pass(recoveryTime)
				b.wantStatus("adopted")
			})
		})
	}
}

func TestNewURLEndsAChannelsBackoff(t *testing.T) {
	play(t, func(s *scene) {
		s.watchesFiles = true
		hook := s.listen("webhook")
		s.db().ws.DeleteVariable("db_version")
		hook.answerWith(http.StatusNotFound)
		s.start()
		s.pass(80 * time.Second)
		hook.answerWith(http.StatusOK)
		s.writeFile("webhook.url", "https://webhook"+channelDomain+channelPath+"?new")
		s.pass(recoveryTime)
		hook.wantNotices("binding.broken/variable_missing")
	})
}

func TestExpiryOfTheTokenIsToldOnceUntilItIsReplaced(t *testing.T) {
	play(t, func(s *scene) {
		const metric = `terraform_token_expiry_timestamp_seconds{organization="` + sim.Organization + `"}`
		s.tokenInFile()
		hook, b := s.listen("webhook"), s.db()
		expiry := time.Now().Add(30*day + time.Minute).Truncate(time.Second)
		s.world.ExpireTerraformToken(expiry)
		s.start()
		s.wantMetrics(scrape{metric: float64(expiry.Unix())})
		hook.wantNotices()
		s.pass(time.Minute)
		hook.wantNotices("token.expiring")

		calls := s.calls(sim.OpReadAccount, sim.OpReadToken)
		b.rotate()
		equal(t, "calls about the token", s.calls(sim.OpReadAccount, sim.OpReadToken), calls)
		s.restart()
		hook.wantNotices("token.expiring")

		s.world.SetTokenLink(sim.TokenLinkRefused)
		s.replaceToken(expiry.Add(365 * day))
		s.pass(recoveryTime)
		hook.wantNotices("token.expiring", "token.replaced")
		equal(t, "the metric is there", slices.Contains(s.scrape().series(), "wobump_"+metric), false)
	})
}
