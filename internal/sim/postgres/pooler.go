package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// A Pooler is a real PgBouncer on loopback, in front of a [Server].
type Pooler struct {
	server *Server
	port   int
	cmd    *exec.Cmd
	exited chan struct{}
}

// StartPooler runs the program with some lines of settings, such as "pool_mode = transaction", and returns once it takes
// logins. ctx bounds only the start.
func (s *Server) StartPooler(ctx context.Context, program string, settings ...string) (*Pooler, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	port, err := freePort(ctx)
	if err != nil {
		return nil, err
	}
	p := &Pooler{server: s, port: port, exited: make(chan struct{})}
	file, err := p.configure(settings)
	if err != nil {
		return nil, err
	}
	var log strings.Builder
	p.cmd = exec.CommandContext(context.WithoutCancel(ctx), program, file) //nolint:gosec // The test names the program.
	p.cmd.Stderr = &log
	if err := p.cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting PgBouncer: %w; make test-full installs it", err)
	}
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait() // The log says more.
	}()
	for {
		conn, err := pgconn.Connect(ctx, p.URL(s.url(admin, s.Password, "postgres")))
		if err == nil {
			return p, conn.Close(ctx)
		}
		select {
		case <-time.After(pollInterval):
			continue
		case <-ctx.Done():
		case <-p.exited:
		}
		p.Stop()
		return nil, fmt.Errorf("starting PgBouncer: %w\n%s", err, &log)
	}
}

// configure writes the pooler's files into the server's folder, and returns the path of the one with the settings.
func (p *Pooler) configure(settings []string) (string, error) {
	s := p.server
	file := filepath.Join(s.dir, fmt.Sprintf("pgbouncer-%d.ini", p.port))
	users := file + ".users"
	lines := append([]string{
		"[databases]", "* = host=127.0.0.1 port=" + strconv.Itoa(s.port),
		"[pgbouncer]", "listen_addr = 127.0.0.1", "listen_port = " + strconv.Itoa(p.port), "unix_socket_dir =",
		"auth_type = scram-sha-256", "auth_file = " + users,
	}, settings...)
	if s.owner != nil {
		// PgBouncer refuses root too, but changes its user by itself.
		lines = append(lines, "user = nobody")
	}
	return file, errors.Join(
		os.WriteFile(file, []byte(strings.Join(lines, "\n")+"\n"), 0o600),
		os.WriteFile(users, fmt.Appendf(nil, "%q %q\n", admin, s.Password), 0o600),
		s.owner.give(file, users),
	)
}

// URL returns one from [Server.CreateDatabase], so that it leads through the pooler.
func (p *Pooler) URL(direct string) string { return p.server.through(direct, p.port) }

// Stop ends the pooler, and drops its connections.
func (p *Pooler) Stop() {
	_ = p.cmd.Process.Kill() // It fails only if the pooler has ended by itself.
	<-p.exited
}
