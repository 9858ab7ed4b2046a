package provider

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/wobump/wobump/api"
)

// keepsItsHistory reassures someone who has to move a binding out of a file.
const keepsItsHistory = "The binding keeps its id and its history."

// A bindingResource is wobump_binding.
type bindingResource struct{ server *client }

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithModifyPlan
	resource.ResourceWithImportState
} = (*bindingResource)(nil)

// A binding is the resource's plan or state.
type binding struct {
	settings
	ID          types.String `tfsdk:"id"`
	Status      types.String `tfsdk:"status"`
	Reason      types.String `tfsdk:"reason"`
	Message     types.String `tfsdk:"message"`
	Code        types.String `tfsdk:"code"`
	CodeMessage types.String `tfsdk:"code_message"`
	DeliveredAt types.String `tfsdk:"delivered_at"`
}

func stateOf(s settings, b api.Binding) binding {
	return binding{
		settings: s, ID: types.StringValue(b.ID),
		Status: types.StringValue(string(b.Status)), Reason: types.StringValue(b.Reason), Message: types.StringValue(b.Message),
		Code: types.StringValue(string(b.Code)), CodeMessage: types.StringValue(b.CodeMessage), DeliveredAt: types.StringPointerValue(timestamp(b.DeliveredAt)),
	}
}

func (*bindingResource) Metadata(_ context.Context, req resource.MetadataRequest, res *resource.MetadataResponse) {
	res.TypeName = req.ProviderTypeName + "_binding"
}

func (r *bindingResource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.server, _ = req.ProviderData.(*client) // It is nil during terraform validate.
}

func (r *bindingResource) Create(ctx context.Context, req resource.CreateRequest, res *resource.CreateResponse) {
	var plan binding
	if res.Diagnostics.Append(req.Plan.Get(ctx, &plan)...); res.Diagnostics.HasError() {
		return
	}
	created, err := api.Answer[api.Binding](r.server.noRetry.CreateBinding(ctx, plan.request()))
	if err == nil {
		res.Diagnostics.Append(res.State.Set(ctx, stateOf(plan.settings, created))...)
		return
	}
	reportError(&res.Diagnostics, "create the binding", err)
	if found, err := api.Answer[api.Binding](r.server.noRetry.GetBinding(ctx, plan.ID.ValueString())); err == nil && found.Source == api.SourceAPI {
		res.Diagnostics.AddError("The binding already exists", "If no other resource manages the binding, import it with the id "+found.ID+". "+
			"If you have renamed this resource, add a moved block. If Terraform is replacing this resource, remove create_before_destroy.")
	}
}

func (r *bindingResource) Read(ctx context.Context, req resource.ReadRequest, res *resource.ReadResponse) {
	var state binding
	if res.Diagnostics.Append(req.State.Get(ctx, &state)...); res.Diagnostics.HasError() {
		return
	}
	found, err := api.Answer[api.Binding](r.server.GetBinding(ctx, state.ID.ValueString()))
	// A binding from a file can have this id only after ours has been deleted.
	if isNoBinding(err) || err == nil && found.Source != api.SourceAPI {
		res.State.RemoveResource(ctx)
		return
	}
	stored := settingsOf(found.Settings)
	if err == nil {
		stored, err = r.keepSpelling(ctx, stored, state.settings)
	}
	if err != nil {
		reportError(&res.Diagnostics, "read the binding", err)
		return
	}
	res.Diagnostics.Append(res.State.Set(ctx, stateOf(stored, found))...)
}

// keepSpelling returns the stored settings in the user's spelling, so that the server's 1m30s for the user's 90s is no
// drift.
func (r *bindingResource) keepSpelling(ctx context.Context, stored, written settings) (settings, error) {
	if reflect.DeepEqual(stored, written) {
		return stored, nil
	}
	normalized, err := api.Answer[api.ValidBinding](r.server.ValidateBinding(ctx, written.request()))
	if problemOf(err).Status == http.StatusBadRequest {
		// The settings in the state are no longer valid under the server's defaults. The plan reports that; failing
		// here would also block a destroy.
		return stored, nil
	}
	return written.withDrift(settingsOf(normalized.Settings), stored), err
}

func (r *bindingResource) Update(ctx context.Context, req resource.UpdateRequest, res *resource.UpdateResponse) {
	var plan binding
	if res.Diagnostics.Append(req.Plan.Get(ctx, &plan)...); res.Diagnostics.HasError() {
		return
	}
	updated, err := api.Answer[api.Binding](r.server.UpdateBinding(ctx, plan.ID.ValueString(), plan.request()))
	switch {
	case isNoBinding(err):
		res.Diagnostics.AddError("Could not update the binding", "The binding has been deleted from the server. To create it again, run terraform apply without -refresh=false.")
	case err != nil:
		reportError(&res.Diagnostics, "update the binding", err)
	default:
		res.Diagnostics.Append(res.State.Set(ctx, stateOf(plan.settings, updated))...)
	}
}

func (r *bindingResource) Delete(ctx context.Context, req resource.DeleteRequest, res *resource.DeleteResponse) {
	var state binding
	if res.Diagnostics.Append(req.State.Get(ctx, &state)...); res.Diagnostics.HasError() {
		return
	}
	// A conflict means that a binding from a file now has the id, so ours is already gone.
	_, err := api.Answer[struct{}](r.server.DeleteBinding(ctx, state.ID.ValueString()))
	if err != nil && !isNoBinding(err) && problemOf(err).Status != http.StatusConflict {
		reportError(&res.Diagnostics, "delete the binding", err)
	}
}

func (r *bindingResource) ImportState(ctx context.Context, req resource.ImportStateRequest, res *resource.ImportStateResponse) {
	const action = "import the binding"
	id := strings.TrimSpace(req.ID)
	if !strings.HasPrefix(id, "bnd-") {
		res.Diagnostics.AddError("Could not "+action, "This is not a binding's id, which starts with bnd-. "+
			"To find the id, use the data source wobump_bindings, or run: wobump status --all --output json")
		return
	}
	switch found, err := api.Answer[api.Binding](r.server.GetBinding(ctx, id)); {
	case err != nil:
		reportError(&res.Diagnostics, action, err)
	case found.Source != api.SourceAPI:
		res.Diagnostics.AddError("Could not "+action, "The binding comes from a file in the server's configuration, so Terraform cannot import it. "+
			"Remove the binding from that file, and then let Terraform create it. "+keepsItsHistory)
	default:
		res.Diagnostics.Append(res.State.Set(ctx, stateOf(settingsOf(found.Settings), found))...)
	}
}
