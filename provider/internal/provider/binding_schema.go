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
	aboutID      = "The binding's id, which follows from its secret, workspace and counter."
	aboutStatus  = "`behind`, `broken`, `unknown`, `current` or `adopted`."
	aboutReason  = "A stable code for why it has that status, or empty."
	aboutMessage = "What is happening and what to do, or empty."

	aboutCode        = "Whether the workspace's code bears the binding out: `matches`, `differs` or `unread`."
	aboutCodeMessage = "The file and line that `code` goes by, or why it is unread."
	aboutDeliveredAt = "When a run sent the version that the binding adopted, in RFC 3339; null unless the workspace's runs show that one did."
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
		MarkdownDescription: "When this secret changes, raise this counter in this workspace. " +
			"What is left out follows the server's `defaults`, and a duration is such as `90s` or `7d`.\n\n" +
			"Creating it starts no run. If no run has sent the secret's newest version, it is `behind` until somebody rotates it. " +
			"Another secret, workspace or counter replaces it, and so does one that is unknown at plan time. The URL for the same secret or workspace does not.\n\n" +
			"There is only one of each binding, and one producer for a secret. So rename a resource with a `moved` block, " +
			"move `renew` between two resources in two applies, and do not use `create_before_destroy`.",
		Attributes: map[string]schema.Attribute{
			"secret":        required("The Key Vault secret, as `vault/name` or as its URL, such as a `versionless_id`."),
			"workspace":     required("The workspace: its name, `organization/name`, `ws-` id or URL."),
			"variable":      required("The Terraform variable that holds the counter, without `TF_VAR_`."),
			"key":           list("The keys that lead to the counter in a map or object variable, such as `[\"api\"]`.", listvalidator.SizeAtLeast(1)),
			"attribute":     text("The version attribute, where a provider does not name it `*_wo_version` or `*_wo_revision`."),
			"resources":     list("The addresses where the counter must land, all of them. With none, anywhere will do."),
			"allow_changes": list("The addresses that may be updated in place along with the rotation."),
			"allow_replace": list("The addresses that may be replaced along with the rotation."),
			"renew": schema.SingleNestedAttribute{
				Optional:            true,
				MarkdownDescription: "Makes the binding its secret's producer: its workspace writes the secret. `{}` renews by hand only.",
				Attributes: map[string]schema.Attribute{
					"every":         text("Renew when the newest version is this old."),
					"before_expiry": text("Renew this long before the newest version expires."),
					"windows":       list("When a scheduled renewal may start, such as `Mon-Fri 09:00-16:00 Europe/Berlin`.", listvalidator.SizeAtLeast(1)),
				},
			},
			"apply": text("When a run is applied unattended: `guarded` if its plan holds only the rotation, `manual` never, or `always`.",
				stringvalidator.OneOf(string(api.ApplyGuarded), string(api.ApplyManual), string(api.ApplyAlways))),
			"targeted": text("When a run is limited to the rotation's addresses: `never`, `on_drift`, or `always`, which needs `resources`.",
				stringvalidator.OneOf(string(api.TargetedNever), string(api.TargetedOnDrift), string(api.TargetedAlways))),
			"debounce":              text("Quiet time in the workspace before its run."),
			"hold_timeout":          text("How long a held run waits for a person before it is discarded."),
			"retries":               count("How many new runs follow one that errored.", 0),
			"retry_delay":           text("The wait before the first retry. Each later one waits four times longer."),
			"max_rotations_per_day": count("The loop breaker: how many rotations it may have in any 24 hours.", 1),
			"verify_code":           schema.BoolAttribute{Optional: true, MarkdownDescription: "If `false`, what the workspace's code seems to say never blocks the binding."},

			"id":      computed(aboutID),
			"status":  computed(aboutStatus + " A new binding is `unknown` until its secret has been listed, which the next plan shows."),
			"reason":  computed(aboutReason),
			"message": computed(aboutMessage),

			"code":         computed(aboutCode + " A new binding is `unread` until the code has been read."),
			"code_message": computed(aboutCodeMessage),
			"delivered_at": computed(aboutDeliveredAt),
		},
	}
}
