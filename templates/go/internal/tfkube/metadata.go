package tfkube

import "example.com/provider/internal/tfconv"

const defaultNamespace = "default"

func (k *Kind) metadataField() tfconv.Field {
	fields := []tfconv.Field{
		{
			Name: "name", Wire: "name", Type: tfconv.String().MinSize(1).Immutable(), Mode: tfconv.Required,
			Description: "The object's name. Changing it replaces the object.",
		},
		{
			Name: "labels", Wire: "labels", Type: tfconv.Map(tfconv.String()),
			Description: "Labels. Those that others set are left alone.",
		},
		{
			Name: "annotations", Wire: "annotations", Type: tfconv.Map(tfconv.String()),
			Description: "Annotations. Those that others set are left alone.",
		},
		{
			Name: "uid", Wire: "uid", Type: tfconv.String(), Mode: tfconv.ReadOnly,
			Description: "The server's unique ID of the object.",
		},
		{
			Name: "generation", Wire: "generation", Type: tfconv.Int(), Mode: tfconv.ReadOnly,
			Description: "Counts the changes to the object's desired state.",
		},
	}
	if k.Namespaced {
		fields = append(fields, tfconv.Field{
			Name: "namespace", Wire: "namespace", Type: tfconv.String().MinSize(1).Immutable(),
			Default:     `"` + defaultNamespace + `"`,
			Description: "The object's namespace. Changing it replaces the object.",
		})
	}
	return tfconv.Field{
		Name: "metadata", Wire: "metadata", Type: tfconv.Nested(&tfconv.Object{Fields: fields}), Mode: tfconv.Required,
		Description: "The object's identity, labels and annotations.",
	}
}
