package child_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wobump/wobump/internal/child"
)

func TestMain(m *testing.M) {
	child.Serve(answer)
	m.Run()
}

func answer(request string) string {
	switch request {
	case "environment":
		return strings.Join(os.Environ(), " ")
	case "grow":
		var kept [][]byte
		for len(kept) < 1000 {
			kept = append(kept, bytes.Repeat([]byte{1}, 1<<20))
			time.Sleep(time.Millisecond) // The watch, and not the kernel, is to end this.
		}
	case "leap":
		return fmt.Sprint(len(bytes.Repeat([]byte{1}, 1<<30)))
	case "spin":
		for time.Now().Year() > 0 {
			continue
		}
	case "chatter":
		return strings.Repeat("x", 2000)
	case "flood":
		for {
			fmt.Println("planted")
		}
	case "wait":
		time.Sleep(time.Hour)
	case "panic":
		panic("planted")
	}
	return request
}

func budget() *child.Budget { return &child.Budget{Memory: 256 << 20, Reply: 1000, CPU: time.Minute} }

func TestAChildAnswersInsideABubbleAndSpendsItsBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Nanosecond)
		defer cancel()
		b := budget()
		if got, err := child.Run[string](ctx, b, "hello"); got != "hello" || err != nil || b.CPU >= budget().CPU {
			t.Errorf("got %q and %v, with %v left", got, err, b.CPU)
		}
	})
}

func TestAChildHasNoEnvironment(t *testing.T) {
	t.Setenv("TFE_TOKEN", "planted")
	if got, err := child.Run[string](t.Context(), budget(), "environment"); strings.Contains(got, "planted") || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestAChildThatExceedsItsBudgetIsEnded(t *testing.T) {
	for request, want := range map[string][]error{
		"grow": {child.ErrMemory}, "leap": {child.ErrMemory, child.ErrCrashed},
		"spin": {child.ErrCPU}, "chatter": {child.ErrReply}, "panic": {child.ErrCrashed},
	} {
		t.Run(request, func(t *testing.T) {
			b := budget()
			if request == "spin" {
				b.CPU = 100 * time.Millisecond
			}
			if _, err := child.Run[string](t.Context(), b, request); !errors.Is(errors.Join(want...), err) {
				t.Errorf("got %v, want one of %v", err, want)
			}
		})
	}
}

func TestAChildThatIsStoppedMayBeTriedAgain(t *testing.T) {
	lasting := errors.Join(child.ErrCrashed, child.ErrMemory, child.ErrCPU, child.ErrReply)
	for request, patience := range map[string]time.Duration{"wait": 50 * time.Millisecond, "hello": 0, "flood": time.Hour} {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		if _, err := child.Run[string](ctx, budget(), request); err == nil || errors.Is(lasting, err) {
			t.Errorf("%s: got %v", request, err)
		}
		cancel()
	}
}
