package engine

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/remote"
)

const (
	// gatherTime lets notices with one cause leave together, and spacing turns a storm into a few digests.
	gatherTime = 3 * time.Second
	spacing    = 30 * time.Second
	// fullSpacing follows a notification that had no room for all that waits.
	fullSpacing = time.Second

	firstResend = 5 * time.Second
	maxResend   = 5 * time.Minute
	// noticeLifetime outlasts a weekend. It also ends the notices of a channel that has been removed.
	noticeLifetime = 72 * time.Hour
)

// ErrTooLarge means that a channel has refused a notification for its size.
var ErrTooLarge = errors.New("the notification is too large for the receiver; raise its limit on a request's body")

// An outlet empties one channel's part of the outbox. Each has a loop of its own, so a channel
// that hangs delays neither another nor any rotation.
type outlet struct {
	*Term
	channel Channel
	// capacity is below the channel's own from a refusal for size until the backlog has gone.
	capacity   int
	failures   int
	quietUntil time.Time
}

// send is a round of the outlet's loop. A crash after the call sends the notification again, under its id.
func (o *outlet) send(ctx context.Context) (time.Time, error) {
	if time.Now().Before(o.quietUntil) {
		return o.quietUntil, nil
	}
	name := o.channel.Name()
	backlog, err := o.Engine.store.Backlog(ctx, name)
	if err != nil || backlog.Notices == 0 {
		return time.Time{}, err
	}
	if due := backlog.Since.Add(gatherTime); time.Now().Before(due) {
		return due, nil
	}
	notification, err := o.store.NextNotification(ctx, name, o.capacity)
	if err != nil || len(notification.Notices) == 0 {
		return time.Time{}, err
	}
	if err := o.channel.Send(ctx, notification); err != nil {
		if errors.Is(err, ErrTooLarge) {
			o.capacity = max(1, len(notification.Notices)/2)
		}
		if ctx.Err() == nil {
			o.failed(err)
		}
		return o.quietUntil, nil
	}
	o.log.Info("sent a notification", zap.String("channel", name), zap.String("notification_id", notification.ID), zap.Int("notices", len(notification.Notices)))
	o.failures, o.quietUntil = 0, time.Now().Add(fullSpacing)
	if backlog.Notices <= len(notification.Notices) {
		o.quietUntil, o.capacity = time.Now().Add(spacing), o.channel.Capacity()
	}
	// A stop must not cost a second copy of what has arrived.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	return o.quietUntil, o.store.NotificationSent(ctx, name, notification.ID)
}

// failed takes even a refusal as temporary, since a person can mend the channel's URL.
func (o *outlet) failed(err error) {
	wait := firstResend << min(o.failures, 10)
	if f, ok := errors.AsType[*remote.Failure](err); ok {
		wait = max(wait, f.RetryAfter)
	}
	wait = min(wait, maxResend)
	o.failures, o.quietUntil = o.failures+1, time.Now().Add(wait)
	o.log.Warn("a notification could not be sent", zap.String("channel", o.channel.Name()), zap.Float64("retry_in_seconds", wait.Seconds()), zap.Error(err))
}

func (t *Term) dropOldNotices(ctx context.Context) error {
	dropped, err := t.store.DropNotices(ctx, time.Now().Add(-noticeLifetime))
	if dropped > 0 {
		t.log.Warn("gave up on notices that no channel took", zap.Int64("notices", dropped), zap.Float64("after_seconds", noticeLifetime.Seconds()))
	}
	return err
}
