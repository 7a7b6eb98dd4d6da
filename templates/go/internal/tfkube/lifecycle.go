package tfkube

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

func (r *kindResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan := req.Plan.Raw
	ctx, op := r.cluster.begin(ctx, "create", r.refIn(plan), plan, &resp.Diagnostics)
	defer op.end()
	desired := r.expand(plan, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}

	body := maps.Clone(desired)
	body["apiVersion"], body["kind"] = r.apiVersion(), r.Kind.Kind
	stored, err := op.create(ctx, body)
	if err != nil {
		op.fail(err)
		return
	}

	resp.State.Raw = r.conclude(ctx, op, plan, stored, stored, resp.Private)
}

func (r *kindResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	prior := req.State.Raw
	ctx, op := r.cluster.begin(ctx, "read", r.refIn(prior), prior, &resp.Diagnostics)
	defer op.end()
	memory := loadMemory(ctx, req.Private, &resp.Diagnostics)

	live, err := op.get(ctx)
	switch {
	case op.isGone(err):
		resp.State.RemoveResource(ctx)
		return
	case errors.Is(err, errUnknownConfig) && !memory.Importing:
		resp.Diagnostics.AddWarning("Object not refreshed", fmt.Sprintf("%s is planned from its last known state: %s.", op.ref, err))
		return
	case err != nil:
		op.fail(err)
		return
	case op.isAnother(live):
		resp.Diagnostics.AddWarning("Object replaced outside Terraform",
			fmt.Sprintf("%s was deleted and created again. This resource manages the new object from now on.", op.ref))
		memory.Seen = nil
	}

	t := r.resourceType()
	if memory.Importing {
		live, prior = visible(live), tftypes.Value{}
		memory.Importing, memory.Foreign = false, foreignKeys(live, r.cluster.manager)
	} else {
		state := r.expand(prior, &resp.Diagnostics)
		live = filterKeys(live, keysOf(state).has)
		if seen := memory.Seen; seen != nil {
			observed := t.Merge(seen, live, state).(object)
			live, memory.Seen = observed, r.seenIfDifferent(observed, live)
		}
	}
	resp.State.Raw = op.identify(flatten(t, live, prior, &resp.Diagnostics))
	memory.save(ctx, resp.Private, &resp.Diagnostics)
}

func (r *kindResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	plan, t := req.Plan.Raw, r.resourceType()
	ctx, op := r.cluster.begin(ctx, "update", r.refIn(req.State.Raw), plan, &resp.Diagnostics)
	defer op.end()
	remembered := loadMemory(ctx, req.Private, &resp.Diagnostics)
	desired := filterKeys(r.expand(plan, &resp.Diagnostics), everyKey)
	before := remembered.owned(r.expand(req.State.Raw, &resp.Diagnostics), desired)
	if resp.Diagnostics.HasError() {
		return
	}

	apply := func(target object) object { return t.Merge(before, desired, target).(object) }
	live, stored, err := op.modify(ctx, apply)
	if err != nil {
		op.fail(err)
		return
	}

	// Only the effect of this write counts as seen. An edit that came between plan and apply is still drift.
	seen := remembered.Seen
	if seen == nil {
		seen = before
	}
	seen = t.Merge(apply(live), stored, apply(seen)).(object)
	resp.State.Raw = r.conclude(ctx, op, plan, stored, seen, resp.Private)
}

// conclude ends a create or an update: it waits for what the plan asks, and remembers what was seen of the object.
// It gives the new state also if the wait fails, as the object exists either way.
func (r *kindResource) conclude(ctx context.Context, op *operation, plan tftypes.Value, stored, seen object, private privateState) tftypes.Value {
	latest := op.await(ctx, r.goalIn(plan), stored)
	state := r.resourceType().Fill(op.identify(plan), latest)
	managed := r.expand(state, op.diags)
	memory{Seen: r.seenIfDifferent(managed, filterKeys(seen, keysOf(managed).has))}.save(ctx, private, op.diags)
	return state
}

func (r *kindResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	ctx, op := r.cluster.begin(ctx, "delete", r.refIn(req.State.Raw), req.State.Raw, &resp.Diagnostics)
	defer op.end()

	switch err := op.delete(ctx); {
	case op.isGone(err):
		return
	case apierrors.IsConflict(err):
		if live, err := op.get(ctx); err == nil && op.isAnother(live) {
			resp.Diagnostics.AddWarning("Another object has this name",
				fmt.Sprintf("%s was deleted and created again outside Terraform. The new object is left alone.", op.ref))
			return
		}
		fallthrough
	case err != nil:
		op.fail(err)
		return
	}

	var finalizers []string
	err := op.watch(ctx, func(live object) bool {
		finalizers = wrap(live).GetFinalizers()
		return op.isAnother(live)
	})
	if err != nil && ctx.Err() != nil && len(finalizers) > 0 {
		resp.Diagnostics.AddError(fmt.Sprintf("%s is still being deleted", op.ref),
			fmt.Sprintf("It waits for these finalizers: %s. Their controllers must run and finish their work; %s.",
				strings.Join(finalizers, ", "), op.whyEnded(ctx.Err())))
	} else if err != nil && !op.isGone(err) {
		op.fail(err)
	}
}
