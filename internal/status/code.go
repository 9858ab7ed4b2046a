package status

import (
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/record"
)

// CodeOf returns what the code shows of a binding. One that has no verdict yet is unread.
func CodeOf(b *record.Binding) code.Verdict {
	if b.Code.Result == "" {
		return code.Verdict{Result: code.Unread, Message: "The workspace's code has not been read yet."}
	}
	return b.Code.Verdict
}
