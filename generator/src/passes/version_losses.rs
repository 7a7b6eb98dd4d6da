//! What happens to an object on its way between two versions of a CRD that has no conversion webhook.
//!
//! The server then changes the object's `apiVersion`, and prunes what the other schema does not have.

use std::sync::LazyLock;

use crdsmith_schemas::{
    AdditionalProperties, Crd, JsonType, Origin, RESOURCE_FIELDS, Schema, Version, whole_as_integer,
};
use indexmap::IndexSet;

use crate::diagnostics::{Code, Diagnostic};
use crate::model::FieldPath;
use crate::model::words::listed;

/// A warning names this many fields, and only counts the rest.
const MAX_NAMED_FIELDS: usize = 20;

/// What another version does to a field.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Effect {
    Pruned,
    NullDropped,
    Retyped,
    Defaulted,
    Required,
}

/// A field that does not pass through another version as it is.
#[derive(Debug)]
pub struct Loss {
    pub effect: Effect,
    pub path: FieldPath,
    /// The origins in the object's own version and in the other.
    pub origins: [Origin; 2],
    /// Whether the object's own version has a default for the field.
    pub has_default: bool,
}

/// Lists what `other` does to the objects of `own`.
pub fn between(own: &Version, other: &Version) -> Vec<Loss> {
    let mut finder = LossFinder::default();
    if let Some((own, other)) = own.root().zip(other.root()) {
        finder.node(own, other, &FieldPath::default());
    }
    finder.losses
}

/// Returns a warning for each served version whose fields differ from those of the storage version.
pub fn warnings(crd: &Crd) -> Vec<Diagnostic> {
    let Some(stored) = crd.storage_version().filter(|_| !crd.has_conversion_webhook()) else { return Vec::new() };
    let warning = |served: &Version| {
        let losses = Some(describe(served, stored)).filter(|losses| !losses.is_empty())?;
        let (own, other, kind) = (&served.name, &stored.name, &crd.spec.names.kind);
        let message = format!("`{own}` and `{other}` of `{kind}` have different fields and no conversion webhook");
        let warning = Diagnostic::of(Code::VersionsLoseFields, message)
            .at(served.origin)
            .of_kind_in(&crd.spec.group, kind)
            .related(stored.origin, "the storage version");
        let warning = (losses.into_iter().fold(warning, Diagnostic::help))
            .help("add `#[crd(conversion_webhook(..))]`, or stop serving this version with `#[kube(served = false)]`")
            .help("in a CRD file, those are `spec.conversion` and `served: false`");
        Some(warning)
    };
    crd.spec.versions.iter().filter(|version| version.served && !version.storage).filter_map(warning).collect()
}

/// Describes each way in which fields are lost between two versions.
fn describe(served: &Version, stored: &Version) -> Vec<String> {
    let (written, read) = (between(served, stored), between(stored, served));
    let (own, other) = (&served.name, &stored.name);
    let both = [&written, &read];
    let groups = [
        (&both[..1], Effect::Pruned, format!("are lost when written through `{own}`, as `{other}` lacks them")),
        (&both[1..], Effect::Pruned, format!("are lost on an update through `{own}`, as only `{other}` has them")),
        (&both[..], Effect::Retyped, "have a different type in each version".into()),
        (&both[..], Effect::Defaulted, "do not have the same default in both versions".into()),
        (&both[..], Effect::NullDropped, "can be null in only one version".into()),
        (&both[..1], Effect::Required, format!("are required only by `{other}`")),
        (&both[1..], Effect::Required, format!("are required only by `{own}`")),
    ];
    let sentence = |(losses, effect, predicate): (&[&Vec<Loss>], Effect, String)| {
        let losses = losses.iter().copied().flatten().filter(|loss| loss.effect == effect);
        let paths = Vec::from_iter(losses.map(|loss| &loss.path).collect::<IndexSet<_>>());
        (!paths.is_empty()).then(|| format!("these fields {predicate}: {}", listed(&paths, MAX_NAMED_FIELDS)))
    };
    groups.into_iter().filter_map(sentence).collect()
}

/// The schema of a field that is kept without being listed.
pub static ANY_VALUE: LazyLock<Schema> =
    LazyLock::new(|| Schema { preserve_unknown_fields: true, nullable: true, ..Schema::default() });

#[derive(Default)]
struct LossFinder {
    losses: Vec<Loss>,
}

impl LossFinder {
    fn add(&mut self, effect: Effect, path: FieldPath, own: &Schema, other: &Schema) {
        self.losses.push(Loss {
            effect,
            path,
            origins: [own.origin, other.origin],
            has_default: own.default.is_some(),
        });
    }

    fn node(&mut self, own: &Schema, other: &Schema, path: &FieldPath) {
        if !takes_type_of(other, own) {
            return self.add(Effect::Retyped, path.clone(), own, other);
        }
        if own.nullable && own.values.is_none() && !other.nullable {
            self.add(Effect::NullDropped, path.clone(), own, other);
        }
        if let Some((own, other)) = own.items.as_deref().zip(other.items.as_deref()) {
            self.node(own, other, &path.elements());
        }
        if own.ty.is_none_or(|ty| ty == JsonType::Object) && !own.int_or_string {
            self.fields(own, other, path);
        }
    }

