package tfkube

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"example.com/provider/internal/tfconv"
)

var waitField = tfconv.Field{
	Name: "wait", Local: true,
	Description: "What create and update wait for, once `status.observedGeneration` has caught up.",
	Type: tfconv.Nested(&tfconv.Object{Fields: []tfconv.Field{
		{
			Name: "conditions", Wire: "conditions", Description: "Entries that `status.conditions` must have.",
			Type: tfconv.List(tfconv.Nested(&tfconv.Object{Fields: []tfconv.Field{
				{Name: "type", Wire: "type", Type: tfconv.String(), Mode: tfconv.Required, Description: "Such as `Ready`."},
				{Name: "status", Wire: "status", Type: tfconv.String().OneOf("True", "False", "Unknown"), Description: "Without it, `True`."},
			}})),
		},
		{
			Name: "fields", Wire: "fields", Type: tfconv.Map(tfconv.String()),
			Description: "Values by path, such as `{ \"status.phase\" = \"Running\" }`. `*` stands for any value.",
		},
	}}),
}

// goal is the value of the wait attribute.
type goal struct {
	of         *tfconv.Type
	wanted     bool
	conditions []any
	fields     object
}

func (k *Kind) goalIn(values tftypes.Value) goal {
	wire, _ := waitField.Type.Expand(tfconv.Members(values)["wait"])
	wait, wanted := wire.(object)
	conditions, _ := wait["conditions"].([]any)
	return goal{of: k.resourceType(), wanted: wanted, conditions: conditions, fields: child(wait, "fields")}
}

// validate spares the user a whole timeout spent waiting on a typo.
func (g goal) validate(diags *diag.Diagnostics) {
	for _, field := range slices.Sorted(maps.Keys(g.fields)) {
		if unresolved := g.of.Locate(field).Unresolved; unresolved != "" {
			diags.AddAttributeError(path.Root("wait").AtName("fields").AtMapKey(field), "Unknown field to wait for",
				fmt.Sprintf("The object has no %q in the path %q.", unresolved, field))
		}
	}
}

// unmet says what the object still lacks.
func (g goal) unmet(live object) (lacks []string) {
	if isStale(child(live, "status"), live) {
		return []string{"status.observedGeneration is behind metadata.generation"}
	}
	for _, wanted := range g.conditions {
		wanted, _ := wanted.(object)
		if lack := unmetCondition(wanted, live); lack != "" {
			lacks = append(lacks, lack)
		}
	}
	for _, field := range slices.Sorted(maps.Keys(g.fields)) {
		location := g.of.Locate(field)
		value, wanted := location.In(live), g.fields[field]
		actual, isScalar := tfconv.Text(value)
		switch {
		case value == nil:
			lacks = append(lacks, field+" is not set")
		case wanted == "*" || isScalar && wanted == actual:
		case location.Sensitive || !isScalar:
			lacks = append(lacks, field+" has another value")
		default:
			lacks = append(lacks, fmt.Sprintf("%s is %q, not %q", field, actual, wanted))
		}
	}
	return lacks
}

func unmetCondition(wanted, live object) string {
	name, status := wanted["type"], cmp.Or(wanted["status"], any("True"))
	conditions, _ := child(live, "status")["conditions"].([]any)
	for _, condition := range conditions {
		switch condition, _ := condition.(object); {
		case condition["type"] != name:
		case isStale(condition, live):
			return fmt.Sprintf("condition %v is about an earlier generation", name)
		case condition["status"] == status:
			return ""
		default:
			lack := fmt.Sprintf("condition %v is %v, not %v", name, condition["status"], status)
			for _, part := range []string{"reason", "message"} {
				if text, _ := condition[part].(string); text != "" {
					lack += ": " + text
				}
			}
			return lack
		}
	}
	return fmt.Sprintf("condition %v is not reported", name)
}

// isStale tells whether a status or a condition was written for an earlier spec.
func isStale(report, live object) bool {
	observed, says := report["observedGeneration"].(int64)
	return says && observed < wrap(live).GetGeneration()
}

// await gives the object as it was last seen, whether or not it has reached the goal.
func (op *operation) await(ctx context.Context, g goal, stored object) (latest object) {
	if !g.wanted || len(g.unmet(stored)) == 0 {
		return stored
	}
	latest, op.uid = stored, string(wrap(stored).GetUID())
	replaced := false
	err := op.watch(ctx, func(live object) bool {
		if replaced = op.isAnother(live); !replaced {
			latest = live
		}
		return replaced || len(g.unmet(live)) == 0
	})

	var reason string
	switch {
	case replaced || op.isGone(err):
		reason = "it was deleted outside Terraform"
	case err == nil:
		return latest
	case ctx.Err() != nil:
		reason = op.whyEnded(ctx.Err())
	case isUnreachable(err):
		reason = "the API server cannot be reached: " + op.redact(err.Error())
	default:
		reason = strings.TrimSuffix(op.explain(err), ".")
	}
	op.diags.AddAttributeError(path.Root("wait"), fmt.Sprintf("%s did not become ready", op.ref),
		fmt.Sprintf("The object was written and is in the state, but %s. When it was last read:\n\n  - %s",
			reason, op.redact(strings.Join(g.unmet(latest), "\n  - "))))
	return latest
}
