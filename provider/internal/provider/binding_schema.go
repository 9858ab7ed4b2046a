package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/wobump/wobump/api"
)

// These descriptions are shared by the resource and the data source.
const (
	aboutID      = "The binding's id. The server computes it from the secret, the workspace and the counter."
	aboutStatus  = "The binding's status: `behind`, `broken`, `unknown`, `current` or `adopted`."
	aboutReason  = "A stable code that says why the binding has this status. It can be empty."
	aboutMessage = "What is happening, and what to do. It can be empty."

	aboutCode        = "Whether the workspace's Terraform code sends this secret with this counter: `matches`, `differs` or `unread`."
	aboutCodeMessage = "The file and line that decided `code`, or why wobump could not read the code."
	aboutDeliveredAt = "When a run sent the secret version that was the newest when the binding was added, in RFC 3339. It is null if wobump found no such run."
)

// Schema checks only what terraform validate can without a server. ModifyPlan has the server check the rest.
func (*bindingResource) Schema(_ context.Context, _ resource.SchemaRequest, res *resource.SchemaResponse) {
	required := func(description string) schema.Attribute {
		return schema.StringAttribute{Required: true, MarkdownDescription: description}
	}
	computed := func(description string) schema.Attribute {
		return schema.StringAttribute{Computed: true, MarkdownDescription: description}
	}
	text := func(description string, checks ...validator.String) schema.Attribute {
		return schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: checks}
	}
	list := func(description string, checks ...validator.List) schema.Attribute {
		return schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: description, Validators: append(checks, listvalidator.NoNullValues())}
	}
	count := func(description string, least int64) schema.Attribute {
		return schema.Int64Attribute{Optional: true, MarkdownDescription: description, Validators: []validator.Int64{int64validator.AtLeast(least)}}
	}
	res.Schema = schema.Schema{
		MarkdownDescription: "A binding tells wobump: when this secret changes, raise this counter in this workspace. " +
			"A setting that you leave out comes from the server's `defaults`. Write a duration like `90s` or `7d`.\n\n" +
			"Creating a binding starts no run. If no run has sent the secret's newest version, the binding is `behind` until you run `wobump rotate`.\n\n" +
			"Terraform replaces the binding if you change its secret, workspace or counter, or if one of them is unknown at plan time. " +
			"Writing the same secret or workspace as a URL does not replace it.\n\n" +
			"The server refuses a second copy of a binding, and a second producer for a secret. So do not use `create_before_destroy`. " +
			"To rename a resource, use a `moved` block. To move `renew` to another resource, remove it in one apply and add it in the next.",
		Attributes: map[string]schema.Attribute{
			"secret":        required("The Key Vault secret, as `vault/name` or as its URL, such as a `versionless_id`."),
			"workspace":     required("The workspace: its name, `organization/name`, `ws-` id or URL."),
			"variable":      required("The Terraform variable that holds the counter, without `TF_VAR_`."),
			"key":           list("The keys that lead to the counter in a map or object variable, such as `[\"api\"]`.", listvalidator.SizeAtLeast(1)),
			"attribute":     text("The name of the argument that takes the counter. Set it only if the name does not end in `_wo_version` or `_wo_revision`."),
			"resources":     list("The addresses of the resources that must get the secret. The rotation succeeds only if all of them do. Without this list, any one resource is enough."),
			"allow_changes": list("The addresses of resources that the rotation's run may also update in place."),
			"allow_replace": list("The addresses of resources that the rotation's run may also replace."),
			"renew": schema.SingleNestedAttribute{
				Optional:            true,
				MarkdownDescription: "Makes this binding the secret's producer, which means that its workspace writes the secret. With `{}`, the secret is renewed only when you run `wobump rotate`.",
				Attributes: map[string]schema.Attribute{
					"every":         text("Renew when the newest version is this old."),
					"before_expiry": text("Renew this long before the newest version expires."),
					"windows":       list("When a scheduled renewal may start, such as `Mon-Fri 09:00-16:00 Europe/Berlin`.", listvalidator.SizeAtLeast(1)),
				},
			},
			"apply": text("When wobump applies a run by itself. `guarded`: only if the plan has nothing but the rotation. `manual`: never. `always`: even if the plan has other changes.",
				stringvalidator.OneOf(string(api.ApplyGuarded), string(api.ApplyManual), string(api.ApplyAlways))),
			"targeted": text("When wobump limits a run to the rotation's resources with `-target`: `never`, `on_drift` (after a plan has shown other changes) or `always`. `always` needs `resources`.",
				stringvalidator.OneOf(string(api.TargetedNever), string(api.TargetedOnDrift), string(api.TargetedAlways))),
			"debounce":              text("How long wobump waits for more changes in the workspace before it starts a run."),
			"hold_timeout":          text("How long a held run waits for a person before wobump discards it."),
			"retries":               count("How many more runs wobump starts after a run has errored.", 0),
			"retry_delay":           text("The wait before the first retry. Each later retry waits four times longer."),
			"max_rotations_per_day": count("The most rotations that the binding may have in any 24 hours. This limit stops a loop.", 1),
			"verify_code":           schema.BoolAttribute{Optional: true, MarkdownDescription: "If `false`, wobump does not block the binding when the workspace's code seems to contradict it."},

			"id":      computed(aboutID),
			"status":  computed(aboutStatus + " A new binding is `unknown` until wobump has checked its secret in the vault. The next plan updates the status."),
			"reason":  computed(aboutReason),
			"message": computed(aboutMessage),

			"code":         computed(aboutCode + " A new binding is `unread` until wobump has read the code."),
			"code_message": computed(aboutCodeMessage),
			"delivered_at": computed(aboutDeliveredAt),
		},
	}
}
