package sandbox

import (
	"context"
	"fmt"

	"github.com/wobump/wobump/api"
)

// pageSize is the most that the API allows.
const pageSize = 500

// Bindings returns all the bindings as the API shows them.
func (s *Server) Bindings(ctx context.Context) ([]api.Binding, error) {
	return allPages("bindings", func(cursor *string) ([]api.Binding, *string, error) {
		reply, err := s.Client.ListBindingsWithResponse(ctx, &api.ListBindingsParams{Limit: new(pageSize), Cursor: cursor})
		if err != nil {
			return nil, nil, err
		}
		if reply.JSON200 == nil {
			return nil, nil, statusError(reply.Status(), reply.Body)
		}
		return reply.JSON200.Bindings, reply.JSON200.NextCursor, nil
	})
}

// Rotations returns the rotations of a binding's secret, newest first.
func (s *Server) Rotations(ctx context.Context, b Binding) ([]api.Rotation, error) {
	return s.rotations(ctx, new(b.Secret()))
}

// AllRotations returns every rotation, newest first.
func (s *Server) AllRotations(ctx context.Context) ([]api.Rotation, error) {
	return s.rotations(ctx, nil)
}

func (s *Server) rotations(ctx context.Context, secret *string) ([]api.Rotation, error) {
	return allPages("rotations", func(cursor *string) ([]api.Rotation, *string, error) {
		reply, err := s.Client.ListRotationsWithResponse(ctx, &api.ListRotationsParams{Secret: secret, Limit: new(pageSize), Cursor: cursor})
		if err != nil {
			return nil, nil, err
		}
		if reply.JSON200 == nil {
			return nil, nil, statusError(reply.Status(), reply.Body)
		}
		return reply.JSON200.Rotations, reply.JSON200.NextCursor, nil
	})
}

// Audit returns the whole audit trail, newest first.
func (s *Server) Audit(ctx context.Context) ([]api.AuditEntry, error) {
	return allPages("the audit trail", func(cursor *string) ([]api.AuditEntry, *string, error) {
		reply, err := s.Client.ListAuditWithResponse(ctx, &api.ListAuditParams{Limit: new(pageSize), Cursor: cursor})
		if err != nil {
			return nil, nil, err
		}
		if reply.JSON200 == nil {
			return nil, nil, statusError(reply.Status(), reply.Body)
		}
		return reply.JSON200.Entries, reply.JSON200.NextCursor, nil
	})
}

// Uses returns all the uses.
func (s *Server) Uses(ctx context.Context) ([]api.Use, error) {
	return allPages("uses", func(cursor *string) ([]api.Use, *string, error) {
		reply, err := s.Client.ListUsesWithResponse(ctx, &api.ListUsesParams{Limit: new(pageSize), Cursor: cursor})
		if err != nil {
			return nil, nil, err
		}
		if reply.JSON200 == nil {
			return nil, nil, statusError(reply.Status(), reply.Body)
		}
		return reply.JSON200.Uses, reply.JSON200.NextCursor, nil
	})
}

func allPages[T api.Binding | api.Rotation | api.AuditEntry | api.Use](what string, read func(cursor *string) ([]T, *string, error)) ([]T, error) {
	var all []T
	for cursor := (*string)(nil); ; {
		page, next, err := read(cursor)
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", what, err)
		}
		all = append(all, page...)
		if next == nil {
			return all, nil
		}
		cursor = next
	}
}

func statusError(status string, body []byte) error { return fmt.Errorf("%s: %s", status, body) }
