// Package diagnostic finds where a run errored in Terraform's log, and keeps no other text of it.
//
// An error may quote a secret in its summary, its detail and its snippet of code. So a field is taken only from the place
// where Terraform itself writes it, and is kept only if it has the form that Terraform gives it.
package diagnostic

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/wobump/wobump/internal/remote"
)

const (
	// Max is how many errors Read returns at most.
	Max = 3
	// MaxLine is how many bytes of a line are read. It also bounds the memory that a log of any size takes.
	MaxLine = 1 << 20

	// HCP Terraform puts these before and after a log.
	startOfText, endOfText = "\x02", "\x03"
)

// Read returns the first distinct errors of a log, which may mix JSON lines and coloured text. It leaves out warnings,
// and errors of which nothing may be kept. If reading fails, it also returns those that it had found by then.
func Read(log io.Reader) ([]remote.Diagnostic, error) {
	var (
		lines = bufio.NewReaderSize(log, MaxLine)
		text  textParser
		found []remote.Diagnostic
	)
	add := func(d remote.Diagnostic) {
		if d != (remote.Diagnostic{}) && len(found) < Max && !slices.Contains(found, d) {
			found = append(found, d)
		}
	}
	for len(found) < Max {
		line, err := lines.ReadSlice('\n')
		line = bytes.TrimRight(bytes.TrimPrefix(line, []byte(startOfText)), "\r\n"+endOfText)
		add(text.next(line))
		if opensWithoutBox(line) {
			break
		}
		add(fromJSON(line))
		// The rest of a long line is skipped, or it could pass for the start of another.
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = lines.ReadSlice('\n')
		}
		if err != nil {
			add(text.end())
			if errors.Is(err, io.EOF) {
				break
			}
			return found, err
		}
	}
	return found, nil
}
