package tfkube

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"example.com/provider/internal/tfconv"
)

// kindResource manages the objects of one kind.
type kindResource struct {
	*Kind
	provider string
	cluster  *cluster
}

var (
	_ resource.ResourceWithConfigure      = (*kindResource)(nil)
	_ resource.ResourceWithImportState    = (*kindResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*kindResource)(nil)
	_ resource.ResourceWithMoveState      = (*kindResource)(nil)
	_ resource.ResourceWithValidateConfig = (*kindResource)(nil)
)

func (r *kindResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.TypeName(r.provider)
}

func (r *kindResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: r.Description,
		DeprecationMessage:  r.Deprecation,
		Attributes:          r.resourceType().Object.ResourceAttributes(),
	}
}

func (r *kindResource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.cluster, _ = req.ProviderData.(*cluster)
}

func (r *kindResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	resp.Diagnostics.Append(r.resourceType().Validate(req.Config.Raw, path.Empty())...)
	config := tfconv.Members(req.Config.Raw)
	for _, field := range []tfconv.Field{waitField, timeoutsField} {
		resp.Diagnostics.Append(field.Type.Validate(config[field.Name], path.Root(field.Name))...)
	}
	r.goalIn(req.Config.Raw).validate(&resp.Diagnostics)
}

// ModifyPlan calls no server, so the cluster need not exist yet.
func (r *kindResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	prior := req.State.Raw
	if prior.IsNull() || req.Plan.Raw.IsNull() || req.Plan.Raw.Equal(prior) {
		return
	}
	t := r.resourceType()
	plan := t.Settle(req.Config.Raw, req.Plan.Raw, prior)
	if memory := loadMemory(ctx, req.Private, &resp.Diagnostics); memory.Foreign != nil {
		plan = r.spareForeignKeys(memory, plan, prior, &resp.Diagnostics)
	}
	if !plan.Equal(prior) {
		resp.RequiresReplace = t.Replacements(prior, plan)
		plan = r.markUnknown(plan)
	}
	resp.Plan.Raw = plan
}

// spareForeignKeys keeps the labels and annotations that an import found from being a diff on their own.
func (r *kindResource) spareForeignKeys(m memory, plan, prior tftypes.Value, diags *diag.Diagnostics) tftypes.Value {
	t, state, planned := r.resourceType(), r.expand(prior, diags), r.expand(plan, diags)
	if !tfconv.Members(plan)["metadata"].IsFullyKnown() || t.Equivalent(m.owned(state, planned), state) {
		return plan
	}
	unchanged := tfconv.With(plan, "metadata", tfconv.Members(prior)["metadata"])
	if unchanged.Equal(prior) && t.Equivalent(m.owned(state, planned), planned) {
		return prior
	}
	diags.AddAttributeWarning(path.Root("metadata"), "Imported labels and annotations stay on the object",
		"The plan shows those that others set as removed, but they only leave the state.")
	return plan
}

// markUnknown marks as unknown what an update can change on the server.
func (r *kindResource) markUnknown(plan tftypes.Value) tftypes.Value {
	if metadata := tfconv.Members(plan)["metadata"]; metadata.IsKnown() {
		generation := tftypes.NewValue(tftypes.Number, tftypes.UnknownValue)
		plan = tfconv.With(plan, "metadata", tfconv.With(metadata, "generation", generation))
	}
	for _, field := range r.Root.Fields {
		if field.Mode == tfconv.ReadOnly {
			plan = tfconv.With(plan, field.Name, tftypes.NewValue(field.Type.ValueType(), tftypes.UnknownValue))
		}
	}
	return plan
}
