package tfconv

import (
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
)

// Location is a place in an object.
type Location struct {
	// Attribute is the nearest attribute at or above the place.
	Attribute path.Path
	// Sensitive is set at and below a sensitive field.
	Sensitive bool
	// Unresolved is the end of the text that names nothing in the type.
	Unresolved string

	steps []string
}

// Locate follows a path such as spec.members[0].name or metadata.labels["a.b/c"], in wire names or attribute names.
func (t *Type) Locate(text string) Location {
	location := Location{Attribute: path.Empty()}
	for text != "" {
		step, rest := firstStep(text)
		index, err := strconv.Atoi(step)
		switch {
		case t.Kind == KindObject:
			field, after := t.Object.fieldAtStart(text)
			if field == nil {
				location.Unresolved = strings.TrimPrefix(text, ".")
				return location
			}
			if !field.Rest {
				step, rest = field.Wire, after
			}
			t, location.Attribute = field.Type, location.Attribute.AtName(field.Name)
			location.Sensitive = location.Sensitive || field.Sensitive
		case t.Kind == KindList && err == nil:
			t, location.Attribute = t.Elem, location.Attribute.AtListIndex(index)
		case t.Kind == KindMap:
			if text[0] == '.' && t.Elem.Kind < KindJSON {
				// The server does not quote keys, and a scalar has nothing below it.
				step, rest = text[1:], ""
			}
			if t = t.Elem; !location.Sensitive {
				location.Attribute = location.Attribute.AtMapKey(step)
			}
		case t.Kind != KindJSON:
			location.Unresolved = strings.TrimPrefix(text, ".")
			return location
		}
		location.steps, text = append(location.steps, step), rest
	}
	return location
}

// In gives the value at the location in the wire form, or nil.
func (l Location) In(wire any) any {
	for _, step := range l.steps {
		if index, err := strconv.Atoi(step); err == nil && asList(wire) != nil {
			wire = at(asList(wire), index)
		} else {
			wire = asMap(wire)[step]
		}
	}
	return wire
}

func firstStep(text string) (step, rest string) {
	if inside, bracketed := strings.CutPrefix(text, "["); bracketed {
		step, rest, _ = strings.Cut(inside, "]")
		return strings.Trim(step, `"'`), rest
	}
	text = strings.TrimPrefix(text, ".")
	if end := strings.IndexAny(text, ".["); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}

// fieldAtStart takes the longest name that fits, as a wire name can hold dots.
func (o *Object) fieldAtStart(text string) (found *Field, rest string) {
	step, afterStep := firstStep(text)
	for field := range o.wireFields() {
		after, fits := strings.CutPrefix(strings.TrimPrefix(text, "."), field.Wire)
		fits = fits && field.Wire != "" && (after == "" || after[0] == '.' || after[0] == '[')
		if !fits {
			after, fits = afterStep, step == field.Name || step == field.Wire
		}
		if fits && (found == nil || len(after) < len(rest)) {
			found, rest = field, after
		}
	}
	if found == nil {
		return o.restField(), text
	}
	return found, rest
}
