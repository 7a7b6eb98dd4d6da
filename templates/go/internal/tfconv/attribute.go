package tfconv

import (
	"context"
	"errors"

	datasource "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

// ResourceAttribute is an optional attribute that holds the object. It validates all that is inside, and replaces the
// resource when an immutable field changes.
func (o *Object) ResourceAttribute(description string) schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{
		Optional:            true,
		MarkdownDescription: description,
		Attributes:          o.ResourceAttributes(),
		Validators:          []validator.Object{o.Validator()},
		PlanModifiers:       []planmodifier.Object{replacer{"Changing an immutable field replaces the object.", Nested(o)}},
	}
}

// DataSourceAttribute is a computed attribute that holds the object.
func (o *Object) DataSourceAttribute(description string) datasource.SingleNestedAttribute {
	return datasource.SingleNestedAttribute{Computed: true, MarkdownDescription: description, Attributes: o.DataSourceAttributes()}
}

// Validator is Validate for the attribute that holds the object.
func (o *Object) Validator() validator.Object {
	return objectValidator{"The value is within the limits of the API.", Nested(o)}
}

// description is what the framework asks of every validator and plan modifier.
type description string

func (d description) Description(context.Context) string         { return string(d) }
func (d description) MarkdownDescription(context.Context) string { return string(d) }

type objectValidator struct {
	description
	t *Type
}

func (v objectValidator) ValidateObject(ctx context.Context, req validator.ObjectRequest, resp *validator.ObjectResponse) {
	value, err := req.ConfigValue.ToTerraformValue(ctx)
	if err != nil {
		resp.Diagnostics.AddAttributeError(req.Path, "Unreadable value", err.Error())
		return
	}
	resp.Diagnostics.Append(v.t.Validate(value, req.Path)...)
}

// replacer is Replacements for the attribute that holds the object.
type replacer struct {
	description
	t *Type
}

func (r replacer) PlanModifyObject(ctx context.Context, req planmodifier.ObjectRequest, resp *planmodifier.ObjectResponse) {
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	prior, priorErr := req.StateValue.ToTerraformValue(ctx)
	plan, planErr := req.PlanValue.ToTerraformValue(ctx)
	if err := errors.Join(priorErr, planErr); err != nil {
		resp.Diagnostics.AddAttributeError(req.Path, "Unreadable value", err.Error())
		return
	}
	resp.RequiresReplace = len(r.t.Replacements(prior, plan)) > 0
}
