package sim

import (
	"context"
	"net/http"
)

// Attempt is one try of [Subscription.Deliver], for a caller that decides on the next itself. It
// returns the endpoint's status.
func (s Subscription) Attempt(ctx context.Context, events ...Event) (int, error) {
	contentType, body := s.payload(events)
	header := s.header("Notification", 0)
	header.Set("Content-Type", contentType)
	s.authorize(header)
	reply, err := s.send(ctx, http.MethodPost, header, body)
	return reply.Status, err
}
