package listing_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

func TestByVaultCountsPages(t *testing.T) {
	got := listing.ByVault(map[ref.Secret]record.Settled{"kv-a/x": {Versions: 25}, "kv-a/y": {Versions: 26}, "kv-b/x": {Versions: 1}})
	want := map[string]listing.Candidates{
		"kv-a": {Secrets: map[ref.Secret]bool{"kv-a/x": true, "kv-a/y": true}, Calls: 3},
		"kv-b": {Secrets: map[ref.Secret]bool{"kv-b/x": true}, Calls: 1},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// Each row is a list's next call. It has shown kv/a, and would save five calls.
func TestHowFarAVaultIsListed(t *testing.T) {
	candidates := listing.Candidates{Secrets: map[ref.Secret]bool{"kv/a": true, "kv/b": true}, Calls: 5}
	for _, tt := range []struct {
		name          string
		call          int
		page          remote.VaultPage
		failure       *remote.Failure
		entries       int
		more, tooLong bool
	}{
		{"past an empty page", 2, nil, nil, 1, true, false},
		{"past other secrets", 4, remote.VaultPage{"kv/z": {}}, nil, 1, true, false},
		{"past a secret that it repeats", 2, remote.VaultPage{"kv/a": {}}, nil, 1, true, false},
		{"to the last candidate", 5, remote.VaultPage{"kv/b": {}}, nil, 2, false, false},
		{"to as many calls as it saves", 5, nil, nil, 1, false, true},
		{"to a failure", 5, nil, &remote.Failure{}, 1, false, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			l := listing.VaultList{Entries: remote.VaultPage{"kv/a": {}}, Calls: tt.call - 1, Failure: &remote.Failure{Cause: "earlier"}}
			more := l.Add(candidates, tt.page, tt.failure)
			if more != tt.more || l.TooLong != tt.tooLong || len(l.Entries) != tt.entries || l.Calls != tt.call || l.Failure != tt.failure {
				t.Errorf("got %v and %+v", more, l)
			}
		})
	}
}

func TestWorthListing(t *testing.T) {
	const day = 24 * time.Hour
	whole, tooLong := &listing.VaultList{Calls: 80}, &listing.VaultList{Calls: 30, TooLong: true}
	refused := &listing.VaultList{Calls: 1, Failure: &remote.Failure{Kind: remote.Forbidden}}
	failed := &listing.VaultList{Calls: 80, Failure: &remote.Failure{Kind: remote.Throttled}}
	// The last try ended at a time of the vault's sweep.
	ended := listing.NextSweep("kv", now, sweep)
	for _, tt := range []struct {
		name  string
		last  *listing.VaultList
		since time.Duration
		saves int
		want  bool
	}{
		{"not for a few calls", nil, 0, 4, false},
		{"for more", nil, 0, 5, true},
		{"keeps asking", whole, sweep, 81, true},
		{"not between two", whole, sweep - 1, 2000, false},
		{"not for as many calls as it took", whole, sweep, 80, false},
		{"not soon after it was too long", tooLong, day - 1, 60, false},
		{"unless it would save far more", tooLong, sweep, 61, true},
		{"a day later, since the vault may have shrunk", tooLong, day, 30, true},
		{"not soon after a refusal", refused, time.Hour - 1, 100_000, false},
		{"an hour later", refused, time.Hour, 5, true},
		{"not while the secrets make up for a failure", failed, sweep/2 - 1, 2000, false},
		{"before they are swept again", failed, sweep / 2, 5, true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var v listing.Vault
			if tt.last != nil {
				var next time.Time
				if v, next = listing.Tried("kv", *tt.last, ended, sweep); !next.Equal(ended.Add(sweep)) {
					t.Errorf("the next sweep is %v later", next.Sub(ended))
				}
			}
			if got := v.WorthListing(listing.Candidates{Calls: tt.saves}, ended.Add(tt.since)); got != tt.want {
				t.Errorf("got %v, want %v", got, tt.want)
			}
		})
	}
}
