// Package tfkube is a Terraform provider for any Kubernetes kinds that are described to it.
package tfkube

import (
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"example.com/provider/internal/tfconv"
)

// Kind is one served version of a kind. It gives a resource and a data source.
type Kind struct {
	// Name stands between the provider's name and the version, as "etcd_cluster" does in acme_etcd_cluster_v1.
	Name        string
	Group       string
	Version     string
	Kind        string
	Plural      string
	Namespaced  bool
	Description string
	// Deprecation is the warning of a deprecated version.
	Deprecation string
	// Root has the fields beside apiVersion, kind and metadata.
	Root *tfconv.Object
	// Immutable is set if nothing in Root can change.
	Immutable bool

	once             sync.Once
	resource, source *tfconv.Type
}

// TypeName is the name of the resource and of the data source.
func (k *Kind) TypeName(provider string) string {
	return provider + "_" + k.Name + "_" + strings.ReplaceAll(k.Version, "-", "")
}

// GroupVersionResource says where the server has the kind.
func (k *Kind) GroupVersionResource() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: k.Group, Version: k.Version, Resource: k.Plural}
}

func (k *Kind) apiVersion() string {
	return k.GroupVersionResource().GroupVersion().String()
}

// resourceType describes all of the resource's attributes.
func (k *Kind) resourceType() *tfconv.Type {
	k.describe()
	return k.resource
}

// sourceType describes all of the data source's attributes.
func (k *Kind) sourceType() *tfconv.Type {
	k.describe()
	return k.source
}

func (k *Kind) describe() {
	k.once.Do(func() {
		fields := slices.Concat(k.Root.Fields, []tfconv.Field{k.idField(), k.metadataField()})
		if k.Immutable {
			for i, field := range k.Root.Fields {
				fields[i].Type = field.Type.Immutable()
			}
		}
		skipped := slices.Concat(k.Root.Skipped, []string{"apiVersion", "kind"})
		k.source = tfconv.Nested(&tfconv.Object{Fields: fields, Skipped: skipped})
		fields = slices.Concat(fields, []tfconv.Field{waitField, timeoutsField})
		k.resource = tfconv.Nested(&tfconv.Object{Fields: fields, Skipped: skipped, Unions: k.Root.Unions})
	})
}

func (k *Kind) idField() tfconv.Field {
	return tfconv.Field{
		Name: "id", Type: tfconv.String(), Mode: tfconv.ReadOnly, Local: true,
		Description: "The import ID: `" + k.idForm() + "`.",
	}
}

func (k *Kind) idForm() string {
	if k.Namespaced {
		return "namespace/name"
	}
	return "name"
}
