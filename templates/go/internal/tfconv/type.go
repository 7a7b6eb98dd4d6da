// Package tfconv converts between Terraform values and the JSON of a Kubernetes API, led by a description of the
// API's types.
//
// The wire form is what encoding/json and client-go's unstructured objects use: map[string]any, []any, string, bool
// and numbers.
package tfconv

import (
	"context"
	"math"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Kind is what a value is on the wire.
type Kind int

// The kinds before KindJSON are scalars. Those from KindString to KindJSON are strings in Terraform.
const (
	KindBool Kind = iota
	KindInt
	KindFloat
	KindString
	KindIntOrString
	KindQuantity
	KindTime
	KindDuration
	KindJSON
	KindList
	KindMap
	KindObject
)

// Type is a type at one place of use, with the limits that hold there.
type Type struct {
	Kind   Kind
	Elem   *Type   // of a list or a map
	Object *Object // of KindObject

	checks     []check
	unique     bool
	ordered    bool
	keys       []string
	mutability mutability
	// deprecated has the warning for each deprecated value.
	deprecated map[string]string

	once      sync.Once
	attrType  attr.Type
	valueType tftypes.Type
}

// Bool is a boolean.
func Bool() *Type { return &Type{Kind: KindBool} }

// Int is a whole number.
func Int() *Type { return &Type{Kind: KindInt} }

// Int32 is a whole number of 32 bits.
func Int32() *Type { return Int().Min(math.MinInt32).Max(math.MaxInt32) }

// Float is any number.
func Float() *Type { return &Type{Kind: KindFloat} }

// String is text, compared as it is spelt.
func String() *Type { return &Type{Kind: KindString} }

// IntOrString is a string that is sent as a number if it spells a 32-bit integer.
func IntOrString() *Type { return &Type{Kind: KindIntOrString} }

// Quantity is an amount such as 500m or 1Gi, compared by value.
func Quantity() *Type { return (&Type{Kind: KindQuantity}).must(beQuantity) }

// Time is an RFC 3339 time, compared by instant.
func Time() *Type { return (&Type{Kind: KindTime}).must(beTime) }

// Duration is a duration such as 1h30m, compared by length.
func Duration() *Type { return (&Type{Kind: KindDuration}).must(beDuration) }

// JSON is any value. Terraform holds it as JSON text, which is compared by structure.
func JSON() *Type { return &Type{Kind: KindJSON} }

// JSONObject is JSON that must be an object.
func JSONObject() *Type { return JSON().must(beObject) }

// List is a list whose order counts.
func List(item *Type) *Type { return &Type{Kind: KindList, Elem: item} }

// Map has string keys.
func Map(value *Type) *Type { return &Type{Kind: KindMap, Elem: value} }

// Nested is a use of a named type.
func Nested(object *Object) *Type { return &Type{Kind: KindObject, Object: object} }

// Set makes a list's items unique, and their order meaningless.
func (t *Type) Set() *Type {
	t.unique = true
	return t
}

// KeyedBy makes a list's items unique in the fields of these wire names, and their order meaningless.
func (t *Type) KeyedBy(keys ...string) *Type {
	t.keys = keys
	return t.Set()
}

// Ordered makes the order of a keyed list count all the same, as that of init containers does.
func (t *Type) Ordered() *Type {
	t.ordered = true
	return t
}

// anyJSON is the type of whatever stands inside free-form JSON.
var anyJSON = JSON()

// AttrType is the type as the plugin framework knows it.
func (t *Type) AttrType() attr.Type {
	t.resolve()
	return t.attrType
}

// ValueType is the type as the plugin protocol knows it.
func (t *Type) ValueType() tftypes.Type {
	t.resolve()
	return t.valueType
}

func (t *Type) resolve() {
	t.once.Do(func() {
		switch t.Kind {
		case KindBool:
			t.attrType = types.BoolType
		case KindInt:
			t.attrType = types.Int64Type
		case KindFloat:
			t.attrType = types.Float64Type
		case KindList:
			t.attrType = types.ListType{ElemType: t.Elem.AttrType()}
		case KindMap:
			t.attrType = types.MapType{ElemType: t.Elem.AttrType()}
		case KindObject:
			t.attrType = t.Object.objectType()
		default:
			t.attrType = types.StringType
		}
		t.valueType = t.attrType.TerraformType(context.Background())
	})
}

// Null is the type's null value.
func (t *Type) Null() tftypes.Value {
	return tftypes.NewValue(t.ValueType(), nil)
}

// element is the type of a collection's items or values, or of the parts of free-form JSON.
func (t *Type) element() *Type {
	if t.Elem == nil {
		return anyJSON
	}
	return t.Elem
}

func (t *Type) isCollection() bool {
	return t.Kind == KindList || t.Kind == KindMap
}

// nested is the object whose fields are attributes in their own right. Terraform has those for an object, a list of
// objects and a map of objects, but not below a second list or map.
func (t *Type) nested() *Object {
	if t.isCollection() {
		return t.Elem.Object
	}
	return t.Object
}
