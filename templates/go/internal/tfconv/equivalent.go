package tfconv

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
)

// Equivalent tells whether two values in the wire form mean the same. An absent list or map is an empty one and an
// absent field is its default, but an absent object is not {}. Fields that only the server writes do not count.
func (t *Type) Equivalent(a, b any) bool {
	if a == nil || b == nil {
		return a == nil && b == nil || t.isCollection() && isEmpty(a) && isEmpty(b)
	}
	mapA, mapB, listA, listB := asMap(a), asMap(b), asList(a), asList(b)
	switch {
	case mapA != nil && mapB != nil && t.Kind == KindObject:
		return t.Object.equivalent(mapA, mapB)
	case mapA != nil && mapB != nil:
		return maps.EqualFunc(mapA, mapB, t.element().Equivalent)
	case listA != nil && listB != nil && t.unique && !t.ordered:
		return t.equivalentInAnyOrder(listA, listB)
	case listA != nil && listB != nil:
		return slices.EqualFunc(listA, listB, t.element().Equivalent)
	}
	canonicalA, okA := t.canonical(a)
	canonicalB, okB := t.canonical(b)
	return okA && okB && canonicalA == canonicalB
}

func (t *Type) element() *Type {
	if t.Elem == nil {
		return anyJSON
	}
	return t.Elem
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

func (o *Object) equivalent(a, b map[string]any) bool {
	for field := range o.wireFields() {
		if field.Mode != ReadOnly && !field.Type.Equivalent(field.in(a), field.in(b)) {
			return false
		}
	}
	return o.restField() == nil || anyJSON.Equivalent(o.rest(a), o.rest(b))
}

func (t *Type) equivalentInAnyOrder(a, b []any) bool {
	if len(a) != len(b) {
		return false
	}
	for i, partner := range t.partners(a, b) {
		if partner < 0 || !t.Elem.Equivalent(a[i], b[partner]) {
			return false
		}
	}
	return true
}

// canonical spells a scalar so that equivalent ones are spelt alike.
func (t *Type) canonical(wire any) (string, bool) {
	text, ok := Text(wire)
	switch t.Kind {
	case KindIntOrString:
		return text, ok
	case KindQuantity:
		if amount, ok := parseQuantity(text); ok {
			return amount.RatString(), true
		}
	case KindTime:
		if instant, err := parseTime(text); err == nil {
			return instant.UTC().Format(time.RFC3339Nano), true
		}
	case KindDuration:
		if length, err := time.ParseDuration(text); err == nil {
			return length.String(), true
		}
	}
	if _, isString := wire.(string); isString {
		return `"` + text, true
	}
	if number, ok := exactNumber(wire); ok {
		return number.RatString(), true
	}
	return text, ok
}

func parseTime(text string) (time.Time, error) {
	return time.Parse(time.RFC3339, strings.ToUpper(text))
}

// partners gives for each item of a list the index of the same item in another, or -1. Items are the same by their
// key in a keyed list, by their value in a set, and otherwise by their index.
func (t *Type) partners(list, other []any) []int {
	unclaimed := map[string][]int{}
	if t.unique {
		for i, item := range other {
			if identity, known := t.identity(item); known {
				unclaimed[identity] = append(unclaimed[identity], i)
			}
		}
	}
	partners := make([]int, len(list))
	for i, item := range list {
		partners[i] = -1
		if !t.unique {
			if i < len(other) {
				partners[i] = i
			}
		} else if identity, known := t.identity(item); known && len(unclaimed[identity]) > 0 {
			partners[i], unclaimed[identity] = unclaimed[identity][0], unclaimed[identity][1:]
		}
	}
	return partners
}

// identity is what must be unique about an item of a set or a keyed list.
func (t *Type) identity(item any) (identity string, known bool) {
	part := item
	if len(t.keys) > 0 && t.Elem.Object != nil && !isUnknown(item) {
		key := map[string]any{}
		for _, name := range t.keys {
			key[name] = asMap(item)[name]
		}
		part = key
	}
	known = true
	text, _ := json.Marshal(t.Elem.normalised(part, &known))
	return string(text), known
}

// normalised rewrites a value so that equivalent ones give the same JSON text.
func (t *Type) normalised(wire any, known *bool) any {
	switch value := wire.(type) {
	case nil:
		return nil
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = t.element().normalised(item, known)
		}
		return list
	case map[string]any:
		object := map[string]any{}
		if t.Kind != KindObject {
			for key, entry := range value {
				object[key] = t.element().normalised(entry, known)
			}
			return object
		}
		for field := range t.Object.wireFields() {
			if entry := field.in(value); !field.Type.Equivalent(entry, nil) {
				object[field.Wire] = field.Type.normalised(entry, known)
			}
		}
		if t.Object.restField() != nil {
			object[restKey] = anyJSON.normalised(t.Object.rest(value), known)
		}
		return object
	}
	canonical, ok := t.canonical(wire)
	*known = *known && ok
	return canonical
}
