package tfconv

import (
	"context"
	"fmt"
	"maps"
	"math/big"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Expand gives the wire form of a value, and nil for null. Null and unknown attributes are left out; 0, false, "", []
// and {} are kept.
func (o *Object) Expand(ctx context.Context, value types.Object) (map[string]any, diag.Diagnostics) {
	var diags diag.Diagnostics
	raw, err := value.ToTerraformValue(ctx)
	if err != nil {
		diags.AddError("Unreadable value", err.Error())
		return nil, diags
	}
	wire, diags := Nested(o).Expand(raw)
	return asMap(wire), diags
}

// Expand is Object.Expand for a value of any type.
func (t *Type) Expand(value tftypes.Value) (any, diag.Diagnostics) {
	wire := t.expand(value)
	validation := validation{onlyForm: true}
	validation.value(t, wire, place{path: path.Empty()})
	return withoutUnknowns(wire), validation.diags
}

// expand leaves unknown and malformed in the wire form.
func (t *Type) expand(value tftypes.Value) any {
	switch {
	case value.Type() == nil || value.IsNull():
		return nil
	case !value.IsKnown():
		return unknown{}
	case t.Kind == KindObject:
		return t.Object.expand(Members(value))
	case t.Kind == KindList:
		return t.Elem.expandEach(items(value))
	case t.Kind == KindMap:
		entries := map[string]any{}
		for key, entry := range Members(value) {
			if wire := t.Elem.expand(entry); wire != nil {
				entries[key] = wire
			}
		}
		return entries
	case t.Kind == KindBool:
		return read(value, func(flag *bool) any { return *flag })
	case t.Kind == KindInt || t.Kind == KindFloat:
		return read(value, t.expandNumber)
	}
	return read(value, t.expandText)
}

func read[T any](value tftypes.Value, convert func(*T) any) any {
	var scalar T
	if err := value.As(&scalar); err != nil {
		return malformed("have its attribute's type")
	}
	return convert(&scalar)
}

func (t *Type) expandEach(values []tftypes.Value) []any {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = t.expand(value)
	}
	return list
}

func (t *Type) expandNumber(number *big.Float) any {
	if whole, accuracy := number.Int64(); accuracy == big.Exact && number.IsInt() {
		return whole
	}
	if t.Kind == KindInt {
		return malformed("be a whole number of at most 64 bits")
	}
	nearest, _ := number.Float64()
	return nearest
}

func (t *Type) expandText(text *string) any {
	switch t.Kind {
	case KindJSON:
		return parseJSON(*text)
	case KindIntOrString:
		if whole, err := strconv.ParseInt(*text, 10, 32); err == nil && strconv.FormatInt(whole, 10) == *text {
			return whole
		}
	}
	return *text
}

// restKey holds a Rest field that is unknown or malformed, and so cannot be spread.
const restKey = "\x00"

func (o *Object) expand(members map[string]tftypes.Value) map[string]any {
	object := map[string]any{}
	for _, field := range o.Fields {
		if field.Local || field.Mode == ReadOnly {
			continue
		}
		switch wire := field.Type.expand(members[field.Name]); {
		case wire == nil:
		case field.Rest:
			maps.Copy(object, o.spread(wire))
		default:
			object[field.Wire] = wire
		}
	}
	return object
}

func (o *Object) spread(rest any) map[string]any {
	entries, isObject := rest.(map[string]any)
	switch {
	case isUnknown(rest):
		return map[string]any{restKey: rest}
	case !isObject:
		return map[string]any{restKey: malformed("be a JSON object, such as the result of jsonencode({ ... })")}
	}
	for _, key := range sortedKeys(entries) {
		if o.declares(key) {
			return map[string]any{restKey: malformed(fmt.Sprintf("not hold %q, which is a declared field", key))}
		}
	}
	return entries
}

func withoutUnknowns(wire any) any {
	switch value := wire.(type) {
	case unknown:
		return nil
	case map[string]any:
		for key, entry := range value {
			if isUnknown(entry) {
				delete(value, key)
			}
			withoutUnknowns(entry)
		}
	case []any:
		for i, item := range value {
			value[i] = withoutUnknowns(item)
		}
	}
	return wire
}
