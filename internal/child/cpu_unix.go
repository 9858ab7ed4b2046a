//go:build unix

package child

import (
	"syscall"
	"time"
)

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on wrong arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
