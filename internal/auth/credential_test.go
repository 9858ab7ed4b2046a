package auth_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/wobump/wobump/internal/auth"
)

const planted = "hunter2"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "token")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func wantValue(t *testing.T, c auth.Credential, want string) {
	t.Helper()
	if got, err := c.Value(); got != want || err != nil {
		t.Errorf("Value of %s = %q, %v; want %q", c, got, err, want)
	}
}

func TestValue(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"clean":        "ab",
		"line end":     "ab\n",
		"stray spaces": " \tab \r\n\r\n",
		"BOM":          "\ufeffab\r\n",
		"UTF-16 LE":    "\xff\xfea\x00b\x00\r\x00\n\x00",
		"UTF-16 BE":    "\xfe\xff\x00a\x00b",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantValue(t, auth.FromEnv("TOKEN", content), "ab")
			wantValue(t, auth.FromFile(fileWith(t, content)), "ab")
		})
	}
}

func TestValueErrors(t *testing.T) {
	t.Parallel()
	tests := map[string]struct {
		credential auth.Credential
		want       string
	}{
		"zero":           {auth.Credential{}, "no credential"},
		"empty variable": {auth.FromEnv("TOKEN", ""), "environment variable TOKEN: it is empty"},
		"blank file":     {auth.FromFile(fileWith(t, "\ufeff \r\n")), "token: it is empty"},
		"two lines":      {auth.FromFile(fileWith(t, planted+"\n"+planted)), "single line"},
		"large file":     {auth.FromFile(fileWith(t, strings.Repeat(planted, 10_000))), "64 KiB"},
		"missing file":   {auth.FromFile(filepath.Join(t.TempDir(), "gone")), "gone: "},
		"directory":      {auth.FromFile(t.TempDir()), "not a regular file"},
	}
	for name, tt := range tests {
		got, err := tt.credential.Value()
		if got != "" || err == nil || !strings.Contains(err.Error(), tt.want) || strings.Contains(err.Error(), planted) {
			t.Errorf("%s: Value = %q, %v; want an error with %q and without the value", name, got, err, tt.want)
		}
	}
}

func TestFileRewrittenWithSameSizeAndTime(t *testing.T) {
	t.Parallel()
	path := fileWith(t, "")
	credential := auth.FromFile(path)
	for _, value := range []string{"old", "new"} {
		must(t, os.WriteFile(path, []byte(value), 0o600))
		must(t, os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)))
		wantValue(t, credential, value)
	}
}

func TestFileSwappedAsKubernetesDoes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.Symlink(filepath.Join("..data", "token"), filepath.Join(dir, "token")))
	credential := auth.FromFile(filepath.Join(dir, "token"))
	for _, value := range []string{"old", "new"} {
		must(t, os.Symlink(filepath.Dir(fileWith(t, value)), filepath.Join(dir, "..next")))
		must(t, os.Rename(filepath.Join(dir, "..next"), filepath.Join(dir, "..data")))
		wantValue(t, credential, value)
	}
}

func TestCredentialNeverPrints(t *testing.T) {
	t.Parallel()
	type unexported struct{ credential auth.Credential }
	for _, c := range []auth.Credential{auth.FromEnv("TOKEN", planted), auth.FromFile(fileWith(t, planted))} {
		wantValue(t, c, planted)
		var out bytes.Buffer
		log := zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(zap.NewProductionEncoderConfig()), zapcore.AddSync(&out), zap.InfoLevel))
		for _, holder := range []any{c, &c, auth.Tokens{{Credential: c}}, unexported{c}, &unexported{c}} {
			for verb := range strings.FieldsSeq("%v %+v %#v %s %q %x %d %p %w") {
				fmt.Fprintf(&out, verb, holder)
			}
			must(t, json.NewEncoder(&out).Encode(holder))
			log.Info("", zap.Any("any", holder), zap.Reflect("reflect", holder))
		}
		if got := out.String(); strings.Contains(got, planted) || strings.Contains(got, hex.EncodeToString([]byte(planted))) {
			t.Errorf("the value was printed: %s", got)
		}
	}
}

func TestCredentialNamesItsSource(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]auth.Credential{
		"environment variable TOKEN": auth.FromEnv("TOKEN", planted),
		"file /run/token":            auth.FromFile("/run/token"),
	} {
		encoded, err := json.Marshal(c)
		must(t, err)
		if printed := fmt.Sprintf("%#v", c); printed != want || string(encoded) != `"`+want+`"` {
			t.Errorf("printed as %s and encoded as %s; want %s", printed, encoded, want)
		}
	}
}
