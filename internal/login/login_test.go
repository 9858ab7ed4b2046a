package login

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestToken(t *testing.T) {
	const loggedIn = `{"credentials": {"App.Terraform.io:443": {"token": "from-file"}, "tfe.example:8443": {"token": "with-port"}}}`
	for name, tt := range map[string]struct {
		host, environ, file string
		want, wantErr       string
	}{
		"TFE_TOKEN comes first":          {host: "app.terraform.io", environ: "TF_TOKEN_app_terraform_io=b TFE_TOKEN=a", file: loggedIn, want: "a"},
		"then the host's variable":       {host: "app.terraform.io", environ: "TF_TOKEN_app_terraform_io=b", file: loggedIn, want: "b"},
		"then the file":                  {host: "app.terraform.io", file: loggedIn, want: "from-file"},
		"an empty variable is not set":   {host: "app.terraform.io", environ: "TFE_TOKEN= TF_TOKEN_app_terraform_io=", file: loggedIn, want: "from-file"},
		"capitals":                       {host: "app.terraform.io", environ: "TF_TOKEN_APP_TERRAFORM_IO=b", want: "b"},
		"two underscores are a hyphen":   {host: "my-tfe.example", environ: "TF_TOKEN_my__tfe_example=b", want: "b"},
		"hyphens and dots as they are":   {host: "my-tfe.example", environ: "TF_TOKEN_my-tfe.example=b", want: "b"},
		"Punycode":                       {host: "café.example", environ: "TF_TOKEN_xn____caf__dma_example=b", want: "b"},
		"a port":                         {host: "tfe.example:8443", file: loggedIn, want: "with-port"},
		"one underscore is no hyphen":    {host: "my-tfe.example", environ: "TF_TOKEN_my_tfe_example=b", wantErr: "there is no token for my-tfe.example"},
		"another host's":                 {host: "app.eu.terraform.io", environ: "TF_TOKEN_app_terraform_io=b", file: loggedIn, wantErr: "there is no token"},
		"a host that only starts alike":  {host: "app.terraform.io.example", environ: "TF_TOKEN_app_terraform_io=b", file: loggedIn, wantErr: "there is no token"},
		"another port's":                 {host: "tfe.example", file: loggedIn, wantErr: "there is no token"},
		"a variable is for the port 443": {host: "app.terraform.io:8443", environ: "TF_TOKEN_app_terraform_io=b", wantErr: "there is no token"},
		"no home folder":                 {host: "app.terraform.io", environ: "HOME= APPDATA=", wantErr: "run terraform login app.terraform.io"},
		"a broken file":                  {host: "app.terraform.io", file: `{"credentials": planted`, wantErr: "it is not the JSON that terraform login writes"},
		"a broken file that is not read": {host: "app.terraform.io", environ: "TFE_TOKEN=a", file: "{", want: "a"},
		"an entry without a token":       {host: "app.terraform.io", file: `{"credentials": {"app.terraform.io": {}}}`, wantErr: "it is empty"},
		"two lines":                      {host: "app.terraform.io", environ: "TFE_TOKEN=planted\nmore", wantErr: "TFE_TOKEN: it is not a single line"},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			environ := append([]string{"HOME=" + home, "APPDATA=" + home}, strings.Split(tt.environ, " ")...)
			if tt.file != "" {
				write(t, credentialsFile(variablesOf(environ), runtime.GOOS), tt.file)
			}
			token, err := Token(tt.host, environ)
			if tt.wantErr != "" {
				if err == nil || !strings.Contains(err.Error(), tt.wantErr) || strings.Contains(err.Error(), "planted") {
					t.Errorf("got %v and the error %v, want the error %q", token, err, tt.wantErr)
				}
			} else if got, _ := token.Value(); got != tt.want {
				t.Errorf("got %q and the error %v, want %q", got, err, tt.want)
			}
		})
	}
}

func TestCredentialsFile(t *testing.T) {
	variables := map[string]string{"HOME": "home", "APPDATA": "roaming"}
	for system, want := range map[string]string{"linux": "home/.terraform.d/credentials.tfrc.json", "windows": "roaming/terraform.d/credentials.tfrc.json"} {
		if got := filepath.ToSlash(credentialsFile(variables, system)); got != want {
			t.Errorf("%s: got %s, want %s", system, got, want)
		}
		if got := credentialsFile(nil, system); got != "" {
			t.Errorf("%s without a home folder: got %s", system, got)
		}
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
