//! Pieces of an object: what `flatten` and the variants of an enum contribute to the object around them.

use crdsmith_schemas::Origin;

use super::guard::Guard;
use super::{Outcome, Wiring};
use crate::diagnostics::Diagnostic;
use crate::model::{Case, Constraints, Count, Demand, Gate, Object, Property, Shape, Size, Type, Union};

#[derive(Clone, Default)]
pub(super) struct Part {
    pub properties: Vec<Property>,
    pub unions: Vec<Union>,
    /// Only those that still hold when the object has more properties.
    pub constraints: Constraints,
    /// serde refuses keys that it does not know.
    pub closed: bool,
}

impl Part {
    pub fn of(property: Property) -> Self {
        Self { properties: vec![property], ..Self::default() }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.properties.extend(other.properties);
        self.unions.extend(other.unions);
        Self { constraints: self.constraints.merged(&other.constraints), ..self }
    }

    pub fn names(&self) -> Vec<String> {
        self.properties.iter().map(|property| property.name.clone()).collect()
    }

    pub fn required(&self) -> Vec<String> {
        self.properties.iter().filter(|property| property.required).map(|property| property.name.clone()).collect()
    }

    pub fn put_behind(&mut self, gate: &Gate) {
        let properties = self.properties.iter_mut().map(|property| &mut property.gate);
        for slot in properties.chain(self.constraints.rules.iter_mut().map(|rule| &mut rule.gate)) {
            slot.get_or_insert_with(|| gate.clone());
        }
    }

    /// The part as a flattened `Option`: it is there as a whole, or not at all.
    pub fn optional(mut self, origin: Origin) -> Self {
        Guard::presence_of(&self).protect(&mut self.constraints);
        let required = self.required();
        let absent = Case { forbidden: self.names(), ..Case::default() };
        match (required.as_slice(), self.unions.as_mut_slice()) {
            ([], []) => {}
            ([_], []) if self.properties.len() == 1 => {}
            ([], [Union { demand: Demand::Count { count, members }, .. }])
                if *count != Count::AtLeastOne && members.len() == absent.forbidden.len() =>
            {
                *count = Count::AtMostOne;
            }
            ([only], [Union { demand: Demand::Tagged { tag, cases }, .. }]) if only == tag => {
                cases.push(Case { forbidden: absent.forbidden.into_iter().filter(|it| it != tag).collect(), ..absent });
            }
            _ => {
                let present = Case { required, unions: self.unions, ..Case::default() };
                self.unions = vec![Union::new(Demand::Untagged { cases: vec![present, absent] }, origin)];
            }
        }
        for property in &mut self.properties {
            // The server would fill in a default, and so turn every `None` into a `Some`.
            (property.required, property.default) = (false, None);
        }
        self
    }
}

impl Wiring<'_> {
    /// What a type adds to the object that it is `placed` in.
    pub(super) fn part(&mut self, ty: Type, origin: Origin, placed: &str) -> Outcome<Part> {
        let mut part = match &ty.shape {
            Shape::Object(id) => {
                self.check_budget()?;
                self.spend(Size::of_object(&self.api[*id]))?;
                let Object { properties, unions, .. } = self.api[*id].clone();
                Part { properties, unions, closed: self.known.closed.contains(id), ..Part::default() }
            }
            Shape::AnyObject | Shape::AnyValue => Part::default(),
            Shape::Map(_) => {
                let message = format!("the server cannot check the entries of a map that is {placed} beside fields");
                let help = "an entry of the wrong type is stored, and serde then fails on the whole object: \
                            give the map a field of its own";
                self.warnings.push(Diagnostic::warning("unchecked-flattened-map", message).at(origin).help(help));
                Part::default()
            }
            Shape::Scalar(_) | Shape::Enum(_) | Shape::List(_) => {
                let message = format!("only an object can be {placed}, and serde fails on anything else");
                let help = "give the value a named field of its own";
                return self.fail(Diagnostic::error("not-an-object", message).at(origin).help(help));
            }
        };
        self.warn_of_lost_markers(&ty.constraints, origin, placed);
        let is_object = matches!(ty.shape, Shape::Object(_));
        let Constraints { rules, junctors, preserve_unknown_fields, embedded_resource, .. } = ty.constraints;
        part.constraints = Constraints {
            rules,
            junctors,
            preserve_unknown_fields: preserve_unknown_fields || !is_object,
            embedded_resource,
            ..Constraints::default()
        };
        let Constraints { immutable, hide_descriptions, .. } = ty.constraints;
        let inherited = Constraints { immutable, hide_descriptions, ..Constraints::default() };
        for property in &mut part.properties {
            property.ty.constraints = inherited.clone().merged(&property.ty.constraints);
        }
        Ok(part)
    }

    fn warn_of_lost_markers(&mut self, constraints: &Constraints, origin: Origin, placed: &str) {
        for (marker, keyword) in [
            ("min_properties", "minProperties"),
            ("max_properties", "maxProperties"),
            ("map_type", "x-kubernetes-map-type"),
        ] {
            if let Some(written_at) = constraints.origins.get(keyword) {
                let message = format!("`{marker}` has no effect on a type that is {placed} into another object");
                let warning = Diagnostic::warning("marker-without-effect", message).at(origin);
                self.warnings.push(warning.related(*written_at, "written here").help("put it on the outer type"));
            }
        }
    }

    /// Makes `object` of a part.
    pub(super) fn finish(&mut self, part: Part, object: Object) -> Type {
        let origin = object.origin;
        let id = self.api.add(Object { properties: part.properties, unions: part.unions, ..object });
        if part.closed {
            self.known.closed.insert(id);
        }
        Type { constraints: part.constraints, ..Type::new(Shape::Object(id), origin) }
    }
}
