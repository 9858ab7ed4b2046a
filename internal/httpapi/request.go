package httpapi

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/smallfile"
	"github.com/wobump/wobump/internal/store"
)

const (
	maxRequestSize = 64 << 10
	// maxIDListSize fits the most binding ids that a request may name, also in indented JSON.
	maxIDListSize = 512 << 10
	maxReasonSize = 1000
	defaultLimit  = 100
	maxLimit      = 500
)

// printable is what a cursor and an idempotency key may hold.
var printable = regexp.MustCompile(`^[ -~]{0,255}$`)

func readText(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	return smallfile.Text(body), err
}

// readBody decodes a JSON object strictly. An empty body is an empty object.
func readBody[T any](w http.ResponseWriter, r *http.Request, fields string) (T, error) {
	return readBodyUpTo[T](w, r, fields, maxRequestSize)
}

func readBodyUpTo[T any](w http.ResponseWriter, r *http.Request, fields string, limit int64) (body T, err error) {
	text, err := readText(w, r, limit)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return body, err
	}
	if !json.Valid(text) {
		return body, badRequest("The body is not JSON. Send one JSON object. It may have these fields: " + fields + ".")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&body)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return body, badRequest(fmt.Sprintf("%s must be a %s.", mismatch.Field, strings.Replace(mismatch.Type.String(), "[]string", "list of strings", 1)))
	}
	if _, ok := errors.AsType[*time.ParseError](err); ok {
		return body, badRequest("Write each time in RFC 3339 format, with an offset, such as 2030-01-02T06:00:00Z.")
	}
	if err != nil {
		return body, badRequest("The body must be an object with no other fields than " + fields + ".")
	}
	return body, refuseEmptyFields(text)
}

// refuseEmptyFields looks at the text, since decoding makes null the same as a field left out.
func refuseEmptyFields(object []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(object, &fields); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if value := string(fields[name]); value == `""` || value == "null" {
			return empty(name)
		}
	}
	return nil
}

// empty refuses an empty value, which usually comes from an unset shell variable. Treating it as left
// out would make the request match more than was meant.
func empty(name string) error { return badField(name, name+" is present but empty. Give it a value.") }

func readReason(text string) (string, error) {
	if utf8.RuneCountInString(text) > maxReasonSize {
		return "", badRequest(fmt.Sprintf("reason is longer than %d characters. Shorten it.", maxReasonSize))
	}
	return strings.TrimSpace(text), nil
}

// selector takes nil for what a request leaves out.
func (a *access) selector(secret, workspace *string) (sel engine.Selector, err error) {
	if secret != nil {
		if sel.Secret, err = ref.ParseSecret(*secret, a.settings.Cloud); err != nil {
			return sel, badField("secret", "secret: "+err.Error()+".")
		}
	}
	if workspace != nil {
		if sel.Workspace, err = a.settings.Organizations.ParseWorkspace(*workspace); err != nil {
			return sel, badField("workspace", "workspace: "+err.Error()+".")
		}
	}
	return sel, nil
}

// readList reads the query of a list. A misspelt filter is refused, since ignoring it would list too much.
func (a *access) readList(r *http.Request, filters ...string) (engine.Selector, store.Page, error) {
	page, known := store.Page{Limit: defaultLimit}, slices.Concat(filters, []string{"limit", "cursor"})
	query, err := url.ParseQuery(r.URL.RawQuery)
	unknownOrRepeated := func(name string) bool { return !slices.Contains(known, name) || len(query[name]) > 1 }
	if err != nil || slices.ContainsFunc(slices.Collect(maps.Keys(query)), unknownOrRepeated) {
		return engine.Selector{}, page, badRequest(api.UnknownFilter + " only these parameters, once each: " + strings.Join(known, ", ") + ". Remove any other.")
	}
	for _, name := range filters {
		if query.Has(name) && query.Get(name) == "" {
			return engine.Selector{}, page, empty(name)
		}
	}
	if query.Has("limit") {
		if page.Limit, err = strconv.Atoi(query.Get("limit")); err != nil || page.Limit < 1 || page.Limit > maxLimit {
			return engine.Selector{}, page, badField("limit", fmt.Sprintf("limit must be a whole number from 1 to %d.", maxLimit))
		}
	}
	cursor, err := base64.RawURLEncoding.DecodeString(query.Get("cursor"))
	if page.Cursor, page.Backward = strings.CutPrefix(string(cursor), backward); err != nil || !printable.MatchString(page.Cursor) {
		return engine.Selector{}, page, badField("cursor", "cursor is not valid. Use the next_cursor or the previous_cursor of a page of this list.")
	}
	if page.Count, err = readFlag(r, "count"); err != nil {
		return engine.Selector{}, page, err
	}
	sel, err := a.selector(optional(query, "secret"), optional(query, "workspace"))
	return sel, page, err
}

func optional(query url.Values, name string) *string {
	if !query.Has(name) {
		return nil
	}
	return new(query.Get(name))
}

// backward begins a cursor that leads to the previous page.
const backward = "<"

func previousCursor(previous string) string {
	if previous == "" {
		return ""
	}
	return base64.RawURLEncoding.EncodeToString([]byte(backward + previous))
}

func nextCursor(next string) *string {
	if next == "" {
		return nil
	}
	return new(base64.RawURLEncoding.EncodeToString([]byte(next)))
}
