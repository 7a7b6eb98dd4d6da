package tfkube

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"example.com/provider/internal/tfconv"
)

// ref names one object of a kind.
type ref struct {
	kind                 *Kind
	namespace, name, uid string
}

// refIn reads a plan, a state or a data source's configuration.
func (k *Kind) refIn(value tftypes.Value) ref {
	metadata := tfconv.Members(tfconv.Members(value)["metadata"])
	r := ref{kind: k, namespace: text(metadata["namespace"]), name: text(metadata["name"]), uid: text(metadata["uid"])}
	if k.Namespaced && r.namespace == "" {
		r.namespace = defaultNamespace
	}
	return r
}

func (r ref) id() string {
	if r.kind.Namespaced {
		return r.namespace + "/" + r.name
	}
	return r.name
}

func (r ref) String() string {
	return r.kind.Kind + " " + r.id()
}

// identify sets the id attribute.
func (r ref) identify(value tftypes.Value) tftypes.Value {
	return tfconv.With(value, "id", tftypes.NewValue(tftypes.String, r.id()))
}
