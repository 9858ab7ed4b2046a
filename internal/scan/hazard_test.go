package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/scan"
	"github.com/wobump/wobump/internal/verify"
)

// Scan and the server must agree on each case.
func TestHazards(t *testing.T) {
	t.Parallel()
	const (
		data, named = "data_wo = { p = " + secretA + " }\ndata_wo_revision = var.v", `metadata { name = "s" }`
		binary      = `binary_data_wo = { b = "` + canary + `" }`
		second      = "binary_data_wo = { b = " + secretB + " }"
		unknown     = "data.x.y.z"
		stuck, may  = "cannot_rotate", "may_not_rotate"
	)
	// The first of the lines is line 4.
	secret := func(lines ...string) string {
		return block(`resource "kubernetes_secret_v1" "s"`, append([]string{data}, lines...)...)
	}
	release := func(lines ...string) string {
		return block(`resource "helm_release" "r"`, append([]string{`set_wo = [{ name = "p", value = ` + secretA + ` }]`, "set_wo_revision = var.v"}, lines...)...)
	}
	for name, c := range map[string]struct {
		main, want string
		line       int
	}{
		"a plain secret":                  {main: secret(named)},
		"immutable":                       {secret("immutable = true", named), stuck, 4},
		"of the older type":               {strings.Replace(secret(`immutable = "true"`), "_v1", "", 1), stuck, 4},
		"with the binary map":             {strings.ReplaceAll(secret("immutable = true"), "data_wo", "binary_data_wo"), stuck, 4},
		"of another type":                 {main: strings.Replace(secret("immutable = true"), "kubernetes", "other", 1)},
		"not immutable":                   {main: secret("immutable = false")},
		"null":                            {main: secret("immutable = null")},
		"perhaps immutable":               {secret("immutable = " + unknown), may, 4},
		"immutable, but ignored":          {secret("immutable = true", "lifecycle { ignore_changes = [immutable] }"), may, 4},
		"named after the counter":         {main: secret("immutable = true", `metadata { name = "s-${var.v}" }`)},
		"in a namespace of the counter's": {main: secret("immutable = true", "metadata {\nname = \"s\"\nnamespace = \"n-${var.v}\"\n}")},
		"named after another":             {secret("immutable = true", "metadata { name = "+unknown+" }"), may, 4},
		"until a bump":                    {secret("immutable = var.v < 4"), may, 4},
		"perhaps replaced":                {secret("immutable = true", "lifecycle { replace_triggered_by = [terraform_data.t] }"), may, 4},
		"beside a sound resource":         {secret("immutable = true") + role("r", secretA, "var.v"), stuck, 4},

		"two maps on one counter": {main: secret(second, "binary_data_wo_revision = var.v")},
		"on two counters":         {secret(second, "binary_data_wo_revision = var.w"), stuck, 3},
		"a decoded map":           {secret("binary_data_wo = jsondecode("+secretB+")", "binary_data_wo_revision = var.w"), stuck, 3},
		"a constant revision":     {secret(binary, "binary_data_wo_revision = 1"), stuck, 3},
		"an ignored revision":     {secret(binary, "binary_data_wo_revision = var.v", "lifecycle { ignore_changes = [binary_data_wo_revision] }"), stuck, 3},
		"a computed revision":     {secret(binary, "binary_data_wo_revision = var.v + 1"), may, 3},
		"an unknown revision":     {secret(binary, "binary_data_wo_revision = "+unknown), may, 3},
		"an unknown map":          {secret("binary_data_wo = "+unknown, "binary_data_wo_revision = 1"), may, 3},
		"an empty map":            {main: secret("binary_data_wo = {}", "binary_data_wo_revision = 1")},
		"a map that is not sent":  {main: secret(binary)},
		"made anew":               {main: secret(binary, "binary_data_wo_revision = 1", `metadata { name = "s-${var.v}" }`)},
		"perhaps made anew":       {secret(binary, "binary_data_wo_revision = 1", "metadata { name = "+unknown+" }"), may, 3},
		"certainty comes first":   {secret(second, "binary_data_wo_revision = var.w", "immutable = "+unknown), stuck, 3},

		"a release":             {release(), "set_wo_dropped", 2},
		"with two instances":    {release("count = 2"), "set_wo_dropped", 2},
		"that reuses values":    {main: release("reuse_values = true")},
		"and resets them":       {release("reuse_values = true", "reset_values = true"), "set_wo_dropped", 2},
		"that may reuse values": {release("reuse_values = " + unknown), "set_wo_dropped", 2},
		"that may reset them":   {release("reuse_values = true", "reset_values = "+unknown), "set_wo_dropped", 2},
	} {
		t.Run(name, func(t *testing.T) {
			c.main += `data "x" "y" {}`
			at := fmt.Sprint("main.tf:", c.line)
			report := read(t, folder(t, files{"common.tf": common, "main.tf": c.main}), scan.Options{})
			found := strings.Join(summary(report), "\n")
			for _, reason := range []string{stuck, may, "set_wo_dropped"} {
				if reason == c.want && !strings.Contains(found, at+" "+reason) || reason != c.want && strings.Contains(found, reason) {
					t.Errorf("scan gives %s\nwant %s at %s", found, c.want, at)
				}
			}
			// The other map may have a fault of its own, which withholds the binding.
			drafted, withheld := strings.Contains(found, "a -> v"), strings.Contains(found, "binding_withheld")
			if c.want == stuck && drafted || c.want != stuck && !drafted && !withheld {
				t.Errorf("scan gives %s", found)
			}

			reading, _ := workspace{main: c.main}.read(t)
			bindings := []binding.Settings{{Secret: "kv-prod/a", Counter: ref.Counter{Variable: "v"}}}
			verdicts, warnings := verify.WithWarnings(reading, bindings)
			got, says := outcome(verdicts[0]), verdicts[0].Message
			for _, warning := range warnings[0] {
				got, says = got+" "+string(warning.Reason), warning.Message
			}
			wantEqual(t, strings.TrimSpace(strings.Replace("matches "+c.want, "matches "+stuck, stuck, 1)), got)
			if c.want != "" && !strings.Contains(says, "("+at+")") || strings.Contains(says, canary) {
				t.Errorf("the message is %q, want %s in it", says, at)
			}
		})
	}
}

func TestHazardsInJSON(t *testing.T) {
	named := func(name string) files {
		return files{"s.tf.json": `{"resource": {"kubernetes_secret_v1": {"s": {
			"immutable": true, "metadata": [{"name": "` + name + `"}], "data_wo": {"p": "${` + secretA + `}"}, "data_wo_revision": "${var.v}"}}}}`}
	}
	judge(t, map[string]workspace{
		"a fixed name":            {more: named("s"), want: "cannot_rotate", says: "s.tf.json:2"},
		"named after the counter": {more: named("s-${var.v}"), want: "matches"},
	})
}
