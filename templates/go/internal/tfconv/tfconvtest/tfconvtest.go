// Package tfconvtest holds the checks that the generated tests run on every type.
package tfconvtest

import (
	"reflect"
	"testing"

	datasource "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	resource "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"example.com/provider/internal/tfconv"
)

// Check tests that the framework accepts a type's schemas, that a value with every field set survives Flatten, the
// Model and Expand, and that each field that is left out stays out.
func Check[Model any](t *testing.T, object *tfconv.Object) {
	t.Run("schemas", func(t *testing.T) {
		forResource := resource.Schema{Attributes: map[string]resource.Attribute{"value": object.ResourceAttribute("")}}
		forDataSource := datasource.Schema{Attributes: map[string]datasource.Attribute{"value": object.DataSourceAttribute("")}}
		succeed(t, forResource.ValidateImplementation(t.Context()))
		succeed(t, forDataSource.ValidateImplementation(t.Context()))
		if !forResource.Type().Equal(forDataSource.Type()) {
			t.Error("the resource and the data source have different types")
		}
	})
	t.Run("round trip", func(t *testing.T) {
		Survives[Model](t, object, sampleObject(object))
	})
	t.Run("omission", func(t *testing.T) {
		Survives[Model](t, object, nil)
		Survives[Model](t, object, map[string]any{})
		for key, value := range sampleObject(object) {
			Survives[Model](t, object, map[string]any{key: value})
		}
	})
}

// Survives tests that a value in the wire form comes back unchanged from Flatten, the Model and Expand.
func Survives[Model any](t *testing.T, object *tfconv.Object, wire map[string]any) {
	t.Helper()
	value, diags := object.Flatten(t.Context(), wire, types.ObjectNull(object.AttributeTypes()))
	succeed(t, diags)
	if wire != nil {
		var model Model
		succeed(t, value.As(t.Context(), &model, basetypes.ObjectAsOptions{}))
		value, diags = types.ObjectValueFrom(t.Context(), object.AttributeTypes(), model)
		succeed(t, diags)
	}
	back, diags := object.Expand(t.Context(), value)
	succeed(t, diags)
	if !reflect.DeepEqual(back, wire) {
		t.Errorf("got  %#v\nwant %#v", back, wire)
	}
}

func succeed(t *testing.T, diags diag.Diagnostics) {
	t.Helper()
	if diags.HasError() {
		t.Fatal(diags)
	}
}

func sampleObject(object *tfconv.Object) map[string]any {
	wire := map[string]any{}
	for _, field := range object.Fields {
		if field.Rest {
			wire["an undeclared key"] = "kept"
		} else if field.Mode != tfconv.ReadOnly {
			wire[field.Wire] = sample(field.Type, field.Name)
		}
	}
	return wire
}

// sample names each string after its field, so that two fields cannot trade places unseen.
func sample(t *tfconv.Type, name string) any {
	switch t.Kind {
	case tfconv.KindBool:
		return false
	case tfconv.KindInt, tfconv.KindIntOrString:
		return int64(len(name))
	case tfconv.KindFloat:
		return 0.1
	case tfconv.KindJSON:
		return map[string]any{name: []any{true, nil}}
	case tfconv.KindList:
		return []any{sample(t.Elem, name)}
	case tfconv.KindMap:
		return map[string]any{"example.com/someKey": sample(t.Elem, name)}
	case tfconv.KindObject:
		return sampleObject(t.Object)
	}
	return name
}
