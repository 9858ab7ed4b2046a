package bench

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"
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

// cpu returns the processor time that the server has used, without that of its child processes.
func (s *scene) cpu() time.Duration {
	s.b.Helper()
	process, err := procfs.NewProc(s.server.PID())
	must(s.b, err)
	stat, err := process.Stat()
	must(s.b, err)
	return time.Duration(stat.CPUTime() * float64(time.Second))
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
