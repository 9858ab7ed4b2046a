//go:build !race

package child

import "syscall"

// executable names the running program even after an upgrade has replaced its file.
func executable() (string, error) { return "/proc/self/exe", nil }

// limitMemory caps the writable memory, and not the address space, of which Go reserves far more than it uses.
func limitMemory(size int64) {
	limit := uint64(size) //nolint:gosec // A budget is positive.
	// This fails only if a lower limit holds already.
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: limit, Max: limit})
}
