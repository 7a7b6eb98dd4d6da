package tfconv

import (
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

type mutability int

const (
	mutable mutability = iota
	immutableWhileSet
	immutableOnceSet
	immutable
)

// Immutable values cannot change, appear or vanish.
func (t *Type) Immutable() *Type { return t.limitChange(immutable) }

// ImmutableOnceSet values may appear once.
func (t *Type) ImmutableOnceSet() *Type { return t.limitChange(immutableOnceSet) }

// ImmutableWhileSet values may appear and vanish, but not change.
func (t *Type) ImmutableWhileSet() *Type { return t.limitChange(immutableWhileSet) }

func (t *Type) limitChange(mutability mutability) *Type {
	t.mutability = mutability
	return t
}

// Replacements gives the attributes whose planned change the server would refuse, or may once they are known.
// It works from the root, because a plan modifier on a child does not run when the parent is null.
func (t *Type) Replacements(prior, plan tftypes.Value) path.Paths {
	return t.replacements(t.expand(prior), t.expand(plan), path.Empty())
}

func (t *Type) replacements(before, after any, where path.Path) path.Paths {
	if t.Equivalent(before, after) {
		return nil
	}
	forbidden := t.mutability == immutable ||
		t.mutability == immutableOnceSet && before != nil ||
		t.mutability == immutableWhileSet && before != nil && after != nil
	if forbidden {
		return path.Paths{where}
	}
	var paths path.Paths
	switch t.Kind {
	case KindObject:
		for field := range t.Object.wireFields() {
			if field.Mode != ReadOnly {
				paths = append(paths, field.Type.replacements(field.of(before), field.of(after), where.AtName(field.Name))...)
			}
		}
		if rest := t.Object.restField(); rest != nil {
			old, planned := t.Object.rest(asMap(before)), t.Object.rest(asMap(after))
			paths = append(paths, rest.Type.replacements(old, planned, where.AtName(rest.Name))...)
		}
	case KindList, KindMap:
		paths = t.replacementsInside(before, after, where)
	}
	// Terraform cannot follow a path into an unknown value, nor an item to its new index.
	if len(paths) > 0 && (t.Kind != KindObject || before == nil || asMap(after) == nil) {
		return path.Paths{where}
	}
	return paths
}

// of gives the field's value in a parent that may be null or unknown.
func (f *Field) of(parent any) any {
	if object := asMap(parent); object != nil {
		return f.in(object)
	}
	return parent
}

// replacementsInside compares the items and entries that stay, as the server does.
func (t *Type) replacementsInside(before, after any, where path.Path) (paths path.Paths) {
	for key, entry := range asMap(before) {
		if isUnknown(after) {
			paths = append(paths, t.Elem.replacements(entry, after, where)...)
		} else if planned, stays := asMap(after)[key]; stays {
			paths = append(paths, t.Elem.replacements(entry, planned, where)...)
		}
	}
	if len(t.keys) == 0 {
		return paths
	}
	for i, partner := range t.partners(asList(before), asList(after)) {
		if isUnknown(after) {
			paths = append(paths, t.Elem.replacements(asList(before)[i], after, where)...)
		} else if partner >= 0 {
			paths = append(paths, t.Elem.replacements(asList(before)[i], asList(after)[partner], where)...)
		}
	}
	return paths
}
