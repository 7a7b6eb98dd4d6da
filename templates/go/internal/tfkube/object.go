package tfkube

import (
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"example.com/provider/internal/tfconv"
)

// object is a Kubernetes object in the wire form.
type object = map[string]any

func child(parent object, name string) object {
	child, _ := parent[name].(object)
	return child
}

func wrap(o object) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: o}
}

func (k *Kind) expand(value tftypes.Value, diags *diag.Diagnostics) object {
	wire, problems := k.resourceType().Expand(value)
	diags.Append(problems...)
	expanded, _ := wire.(object)
	return expanded
}

// flatten only warns of a stored value of the wrong type, so that a plan can mend it.
func flatten(t *tfconv.Type, o object, prior tftypes.Value, diags *diag.Diagnostics) tftypes.Value {
	value, problems := t.Flatten(o, prior)
	for _, problem := range problems {
		diags.AddWarning(problem.Summary(), problem.Detail()+" It counts as unset.")
	}
	return value
}

// text is empty for a string that is null, unknown or missing.
func text(value tftypes.Value) (text string) {
	if value.Type() == nil || !value.IsKnown() || value.As(&text) != nil {
		return ""
	}
	return text
}
