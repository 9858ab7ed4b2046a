package config

import (
	"net"
	"strconv"
	"strings"
)

func (l *loader) listen(address string, at place) string {
	address, at = l.overrideWithFlag(address, at, listenVariable, "--listen", l.flags.Listen)
	if _, ok := parseSocket(address); !ok {
		at.reject("the value is not a host and a port", `write an address such as ":8080" or "127.0.0.1:8080"`)
	}
	return address
}

// furtherListen checks an address that is optional, and must differ from those of some other keys.
func furtherListen(address string, at place, example, why string, others ...listener) string {
	if address == "" {
		return ""
	}
	own, ok := parseSocket(address)
	if !ok {
		at.reject("the value is not a host and a port", `write an address such as "`+example+`" or "127.0.0.1`+example+`"`)
	}
	for _, other := range others {
		if taken, _ := parseSocket(other.address); ok && own.overlaps(taken) {
			at.reject(other.key+" has the same address", why)
		}
	}
	return address
}

// A listener is a key of the configuration with its address.
type listener struct{ key, address string }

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
