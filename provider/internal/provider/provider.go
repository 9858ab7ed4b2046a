// Package provider lets Terraform manage wobump's bindings, through the API.
//
// It has no rules of its own. The server says what is valid, which spellings mean the same and what
// a binding's id is, so a plan judges a binding exactly as its apply will.
package provider

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Address is the provider's source. Its host is reserved for private use, so that Terraform cannot
// be handed a stranger's provider of this name, and give it the token.
const Address = "wobump.internal/wobump/wobump"

type wobump struct{ version string }

// New returns the provider's constructor.
func New(version string) func() provider.Provider {
	return func() provider.Provider { return wobump{version} }
}

func (w wobump) Metadata(_ context.Context, _ provider.MetadataRequest, res *provider.MetadataResponse) {
	res.TypeName, res.Version = "wobump", w.version
}

func (wobump) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return &bindingResource{} }}
}

func (wobump) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return &bindingsSource{} }}
}

func (wobump) Schema(_ context.Context, _ provider.SchemaRequest, res *provider.SchemaResponse) {
	res.Schema = schema.Schema{
		MarkdownDescription: "This provider lets you declare wobump's bindings in Terraform, next to the workspaces that need them, and read their status.",
		Attributes: map[string]schema.Attribute{
			endpoint.attribute: schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "The server's URL, such as `https://wobump.example.com`. The default is the environment variable `" + endpoint.variable + "`.",
			},
			token.attribute: schema.StringAttribute{
				Optional: true, Sensitive: true,
				MarkdownDescription: "An API token or an Entra access token. The value may be ephemeral. A plan needs the `viewer` role, and an apply needs `admin`. " +
					"The default is the environment variable `" + token.variable + "`.",
			},
		},
	}
}

func (w wobump) Configure(ctx context.Context, req provider.ConfigureRequest, res *provider.ConfigureResponse) {
	var block struct {
		Endpoint types.String `tfsdk:"endpoint"`
		Token    types.String `tfsdk:"token"`
	}
	if res.Diagnostics.Append(req.Config.Get(ctx, &block)...); res.Diagnostics.HasError() {
		return
	}
	address, secret := endpoint.read(block.Endpoint, &res.Diagnostics), token.read(block.Token, &res.Diagnostics)
	if res.Diagnostics.HasError() {
		return
	}
	server := newClient(address, secret, w.version, defaultTransport())
	res.ResourceData, res.DataSourceData = server, server
}

// A setting comes from the provider's block or else from the environment.
type setting struct {
	attribute, variable string
	valid               func(string) bool
	// form completes "It must be".
	form string
}

var (
	endpoint = setting{"endpoint", "WOBUMP_SERVER", validEndpoint, "a URL such as https://wobump.example.com, with no password or query"}
	token    = setting{"token", "WOBUMP_API_TOKEN", validToken, "only the token, on one line"}
)

func validEndpoint(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil && !strings.ContainsAny(text, "?#")
}

func validToken(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// sources says where a user can have set it.
func (s setting) sources() string {
	return fmt.Sprintf("%q in the provider block, or the environment variable %s", s.attribute, s.variable)
}

// read never quotes the value, which may be a credential in the wrong place.
func (s setting) read(inBlock types.String, diags *diag.Diagnostics) string {
	fault := func(summary, format string) {
		diags.AddAttributeError(path.Root(s.attribute), summary+" "+s.attribute, fmt.Sprintf(format, s.attribute, s.variable, s.form))
	}
	text := inBlock.ValueString()
	if inBlock.IsNull() {
		text = os.Getenv(s.variable)
	}
	switch text = strings.TrimSpace(text); {
	case inBlock.IsUnknown():
		fault("Unknown", "The plan needs %[1]q, but its value is not known until the apply. "+
			"First apply the resource that the value comes from, or remove %[1]q from the provider block and set %[2]s.")
	case s.valid(text):
	case !inBlock.IsNull():
		fault("Malformed", "%[1]q in the provider block must be %[3]s. Fix it, or remove it and set %[2]s.")
	case text == "":
		fault("Missing", "Set %[1]q in the provider block, or set the environment variable %[2]s.")
	default:
		fault("Malformed", "The environment variable %[2]s must be %[3]s. Fix it, or set %[1]q in the provider block.")
	}
	return text
}
