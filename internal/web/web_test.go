package web

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"strings"
	"testing"
)

func get(t *testing.T, target, etag string) *httptest.ResponseRecorder {
	t.Helper()
	req := httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil)
	req.Header.Set("If-None-Match", etag)
	reply := httptest.NewRecorder()
	Handler().ServeHTTP(reply, req)
	return reply
}

// sources returns each embedded file's text by its name.
func sources(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	if err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := files.ReadFile(name)
		texts[name] = string(text)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return texts
}

func TestEveryFileIsServedWithItsTypeAndThePolicy(t *testing.T) {
	for name, text := range sources(t) {
		reply := get(t, "/"+strings.TrimPrefix(name, "index.html"), "")
		if reply.Code != http.StatusOK || reply.Body.String() != text {
			t.Errorf("%s: got %d and %d bytes, want 200 and %d", name, reply.Code, reply.Body.Len(), len(text))
		}
		if reply.Header().Get("Content-Type") == "" {
			t.Errorf("%s has no content type", name)
		}
		served := reply.Header().Get("Content-Security-Policy")
		for _, directive := range []string{"default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for 'script'"} {
			if !strings.Contains(served, directive) || strings.Contains(served, "unsafe") {
				t.Errorf("%s: the policy %q lacks %s, or allows something unsafe", name, served, directive)
			}
		}
	}
}

func TestOnlyAnUnchangedFileIsNotSentAgain(t *testing.T) {
	etag := get(t, "/assets/main.js", "").Header().Get("ETag")
	if got := get(t, "/assets/main.js", etag).Code; got != http.StatusNotModified {
		t.Errorf("with its own tag: got %d, want 304", got)
	}
	if got := get(t, "/assets/api.js", etag).Code; got != http.StatusOK {
		t.Errorf("with another's tag: got %d, want 200", got)
	}
}

func TestNothingElseIsServed(t *testing.T) {
	for _, target := range []string{"/assets", "/assets/", "/assets/absent.js", "/assets/../web.go", "/web.go", "/assets/%00"} {
		if got := get(t, target, "").Code; got != http.StatusNotFound {
			t.Errorf("%s: got %d, want 404", target, got)
		}
	}
}

// There is no build step to notice a misspelt import, or a file that nothing uses.
func TestFilesReferToEachOther(t *testing.T) {
	reference := regexp.MustCompile(`(?:from '|href="|src=")([^'"]+)`)
	texts, used := sources(t), map[string]bool{"index.html": true}
	for name, text := range texts {
		for _, match := range reference.FindAllStringSubmatch(text, -1) {
			target := path.Join(path.Dir(name), match[1])
			if _, ok := texts[target]; !ok || path.IsAbs(match[1]) {
				t.Errorf("%s refers to %s, which is not a relative address of one of the files", name, match[1])
			}
			used[target] = true
		}
	}
	for name := range texts {
		if !used[name] {
			t.Errorf("nothing refers to %s", name)
		}
	}
}
