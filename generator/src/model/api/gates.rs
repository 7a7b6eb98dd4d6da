//! The API as one feature set sees it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Api, Object, ObjectId, Shape, Type, Union, UnionKind};
use crate::model::{Count, Gate};

impl Api {
    /// Returns the API without the kinds, properties, values and rules whose gate is not among `on`.
    /// Objects keep their ids.
    #[must_use]
    pub fn with_gates(&self, on: &BTreeSet<String>) -> Self {
        let gates = GateFilter { all: self, on };
        let mut api = Self { kinds: self.kinds.clone(), chosen: self.chosen.clone(), ..Self::default() };
        api.kinds.retain(|kind| gates.admits(kind.resource.gate.as_ref()));
        for kind in &mut api.kinds {
            gates.filter_type(&mut kind.root);
        }
        // Markers leave many copies behind that nothing refers to. Those stay empty.
        api.objects.resize_with(self.objects.len(), Object::default);
        for id in self.reachable(self.roots()) {
            api[id] = self[id].clone();
            gates.filter_object(&mut api[id]);
        }
        api
    }

    /// Returns the gates in all kinds and chosen objects, once for each marker that names one.
    pub fn gates(&self) -> Vec<&Gate> {
        let mut gates = Vec::new();
        for kind in &self.kinds {
            gates.extend(&kind.resource.gate);
            collect_gates(&kind.root, &mut gates);
        }
        for property in self.reachable(self.roots()).into_iter().flat_map(|id| &self[id].properties) {
            gates.extend(&property.gate);
            collect_gates(&property.ty, &mut gates);
        }
        let mut seen = BTreeSet::new();
        gates.retain(|gate| seen.insert((gate.origin, &gate.name)));
        gates
    }

    fn roots(&self) -> impl Iterator<Item = ObjectId> {
        self.kinds.iter().filter_map(|kind| kind.root.object()).chain(self.chosen.iter().copied())
    }
}

fn collect_gates<'a>(ty: &'a Type, gates: &mut Vec<&'a Gate>) {
    gates.extend(ty.constraints.rules.iter().flat_map(|rule| &rule.gate));
    match &ty.shape {
        Shape::Enum(set) => gates.extend(set.choices.iter().flat_map(|choice| &choice.gate)),
        Shape::List(element) | Shape::Map(element) => collect_gates(element, gates),
        _ => {}
    }
}

struct GateFilter<'a> {
    /// The unfiltered API.
    all: &'a Api,
    on: &'a BTreeSet<String>,
}

impl GateFilter<'_> {
    fn admits(&self, gate: Option<&Gate>) -> bool {
        gate.is_none_or(|gate| self.on.contains(&gate.name))
    }

    fn filter_type(&self, ty: &mut Type) {
        ty.constraints.rules.retain(|rule| self.admits(rule.gate.as_ref()));
        match &mut ty.shape {
            Shape::Enum(set) => set.choices.retain(|choice| self.admits(choice.gate.as_ref())),
            Shape::List(element) | Shape::Map(element) => self.filter_type(element),
            _ => {}
        }
    }

    fn filter_object(&self, object: &mut Object) {
        let Object { properties, unions, .. } = object;
        let removed = properties.extract_if(.., |property| !self.admits(property.gate.as_ref()));
        let removed: BTreeSet<_> = removed.map(|property| property.name).collect();
        for property in properties {
            self.filter_type(&mut property.ty);
            if let Some(default) = &mut property.default {
                self.filter_value(default, &property.ty);
            }
        }
        self.filter_unions(unions, &|name| !removed.contains(name));
    }

    fn filter_unions(&self, unions: &mut Vec<Union>, remains: &dyn Fn(&String) -> bool) {
        unions.retain_mut(|union| {
            let cases = match &mut union.demand {
                UnionKind::Count { count, members } => {
                    members.retain(remains);
                    // An enum with no variant left stays, for lowering to refuse.
                    return !members.is_empty() || (union.strict && *count == Count::ExactlyOne);
                }
                UnionKind::Tagged { tag, .. } if !remains(tag) => return false,
                UnionKind::Tagged { cases, .. } | UnionKind::Untagged { cases } => cases,
            };
            cases.retain(|case| self.admits(case.gate.as_ref()));
            for case in cases {
                case.required.retain(remains);
                case.forbidden.retain(remains);
                self.filter_unions(&mut case.unions, remains);
            }
            true
        });
    }

    /// Removes gated fields from a default, since the server refuses a default with a field that the schema lacks.
    fn filter_value(&self, value: &mut Value, ty: &Type) {
        match (&ty.shape, value) {
            (Shape::List(item_type), Value::Array(items)) => {
                for item in items {
                    self.filter_value(item, item_type);
                }
            }
            (Shape::Map(value_type), Value::Object(map)) => {
                for value in map.values_mut() {
                    self.filter_value(value, value_type);
                }
            }
            (Shape::Object(id), Value::Object(members)) => {
                members.retain(|name, member| self.filter_member(*id, name, member))
            }
            _ => {}
        }
    }

    /// Filters the value of one field, and returns whether the field stays.
    fn filter_member(&self, id: ObjectId, name: &str, value: &mut Value) -> bool {
        self.all[id].property(name).is_none_or(|property| {
            self.filter_value(value, &property.ty);
            self.admits(property.gate.as_ref())
        })
    }
}
