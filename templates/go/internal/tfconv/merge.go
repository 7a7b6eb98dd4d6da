package tfconv

import "maps"

// Merge makes in target the changes that lead from before to after, and leaves the rest of target as it is: what
// other writers added, and fields that the type does not know. It changes none of its arguments.
// Read-only fields come from after where it has them.
func (t *Type) Merge(before, after, target any) any {
	afterMap, targetMap := asMap(after), asMap(target)
	switch {
	case t.Kind == KindObject && afterMap != nil && targetMap != nil:
		return t.Object.merge(asMap(before), afterMap, targetMap)
	case t.Equivalent(before, after):
		return target
	case afterMap != nil && targetMap != nil:
		merged := maps.Clone(targetMap)
		t.element().mergeEntries(asMap(before), afterMap, merged)
		return merged
	case len(t.keys) > 0 && asList(after) != nil:
		return t.mergeKeyed(asList(before), asList(after), asList(target))
	}
	return after
}

func (o *Object) merge(before, after, target map[string]any) map[string]any {
	merged := maps.Clone(target)
	for field := range o.wireFields() {
		value := after[field.Wire]
		switch {
		case field.Mode == ReadOnly && value == nil:
			continue
		case field.Mode == ReadOnly:
		case field.Default != "" && field.Type.Equivalent(field.in(before), field.in(after)):
			continue
		case value != nil || field.Default == "":
			value = field.Type.Merge(field.in(before), value, target[field.Wire])
		}
		if value != nil {
			merged[field.Wire] = value
		} else if target[field.Wire] != nil {
			delete(merged, field.Wire)
		}
	}
	if o.restField() != nil {
		anyJSON.mergeEntries(o.rest(before), o.rest(after), merged)
	}
	return merged
}

// mergeEntries changes a map whose values have the type t.
func (t *Type) mergeEntries(before, after, merged map[string]any) {
	for key := range before {
		if _, stays := after[key]; !stays {
			delete(merged, key)
		}
	}
	for key, value := range after {
		old, existed := before[key]
		switch {
		case existed && t.Equivalent(old, value):
		case isEmpty(value) && !existed:
			merged[key] = value
		default:
			merged[key] = t.Merge(old, value, merged[key])
		}
	}
}

func (t *Type) mergeKeyed(before, after, target []any) []any {
	merged := make([]any, 0, len(after))
	inBefore, inTarget := t.partners(after, before), t.partners(after, target)
	for i, item := range after {
		// An unchanged item that the target lacks stays away.
		if item := t.Elem.Merge(at(before, inBefore[i]), item, at(target, inTarget[i])); item != nil {
			merged = append(merged, item)
		}
	}
	inBefore, inAfter := t.partners(target, before), t.partners(target, after)
	for i, item := range target {
		if inBefore[i] < 0 && inAfter[i] < 0 {
			merged = append(merged, item)
		}
	}
	return merged
}
