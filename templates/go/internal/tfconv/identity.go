package tfconv

import "encoding/json"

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
