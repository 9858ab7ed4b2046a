package provider

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/wobump/wobump/api"
)

// pageSize is the most that the API allows.
const pageSize = 500

// A bindingsSource is wobump_bindings.
type bindingsSource struct{ server *client }

var _ datasource.DataSourceWithConfigure = (*bindingsSource)(nil)

// A bindingsState is the data source's state.
type bindingsState struct {
	Secret    *string         `tfsdk:"secret"`
	Workspace *string         `tfsdk:"workspace"`
	Status    []api.Status    `tfsdk:"status"`
	Bindings  []listedBinding `tfsdk:"bindings"`
}

type listedBinding struct {
	ID           string     `tfsdk:"id"`
	Source       api.Source `tfsdk:"source"`
	Secret       string     `tfsdk:"secret"`
	Workspace    string     `tfsdk:"workspace"`
	WorkspaceID  string     `tfsdk:"workspace_id"`
	Variable     string     `tfsdk:"variable"`
	Key          []string   `tfsdk:"key"`
	Producer     bool       `tfsdk:"producer"`
	RenewalDueAt *string    `tfsdk:"renewal_due_at"`
	Status       api.Status `tfsdk:"status"`
	Since        *string    `tfsdk:"since"`
	Reason       string     `tfsdk:"reason"`
	Message      string     `tfsdk:"message"`
	RotationID   string     `tfsdk:"rotation_id"`
	Code         api.Code   `tfsdk:"code"`
	CodeMessage  string     `tfsdk:"code_message"`
	DeliveredAt  *string    `tfsdk:"delivered_at"`
	MissedCount  int        `tfsdk:"missed_count"`
	OutOfScope   int        `tfsdk:"out_of_scope"`
}

func (*bindingsSource) Metadata(_ context.Context, req datasource.MetadataRequest, res *datasource.MetadataResponse) {
	res.TypeName = req.ProviderTypeName + "_bindings"
}

func (d *bindingsSource) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.server, _ = req.ProviderData.(*client) // It is nil during terraform validate.
}

func (*bindingsSource) Schema(_ context.Context, _ datasource.SchemaRequest, res *datasource.SchemaResponse) {
	text := func(description string) schema.Attribute {
		return schema.StringAttribute{Computed: true, MarkdownDescription: description}
	}
	isStatus := stringvalidator.OneOf(string(api.StatusBehind), string(api.StatusBroken), string(api.StatusUnknown), string(api.StatusCurrent), string(api.StatusAdopted))
	res.Schema = schema.Schema{
		MarkdownDescription: "Lists bindings with their status, including the bindings in the server's files. " +
			"A token that is limited to some workspaces gets only their bindings. If no binding matches, the list is empty.",
		Attributes: map[string]schema.Attribute{
			"secret":    schema.StringAttribute{Optional: true, MarkdownDescription: "List only the bindings of this secret: `vault/name`, or its URL."},
			"workspace": schema.StringAttribute{Optional: true, MarkdownDescription: "List only the bindings of this workspace: its name, `organization/name`, `ws-` id or URL."},
			"status": schema.SetAttribute{
				Optional: true, ElementType: types.StringType, MarkdownDescription: "List only the bindings with one of these statuses.",
				Validators: []validator.Set{setvalidator.SizeAtLeast(1), setvalidator.NoNullValues(), setvalidator.ValueStringsAre(isStatus)},
			},
			"bindings": schema.ListNestedAttribute{
				Computed: true, MarkdownDescription: "The bindings that match, sorted by secret.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"id":             text(aboutID),
					"source":         text("Where the binding is declared: `file` or `api`."),
					"secret":         text("The secret, as `vault/name` in lower case."),
					"workspace":      text("The workspace's name or `ws-` id, as written in the binding. Outside the server's first organization, it starts with `organization/`."),
					"workspace_id":   text("The workspace's `ws-` id. It is empty until wobump has found the workspace."),
					"variable":       text("The variable that holds the counter."),
					"key":            schema.ListAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "The keys that lead to the counter in that variable."},
					"producer":       schema.BoolAttribute{Computed: true, MarkdownDescription: "Whether the binding's workspace writes the secret."},
					"renewal_due_at": text("When a producer's secret is due for renewal, in RFC 3339. The time can be in the past. It is null if there is no such time."),
					"status":         text(aboutStatus),
					"since":          text("When the binding got its `reason`, in RFC 3339, or null. If the binding is behind, this is the time of the oldest change that has not landed."),
					"reason":         text(aboutReason),
					"message":        text(aboutMessage),
					"rotation_id":    text("The id of the rotation that `reason` is about. It can be empty."),
					"code":           text(aboutCode),
					"code_message":   text(aboutCodeMessage),
					"delivered_at":   text(aboutDeliveredAt),
					"missed_count":   schema.Int64Attribute{Computed: true, MarkdownDescription: "How many places use this secret without a binding. They keep the old value when the secret changes."},
					"out_of_scope":   schema.Int64Attribute{Computed: true, MarkdownDescription: "How many bindings and missed uses of this secret are in workspaces that the token cannot see."},
				}},
			},
		},
	}
}

func (d *bindingsSource) Read(ctx context.Context, req datasource.ReadRequest, res *datasource.ReadResponse) {
	var state bindingsState
	if res.Diagnostics.Append(req.Config.Get(ctx, &state)...); res.Diagnostics.HasError() {
		return
	}
	state.Bindings = []listedBinding{}
	params := api.ListBindingsParams{Secret: state.Secret, Workspace: state.Workspace, Status: state.Status, Limit: new(pageSize)}
	for more := true; more; more = params.Cursor != nil {
		page, err := api.Answer[api.BindingPage](d.server.ListBindings(ctx, &params))
		if err != nil {
			reportError(&res.Diagnostics, "list the bindings", err)
			return
		}
		for _, b := range page.Bindings {
			state.Bindings = append(state.Bindings, listedBinding{
				ID: b.ID, Source: b.Source, Secret: b.Secret, Workspace: b.Workspace, WorkspaceID: b.WorkspaceID, Variable: b.Variable, Key: b.Key,
				Producer: b.Producer, RenewalDueAt: timestamp(b.RenewalDueAt),
				Status: b.Status, Since: timestamp(b.Since), Reason: b.Reason, Message: b.Message, RotationID: b.RotationID,
				Code: b.Code, CodeMessage: b.CodeMessage, DeliveredAt: timestamp(b.DeliveredAt), MissedCount: b.MissedCount, OutOfScope: b.OutOfScope,
			})
		}
		params.Cursor = page.NextCursor
	}
	res.Diagnostics.Append(res.State.Set(ctx, state)...)
}

func timestamp(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Format(time.RFC3339))
}
