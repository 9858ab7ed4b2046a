package property

import "runtime"

// Allocated returns the bytes that work allocates, garbage included. The count is the whole
// process's, so a test that uses it must not be parallel.
func Allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
