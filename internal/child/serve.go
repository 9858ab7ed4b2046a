package child

import (
	"encoding/gob"
	"encoding/json"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const watchInterval = 10 * time.Millisecond

// Serve returns at once unless this process was started by [Run]. It then answers the request, and exits.
func Serve[Request, Reply any](answer func(Request) Reply) {
	if len(os.Args) == 2 && os.Args[1] == flag {
		os.Exit(serve(answer))
	}
}

func serve[Request, Reply any](answer func(Request) Reply) (status int) {
	input := gob.NewDecoder(os.Stdin)
	var budget Budget
	if input.Decode(&budget) != nil {
		return exitCrashed
	}
	// One thread answers and one watches. More would only spend the budget on collecting garbage.
	runtime.GOMAXPROCS(2)
	debug.SetMemoryLimit(budget.Memory * 3 / 4)
	// The watch can miss a sudden allocation, which the kernel then refuses.
	limitMemory(budget.Memory * 3 / 2)
	go watch(budget)

	var request Request
	if input.Decode(&request) != nil {
		return exitCrashed
	}
	reply, err := json.Marshal(answer(request))
	if int64(len(reply)) > budget.Reply {
		return exitReply
	}
	if _, unsent := os.Stdout.Write(reply); err != nil || unsent != nil {
		return exitCrashed
	}
	return 0
}

// watch ends the process once it is over its budget. Unlike the kernel's limits, that works on every system, and tells the
// parent which cap was reached.
func watch(budget Budget) {
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(watchInterval) {
		metrics.Read(memory)
		switch {
		case memory[0].Value.Uint64()-memory[1].Value.Uint64() > uint64(budget.Memory): //nolint:gosec // A budget is positive.
			os.Exit(exitMemory)
		case cpuTime() > budget.CPU:
			os.Exit(exitCPU)
		}
	}
}
