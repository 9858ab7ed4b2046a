package postgres

import "context"

// Named returns a URL from [Server.CreateDatabase] for a client that [Server.MidWrite] can tell from
// the others. The name is of letters, digits and hyphens.
func Named(url, client string) string { return url + "&application_name=" + client }

// MidWrite reports whether the server waits on a named client in a transaction that has written or locked rows.
func (s *Server) MidWrite(ctx context.Context, client string) (bool, error) {
	found, err := s.Query(ctx, "SELECT 1 FROM pg_stat_activity "+
		"WHERE state = 'idle in transaction' AND backend_xid IS NOT NULL AND application_name = '"+client+"'")
	return found != "", err
}
