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

// UseCounts are the numbers of uses.
type UseCounts struct {
	// ByStatus leaves out a status that no use has.
	ByStatus map[code.UseStatus]int
	// Missed counts the uses of bound secrets that a rotation does not reach.
	Missed int
}
