package chaos

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// A journal takes notes from all parts of a round.
type journal struct {
	mu         sync.Mutex
	out        io.Writer
	dealt      map[string]int
	complaints []string
}

// deal counts a fault that has struck, and prints it.
func (j *journal) deal(fault, detail string) {
	j.count(fault)
	j.print(fault + " (" + detail + ")")
}

// count is for the faults that are too many to print.
func (j *journal) count(fault string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.dealt[fault]++
}

// complain notes something that a server must not do, and that is none of the judge's counts.
func (j *journal) complain(complaint string) {
	j.print("! " + complaint)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.complaints = append(j.complaints, complaint)
}

func (j *journal) print(text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	fmt.Fprintln(j.out, clock(time.Now()), text)
}

func (j *journal) read() (dealt map[string]int, complaints []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return maps.Clone(j.dealt), slices.Clone(j.complaints)
}

// dice are for one goroutine, so that what it draws depends on the seed alone.
type dice struct{ *rand.Rand }

func newDice(seed, stream uint64) dice {
	return dice{rand.New(rand.NewPCG(seed, stream))} //nolint:gosec // A round must be repeatable.
}

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) between(least, most time.Duration) time.Duration {
	return least + time.Duration(d.Int64N(int64(most-least)))
}

// dealFrom goes through a deck again and again until ctx ends. Unlike single draws, a shuffled deck
// leaves no fault out.
func (d dice) dealFrom(ctx context.Context, deck []func(), leastPause, mostPause time.Duration) {
	for {
		for _, i := range d.Perm(len(deck)) {
			if !pause(ctx, d.between(leastPause, mostPause)) {
				return
			}
			deck[i]()
		}
	}
}

// pause reports whether the time has passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
