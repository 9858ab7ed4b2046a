package test

import (
	"flag"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// shellWord matches a word in single quotes, or one in which no shell would expand anything.
var shellWord = regexp.MustCompile(`'[^']*'|[\w:/.-]+`)

// curl carries out a command line as curl would, which may not be installed.
func curl(t *testing.T, line string) (status int, body string) {
	t.Helper()
	words := shellWord.FindAllString(line, -1)
	if strings.Join(words, " ") != line || words[0] != "curl" {
		t.Fatalf("not a plain curl command: %s", line)
	}
	for i, word := range words {
		words[i] = strings.Trim(word, "'")
	}

	header := http.Header{}
	flags := flag.NewFlagSet("curl", flag.ContinueOnError)
	flags.Bool("sS", false, "")
	method := flags.String("X", http.MethodGet, "")
	data := flags.String("d", "", "")
	flags.Func("H", "", func(field string) error {
		name, value, _ := strings.Cut(field, ": ")
		header.Add(name, value)
		return nil
	})
	must(t, flags.Parse(words[1:]))
	if *data != "" {
		*method = http.MethodPost
	}

	req, err := http.NewRequestWithContext(t.Context(), *method, flags.Arg(0), strings.NewReader(*data))
	must(t, err)
	req.Header = header
	resp, err := http.DefaultClient.Do(req)
	must(t, err)
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	must(t, err)
	return resp.StatusCode, string(reply)
}
