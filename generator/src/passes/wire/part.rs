//! Parts of an object: what a field, a flattened type or a variant adds to the object around it.

use crdsmith_schemas::{Keyword, Origin};

use super::guard::Guard;
use super::objects::{Decoding, Member, Objects};
use super::report::{Report, no_structural_form};
use crate::diagnostics::{Code, Diagnostic, Failed};
use crate::model::{Case, Constraints, Count, Gate, Object, Property, Shape, Size, Type, Union, UnionKind};

#[derive(Clone, Default)]
pub(super) struct Part {
    pub members: Vec<Member>,
    pub unions: Vec<Union>,
    /// The constraints that still hold when the object has more properties.
    pub constraints: Constraints,
    /// serde refuses keys that it does not know.
    pub is_closed: bool,
}

impl Part {
    pub fn of(member: impl Into<Member>) -> Self {
        Self { members: vec![member.into()], ..Self::default() }
    }

    /// Returns what `ty` adds to another object. `merged` says how it gets there, for messages, as in "flattened".
    pub fn from_type(
        objects: &mut Objects,
        report: &mut Report<'_>,
        ty: Type,
        origin: Origin,
        merged: &str,
    ) -> Result<Self, Failed> {
        let mut part = match &ty.shape {
            Shape::Object(id) => {
                objects.budget().check()?;
                objects.spend(Size::of_object(&objects[*id]))?;
                let (unions, is_closed) = (objects[*id].unions.clone(), objects.decoding(*id).is_closed);
                Self { members: objects.members(*id), unions, is_closed, ..Self::default() }
            }
            Shape::AnyObject | Shape::AnyValue => Self::default(),
            Shape::Map(_) => {
                let message = format!("the server cannot check the entries of a map that is {merged} beside fields");
                let help = "an entry of the wrong type is stored, and serde then fails on the whole object: \
                            give the map a field of its own";
                report.warn(Diagnostic::of(Code::UncheckedFlattenedMap, message).at(origin).help(help));
                Self::default()
            }
            // Only the variants of an enum have a name for their set.
            Shape::Enum(set) if let Some(first) = set.choices.first().filter(|_| !set.name.is_empty()) => {
                return report.fail(unit_variant_error(&first.value, merged, origin));
            }
            Shape::Scalar(_) | Shape::Enum(_) | Shape::List(_) => {
                let message = format!("only an object can be {merged}, and serde fails on anything else");
                let help = "give the value a named field of its own";
                return report.fail(Diagnostic::of(Code::NotAnObject, message).at(origin).help(help));
            }
        };
        warn_of_lost_markers(report, &ty.constraints, origin, merged);
        let (of_object, of_properties) = split(ty.constraints);
        part.constraints = of_object;
        part.constraints.preserve_unknown_fields |= !matches!(ty.shape, Shape::Object(_));
        for property in part.properties_mut() {
            property.ty.constraints = of_properties.clone().merged(&property.ty.constraints);
        }
        Ok(part)
    }

    /// Adds `object` with the properties and unions of this part, and returns its type.
    pub fn into_type(self, objects: &mut Objects, object: Object) -> Type {
        let (origin, decoding) = (object.origin, Decoding { is_closed: self.is_closed, ..Decoding::default() });
        let id = objects.add(Object { unions: self.unions, ..object }, self.members, decoding);
        Type { constraints: self.constraints, ..Type::new(Shape::Object(id), origin) }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.members.extend(other.members);
        self.unions.extend(other.unions);
        Self { constraints: self.constraints.merged(&other.constraints), ..self }
    }

    pub fn properties(&self) -> impl Iterator<Item = &Property> + Clone {
        self.members.iter().map(|member| &member.property)
    }

    pub fn properties_mut(&mut self) -> impl Iterator<Item = &mut Property> {
        self.members.iter_mut().map(|member| &mut member.property)
    }

    pub fn names(&self) -> Vec<String> {
        self.properties().map(|property| property.name.clone()).collect()
    }

    pub fn required(&self) -> Vec<String> {
        self.properties().filter(|property| property.required).map(|property| property.name.clone()).collect()
    }

    /// Gives `gate` to each property and rule that has none.
    pub fn put_behind(&mut self, gate: &Gate) {
        let properties = self.members.iter_mut().map(|member| &mut member.property.gate);
        for slot in properties.chain(self.constraints.rules.iter_mut().map(|rule| &mut rule.gate)) {
            slot.get_or_insert_with(|| gate.clone());
        }
    }

