package store

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/record"
)

func TestTurns(t *testing.T) {
	priorities := map[rune]record.Priority{'u': record.Urgent, 'b': record.Begun, 'd': record.Deciding, 'r': record.Routine}
	for arrivals, want := range map[string]string{
		"rrrrrru": "rurrrrr",
		"rrrrrrb": "rbrrrrr",
		"bdbdbdu": "budbdbd",
		"rrrbbbu": "rubbbrr",
		"uuur":    "uuur",
		"uuuu":    "uuuu",
	} {
		synctest.Test(t, func(t *testing.T) {
			turns := newTurns()
			var order strings.Builder
			next := make(chan struct{})
			for _, kind := range arrivals {
				go func() {
					pass, err := turns.take(engine.WithPriority(t.Context(), priorities[kind]))
					check(t, err)
					order.WriteRune(kind)
					<-next
					pass()
					pass()
				}()
				synctest.Wait()
			}
			for range arrivals {
				next <- struct{}{}
				synctest.Wait()
			}
			equal(t, "the order of "+arrivals, order.String(), want)
		})
	}
}

func TestUpdateThatGivesUpKeepsNoPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns, routine := newTurns(), engine.WithPriority(t.Context(), record.Routine)
		pass, err := turns.take(t.Context())
		check(t, err)
		impatient, cancel := context.WithTimeout(routine, 1)
		defer cancel()
		_, err = turns.take(impatient)
		equal(t, "it gave up", errors.Is(err, context.DeadlineExceeded), true)
		pass()
		_, err = turns.take(routine)
		check(t, err)
	})
}