    fn fields(&mut self, own: &Schema, other: &Schema, path: &FieldPath) {
        let is_ordinary =
            |name: &&String| !((path.is_root() || other.embedded_resource) && RESOURCE_FIELDS.contains(&name.as_str()));
        let unlisted = own.map_values().or(own.additional_properties.as_ref().map(|_| &*ANY_VALUE));
        let unlisted = unlisted.or(own.preserve_unknown_fields.then_some(&ANY_VALUE));
        let names: IndexSet<&String> = own.properties.keys().chain(other.properties.keys()).collect();
        for name in names.into_iter().filter(is_ordinary) {
            let Some(field) = own.properties.get(name).or(unlisted) else { continue };
            let Some(counterpart) = other.field(name) else {
                if !keeps_unlisted(other, field) {
                    self.add(Effect::Pruned, path.field(name), field, other);
                }
                continue;
            };
            self.node(field, counterpart, &path.field(name));
            if has_other_default(field, counterpart, own.required.contains(name)) {
                self.add(Effect::Defaulted, path.field(name), field, counterpart);
            }
        }
        match (unlisted, other.map_values()) {
            (Some(values), Some(counterpart)) => self.node(values, counterpart, &path.elements()),
            (Some(values), None)
                if !keeps_unlisted(other, values) && own.additional_properties != other.additional_properties =>
            {
                self.add(Effect::Pruned, path.elements(), own, other);
            }
            (Some(_), None) if own.preserve_unknown_fields && !other.preserve_unknown_fields => {
                self.add(Effect::Pruned, path.elements(), own, other);
            }
            _ => {}
        }
        let has_default = |node: &Schema, name| node.properties.get(name).is_some_and(|field| field.default.is_some());
        for name in other.required.iter().filter(is_ordinary) {
            if !own.required.contains(name) && !has_default(own, name) && !has_default(other, name) {
                let [own, other] = [own, other].map(|node| node.properties.get(name).unwrap_or(node));
                self.add(Effect::Required, path.field(name), own, other);
            }
        }
    }
}

/// Returns whether `node` takes every JSON type that `other` takes.
fn takes_type_of(node: &Schema, other: &Schema) -> bool {
    match (node.ty, other.ty) {
        (_, other_type) if node.int_or_string => {
            other.int_or_string || matches!(other_type, Some(JsonType::Integer | JsonType::String))
        }
        (None, _) | (Some(JsonType::Number), Some(JsonType::Integer)) => true,
        _ => node.ty == other.ty && node.embedded_resource == other.embedded_resource,
    }
}

/// Returns whether an object keeps a `field` that it does not list. `additionalProperties: true` keeps only its key.
fn keeps_unlisted(object: &Schema, field: &Schema) -> bool {
    match object.additional_properties {
        Some(AdditionalProperties::Allowed(true)) => {
            field.int_or_string || !matches!(field.ty, None | Some(JsonType::Object | JsonType::Array))
        }
        _ => object.preserve_unknown_fields,
    }
}

/// The default of a struct lists the fields of its own version, so two such defaults are not compared.
fn has_other_default(own: &Schema, other: &Schema, is_required: bool) -> bool {
    match (&own.default, &other.default) {
        (_, None) => false,
        (None, Some(_)) => !is_required,
        (Some(own), Some(other)) => {
            !own.is_object() && whole_as_integer(own.clone()) != whole_as_integer(other.clone())
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn with_members(members: Value) -> Version {
        let root = json!({"type": "object", "properties": {"members": {"type": "array", "items": members}}});
        serde_json::from_value(json!({"name": "v1", "schema": {"openAPIV3Schema": root}})).unwrap()
    }

    #[test]
    fn each_effect_is_found_at_its_path() {
        let own = with_members(json!({"type": "object", "required": ["kept"], "properties": {
            "kept": {"type": "integer"},
            "mode": {"type": "string"},
            "size": {"type": "string"},
            "zone": {"type": "string", "nullable": true},
            "port": {"type": "integer"},
            "labels": {"type": "object", "additionalProperties": {"type": "string"}},
        }}));
        let other = with_members(json!({"type": "object", "required": ["zone", "port"], "properties": {
            "kept": {"type": "number", "default": 1},
            "size": {"type": "integer"},
            "zone": {"type": "string"},
            "port": {"type": "integer", "default": 80},
            "labels": {"type": "object"},
            "added": {"type": "string", "default": ""},
        }}));
        let mut losses =
            Vec::from_iter(between(&own, &other).iter().map(|loss| format!("{} {:?}", loss.path, loss.effect)));
        losses.sort();
        let expected =
            ["labels[*] Pruned", "mode Pruned", "port Defaulted", "size Retyped", "zone NullDropped", "zone Required"];
        assert_eq!(losses, expected.map(|loss| format!("members[*].{loss}")));
    }
}
