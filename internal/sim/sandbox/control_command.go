package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
)

// controlsVariable holds the address of the controls, in the environment of bin/sandbox.
const controlsVariable = "SANDBOX_CONTROLS"

const controlUsage = `sandbox does what you would do in the Azure portal or in HCP Terraform.

  sandbox change VAULT/NAME   write a new version of a secret, and send its event to wobump
  sandbox show WORKSPACE      list a workspace's variables and runs, and the secret versions that it sent
  sandbox confirm WORKSPACE   confirm the run that waits there, which also ends the workspace's drift
  sandbox discard WORKSPACE   discard the run that waits there
  sandbox commit WORKSPACE    upload the code in repos/WORKSPACE, and apply it
  sandbox api PATH            read from wobump's API, as in: sandbox api /v1/summary

wobump and sandbox use an operator's token. For another, put SANDBOX_ROLE=viewer, admin or team before the command.
`

// workControls is the command bin/sandbox of a running sandbox's folder. It returns the exit status.
func workControls(args []string, stdout, stderr io.Writer) int {
	if len(args) == 1 && slices.Contains([]string{"help", "--help", "-h"}, args[0]) {
		fmt.Fprint(stdout, controlUsage)
		return 0
	}
	method, url, ok := controlRequest(args)
	if !ok {
		fmt.Fprint(stderr, controlUsage)
		return 2
	}
	text, status, err := send(method, url)
	switch {
	case err != nil:
		fmt.Fprintf(stderr, "The sandbox does not answer (%v). Start it again with make sandbox, and go to its new folder.\n", err)
		return 1
	case status != http.StatusOK:
		fmt.Fprint(stderr, text)
		return 1
	}
	fmt.Fprint(stdout, text)
	return 0
}

// controlRequest returns the request that the arguments stand for, or false if they are no command.
func controlRequest(args []string) (method, url string, ok bool) {
	if len(args) != 2 {
		return "", "", false
	}
	controls, verb, subject := os.Getenv(controlsVariable), args[0], args[1]
	switch verb {
	case "change":
		return http.MethodPost, controls + "/secrets/" + subject, true
	case "show":
		return http.MethodGet, controls + "/workspaces/" + subject, true
	case "confirm", "discard", "commit":
		return http.MethodPost, controls + "/workspaces/" + subject + "/" + verb, true
	case "api":
		return http.MethodGet, os.Getenv("WOBUMP_SERVER") + "/" + strings.TrimPrefix(subject, "/"), true
	}
	return "", "", false
}

func send(method, url string) (text string, status int, err error) {
	req, err := http.NewRequestWithContext(context.Background(), method, url, nil)
	if err != nil {
		return "", 0, err
	}
	req.Header.Set("Authorization", "Bearer "+os.Getenv("WOBUMP_API_TOKEN"))
	res, err := (&http.Client{Timeout: 2 * waitTimeout}).Do(req)
	if err != nil {
		return "", 0, err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	// The API's JSON is one line, which is hard for a person to read. The controls' own text is no JSON, and stays as it is.
	var indented bytes.Buffer
	if json.Indent(&indented, body, "", "  ") == nil {
		body = indented.Bytes()
	}
	return string(body), res.StatusCode, err
}
