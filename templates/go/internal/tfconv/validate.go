package tfconv

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Validate checks a configured value, and all that it holds, against the API's limits. What is unknown passes.
func (t *Type) Validate(value tftypes.Value, where path.Path) diag.Diagnostics {
	var v validation
	v.value(t, t.expand(value), place{path: where})
	return v.diags
}

type validation struct {
	// onlyForm skips the limits, and finds just the values that have no wire form.
	onlyForm bool
	diags    diag.Diagnostics
}

type place struct {
	path      path.Path
	sensitive bool
	// plain is set below a second list or map, where Terraform does not know which attributes are required.
	plain bool
}

func (p place) at(path path.Path) place {
	p.path = path
	return p
}

func (p place) field(field *Field) place {
	p.sensitive = p.sensitive || field.Sensitive
	return p.at(p.path.AtName(field.Name))
}

func (v *validation) fail(where place, summary, format string, arguments ...any) {
	if len(where.path.Steps()) == 0 {
		v.diags.AddError(summary, "The object "+fmt.Sprintf(format, arguments...)+".")
		return
	}
	v.diags.AddAttributeError(where.path, summary, where.path.String()+" "+fmt.Sprintf(format, arguments...)+".")
}

func (v *validation) value(t *Type, wire any, where place) {
	if wire == nil || isUnknown(wire) {
		return
	}
	if demand, is := wire.(malformed); is {
		v.fail(where, "Invalid value", "must %s", demand)
		return
	}
	if !v.onlyForm {
		v.limits(t, wire, where)
	}
	where.plain = where.plain || t.isCollection() && t.Elem.isCollection()
	switch t.Kind {
	case KindObject:
		v.fields(t.Object, asMap(wire), where)
	case KindList:
		for i, item := range asList(wire) {
			v.value(t.Elem, item, where.at(where.path.AtListIndex(i)))
		}
	case KindMap:
		for _, key := range sortedKeys(asMap(wire)) {
			if where.sensitive {
				// The keys of a sensitive map are sensitive too.
				v.value(t.Elem, asMap(wire)[key], where)
			} else {
				v.value(t.Elem, asMap(wire)[key], where.at(where.path.AtMapKey(key)))
			}
		}
	}
}

func (v *validation) limits(t *Type, wire any, where place) {
	for _, check := range t.checks {
		demand := check(wire)
		if _, isScalar := Text(wire); demand != "" && isScalar && !where.sensitive {
			v.fail(where, "Invalid value", "must %s, but is %s", demand, quote(wire))
		} else if demand != "" {
			v.fail(where, "Invalid value", "must %s", demand)
		}
	}
	if text, isText := wire.(string); isText && t.deprecated[text] != "" && !where.sensitive {
		v.diags.AddAttributeWarning(where.path, "Deprecated value", where.path.String()+" is "+quote(wire)+". "+t.deprecated[text])
	}
	if t.unique {
		v.uniqueness(t, asList(wire), where)
	}
	if t.Kind == KindObject {
		for _, union := range t.Object.Unions {
			if demand := union(presence{t.Object, asMap(wire)}); demand != "" {
				v.fail(where, "Invalid attribute combination", "must %s", demand)
			}
		}
	}
}

func (v *validation) uniqueness(t *Type, list []any, where place) {
	first := map[string]int{}
	for i, item := range list {
		identity, known := t.identity(item)
		if earlier, repeated := first[identity]; known && repeated {
			v.fail(where.at(where.path.AtListIndex(i)), "Duplicate item", "repeats %sitem %d", t.keyWords(), earlier)
		} else if known {
			first[identity] = i
		}
	}
}

func (t *Type) keyWords() string {
	if len(t.keys) == 0 || t.Elem.Object == nil {
		return ""
	}
	var names []string
	for _, key := range t.keys {
		if field := t.Elem.Object.byWire(key); field != nil {
			names = append(names, field.Name)
		}
	}
	return "the " + listed(names, "and") + " of "
}

func (v *validation) fields(o *Object, object map[string]any, where place) {
	for field := range o.wireFields() {
		if wire := object[field.Wire]; wire != nil {
			v.value(field.Type, wire, where.field(field))
		} else if field.Mode == Required && where.plain && !v.onlyForm {
			v.fail(where, "Missing attribute", "must have %s", field.Name)
		}
	}
	if rest := o.restField(); rest != nil {
		v.value(rest.Type, object[restKey], where.field(rest))
	}
}
