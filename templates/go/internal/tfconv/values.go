package tfconv

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// unknown stands in the wire form for a value that Terraform learns during apply. It equals nothing.
type unknown struct{}

// malformed stands in the wire form for a value that has none, and says what it must be.
type malformed string

func isUnknown(wire any) bool {
	_, is := wire.(unknown)
	return is
}

// DecodeJSON reads JSON text into the wire form, with its numbers exact.
func DecodeJSON(text string) (any, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); err != io.EOF {
		return nil, errors.New("text after the value")
	}
	return value, nil
}

func parseJSON(text string) any {
	value, err := DecodeJSON(text)
	if err != nil {
		// The error quotes the text, which may be sensitive.
		return malformed("be JSON text, such as the result of jsonencode()")
	}
	return value
}

// numberText gives the decimal spelling of a number in the wire form.
func numberText(wire any) (string, bool) {
	switch number := wire.(type) {
	case int:
		return strconv.Itoa(number), true
	case int32:
		return strconv.Itoa(int(number)), true
	case int64:
		return strconv.FormatInt(number, 10), true
	case float64:
		return strconv.FormatFloat(number, 'f', -1, 64), true
	case json.Number:
		return string(number), true
	}
	return "", false
}

func exactNumber(wire any) (*big.Rat, bool) {
	text, ok := numberText(wire)
	if !ok {
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

// Text gives a scalar of the wire form as Terraform would write it in a string.
func Text(wire any) (string, bool) {
	switch scalar := wire.(type) {
	case string:
		return scalar, true
	case bool:
		return strconv.FormatBool(scalar), true
	}
	return numberText(wire)
}

func asMap(wire any) map[string]any {
	object, _ := wire.(map[string]any)
	return object
}

func asList(wire any) []any {
	list, _ := wire.([]any)
	return list
}

func isEmpty(wire any) bool {
	switch value := wire.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return wire == nil
}

func sortedKeys[V any](entries map[string]V) []string {
	return slices.Sorted(maps.Keys(entries))
}

// isSet tells whether a value is known and not null. The zero Value, which stands for no value at all, is not.
func isSet(value tftypes.Value) bool {
	return value.Type() != nil && value.IsKnown() && !value.IsNull()
}

// Members gives the attributes of an object or the entries of a map, and nil for any other value.
// They must not be changed.
func Members(value tftypes.Value) map[string]tftypes.Value {
	var members map[string]tftypes.Value
	if !isSet(value) || value.As(&members) != nil {
		return nil
	}
	return members
}

func items(value tftypes.Value) []tftypes.Value {
	var items []tftypes.Value
	if !isSet(value) || value.As(&items) != nil {
		return nil
	}
	return items
}

// With gives an object in which one attribute has another value.
func With(object tftypes.Value, name string, value tftypes.Value) tftypes.Value {
	members := maps.Clone(Members(object))
	members[name] = value
	return tftypes.NewValue(object.Type(), members)
}

// at gives the item at an index, and the zero value where there is none.
func at[T any](list []T, index int) (item T) {
	if index >= 0 && index < len(list) {
		item = list[index]
	}
	return item
}
