package tfconv

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Flatten gives the Terraform value of the wire form, and null for nil. Where the two mean the same it keeps the
// spelling of prior, which may be null: 1024Mi for 1Gi, null for [], the order of a keyed list.
func (o *Object) Flatten(ctx context.Context, wire map[string]any, prior types.Object) (types.Object, diag.Diagnostics) {
	t, null := Nested(o), types.ObjectNull(o.AttributeTypes())
	if wire == nil {
		return null, nil
	}
	rawPrior, err := prior.ToTerraformValue(ctx)
	if err != nil {
		return null, diag.Diagnostics{diag.NewErrorDiagnostic("Unreadable value", err.Error())}
	}
	raw, diags := t.Flatten(wire, rawPrior)
	value, err := t.AttrType().ValueFromTerraform(ctx, raw)
	if err != nil {
		diags.AddError("Unreadable value", err.Error())
		return null, diags
	}
	return value.(types.Object), diags
}

// Flatten is Object.Flatten for a value of any type. The zero Value stands for no prior value.
// A part of the wrong JSON type is an error, and null in the result.
func (t *Type) Flatten(wire any, prior tftypes.Value) (tftypes.Value, diag.Diagnostics) {
	var f flattening
	value := f.value(t, wire, prior, path.Empty())
	return value, f.diags
}

type flattening struct {
	diags diag.Diagnostics
}

func (f *flattening) value(t *Type, wire any, prior tftypes.Value, where path.Path) tftypes.Value {
	isLeaf := t.Kind != KindObject && (!t.isCollection() || isEmpty(wire))
	if isLeaf && prior.Type() != nil && t.Equivalent(t.expand(prior), wire) {
		return prior
	}
	if wire == nil {
		return t.Null()
	}
	object, isObject := wire.(map[string]any)
	list, isList := wire.([]any)
	switch {
	case t.Kind == KindObject && isObject:
		return tftypes.NewValue(t.ValueType(), f.fields(t.Object, object, Members(prior), where))
	case t.Kind == KindMap && isObject:
		return tftypes.NewValue(t.ValueType(), f.entries(t.Elem, object, Members(prior), where))
	case t.Kind == KindList && isList:
		return tftypes.NewValue(t.ValueType(), f.items(t, list, items(prior), where))
	}
	if scalar, ok := t.flattenScalar(wire); ok {
		return tftypes.NewValue(t.ValueType(), scalar)
	}
	f.diags.AddAttributeError(where, "Unexpected type in the object",
		fmt.Sprintf("The object has %s for %s, which this provider's version of the API does not allow there.",
			describeJSON(wire), where))
	return t.Null()
}

func (f *flattening) fields(o *Object, object map[string]any, prior map[string]tftypes.Value, where path.Path) map[string]tftypes.Value {
	members := make(map[string]tftypes.Value, len(o.Fields))
	for _, field := range o.Fields {
		wire, before := object[field.Wire], prior[field.Name]
		if field.Rest {
			wire = o.restAfter(object, field.Type.expand(before))
		} else if isSet(before) {
			wire = field.in(object)
		}
		switch {
		case field.Local && before.Type() != nil:
			members[field.Name] = before
			continue
		case field.Local:
			wire = nil
		case field.Mode == ReadOnly || field.Default != "" && !isSet(before):
			before = tftypes.Value{}
		}
		members[field.Name] = f.value(field.Type, wire, before, where.AtName(field.Name))
	}
	return members
}

// restAfter gives the value of the Rest field. Without keys it is null, unless it was configured as {}.
func (o *Object) restAfter(object map[string]any, before any) any {
	if rest := o.rest(object); len(rest) > 0 || before != nil && isEmpty(before) {
		return rest
	}
	return nil
}

func (f *flattening) entries(t *Type, object map[string]any, prior map[string]tftypes.Value, where path.Path) map[string]tftypes.Value {
	entries := make(map[string]tftypes.Value, len(object))
	for key, before := range prior {
		if before.IsNull() {
			entries[key] = before
		}
	}
	for _, key := range sortedKeys(object) {
		before := prior[key]
		if !isSet(before) {
			before = tftypes.Value{}
		}
		entries[key] = f.value(t, object[key], before, where.AtMapKey(key))
	}
	return entries
}

func (f *flattening) items(t *Type, list []any, prior []tftypes.Value, where path.Path) []tftypes.Value {
	partners := t.partners(list, t.Elem.expandEach(prior))
	order := make([]int, len(list))
	for i := range order {
		order[i] = i
	}
	if t.unique && !t.ordered {
		// Known items in their prior order, then new ones: as unsigned, no partner sorts last.
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(uint(partners[a]), uint(partners[b])) })
	}
	values := make([]tftypes.Value, len(list))
	for i, index := range order {
		values[i] = f.value(t.Elem, list[index], at(prior, partners[index]), where.AtListIndex(i))
	}
	return values
}

func (t *Type) flattenScalar(wire any) (any, bool) {
	switch t.Kind {
	case KindBool:
		flag, ok := wire.(bool)
		return flag, ok
	case KindInt, KindFloat:
		text, _ := numberText(wire)
		// At Terraform's own precision, 0.1 here is the 0.1 of a configuration.
		number, _, err := big.ParseFloat(text, 10, 512, big.ToNearestEven)
		return number, err == nil && (t.Kind == KindFloat || number.IsInt())
	case KindIntOrString, KindQuantity:
		if text, ok := numberText(wire); ok {
			return text, true
		}
	case KindJSON:
		text, err := json.Marshal(wire)
		return string(text), err == nil
	case KindList, KindMap, KindObject:
		return nil, false
	}
	text, ok := wire.(string)
	return text, ok
}

func describeJSON(wire any) string {
	switch wire.(type) {
	case map[string]any:
		return "an object"
	case []any:
		return "a list"
	case string:
		return "a string"
	case bool:
		return "a boolean"
	}
	return "a number"
}
