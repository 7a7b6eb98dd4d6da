package tfconv

import "encoding/json"

// Salvage fits state that was saved for another version of a type, as decoded JSON, to this one. What no longer fits
// is dropped, and the next refresh reads it from the server.
func (t *Type) Salvage(saved any) any {
	object, list := asMap(saved), asList(saved)
	switch {
	case t.Kind == KindObject && object != nil:
		kept := map[string]any{}
		for _, field := range t.Object.Fields {
			kept[field.Name] = field.Type.Salvage(object[field.Name])
		}
		return kept
	case t.Kind == KindMap && object != nil:
		kept := map[string]any{}
		for key, entry := range object {
			if entry := t.Elem.Salvage(entry); entry != nil {
				kept[key] = entry
			}
		}
		return kept
	case t.Kind == KindList && list != nil:
		kept := make([]any, len(list))
		for i, item := range list {
			if kept[i] = t.Elem.Salvage(item); kept[i] == nil && item != nil {
				return nil
			}
		}
		return kept
	case t.Kind == KindJSON:
		if text, isString := saved.(string); isString && json.Valid([]byte(text)) {
			return saved
		}
	default:
		if _, fits := t.flattenScalar(saved); fits {
			return saved
		}
	}
	return nil
}
