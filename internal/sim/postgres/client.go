package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// invalidPassword is the SQLSTATE of a refused login.
const invalidPassword = "28P01"

// CreateDatabase makes an empty database, and returns its URL with the superuser's password.
func (s *Server) CreateDatabase(ctx context.Context) (string, error) {
	name := "db_" + strings.ToLower(rand.Text())
	_, err := s.Query(ctx, "CREATE DATABASE "+name)
	return s.url(admin, s.Password, name), err
}

// Env returns the variables with which a client logs in as the superuser.
func (s *Server) Env() map[string]string {
	return map[string]string{
		"PGHOST": "127.0.0.1", "PGPORT": strconv.Itoa(s.port), "PGSSLMODE": "disable", "PGUSER": admin, "PGPASSWORD": s.Password,
	}
}

// Accepts tries to log in. Only the refusal of the password is a no; any other failure is an error.
func (s *Server) Accepts(ctx context.Context, role, password string) (bool, error) {
	conn, err := s.logIn(ctx, role, password)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == invalidPassword {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, conn.Close(ctx)
}

// Query runs a statement as the superuser, and returns the first value of its result, if any.
func (s *Server) Query(ctx context.Context, sql string) (string, error) {
	conn, err := s.Connect(ctx)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	result := conn.ExecParams(ctx, sql, nil, nil, nil, nil).Read()
	if len(result.Rows) == 0 {
		return "", result.Err
	}
	return string(result.Rows[0][0]), result.Err
}

// Connect logs in as the superuser.
func (s *Server) Connect(ctx context.Context) (*pgconn.PgConn, error) {
	return s.logIn(ctx, admin, s.Password)
}

func (s *Server) logIn(ctx context.Context, role, password string) (*pgconn.PgConn, error) {
	return pgconn.Connect(ctx, s.url(role, password, "postgres"))
}

func (s *Server) url(role, password, database string) string {
	address := url.URL{
		Scheme: "postgres", User: url.UserPassword(role, password), Host: "127.0.0.1:" + strconv.Itoa(s.port),
		Path: database, RawQuery: "sslmode=disable",
	}
	return address.String()
}

// through returns one of the server's URLs with another port.
func (s *Server) through(direct string, port int) string {
	return strings.Replace(direct, fmt.Sprintf(":%d/", s.port), fmt.Sprintf(":%d/", port), 1)
}

// Named returns a URL from [Server.CreateDatabase] for a client that [Server.MidWrite] can tell from
// the others. The name is of letters, digits and hyphens.
func Named(url, client string) string { return url + "&application_name=" + client }

// MidWrite reports whether the server waits on a named client in a transaction that holds an advisory lock, as an update does.
func (s *Server) MidWrite(ctx context.Context, client string) (bool, error) {
	found, err := s.Query(ctx, "SELECT 1 FROM pg_stat_activity JOIN pg_locks USING (pid) "+
		"WHERE state = 'idle in transaction' AND locktype = 'advisory' AND granted AND application_name = '"+client+"'")
	return found != "", err
}
