package engine

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/remote"
)

const (
	// gatherTime lets notices with one cause share a notification, and spacing keeps many notices to a few notifications.
	gatherTime = 3 * time.Second
	spacing    = 30 * time.Second
	// backlogSpacing is the shorter wait after a notification that had no room for all waiting notices.
	backlogSpacing = time.Second

	firstResend = 5 * time.Second
	maxResend   = 5 * time.Minute
	// noticeLifetime is longer than a weekend's outage. It also clears the notices of a channel that has been removed.
	noticeLifetime = 72 * time.Hour
)

// ErrTooLarge means that a channel has refused a notification for its size.
var ErrTooLarge = errors.New("the notification is too large for the receiver; raise its limit on a request's body")

// A sender empties one channel's part of the outbox. Each has a loop of its own, so a channel
// that hangs delays neither another nor any rotation.
type sender struct {
	*Term
	channel Channel
	// capacity is lowered when the channel refuses a notification for its size, until the backlog has gone.
	capacity int
	failures int
	// triedAt is when the last try began.
	triedAt, nextSendAt time.Time
}

// send sends the next notification if it is due. After a crash, the same one is sent again under the same id.
func (s *sender) send(ctx context.Context) (time.Time, error) {
	mayBeMended := s.failures > 0 && s.credentialsChangedAfter(s.triedAt)
	if time.Now().Before(s.nextSendAt) && !mayBeMended {
		return s.nextSendAt, nil
	}
	name := s.channel.Name()
	backlog, err := s.Engine.store.Backlog(ctx, name)
	if err != nil || backlog.Notices == 0 {
		return time.Time{}, err
	}
	if due := backlog.Since.Add(gatherTime); time.Now().Before(due) {
		return due, nil
	}
	notification, err := s.store.NextNotification(ctx, name, s.capacity)
	if err != nil || len(notification.Notices) == 0 {
		return time.Time{}, err
	}
	s.triedAt = time.Now()
	if err := s.channel.Send(ctx, notification); err != nil {
		if errors.Is(err, ErrTooLarge) {
			s.capacity = max(1, len(notification.Notices)/2)
		}
		if ctx.Err() == nil {
			s.failed(err)
		}
		return s.nextSendAt, nil
	}
	s.log.Info("sent a notification", zap.String("channel", name), zap.String("notification_id", notification.ID), zap.Int("notices", len(notification.Notices)))
	s.failures, s.nextSendAt = 0, time.Now().Add(backlogSpacing)
	if backlog.Notices <= len(notification.Notices) {
		s.nextSendAt, s.capacity = time.Now().Add(spacing), s.channel.Capacity()
	}
	// The delivery is recorded even during a shutdown, or the notification would be sent twice.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	return s.nextSendAt, s.store.NotificationSent(ctx, name, notification.ID)
}

// failed schedules another try even after a refusal, because a person can correct the channel's URL.
func (s *sender) failed(err error) {
	wait := firstResend << min(s.failures, 10)
	if f, ok := errors.AsType[*remote.Failure](err); ok {
		wait = max(wait, f.RetryAfter)
	}
	wait = min(wait, maxResend)
	s.failures, s.nextSendAt = s.failures+1, time.Now().Add(wait)
	s.log.Warn("a notification could not be sent", zap.String("channel", s.channel.Name()), zap.Float64("retry_in_seconds", wait.Seconds()), zap.Error(err))
}

func (t *Term) dropOldNotices(ctx context.Context) error {
	dropped, err := t.store.DropNotices(ctx, time.Now().Add(-noticeLifetime))
	if dropped > 0 {
		t.log.Warn("dropped old notices that could not be sent; check the channels in notifications", zap.Int64("notices", dropped), zap.Float64("after_seconds", noticeLifetime.Seconds()))
	}
	return err
}
