package bench

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

const (
	connections = 64
	turns       = 9
	turnLength  = time.Second
)

// BenchmarkIngest has the server and its references take turns, since a machine's speed wanders.
func BenchmarkIngest(b *testing.B) {
	s := play(b, setup{fleet: sandbox.FleetSpec{Secrets: 50, Workspaces: 10}})
	syncLatency := s.syncLatency()
	bareURL, webhookURL := s.startBare(), s.startWebhook()
	client := newClient(connections)
	defer client.CloseIdleConnections()

	var server, bare, webhook, ratios []float64
	for turn := range shrunk(turns) {
		// What the server does with its hints must not slow the references.
		must(b, s.server.Signal(syscall.SIGSTOP))
		webhook = append(webhook, s.acksPerSecond(client, webhookURL))
		bare = append(bare, s.acksPerSecond(client, bareURL))
		must(b, s.server.Signal(syscall.SIGCONT))
		server = append(server, s.acksPerSecond(client, s.server.Grid.URL))
		ratios = append(ratios, server[turn]/bare[turn])
	}

	rate := func(turns []float64) string { return fmt.Sprintf("%.0f/s", percentile(turns, 50)) }
	ratio := percentile(ratios, 50)
	judge("ingest: durable acks over a bare handler's",
		fmt.Sprintf("%.2f (%.2f to %.2f)", ratio, percentile(ratios, 1), percentile(ratios, 100)), "at least 0.4", ratio >= 0.4)
	note("  the server", rate(server))
	note("  a bare net/http handler", rate(bare))
	note("  webhook, waiting for /bin/true", rate(webhook))
	note("  the disk's fsync", syncLatency)
}

// acksPerSecond sends one event a request. No vault lists their versions, so each must be stored.
func (s *scene) acksPerSecond(client *http.Client, url string) float64 {
	s.b.Helper()
	var acks atomic.Int64
	var senders sync.WaitGroup
	errs := make([]error, connections)
	began := time.Now()
	for i := range connections {
		senders.Go(func() {
			for errs[i] == nil && time.Since(began) < turnLength {
				_, errs[i] = call(session, client, http.MethodPost, url, s.WebhookToken, s.forgeDelivery())
				acks.Add(1)
			}
		})
	}
	senders.Wait()
	must(s.b, cmp.Or(errs...))
	return float64(acks.Load()) / time.Since(began).Seconds()
}

func (s *scene) forgeDelivery() io.Reader {
	binding := s.fleet[rand.IntN(len(s.fleet))]
	event := sim.Version{Vault: binding.Vault, Secret: binding.Name, ID: fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64())}.Event()
	event.ID, event.Time = uuid.NewString(), time.Now()
	return strings.NewReader("[" + string(event.JSON(sim.EventGridSchema)) + "]")
}

// serveBare reads each body and answers 200.
func serveBare(address string) error {
	return http.ListenAndServe(address, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
	}))
}

// startBare gives the bare handler a process of its own, as the server has.
func (s *scene) startBare() (url string) {
	s.b.Helper()
	self, err := os.Executable()
	must(s.b, err)
	address := s.freeAddress()
	return s.startReference(address, self, "-bare", address)
}

// startWebhook runs github.com/adnanh/webhook, which waits for a command whose output it is to return.
func (s *scene) startWebhook() (url string) {
	s.b.Helper()
	const hooks = `[{"id": "event", "execute-command": "/bin/true", "include-command-output-in-response": true}]`
	file, address := filepath.Join(s.folder(), "hooks.json"), s.freeAddress()
	must(s.b, os.WriteFile(file, []byte(hooks), 0o600))
	host, port, err := net.SplitHostPort(address)
	must(s.b, err)
	return s.startReference(address, tools+"/webhook", "-hooks", file, "-ip", host, "-port", port) + "/hooks/event"
}

func (s *scene) startReference(address, program string, args ...string) (url string) {
	s.b.Helper()
	process, err := sandbox.Spawn(session, s.folder(), nil, program, args...)
	must(s.b, err)
	s.b.Cleanup(process.Stop)
	url = "http://" + address
	if err := awaitOK(session, url); err != nil {
		s.b.Fatalf("waiting for %s: %v\n%s", program, err, process.Log())
	}
	return url
}
