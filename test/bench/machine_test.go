package bench

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"
)

// percentile is by nearest rank, so it is always one of the samples.
func percentile[T cmp.Ordered](samples []T, p int) T {
	return slices.Sorted(slices.Values(samples))[(len(samples)*p+99)/100-1]
}

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", 1000*d.Seconds()) }

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

// A size is memory in MiB.
type size float64

func (s size) String() string { return fmt.Sprintf("%.1f MiB", s) }

// The fields of /proc/PID/status that tell a process's memory.
const (
	resident     = "VmRSS"
	peakResident = "VmHWM"
)

func (s *scene) memory(field string) size {
	s.b.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.server.PID()))
	must(s.b, err)
	_, value, _ := strings.Cut(string(status), field+":")
	var kib int
	_, err = fmt.Sscan(value, &kib)
	must(s.b, err)
	return size(kib) / 1024
}

// syncLatency is the median time to append a page beside the database and flush it, which no commit can beat.
func (s *scene) syncLatency() string {
	s.b.Helper()
	file, err := os.CreateTemp(s.folder(), "sync-")
	must(s.b, err)
	defer file.Close()
	page, times := make([]byte, 4096), make([]time.Duration, 200)
	for i := range times {
		began := time.Now()
		_, err := file.Write(page)
		must(s.b, cmp.Or(err, file.Sync()))
		times[i] = time.Since(began)
	}
	return fmt.Sprintf("%.2f ms", 1000*percentile(times, 50).Seconds())
}

// freeAddress is for a program that cannot say which port it was given, or not soon enough.
func (s *scene) freeAddress() string {
	s.b.Helper()
	listener, err := new(net.ListenConfig).Listen(session, "tcp", "127.0.0.1:0")
	must(s.b, err)
	defer listener.Close()
	return listener.Addr().String()
}

// newClient keeps its connections open, and uses no proxy.
func newClient(connections int) *http.Client {
	return &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxConnsPerHost: connections, MaxIdleConnsPerHost: connections}}
}

// call returns the whole body of a reply, whose status must be 200.
func call(ctx context.Context, client *http.Client, method, url, token string, body io.Reader) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", "application/json")
	res, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	reply, err := io.ReadAll(res.Body)
	if err == nil && res.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s %s: %s: %s", method, url, res.Status, reply)
	}
	return reply, err
}

// awaitOK asks often enough for its return to be timed.
func awaitOK(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	client := newClient(1)
	defer client.CloseIdleConnections()
	for {
		_, err := call(ctx, client, http.MethodGet, url, "", nil)
		if err == nil || ctx.Err() != nil {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}
