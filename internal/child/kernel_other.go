//go:build !linux || race

package child

import "os"

func executable() (string, error) { return os.Executable() }

// limitMemory leaves the cap to the watch. Only Linux has a limit that fits Go, and the race detector maps more than any allows.
func limitMemory(int64) {}
