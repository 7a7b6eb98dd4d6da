package tfconv

import (
	"fmt"
	"slices"
	"strings"
)

// A Union limits which attributes of an object are set together. It gives what the object must do, or "" if it does
// or still may, once its unknown values are known.
type Union func(presence) (demand string)

// Case is one alternative of a union. Attributes go by their Terraform names.
type Case struct {
	// Tag is nil for an unset tag.
	Tag any
	// Otherwise makes it also the case of every tag that has none of its own.
	Otherwise bool
	Required  []string
	Forbidden []string
	Unions    []Union
}

// ExactlyOneOf demands one of the attributes, and no more.
func ExactlyOneOf(names ...string) Union { return counted("exactly one", 1, 1, names) }

// AtMostOneOf lets the attributes exclude each other.
func AtMostOneOf(names ...string) Union { return counted("at most one", 0, 1, names) }

// AtLeastOneOf demands some of the attributes.
func AtLeastOneOf(names ...string) Union { return counted("at least one", 1, len(names), names) }

func counted(words string, least, most int, names []string) Union {
	return func(p presence) string {
		set, unset := p.among(names)
		return unless(len(set) <= most && len(names)-len(unset) >= least, "have %s of %s", words, listed(names, "and"))
	}
}

// Tagged demands the case that the value of the tag attribute chooses.
func Tagged(tag string, cases []Case) Union {
	return func(p presence) string {
		value := p.value(tag)
		chosen := slices.IndexFunc(cases, func(c Case) bool { return c.Tag == value })
		if chosen < 0 && value != nil && !isUnknown(value) {
			chosen = slices.IndexFunc(cases, func(c Case) bool { return c.Otherwise })
		}
		if chosen < 0 {
			return ""
		}
		demand := cases[chosen].unmet(p)
		if value == nil {
			return unless(demand == "", "%s when %s is not set", demand, tag)
		}
		return unless(demand == "", "%s when %s is %s", demand, tag, quote(value))
	}
}

// AnyOf demands that some case holds.
func AnyOf(cases []Case) Union {
	return func(p presence) string {
		demands := make([]string, len(cases))
		for i, c := range cases {
			if demands[i] = c.unmet(p); demands[i] == "" {
				return ""
			}
		}
		return strings.Join(demands, ", or else ")
	}
}

func (c Case) unmet(p presence) string {
	_, missing := p.among(c.Required)
	surplus, _ := p.among(c.Forbidden)
	var demands []string
	if len(missing) > 0 {
		demands = append(demands, "have "+listed(missing, "and"))
	}
	if len(surplus) > 0 {
		demands = append(demands, "not have "+listed(surplus, "or"))
	}
	for _, union := range c.Unions {
		if demand := union(p); demand != "" {
			demands = append(demands, demand)
		}
	}
	return strings.Join(demands, " and ")
}

// presence is a configured object, asked which of its attributes are set.
type presence struct {
	object *Object
	wire   map[string]any
}

func (p presence) value(name string) any {
	field := p.object.byName(name)
	value := field.in(p.wire)
	if value == nil && (field.Mode == Computed || field.Mode == ReadOnly) {
		return unknown{}
	}
	return value
}

// among gives the attributes that are surely set and those that are surely not.
func (p presence) among(names []string) (set, unset []string) {
	for _, name := range names {
		if value := p.value(name); value == nil {
			unset = append(unset, name)
		} else if !isUnknown(value) {
			set = append(set, name)
		}
	}
	return set, unset
}

func listed(names []string, conjunction string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return fmt.Sprintf("%s %s %s", strings.Join(names[:last], ", "), conjunction, names[last])
}
