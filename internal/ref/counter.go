package ref

import (
	"slices"
	"strconv"
	"strings"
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
	var text strings.Builder
	text.WriteString(c.Variable)
	for _, key := range c.Key {
		text.WriteString("[" + strconv.Quote(key) + "]")
	}
	return text.String()
}

// Is reports whether two counters of one workspace are the same.
func (c Counter) Is(other Counter) bool {
	return c.Variable == other.Variable && slices.Equal(c.Key, other.Key)
}
