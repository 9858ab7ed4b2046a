package notify

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/wobump/wobump/internal/engine"
)

// A workflow's webhook takes an Adaptive Card. All text is in text runs, which unlike text blocks
// are not read as Markdown.
type (
	teamsMessage struct {
		Type        string            `json:"type"`
		Attachments []teamsAttachment `json:"attachments"`
	}
	teamsAttachment struct {
		ContentType string `json:"contentType"`
		// ContentURL is always null. The workflow's trigger refuses an attachment that lacks it.
		ContentURL *string   `json:"contentUrl"`
		Content    teamsCard `json:"content"`
	}
	teamsCard struct {
		Schema  string       `json:"$schema"`
		Type    string       `json:"type"`
		Version string       `json:"version"`
		Body    []teamsBlock `json:"body"`
	}
	teamsBlock struct {
		Type      string        `json:"type"`
		Separator bool          `json:"separator,omitempty"`
		Inlines   []teamsRun    `json:"inlines,omitempty"`
		Actions   []teamsAction `json:"actions,omitempty"`
	}
	teamsRun struct {
		Type   string `json:"type"`
		Text   string `json:"text"`
		Weight string `json:"weight,omitempty"`
		Color  string `json:"color,omitempty"`
	}
	teamsAction struct {
		Type  string `json:"type"`
		Title string `json:"title"`
		URL   string `json:"url"`
	}
)

var teamsColors = map[tone]string{bad: "attention", good: "good"}

func encodeTeams(organization string, n engine.Notification) ([]byte, error) {
	d := newDigest(organization, n.Notices)
	blocks := []teamsBlock{teamsText(d.title)}
	for _, s := range d.sections {
		heading := teamsText(s.heading)
		heading.Separator, heading.Inlines[0].Weight, heading.Inlines[0].Color = true, "bolder", teamsColors[s.tone]
		blocks = append(blocks, heading, teamsText(s.names), teamsText(s.message))
		if s.runURL != "" {
			blocks = append(blocks, teamsBlock{Type: "ActionSet", Actions: []teamsAction{{"Action.OpenUrl", "Open the run", s.runURL}}})
		}
	}
	if d.rest != "" {
		blocks = append(blocks, teamsText(d.rest))
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	// HTML escaping can make a text six times as long, and Teams limits a card's size.
	encoder.SetEscapeHTML(false)
	card := teamsCard{"http://adaptivecards.io/schemas/adaptive-card.json", "AdaptiveCard", "1.4", blocks}
	err := encoder.Encode(teamsMessage{"message", []teamsAttachment{{ContentType: "application/vnd.microsoft.card.adaptive", Content: card}}})
	return body.Bytes(), err
}

// escapeCardFunctions splits the braces that a card would replace with a date or a time, even in a text run.
var escapeCardFunctions = strings.NewReplacer("{{DATE(", "{ {DATE(", "{{TIME(", "{ {TIME(")

func teamsText(text string) teamsBlock {
	return teamsBlock{Type: "RichTextBlock", Inlines: []teamsRun{{Type: "TextRun", Text: escapeCardFunctions.Replace(text)}}}
}
