package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/wobump/wobump/api"
)

// idArguments are the arguments from which a binding's id follows.
var idArguments = []string{"secret", "workspace", "variable", "key"}

// placeholders are sent for validation in place of required arguments that are not known yet.
var placeholders = map[string]string{"secret": "unknown/unknown", "workspace": "unknown", "variable": "unknown"}

// ModifyPlan has the server validate a binding that changes, and replaces it if it will have another id.
func (r *bindingResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, res *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() || req.Plan.Raw.Equal(req.State.Raw) {
		return
	}
	known, unknown := knownSettings(ctx, req.Config, &res.Diagnostics)
	if res.Diagnostics.HasError() {
		return
	}
	valid, err := api.Answer[api.ValidBinding](r.server.ValidateBinding(ctx, known.request()))
	if err != nil {
		reportError(&res.Diagnostics, "validate the binding", err)
		return
	}
	id := types.StringValue(valid.ID)
	if slices.ContainsFunc(idArguments, func(name string) bool { return unknown[name] }) {
		id = types.StringUnknown()
	}
	var before types.String
	res.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("id"), &before)...)
	res.Diagnostics.Append(res.Plan.SetAttribute(ctx, path.Root("id"), id)...)
	switch {
	case before.IsNull() && !id.IsUnknown():
		// This is only a warning, since the file may change before the apply. An error of the call is ignored, because
		// Create would meet it too.
		if found, _ := api.Answer[api.Binding](r.server.GetBinding(ctx, valid.ID)); found.Source == api.SourceFile {
			res.Diagnostics.AddWarning("A file already declares this binding",
				"The apply will fail while the binding is in the server's configuration files. Remove it from there first. "+keepsItsHistory)
		}
	case !before.IsNull() && !before.Equal(id):
		// List them all: Terraform ignores those whose value has not changed.
		for _, name := range idArguments {
			res.RequiresReplace.Append(path.Root(name))
		}
	}
}

// knownSettings returns the settings with each unknown argument left out or replaced by a placeholder, and the names
// of those arguments. They are validated during the apply, when Terraform plans once more.
func knownSettings(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) (settings, map[string]bool) {
	unknown := map[string]bool{}
	var err error
	config.Raw, err = tftypes.Transform(config.Raw, func(at *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
		name, isArgument := at.LastStep().(tftypes.AttributeName)
		if !isArgument || len(at.Steps()) > 1 || value.IsFullyKnown() {
			return value, nil
		}
		unknown[string(name)] = true
		if text, required := placeholders[string(name)]; required {
			return tftypes.NewValue(tftypes.String, text), nil
		}
		return tftypes.NewValue(value.Type(), nil), nil
	})
	if err != nil {
		diags.AddError("Could not read the binding's arguments", err.Error())
		return settings{}, nil
	}
	var known binding
	diags.Append(config.Get(ctx, &known)...)
	// targeted = "always" requires resources, which cannot be checked while either is unknown.
	if unknown["resources"] || unknown["targeted"] {
		known.Targeted = new(api.TargetedNever)
	}
	return known.settings, unknown
}
