package config_test

import (
	"fmt"
	"testing"
)

func TestMetricsNeedAnAddressOfTheirOwn(t *testing.T) {
	t.Parallel()
	const same = "1: metrics_listen: listen has the same address"
	wantOneFaultEach(t, "metrics_listen: ", map[string]string{
		"9090":                          `1: metrics_listen: the value has the wrong type; write text, such as ":9090"`,
		"hunter2":                       "1: metrics_listen: the value is not a host and a port",
		"':8080'":                       same,
		"127.0.0.1:8080":                same,
		"'[::]:1'\nlisten: 127.0.0.1:1": same,
		"Host:1\nlisten: host:01":       same,
	})
	wantFaults(t, folder(t, files{mainFile: "metrics_listen: ':1'"}), env{"WOBUMP_LISTEN": ":1"}, same)
	for listen, metrics := range map[string]string{":0": ":0", "10.0.0.1:80": "127.0.0.1:80", ":80": ""} {
		dir := folder(t, files{mainFile: fmt.Sprintf("{listen: %q, metrics_listen: %q}", listen, metrics)})
		wantEqual(t, metrics, mustLoad(t, dir, nil).MetricsListen)
	}
}

func TestTLSFaults(t *testing.T) {
	t.Parallel()
	certificate, key := keyPair(t)
	_, other := keyPair(t)
	const noPair = "1: tls: the files are not a certificate and its key: "
	for text, want := range map[string]string{
		"{cert_file: crt}":                      "1: tls.key_file: the key is missing; set both",
		"{cert_file: '', key_file: key}":        "1: tls.cert_file: the key is missing; set both",
		"{cert_file: crt, key_file: hunter2}":   "1: tls.key_file: the file cannot be read",
		"{cert_file: crt, key_file: ~/hunter2}": "1: tls.key_file: ~ is not expanded",
		"{cert_file: crt, key_file: other}":     noPair + "private key does not match",
		"{cert_file: key, key_file: crt}":       noPair + "…switched",
		"{cert_file: crt, key_file: text}":      noPair,
		"true":                                  "1: tls: the value has the wrong type…cert_file, key_file",
	} {
		wantFaults(t, folder(t, files{mainFile: "tls: " + text, "crt": certificate, "key": key, "other": other, "text": planted}), nil, want)
	}
}

func TestTheWebhookMayHaveAnAddressOfItsOwn(t *testing.T) {
	t.Parallel()
	wantOneFaultEach(t, "webhook_listen: ", map[string]string{
		"hunter2":                    `1: webhook_listen: the value is not a host and a port; write an address such as ":8081"`,
		"':8080'":                    "1: webhook_listen: listen has the same address",
		"':1'\nmetrics_listen: ':1'": "2: metrics_listen: webhook_listen has the same address",
	})
	wantEqual(t, ":8081", mustLoad(t, folder(t, files{mainFile: "webhook_listen: ':8081'"}), nil).WebhookListen)
	wantEqual(t, ":1", mustLoad(t, folder(t, files{mainFile: "webhook_listen: ':8081'"}), env{"WOBUMP_WEBHOOK_LISTEN": ":1"}).WebhookListen)
}
