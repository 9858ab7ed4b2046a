package provider

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/wobump/wobump/api"
)

const planted = "planted-token"

// A gateway answers each request with its next status. At 0 it never answers.
type gateway struct {
	statuses []int
	requests int
}

func (g *gateway) RoundTrip(req *http.Request) (*http.Response, error) {
	status := g.statuses[min(g.requests, len(g.statuses)-1)]
	if g.requests++; status == 0 {
		<-req.Context().Done()
		return nil, req.Context().Err()
	}
	header := http.Header{"X-Request-Id": {"1"}, "Location": {"/elsewhere"}}
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader("{}")), Request: req}, nil
}

func details(diags diag.Diagnostics) (text string) {
	for _, d := range diags {
		text += d.Summary() + ": " + d.Detail() + "\n"
	}
	return text
}

func TestCallsAreRepeatedAndEnd(t *testing.T) {
	for name, tc := range map[string]struct {
		statuses []int
		create   bool
		requests int
		took     time.Duration
		says     string
	}{
		"a restart":           {statuses: []int{502, 0, 200}, requests: 3, took: 33 * time.Second},
		"an outage":           {statuses: []int{503}, requests: 5, took: 15 * time.Second, says: "wobump.test answered 503"},
		"silence":             {statuses: []int{0}, requests: 4, took: callTimeout, says: "did not answer"},
		"silence on creating": {statuses: []int{0}, create: true, requests: 1, took: tryTimeout, says: "did not answer"},
		"a redirect":          {statuses: []int{302, 200}, requests: 1, says: "answered 302"},
		"a stranger's 404":    {statuses: []int{404}, requests: 1, says: "not from wobump"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, began := &gateway{statuses: tc.statuses}, time.Now()
				server := newClient("https://wobump.test", planted, "test", g)
				var err error
				if tc.create {
					_, err = api.Answer[api.Binding](server.noRetry.CreateBinding(t.Context(), api.BindingSettings{}))
				} else {
					_, err = api.Answer[api.Binding](server.GetBinding(t.Context(), "bnd-1"))
				}
				var diags diag.Diagnostics
				if err != nil {
					reportError(&diags, "call", err)
				}
				if g.requests != tc.requests || time.Since(began) != tc.took {
					t.Errorf("%d requests in %s, want %d in %s", g.requests, time.Since(began), tc.requests, tc.took)
				}
				if said := details(diags); (said == "") != (tc.says == "") || !strings.Contains(said, tc.says) || strings.Contains(said, planted) || isNoBinding(err) {
					t.Errorf("it says %q, want %q, no token, and not that the binding is gone", said, tc.says)
				}
			})
		})
	}
}

func TestSettings(t *testing.T) {
	null, given := types.StringNull(), types.StringValue
	for _, tc := range []struct {
		setting     setting
		block       types.String
		environment string
		want, fault string
	}{
		{endpoint, null, " https://a.test/wobump/\r\n", "https://a.test/wobump/", ""},
		{endpoint, given("http://b.test"), "no URL", "http://b.test", ""},
		{endpoint, null, " ", "", "Missing endpoint"},
		{endpoint, types.StringUnknown(), "https://a.test", "", "Unknown endpoint"},
		{endpoint, given(""), "https://a.test", "", "Malformed endpoint"},
		{endpoint, given("a.test:8080"), "", "", "Malformed endpoint"},
		{endpoint, null, "https://me:" + planted + "@a.test", "", "Malformed endpoint"},
		{endpoint, null, "https://a.test/?token=" + planted, "", "Malformed endpoint"},
		{token, given(planted + "\n"), "another", planted, ""},
		{token, null, planted, planted, ""},
		{token, null, "", "", "Missing token"},
		{token, null, planted + "\nsecond", "", "Malformed token"},
	} {
		t.Setenv(tc.setting.variable, tc.environment)
		var diags diag.Diagnostics
		got := tc.setting.read(tc.block, &diags)
		switch said := details(diags); {
		case tc.fault == "" && (got != tc.want || said != ""):
			t.Errorf("%s and %q give %q, and say %q; want %q", tc.block, tc.environment, got, said, tc.want)
		case tc.fault != "" && (!strings.HasPrefix(said, tc.fault) || !strings.Contains(said, tc.setting.variable) || strings.Contains(said, planted) || strings.Contains(said, "%!")):
			t.Errorf("%s and %q say %q; want %s, with the variable and without the value", tc.block, tc.environment, said, tc.fault)
		}
	}
}
