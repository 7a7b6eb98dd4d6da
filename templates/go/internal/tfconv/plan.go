package tfconv

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Settle takes out of the plan for an existing object the differences from its prior state that mean nothing.
// Computed and read-only attributes that are not configured keep their values, and so does an attribute that is only
// spelt differently.
func (t *Type) Settle(config, plan, prior tftypes.Value) tftypes.Value {
	return t.respell(t.carry(config, plan, prior), prior)
}

// carry copies from the prior state what the server or a controller filled in.
func (t *Type) carry(config, plan, prior tftypes.Value) tftypes.Value {
	if !isSet(plan) || !isSet(prior) || t.nested() == nil {
		return plan
	}
	if t.Kind == KindList {
		return t.carryItems(items(config), items(plan), items(prior))
	}
	configured, before, members := Members(config), Members(prior), maps.Clone(Members(plan))
	if t.Kind == KindMap {
		for key, entry := range members {
			members[key] = t.Elem.carry(configured[key], entry, before[key])
		}
		return tftypes.NewValue(t.ValueType(), members)
	}
	for _, field := range t.Object.Fields {
		name := field.Name
		// An object that comes from a default has no configuration at all.
		if (field.Mode == Computed || field.Mode == ReadOnly) && (configured == nil || configured[name].IsNull()) {
			members[name] = before[name]
		} else {
			members[name] = field.Type.carry(configured[name], members[name], before[name])
		}
	}
	return tftypes.NewValue(t.ValueType(), members)
}

func (t *Type) carryItems(config, plan, prior []tftypes.Value) tftypes.Value {
	priorWire := t.Elem.expandEach(prior)
	carried := make([]tftypes.Value, len(plan))
	for i, partner := range t.partners(t.Elem.expandEach(plan), priorWire) {
		carried[i] = t.Elem.carry(at(config, i), plan[i], at(prior, partner))
		// Without keys, a changed item may be another item altogether.
		if len(t.keys) == 0 && !t.Elem.Equivalent(t.Elem.expand(carried[i]), at(priorWire, partner)) {
			carried[i] = plan[i]
		}
	}
	return tftypes.NewValue(t.ValueType(), carried)
}

// respell relies on Terraform's rule that a provider may plan an attribute's prior value in place of the configured
// one, if neither is null. Terraform pairs the items of lists by index.
func (t *Type) respell(plan, prior tftypes.Value) tftypes.Value {
	if !isSet(plan) || !isSet(prior) || t.nested() == nil {
		return plan
	}
	if t.Kind == KindList {
		planned, before := items(plan), items(prior)
		respelt := make([]tftypes.Value, len(planned))
		for i, item := range planned {
			respelt[i] = t.Elem.respell(item, at(before, i))
		}
		return tftypes.NewValue(t.ValueType(), respelt)
	}
	before, members := Members(prior), maps.Clone(Members(plan))
	if t.Kind == KindMap {
		for key, entry := range members {
			members[key] = t.Elem.respell(entry, before[key])
		}
		return tftypes.NewValue(t.ValueType(), members)
	}
	for _, field := range t.Object.Fields {
		planned, old := members[field.Name], before[field.Name]
		if isSet(planned) && isSet(old) && field.Type.Equivalent(field.Type.expand(planned), field.Type.expand(old)) {
			members[field.Name] = old
		} else {
			members[field.Name] = field.Type.respell(planned, old)
		}
	}
	return tftypes.NewValue(t.ValueType(), members)
}

// Fill gives the state after an apply: the plan, with only its unknown values taken from the server's answer.
func (t *Type) Fill(plan tftypes.Value, wire any) tftypes.Value {
	switch {
	case plan.IsFullyKnown():
		return plan
	case !plan.IsKnown():
		// A value of the wrong type is null here, and the next refresh reports it.
		value, _ := t.Flatten(wire, tftypes.Value{})
		return value
	case t.Kind == KindList:
		planned, list := items(plan), asList(wire)
		filled := make([]tftypes.Value, len(planned))
		for i, partner := range t.partners(t.Elem.expandEach(planned), list) {
			if partner < 0 {
				partner = i
			}
			filled[i] = t.Elem.Fill(planned[i], at(list, partner))
		}
		return tftypes.NewValue(t.ValueType(), filled)
	}
	members := maps.Clone(Members(plan))
	for name, member := range members {
		if t.Kind == KindMap {
			members[name] = t.Elem.Fill(member, asMap(wire)[name])
		} else if field := t.Object.byName(name); field.hasWireName() {
			members[name] = field.Type.Fill(member, asMap(wire)[field.Wire])
		}
	}
	return tftypes.NewValue(t.ValueType(), members)
}
