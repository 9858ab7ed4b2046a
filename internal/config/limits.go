package config

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/token"
)

// The YAML library and the schema's validator have no limits of their own, so each limit is checked before the work
// that it bounds. docs/reference/configuration.md states them, so change it with them.
const (
	maxFileSize = 8 << 20
	// The lexer and the parser take hundreds of bytes for each token.
	maxTokens = 840_000
	// The lexer may search the rest of the line at each tab, and at each "<".
	maxLookaheads = 200
	// The parser's time grows with the square of the number of keys in one mapping.
	maxKeys = 100
	// The parser copies the keys above a value once for each value. No key of the schema comes near either limit.
	maxDepth, maxKeyLength = 10, 32
	// The parser moves all later tokens for each value that is left out, as a template does for an empty list.
	maxMoved = 2000 * maxTokens
	// The validator collects every fault of a list. The list of bindings is exempt, and is validated entry by entry.
	maxEntries = 10_000
	// maxAliased is for the values that aliases stand for, in all files together. A long text counts as several, since
	// each alias of it costs a copy.
	maxAliased, bytesPerValue = 1_000_000, 16

	maxFaults = 100
	// maxPhraseLength is for a cause or a remedy, which may quote a name.
	maxPhraseLength = 300
)

const spreadBindings = "move some bindings into separate files, and list those under include"

func rejectTokens(at place) {
	at.reject(fmt.Sprintf("the file has more than %d keys, values and punctuation marks", maxTokens), spreadBindings)
}

// checkText refuses what would exhaust the lexer. Only an indicator, or the text after one, can start a token, so
// their number bounds that of the tokens. Comments and quoted text have some too, so the bound is a loose one.
func checkText(root place, text string) {
	const indicators, quotes, maxStarts = ",[]{}:&*!?|>#%@`\r", `'"`, maxTokens * 5 / 3
	var starts, number int
	for line := range strings.Lines(text) {
		var inText bool
		for _, c := range line {
			switch {
			case c == ' ', c == '\t', c == '\n':
			case strings.ContainsRune(indicators, c), c == '-' && !inText:
				starts, inText = starts+1, false
			case strings.ContainsRune(quotes, c), !inText:
				starts, inText = starts+1, true
			}
		}
		number++
		switch at := root.onLine(number); {
		case starts > maxStarts:
			rejectTokens(at)
		case strings.Count(line, "\t")+strings.Count(line, "<") > maxLookaheads:
			at.reject(fmt.Sprintf("the line has more than %d tabs and < signs", maxLookaheads), "remove them")
		default:
			continue
		}
		return
	}
}

// checkTokens refuses what would exhaust the parser.
func checkTokens(root place, tokens token.Tokens) {
	s := shape{blocks: []block{{}}}
	for i, t := range tokens {
		s.add(t)
		switch at := root.onLine(t.Position.Line); {
		case i >= maxTokens:
			rejectTokens(at)
		case len(s.blocks)-1+len(s.brackets) > maxDepth:
			at.reject(fmt.Sprintf("values are nested more than %d levels deep", maxDepth), "check that every bracket is closed")
		case isKey(t) && len(t.Value) > maxKeyLength:
			at.reject(fmt.Sprintf("a key is longer than %d characters", maxKeyLength), "remove it or, if it is part of a value, put the value in quotes")
		case s.blocks[len(s.blocks)-1].keys > maxKeys:
			at.reject(fmt.Sprintf("a mapping has more than %d keys", maxKeys), `start each binding with "- "`)
		case s.omitted > maxMoved/len(tokens):
			at.reject("too many keys and list entries have no value, for a file of this size", "remove them, or write [] for an empty list")
		default:
			continue
		}
		return
	}
}

// A shape is what a file's tokens show of its structure, up to one of them.
type shape struct {
	// blocks and brackets are those that are open, the outermost first.
	blocks   []block
	brackets []bracket
	// omitted counts the keys and the list entries without a value.
	omitted int
}

type (
	block   struct{ column, keys int }
	bracket struct{ isMapping, hasColon bool }
)

func isKey(t *token.Token) bool { return t.NextType() == token.MappingValueType }

func (s *shape) add(t *token.Token) {
	switch {
	case t.Type == token.SequenceStartType, t.Type == token.MappingStartType:
		s.brackets = append(s.brackets, bracket{isMapping: t.Type == token.MappingStartType})
	case t.Type == token.SequenceEntryType, t.Type == token.MappingKeyType, isKey(t) && len(s.brackets) == 0:
		s.addToBlock(t)
	case len(s.brackets) > 0:
		s.addToBracket(t)
	}
	if lacksValue(t) {
		s.omitted++
	}
}

func (s *shape) addToBlock(t *token.Token) {
	for len(s.blocks) > 1 && s.blocks[len(s.blocks)-1].column > t.Position.Column {
		s.blocks = s.blocks[:len(s.blocks)-1]
	}
	if s.blocks[len(s.blocks)-1].column < t.Position.Column {
		s.blocks = append(s.blocks, block{column: t.Position.Column})
	}
	if isKey(t) {
		s.blocks[len(s.blocks)-1].keys++
	}
}

func (s *shape) addToBracket(t *token.Token) {
	inner := &s.brackets[len(s.brackets)-1]
	if endsEntry(t) && inner.isMapping && !inner.hasColon && t.PreviousType() != token.MappingStartType && t.PreviousType() != token.CollectEntryType {
		s.omitted++
	}
	inner.hasColon = t.Type == token.MappingValueType || inner.hasColon && !endsEntry(t)
	if t.Type == token.SequenceEndType || t.Type == token.MappingEndType {
		s.brackets = s.brackets[:len(s.brackets)-1]
	}
}

func endsEntry(t *token.Token) bool {
	return t.Type == token.CollectEntryType || t.Type == token.SequenceEndType || t.Type == token.MappingEndType
}

// lacksValue reports whether the token is a colon or a dash that no value follows, or a "?", which needs none.
func lacksValue(t *token.Token) bool {
	if t.Type != token.MappingValueType && t.Type != token.SequenceEntryType {
		return t.Type == token.MappingKeyType
	}
	next := t.Next
	for next != nil && next.Type == token.CommentType {
		next = next.Next
	}
	if next == nil || endsEntry(next) {
		return true
	}
	indent := t.Position.Column
	if t.Type == token.MappingValueType && t.Prev != nil {
		// A list may stand in the column of its key.
		if indent = t.Prev.Position.Column; next.Type == token.SequenceEntryType {
			indent--
		}
	}
	return next.Position.Line > t.Position.Line && next.Position.Column <= indent
}
