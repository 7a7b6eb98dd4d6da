package tfconv

import (
	"iter"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
)

// Object describes a named type. Its methods give the type's schemas, validator, Expand and Flatten.
type Object struct {
	Fields []Field
	Unions []Union
	// Skipped holds the wire names of fields that Terraform leaves alone.
	Skipped []string

	schemas schemas
}

// Mode says who gives a field its value.
type Mode int

const (
	// Optional fields may be configured. One with a default shows it in the plan.
	Optional Mode = iota
	// Required fields must be configured.
	Required
	// Gated fields are optional and never planned with their default, as not every cluster knows them.
	Gated
	// Computed fields are filled in by a controller unless they are configured.
	Computed
	// ReadOnly fields come from the server and are never sent.
	ReadOnly
)

// Field is one attribute of an object.
type Field struct {
	Name string
	// Wire is the field's name in JSON. Rest and Local fields have none.
	Wire string
	Type *Type
	Mode Mode
	// Default is JSON, with the defaults of its children filled in.
	Default   string
	Sensitive bool
	// Rest marks the JSON object that holds the keys for which the type has no field.
	Rest bool
	// Local marks an attribute that only Terraform knows.
	Local bool
	// Deprecation is the warning for a configuration that sets the field.
	Deprecation string
	Description string
}

// AttributeTypes gives the types of the attributes, as types.ObjectNull and its like take them.
func (o *Object) AttributeTypes() map[string]attr.Type {
	attributeTypes := make(map[string]attr.Type, len(o.Fields))
	for _, field := range o.Fields {
		attributeTypes[field.Name] = field.Type.AttrType()
	}
	return attributeTypes
}

func (f *Field) hasWireName() bool {
	return !f.Rest && !f.Local
}

var parsedDefaults sync.Map

func (f *Field) defaultValue() any {
	if f.Default == "" {
		return nil
	}
	value, ok := parsedDefaults.Load(f.Default)
	if !ok {
		value = parseJSON(f.Default)
		parsedDefaults.Store(f.Default, value)
	}
	return value
}

// in gives the field's value in an object as the server would store it: with its default.
func (f *Field) in(object map[string]any) any {
	if value := object[f.Wire]; value != nil {
		return value
	}
	return f.defaultValue()
}

func (o *Object) byName(name string) *Field {
	return o.find(func(field *Field) bool { return field.Name == name })
}

func (o *Object) byWire(wire string) *Field {
	return o.find(func(field *Field) bool { return field.hasWireName() && field.Wire == wire })
}

func (o *Object) restField() *Field {
	return o.find(func(field *Field) bool { return field.Rest })
}

func (o *Object) find(matches func(*Field) bool) *Field {
	for i := range o.Fields {
		if matches(&o.Fields[i]) {
			return &o.Fields[i]
		}
	}
	return nil
}

func (o *Object) declares(wire string) bool {
	return o.byWire(wire) != nil || slices.Contains(o.Skipped, wire)
}

// rest gives the keys of an object that belong in the Rest field.
func (o *Object) rest(object map[string]any) map[string]any {
	rest := map[string]any{}
	for key, value := range object {
		if !o.declares(key) {
			rest[key] = value
		}
	}
	return rest
}

// wireFields yields the fields that have a key of their own on the wire.
func (o *Object) wireFields() iter.Seq[*Field] {
	return func(yield func(*Field) bool) {
		for i := range o.Fields {
			if o.Fields[i].hasWireName() && !yield(&o.Fields[i]) {
				return
			}
		}
	}
}