    /// Turns the part into a flattened `Option`, which is present as a whole or not at all.
    pub fn optional(mut self, origin: Origin) -> Self {
        Guard::presence_of(self.properties()).apply(&mut self.constraints);
        let required = self.required();
        let absent = Case { forbidden: self.names(), ..Case::default() };
        match (required.as_slice(), self.unions.as_mut_slice()) {
            ([], []) => {}
            ([_], []) if self.members.len() == 1 => {}
            ([], [Union { demand: UnionKind::Count { count, members }, .. }])
                if *count != Count::AtLeastOne && members.len() == absent.forbidden.len() =>
            {
                *count = Count::AtMostOne;
            }
            ([only], [Union { demand: UnionKind::Tagged { tag, cases }, .. }]) if only == tag => {
                let forbidden = absent.forbidden.into_iter().filter(|name| name != tag).collect();
                cases.push(Case { forbidden, ..absent });
            }
            _ => {
                let present = Case { required, unions: self.unions, ..Case::default() };
                self.unions = vec![Union::new(UnionKind::Untagged { cases: vec![present, absent] }, origin)];
            }
        }
        for property in self.properties_mut() {
            // The server would fill in a default, and so turn every `None` into a `Some`.
            (property.required, property.default) = (false, None);
        }
        self
    }
}

/// Builds the error for a unit variant with this wire `name`, whose enum is `merged` into an object.
pub(super) fn unit_variant_error(name: &str, merged: &str, origin: Origin) -> Diagnostic {
    let reason =
        format!("serde writes a unit variant that is {merged} as a field that is always null, as in `{name}: null`");
    no_structural_form(
        origin,
        reason,
        "give the enum a named field of its own, or tag it with `#[serde(tag = \"type\")]`",
    )
}

/// Splits the constraints of a type that is merged into another object: some go to that object, some to each of the
/// type's own properties, and the rest are dropped.
fn split(constraints: Constraints) -> (Constraints, Constraints) {
    let Constraints {
        rules,
        junctors,
        preserve_unknown_fields,
        embedded_resource,
        immutable,
        hide_descriptions,
        // These are about a property that holds the type, and there is none. They say nothing of the outer object.
        default: _,
        nullable: _,
        keeps_null: _,
        title: _,
        example: _,
        external_docs: _,
        deprecations: _,
        values: _,
        // These would cover the other properties too. Each is reported as having no effect.
        min_properties: _,
        max_properties: _,
        map_type: _,
        key_rule: _,
        // These do not apply to objects.
        exact: _,
        minimum: _,
        maximum: _,
        multiple_of: _,
        min_length: _,
        max_length: _,
        patterns: _,
        format: _,
        min_items: _,
        max_items: _,
        int_or_percent: _,
        list_type: _,
        list_keys: _,
        origins: _,
    } = constraints;
    (
        Constraints { rules, junctors, preserve_unknown_fields, embedded_resource, ..Constraints::default() },
        Constraints { immutable, hide_descriptions, ..Constraints::default() },
    )
}

fn warn_of_lost_markers(report: &mut Report<'_>, constraints: &Constraints, origin: Origin, merged: &str) {
    for keyword in [Keyword::MinProperties, Keyword::MaxProperties, Keyword::MapType] {
        if let Some(written_at) = constraints.origins.get(keyword.name()) {
            let marker = keyword.field_name();
            let message = format!("`{marker}` has no effect on a type that is {merged} into another object");
            let warning = Diagnostic::of(Code::MarkerWithoutEffect, message).at(origin);
            report.warn(warning.related(*written_at, "written here").help("put it on the outer type"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Scalar;

    fn part_with(properties: &[(&str, bool)]) -> Part {
        let ty = Type::new(Shape::Scalar(Scalar::String), Origin::default());
        let property = |&(name, required): &(&str, bool)| {
            Property { required, default: Some("a".into()), ..Property::new(name, ty.clone()) }.into()
        };
        Part { members: properties.iter().map(property).collect(), ..Part::default() }
    }

    #[test]
    fn an_optional_part_has_its_required_properties_or_none_at_all() {
        let part = part_with(&[("host", true), ("port", false)]).optional(Origin::default());
        assert!(part.properties().all(|property| !property.required && property.default.is_none()));
        let [Union { demand: UnionKind::Untagged { cases }, .. }] = part.unions.as_slice() else { panic!() };
        let cases: Vec<_> = cases.iter().map(|case| (case.required.join(" "), case.forbidden.join(" "))).collect();
        assert_eq!(cases, [("host".into(), String::new()), (String::new(), "host port".into())]);
    }

    #[test]
    fn an_optional_part_needs_no_union_if_any_subset_of_it_decodes() {
        for properties in [&[("host", true)][..], &[("host", false), ("port", false)]] {
            assert!(part_with(properties).optional(Origin::default()).unions.is_empty());
        }
    }
}
