package postgres

import (
	"bytes"
	"context"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// A Link is a network of some length on loopback, in front of a [Server].
type Link struct {
	server   *Server
	listener net.Listener
	stop     context.CancelFunc
	relays   sync.WaitGroup
	// oneWay is half of the round trip, in nanoseconds.
	oneWay, roundTrips atomic.Int64
	// stallAt is the text after which a client stalls, or nil.
	stallAt atomic.Pointer[[]byte]
}

// StartLink returns one that has no delay yet.
func (s *Server) StartLink(ctx context.Context) (*Link, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	l := &Link{server: s, listener: listener}
	ctx, l.stop = context.WithCancel(context.WithoutCancel(ctx))
	l.relays.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			l.relays.Go(func() { l.relay(ctx, client) })
		}
	})
	return l, nil
}

// SetRoundTrip sets the delay of what is sent from now on.
func (l *Link) SetRoundTrip(d time.Duration) { l.oneWay.Store(int64(d / 2)) }

// StallAfter has each client seem to freeze in the middle of sending, once it has sent a text. The server's side stays open.
func (l *Link) StallAfter(text string) { l.stallAt.Store(new([]byte(text))) }

// RoundTrips counts how often a client has sent something after an answer.
func (l *Link) RoundTrips() int { return int(l.roundTrips.Load()) }

// URL returns one from [Server.CreateDatabase], so that it leads through the link.
func (l *Link) URL(direct string) string {
	return l.server.through(direct, l.listener.Addr().(*net.TCPAddr).Port)
}

// Stop drops the link's connections.
func (l *Link) Stop() {
	l.stop()
	_ = l.listener.Close()
	l.relays.Wait()
}

func (l *Link) relay(ctx context.Context, client net.Conn) {
	defer client.Close()
	server, err := new(net.Dialer).DialContext(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(l.server.port))
	if err != nil {
		return
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	var answered atomic.Bool
	var directions sync.WaitGroup
	directions.Go(func() {
		stalled := false
		l.carry(client, server, func(data []byte) []byte {
			if answered.Swap(false) {
				l.roundTrips.Add(1)
			}
			switch text := l.stallAt.Load(); {
			case stalled:
				return nil
			case text != nil && bytes.Contains(data, *text):
				stalled = true
				return data[:bytes.Index(data, *text)+len(*text)]
			}
			return data
		})
	})
	l.carry(server, client, func(data []byte) []byte { answered.Store(true); return data })
	directions.Wait()
}

// carry copies what pass returns of one direction, and then closes its end. It reads on while earlier bytes are under way, as a network does.
func (l *Link) carry(from, to net.Conn, pass func([]byte) []byte) {
	type packet struct {
		data    []byte
		arrives time.Time
	}
	underWay := make(chan packet, 1024)
	go func() {
		defer close(underWay)
		for buffer := make([]byte, 64<<10); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			underWay <- packet{bytes.Clone(pass(buffer[:n])), time.Now().Add(time.Duration(l.oneWay.Load()))}
		}
	}()
	defer to.Close()
	for p := range underWay {
		time.Sleep(time.Until(p.arrives))
		_, _ = to.Write(p.data) // The other direction notices a broken connection, and closes this one.
	}
}
