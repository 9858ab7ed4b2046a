package ref

import (
	"slices"
	"strconv"
)

// A Counter is the integer that feeds a version attribute: a workspace variable, or one key of a
// map or object variable.
type Counter struct {
	Variable string   `json:"variable"`
	Key      []string `json:"key,omitempty"`
}

// String spells the counter as Terraform would, such as versions["api"]. No two counters share
// a spelling.
func (c Counter) String() string {
	if len(c.Key) == 0 {
		return c.Variable
	}
	text := append(make([]byte, 0, 128), c.Variable...)
	for _, key := range c.Key {
		text = append(strconv.AppendQuote(append(text, '['), key), ']')
	}
	return string(text)
}

// Is reports whether two counters of one workspace are the same.
func (c Counter) Is(other Counter) bool {
	return c.Variable == other.Variable && slices.Equal(c.Key, other.Key)
}
