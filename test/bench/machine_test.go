package bench

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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
	memory, err := memoryOf(strconv.Itoa(s.server.PID()), field)
	must(s.b, err)
	return memory
}

func memoryOf(pid, field string) (size, error) {
	status, err := os.ReadFile("/proc/" + pid + "/status")
	if err != nil {
		return 0, err
	}
	_, value, _ := strings.Cut(string(status), field+":")
	var kib int
	_, err = fmt.Sscan(value, &kib)
	return size(kib) / 1024, err
}

// peakOfFamily follows a process until it has gone, and returns the most memory that it and its children had together.
// Each counts with its own peak so far, and with the pages that it shares with the others, so the figure errs upwards.
func peakOfFamily(pid int) (peak size) {
	for range time.Tick(5 * time.Millisecond) {
		if _, err := procfs.NewProc(pid); err != nil {
			break
		}
		family := []string{strconv.Itoa(pid)}
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
		for _, thread := range threads {
			children, _ := os.ReadFile(thread) // A thread or a process may end at any time, and then counts for nothing.
			family = append(family, strings.Fields(string(children))...)
		}
		var sum size
		for _, member := range family {
			memory, _ := memoryOf(member, peakResident)
			sum += memory
		}
		peak = max(peak, sum)
	}
	return peak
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
