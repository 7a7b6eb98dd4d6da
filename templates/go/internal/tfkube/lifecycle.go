package tfkube

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// establishing is how long a create waits for a CRD that was installed a moment ago.
const establishing = 3 * time.Second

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
	var stored object
	started := time.Now()
	err := poll(ctx, func() (done bool, err error) {
		if stored, err = op.post(ctx, body); isUnserved(err) && time.Since(started) < establishing {
			return false, nil
		}
		return true, err
	})
	if err != nil {
		op.fail(err)
		return
	}

	r.conclude(ctx, op, plan, stored, &resp.State)
	state := r.expand(resp.State.Raw, &resp.Diagnostics)
	memory{Seen: r.seenBeside(state, keeping(stored, keysOf(state).has))}.save(ctx, resp.Private, &resp.Diagnostics)
}

func (r *kindResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	prior := req.State.Raw
	ctx, op := r.cluster.begin(ctx, "read", r.refIn(prior), prior, &resp.Diagnostics)
	defer op.end()
	memory := recall(ctx, req.Private, &resp.Diagnostics)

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
		live = keeping(live, keysOf(state).has)
		if seen := memory.Seen; seen != nil {
			observed := t.Merge(seen, live, state).(object)
			live, memory.Seen = observed, r.seenBeside(observed, live)
		}
	}
	resp.State.Raw = op.identify(flatten(t, live, prior, &resp.Diagnostics))
	memory.save(ctx, resp.Private, &resp.Diagnostics)
}

func (r *kindResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	plan, t := req.Plan.Raw, r.resourceType()
	ctx, op := r.cluster.begin(ctx, "update", r.refIn(req.State.Raw), plan, &resp.Diagnostics)
	defer op.end()
	remembered := recall(ctx, req.Private, &resp.Diagnostics)
	desired := keeping(r.expand(plan, &resp.Diagnostics), everyKey)
	before := remembered.owned(r.expand(req.State.Raw, &resp.Diagnostics), desired)
	if resp.Diagnostics.HasError() {
		return
	}

	var live, stored object
	err := poll(ctx, func() (done bool, err error) {
		if live, err = op.get(ctx); err != nil {
			return true, err
		}
		if op.isAnother(live) {
			return true, errAnotherObject
		}
		if stored = t.Merge(before, desired, live).(object); reflect.DeepEqual(stored, live) {
			return true, nil
		}
		if stored, err = op.put(ctx, stored); apierrors.IsConflict(err) {
			return false, nil
		}
		return true, err
	})
	if err != nil {
		op.fail(err)
		return
	}

	r.conclude(ctx, op, plan, stored, &resp.State)
	// Only the effect of this write counts as seen. An edit that came between plan and apply is still drift.
	seen := remembered.Seen
	if seen == nil {
		seen = before
	}
	seen = t.Merge(before, desired, seen).(object)
	seen = t.Merge(t.Merge(before, desired, live), stored, seen).(object)
	state := r.expand(resp.State.Raw, &resp.Diagnostics)
	memory{Seen: r.seenBeside(state, keeping(seen, keysOf(state).has))}.save(ctx, resp.Private, &resp.Diagnostics)
}

// conclude waits for what the plan asks, and sets the state also if that fails: the object exists either way.
func (r *kindResource) conclude(ctx context.Context, op *operation, plan tftypes.Value, stored object, state *tfsdk.State) {
	latest := op.await(ctx, r.goalIn(plan), stored)
	state.Raw = r.resourceType().Fill(op.identify(plan), latest)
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
