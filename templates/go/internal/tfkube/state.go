package tfkube

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"example.com/provider/internal/tfconv"
)

func (r *kindResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	attributes, parts := strings.Split(r.idForm(), "/"), strings.Split(req.ID, "/")
	if len(parts) != len(attributes) || slices.Contains(parts, "") {
		resp.Diagnostics.AddError("Invalid import ID", fmt.Sprintf("The ID of a %s is %q, not %q.", r.Kind.Kind, r.idForm(), req.ID))
		return
	}
	for i, attribute := range attributes {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("metadata").AtName(attribute), parts[i])...)
	}
	memory{Importing: true}.save(ctx, resp.Private, &resp.Diagnostics)
}

// MoveState takes the state of any other version of the kind, also of one that the provider no longer has.
func (r *kindResource) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{{StateMover: r.moveFromVersion}}
}

func (r *kindResource) moveFromVersion(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
	version, sameKind := strings.CutPrefix(req.SourceTypeName, r.provider+"_"+r.Name+"_")
	if !sameKind || strings.Contains(version, "_") {
		return
	}
	state, err := r.salvage(req.SourceRawState)
	if err == nil {
		resp.TargetState.Raw, err = state.Unmarshal(r.resourceType().ValueType())
	}
	if err != nil {
		resp.Diagnostics.AddError("Unreadable state", err.Error())
		return
	}
	// What was seen of the object has the other version's shape.
	memory{Foreign: loadMemory(ctx, req.SourcePrivate, &resp.Diagnostics).Foreign}.save(ctx, resp.TargetPrivate, &resp.Diagnostics)
}

// salvage fits the state of another version of the kind, or of another build of the provider, to this one.
func (k *Kind) salvage(state *tfprotov6.RawState) (*tfprotov6.RawState, error) {
	saved, err := tfconv.DecodeJSON(string(state.JSON))
	if err != nil {
		return nil, err
	}
	fitted, err := json.Marshal(k.resourceType().Salvage(saved))
	return &tfprotov6.RawState{JSON: fitted}, err
}
