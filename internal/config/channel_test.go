package config_test

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/ref"
)

var channelEnv = env{
	"CHAT_URL": "https://chat.example/" + planted, "PLAIN_URL": "http://pager/" + planted, "BARE_URL": "chat.example/" + planted,
	"TEXT_KEY": planted + strings.Repeat("!", 17), "SHORT_KEY": planted + strings.Repeat("é", 16),
	"CODED_KEY": "whsec_" + planted + strings.Repeat("A", 25), "TORN_KEY": "whsec_" + planted + strings.Repeat("A", 24),
}

func TestChannelsAreNamedByTypeUnlessTheyHaveAName(t *testing.T) {
	t.Parallel()
	from := func(name string) auth.Credential { return auth.FromEnv(name, channelEnv[name]) }
	wantEqual(t, []config.Channel{
		{Name: "slack", Type: "slack", URL: from("CHAT_URL"), Workspaces: ref.Everywhere()},
		{Name: "24-7", Type: "slack", URL: from("CHAT_URL"), Workspaces: ref.Everywhere()},
		{Name: "webhook", Type: "webhook", URL: from("PLAIN_URL"), Secret: from("TEXT_KEY"), Workspaces: ref.Everywhere()},
		{Name: "slack-2", Type: "slack", URL: from("CHAT_URL"), Workspaces: ref.Everywhere()},
		{Name: "webhook-2", Type: "webhook", URL: from("CHAT_URL"), Secret: from("CODED_KEY"), Workspaces: ref.Everywhere()},
	}, mustLoad(t, folder(t, files{mainFile: `
notifications:
  - {type: slack, url: {env: CHAT_URL}}
  - {type: slack, url: {env: CHAT_URL}, name: 24-7}
  - {type: webhook, url: {env: PLAIN_URL}, secret: {env: TEXT_KEY}}
  - {type: slack, url: {env: CHAT_URL}}
  - {type: webhook, url: {env: CHAT_URL}, secret: {env: CODED_KEY}}
`}), channelEnv).Notifications)
}

func TestChannelFaults(t *testing.T) {
	t.Parallel()
	const (
		slack   = "{type: slack, url: {env: CHAT_URL}"
		webhook = "{type: webhook, url: {env: CHAT_URL}"
		first   = "2: notifications[0]"
	)
	for text, want := range map[string]string{
		"https://chat.example/hunter2":                       first + ": the value has the wrong type",
		"{type: mail, url: {env: CHAT_URL}}":                 first + ".type: …slack, teams or webhook",
		"{type: slack}":                                      first + ".url: the key is missing; add it, as {env: NAME}",
		"{type: slack, url: 'https://chat.example/hunter2'}": first + ".url: a credential must not be written",
		"{type: slack, url: {env: NO_URL}}":                  first + ".url: …NO_URL is not set; set it to the URL",
		"{type: slack, url: {env: BARE_URL}}":                first + ".url: the stored value is not an https URL",
		"{type: teams, url: {env: PLAIN_URL}}":               first + ".url: the stored URL is plain http",
		slack + ", secret: {env: TEXT_KEY}}":                 first + ".secret: only a channel of type webhook",
		webhook + "}":                                        first + ".secret: the key is missing",
		webhook + ", secret: hunter2}":                       first + ".secret: a credential must not be written",
		webhook + ", secret: {env: SHORT_KEY}}":              first + ".secret: the stored secret is shorter than 24",
		webhook + ", secret: {env: TORN_KEY}}":               first + ".secret: …the rest is not base64",
		webhook + ", secret: {env: TFE_TOKEN}}":              first + ".secret: the secret has the same value as terraform.token",
		slack + ", name: Hunter2}":                           first + ".name: the value is not a valid channel name",
		slack + ", name: " + strings.Repeat("a", 41) + "}":   first + ".name: the value is not a valid channel name",
		slack + ", name: slack}\n- " + slack + "}":           "3: notifications[1].name: the channel at wobump.yaml:2 has the same name",
		slack + strings.Repeat("}\n- "+slack, 16) + "}":      "1: notifications: the list is too long; use at most 16",
	} {
		wantFaults(t, folder(t, files{mainFile: "notifications:\n- " + text}), channelEnv, want)
	}
}
