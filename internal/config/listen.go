package config

import (
	"net"
	"strconv"
	"strings"
)

func (l *loader) listen(address string, at place) string {
	address, at = l.overrideWithFlag(address, at, "WOBUMP_LISTEN", "--listen", l.flags.Listen)
	if _, ok := parseSocket(address); !ok {
		at.reject("it is not a host and a port", `write one such as ":8080" or "127.0.0.1:8080"`)
	}
	return address
}

func metricsListen(address string, at place, listen string) string {
	if address == "" {
		return ""
	}
	main, _ := parseSocket(listen)
	if metrics, ok := parseSocket(address); !ok {
		at.reject("it is not a host and a port", `write one such as ":9090" or "127.0.0.1:9090"`)
	} else if metrics.overlaps(main) {
		at.reject("listen has the same address", "give metrics a port of their own, since they take no credential")
	}
	return address
}

// A socket is an address to listen on. Port 0 is any that is free.
type socket struct {
	host string
	port uint64
}

func parseSocket(address string) (s socket, ok bool) {
	host, digits, err := net.SplitHostPort(address)
	if err != nil {
		return s, false
	}
	port, err := strconv.ParseUint(digits, 10, 16)
	return socket{strings.ToLower(host), port}, err == nil
}

func (s socket) everywhere() bool { return s.host == "" || net.ParseIP(s.host).IsUnspecified() }

func (s socket) overlaps(other socket) bool {
	samePort := s.port != 0 && s.port == other.port
	sameInterface := s.host == other.host || s.everywhere() || other.everywhere()
	return samePort && sameInterface
}
