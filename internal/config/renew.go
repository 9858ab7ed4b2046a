package config

import "github.com/wobump/wobump/internal/schedule"

type renewEntry struct {
	Every        *string
	BeforeExpiry *string `json:"before_expiry"`
	Windows      []string
}

func (r *renewEntry) schedule(at place) *schedule.Schedule {
	var s schedule.Schedule
	if r.Every != nil {
		s.Every = positiveDuration(*r.Every, at.child("every"))
	}
	if r.BeforeExpiry != nil {
		s.BeforeExpiry = positiveDuration(*r.BeforeExpiry, at.child("before_expiry"))
	}
	for i, text := range r.Windows {
		window, err := schedule.ParseWindow(text)
		if err != nil {
			at.child("windows").item(i).rejectFor(err, "")
		}
		s.Windows = append(s.Windows, window)
	}
	if scheduled := r.Every != nil || r.BeforeExpiry != nil; r.Windows != nil && !scheduled {
		at.child("windows").reject("windows apply only to a scheduled renewal, and this binding has no schedule", "add every or before_expiry, or remove windows")
	}
	return &s
}
