package bench

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// A surveyor runs probes against a scene in which one rotation has landed.
type surveyor struct {
	*scene
	client *http.Client
	// words replace their {names} in a probe.
	words map[string]string
	// commandCPU is the processor time of all the commands that have ended.
	commandCPU time.Duration
}

func newSurveyor(b *testing.B, shape shape) *surveyor {
	b.Helper()
	// A blocked rotation sends a notification.
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	b.Cleanup(receiver.Close)
	s := newScene(b, setup{
		world: instant, fleet: shape.fleet, rateLimit: unreachedLimit, debounce: "0s", more: "sweep_interval: 24h\n",
		channel: "{type: webhook, url: {env: HOOK_URL}, secret: {env: HOOK_SECRET}}",
	})
	s.Env = append(s.Env, "HOOK_URL="+receiver.URL, "HOOK_SECRET="+rand.Text()+rand.Text())
	s.start()
	// Reading every binding again and again would slow the server that is being waited for.
	s.awaitCount("all to be adopted", len(s.fleet), func(n api.Summary) int { return min(n.Bindings.Adopted, n.Uses.Bound) })
	s.awaitRest()
	first := s.fleet[0]
	s.rotate(first)
	daysAgo := func(n int) string { return time.Now().UTC().AddDate(0, 0, -n).Format(time.RFC3339) }
	v := &surveyor{scene: s, client: newClient(1), words: map[string]string{
		"secret": first.Secret(), "workspace": first.Workspace, "other": s.fleet[1].Secret(), "last": s.fleet[len(s.fleet)-1].Secret(),
		"yesterday": daysAgo(1), "long ago": daysAgo(300), "a day later": daysAgo(299), "config": s.ConfigFile, "code": b.TempDir(),
	}}
	b.Cleanup(v.client.CloseIdleConnections)
	must(b, sandbox.WriteFiles(v.words["code"], s.World.Workspace(first.Workspace).Files()))
	if shape.history > 0 {
		v.addHistory(shape.history)
	}
	return v
}

func (v *surveyor) addHistory(rotations int) {
	v.server.Stop()
	v.cloneHistory(rotations)
	v.start()
	v.awaitRest()
}

var firstID = regexp.MustCompile(`"id": ?"([^"]+)"`)

// measure returns the elapsed time and the processor's. The latter is the server's and the command's, and includes what the
// server goes on to do.
func (v *surveyor) measure(p probe) string {
	v.b.Helper()
	if p.upTo > 0 && len(v.fleet) > p.upTo {
		return "-"
	}
	if p.first != nil {
		p.first(v)
		v.settle()
	}
	tries := make([]time.Duration, 3)
	if p.once {
		tries = tries[:1]
	}
	start, cpuBefore := time.Now(), v.cpu()+v.commandCPU
	for i := range tries {
		began := time.Now()
		reply := v.run(p)
		if tries[i] = time.Since(began); !strings.Contains(reply, v.fill(p.shows)) {
			v.b.Fatalf("%s does not show %q:\n%.1000s", p.name(), p.shows, reply)
		}
		if p.keeps != "" {
			v.words[p.keeps] = firstID.FindStringSubmatch(reply)[1]
		}
	}
	if p.once {
		v.settle()
	}
	cpu := (v.cpu() + v.commandCPU - cpuBefore) / time.Duration(len(tries))
	figure := fmt.Sprintf("%d/%d", percentile(tries, 50).Milliseconds(), cpu.Milliseconds())
	if p.once {
		figure += fmt.Sprintf("/%d", len(v.callsSince(start)))
	}
	return strings.TrimSuffix(figure, "/0")
}

func (v *surveyor) fill(text string) string {
	for name, word := range v.words {
		text = strings.ReplaceAll(text, "{"+name+"}", word)
	}
	return text
}

func (v *surveyor) run(p probe) (reply string) {
	v.b.Helper()
	if p.act != nil {
		p.act(v)
		return ""
	}
	verb, rest, _ := strings.Cut(v.fill(p.does), " ")
	if verb == "wobump" {
		return v.command(rest, p.exit)
	}
	token := v.AdminToken
	if strings.HasPrefix(rest, "/webhooks/") {
		token = v.WebhookToken
	}
	body, err := call(session, v.client, verb, v.server.URL+rest, token, strings.NewReader(v.fill(p.body)))
	must(v.b, err)
	return string(body)
}

// command returns the standard output of wobump as the server's admin.
func (v *surveyor) command(args string, exit int) string {
	v.b.Helper()
	ran := v.wobump(args, exit, "WOBUMP_SERVER="+v.server.URL, "WOBUMP_API_TOKEN="+v.AdminToken)
	v.commandCPU += ran.cpu
	return ran.output
}

// settle waits until the server uses the processor no more.
func (v *surveyor) settle() {
	for before := -time.Hour; v.cpu()-before > 10*time.Millisecond; v.pause(150 * time.Millisecond) {
		before = v.cpu()
	}
}

func (v *surveyor) reload() {
	must(v.b, v.server.Signal(syscall.SIGHUP))
	_, err := v.server.AwaitLine(session, "reloaded the bindings")
	must(v.b, err)
}

func (v *surveyor) awaitBlocked() {
	v.await("a rotation to be blocked", func() bool {
		reply, err := v.server.Client.GetRotationWithResponse(session, v.words["blocked"])
		must(v.b, err)
		return reply.JSON200.State == api.StateBlocked
	})
}

func (v *surveyor) changeTenth() {
	versions := make([]sim.Version, len(v.fleet)/10)
	for i := range versions {
		versions[i] = v.ChangeSecret(v.fleet[i])
	}
	must(v.b, v.server.Announce(session, versions...))
}

func (v *surveyor) awaitTenth() {
	v.awaitCount("a tenth to be behind", len(v.fleet)/10, func(n api.Summary) int { return n.Bindings.Behind })
}

// awaitCount waits for a figure of the summary, and leaves the server nine tenths of its time meanwhile.
func (s *scene) awaitCount(what string, want int, count func(api.Summary) int) {
	s.await(what, func() bool {
		began := time.Now()
		reply, err := s.server.Client.GetSummaryWithResponse(session)
		must(s.b, err)
		reached := reply.JSON200 != nil && count(*reply.JSON200) == want
		if !reached {
			s.pause(9 * time.Since(began))
		}
		return reached
	})
}
