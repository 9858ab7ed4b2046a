package diagnostic

import (
	"bytes"
	"encoding/json"

	"github.com/wobump/wobump/internal/remote"
)

// fromJSON returns what may be kept of a line of structured output, which is nothing unless the line is an error.
func fromJSON(line []byte) remote.Diagnostic {
	// Decoding every line would make a large log take too long.
	if !bytes.HasPrefix(line, []byte("{")) || !bytes.Contains(line, []byte(`"severity"`)) {
		return remote.Diagnostic{}
	}
	var message struct {
		Type       string `json:"type"`
		Diagnostic struct {
			Severity string `json:"severity"`
			Summary  string `json:"summary"`
			Address  string `json:"address"`
			Range    struct {
				Filename string `json:"filename"`
				Start    struct {
					Line int `json:"line"`
				} `json:"start"`
			} `json:"range"`
		} `json:"diagnostic"`
	}
	d := &message.Diagnostic
	if json.Unmarshal(line, &message) != nil || message.Type != "diagnostic" || d.Severity != "error" {
		return remote.Diagnostic{}
	}
	return keep(remote.Diagnostic{Address: d.Address, File: d.Range.Filename, Line: d.Range.Start.Line, Summary: d.Summary})
}
