package tfconv

import (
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
