//! The differences between another tool's CRD and crdsmith's for the same Rust types.
//!
//! They refuse only values that the operator could never decode or use. [`reconcile`] writes them into the old CRD, so
//! that the comparison finds only what is left, and reports each cause once.

use crdsmith_schemas::{Crd, JsonType, Origin, Schema, SchemaStep};
use indexmap::IndexMap;
use serde_json::Value;

use super::change::{Change, ChangeLocation};
use super::limits::{pattern_noun, patterns};
use super::schemas::preserves_unknown_fields;
use super::snapshot::Snapshot;
use crate::diagnostics::Sources;
use crate::model::change_rule::Rule;
use crate::model::{Api, Integer, Kind, Scalar, Shape, Type, is_generated};

/// Why a schema differs though its Rust type is the same.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
enum Cause {
    /// A parsed string has the pattern of the thing that this names.
    Pattern(&'static str),
    NumberRange,
    IntegerKeys,
    NullsInDefault,
    FreeForm,
}

impl Cause {
    fn rule(self) -> Rule {
        match self {
            Self::Pattern(_) => Rule::PatternChanged,
            Self::NumberRange => Rule::BoundTightened,
            Self::IntegerKeys => Rule::RuleAdded,
            Self::NullsInDefault => Rule::DefaultChanged,
            Self::FreeForm => Rule::TypeChanged,
        }
    }

    fn describe(self, fields: &str) -> String {
        const HARMLESS: &str = "which refuses only values that the operator cannot decode or use";
        match self {
            Self::Pattern(noun) => format!("the pattern of {noun} now applies to {fields}, {HARMLESS}"),
            Self::NumberRange => format!("the range of the Rust type now applies to {fields}, {HARMLESS}"),
            Self::IntegerKeys => format!("a rule now demands integer keys of {fields}, {HARMLESS}"),
            Self::NullsInDefault => {
                format!("nulls are now left out of the default of {fields}, which the operator reads as the same value")
            }
            Self::FreeForm => format!("free-form data is now spelt another way in {fields}, which refuses nothing"),
        }
    }
}

/// Gives the CRD files of `old` what the Rust types of `new` imply, and returns one harmless change for each cause.
///
/// Only files from another tool need that: in any other old side, a difference means that a type has changed.
pub(super) fn reconcile(old: &mut Snapshot, new: &Snapshot, sources: &Sources) -> Vec<Change> {
    if !old.is_loose {
        return Vec::new();
    }
    let mut reconciler = Reconciler { api: &new.api, found: IndexMap::new() };
    let new_crds = new.all_crds().installed(new.all_crds().main_set());
    for kind in new.api.kinds.iter().filter(|kind| is_from_rust(kind, sources)) {
        let (group, name, version) = (&kind.resource.group, &kind.resource.names.kind, &kind.resource.version);
        let is_of_kind = |crd: &Crd| crd.spec.group == *group && crd.spec.names.kind == *name;
        let new_root = new_crds.iter().find(|crd| is_of_kind(crd)).and_then(|crd| crd.version(version)?.root());
        let old_root = old.crds.iter_mut().find(|crd| is_of_kind(crd)).and_then(|crd| root_mut(crd, version));
        if let (Some(old_root), Some(new_root)) = (old_root, new_root)
            && !is_from_crdsmith(old_root, new_root, sources)
        {
            let location = ChangeLocation { group: group.clone(), kind: name.clone(), ..ChangeLocation::default() };
            reconciler.visit(old_root, new_root, &kind.root, &location.of_version(version));
        }
    }
    reconciler.found.into_iter().map(|(cause, fields)| fields.into_change(cause)).collect()
}

fn root_mut<'a>(crd: &'a mut Crd, version: &str) -> Option<&'a mut Schema> {
    let version = crd.spec.versions.iter_mut().find(|candidate| candidate.name == version)?;
    Some(&mut version.schema.as_mut()?.root)
}

fn is_from_rust(kind: &Kind, sources: &Sources) -> bool {
    let source = sources.get(kind.resource.origin);
    source.is_some_and(|source| source.path.extension().is_some_and(|extension| extension == "rs"))
}

/// A CRD that was read back from a cluster has lost its header, but not crdsmith's description of `apiVersion`.
fn is_from_crdsmith(old: &Schema, new: &Schema, sources: &Sources) -> bool {
    let [old_text, new_text] = [old, new].map(|root| root.properties.get("apiVersion")?.description.as_ref());
    (old_text.is_some() && old_text == new_text) || sources.get(old.origin).is_some_and(|file| is_generated(&file.text))
}

/// The fields that differ for one cause.
struct AffectedFields {
    first: ChangeLocation,
    /// The old and the new origin of the first.
    origins: [Origin; 2],
    count: usize,
}

impl AffectedFields {
    fn into_change(self, cause: Cause) -> Change {
        let Self { first, origins: [before, after], count } = self;
        let fields = match count {
            1 => format!("1 field, {}", first.subject()),
            _ => format!("{count} fields, such as {}", first.subject()),
        };
        let message = cause.describe(&fields);
        Change { rule: cause.rule(), place: first, message, victims: Vec::new(), before, after }
    }
}

struct Reconciler<'a> {
    api: &'a Api,
    found: IndexMap<Cause, AffectedFields>,
}

impl Reconciler<'_> {
    /// Reconciles a node and those below it. `ty` is the type that `new` was made of.
    fn visit(&mut self, old: &mut Schema, new: &Schema, ty: &Type, location: &ChangeLocation) {
        let causes = [
            adopt_pattern(old, new, ty),
            adopt_range(old, new, ty),
            adopt_key_rule(old, new, ty),
            adopt_default(old, new),
            adopt_free_form(old, new),
        ];
        for cause in causes.into_iter().flatten() {
            let first = || AffectedFields { first: location.clone(), origins: [old.origin, new.origin], count: 0 };
            self.found.entry(cause).or_insert_with(first).count += 1;
        }
        for (step, old_child) in old.children_mut() {
            let (child_type, child_location) = match (step, &ty.shape) {
                (SchemaStep::Property(name), Shape::Object(id)) => {
                    (self.api[*id].property(name).map(|property| &property.ty), location.field(name))
                }
                (SchemaStep::Property(_), _) => continue,
                (SchemaStep::Items | SchemaStep::Values, _) => (ty.element(), location.elements()),
            };
            if let Some((new_child, child_type)) = new.child(step).zip(child_type) {
                self.visit(old_child, new_child, child_type, &child_location);
            }
        }
    }
}

/// Returns the scalar whose implied constraints `new` has, if `old` is of the same JSON type.
fn unchanged_scalar(old: &Schema, new: &Schema, ty: &Type) -> Option<Scalar> {
    let Shape::Scalar(scalar) = ty.shape else { return None };
    (!ty.constraints.exact && (old.ty, old.int_or_string) == (new.ty, new.int_or_string)).then_some(scalar)
}

fn adopt_pattern(old: &mut Schema, new: &Schema, ty: &Type) -> Option<Cause> {
    let scalar = unchanged_scalar(old, new, ty)?;
    let pattern = scalar.implied().patterns.pop()?;
    let has_pattern = |node: &Schema| patterns(node).contains(&pattern.as_str());
    // With another format, the old CRD was made of another type, such as `String`.
    if has_pattern(old) || !has_pattern(new) || !schemars_formats(scalar).contains(&old.format.as_deref()) {
        return None;
    }
    let cause = Cause::Pattern(pattern_noun(&pattern)?);
    old.all_of.push(Schema { pattern: Some(pattern), ..Schema::default() });
    Some(cause)
}

/// Returns each `format` that some release of schemars, k8s-openapi or kube gives a parsed string.
fn schemars_formats(scalar: Scalar) -> &'static [Option<&'static str>] {
    match scalar {
        Scalar::Timestamp => &[Some("date-time")],
        Scalar::LocalDateTime => &[Some("partial-date-time")],
        Scalar::TimeOfDay => &[Some("partial-time"), Some("partial-date-time")],
        Scalar::Duration => &[None, Some("duration")],
        Scalar::Uuid => &[Some("uuid")],
        Scalar::Url => &[Some("uri")],
        Scalar::Ip => &[Some("ip")],
        Scalar::Ipv4 => &[Some("ipv4")],
        Scalar::Ipv6 => &[Some("ipv6")],
        Scalar::Bytes => &[None, Some("byte")],
        _ => &[None],
    }
}

/// An old `format` states the range of the old type, so only a number without one can have had any.
fn adopt_range(old: &mut Schema, new: &Schema, ty: &Type) -> Option<Cause> {
    let scalar = unchanged_scalar(old, new, ty)?;
    let has_range = matches!(scalar, Scalar::IntOrString | Scalar::Integer(Integer::Sized { .. }));
    if !has_range || old.format.as_ref().is_some_and(|format| format != "int-or-string") {
        return None;
    }
    let implied = scalar.implied();
    let mut is_changed = false;
    for (old_bound, new_bound, implied_bound) in
        [(&mut old.minimum, &new.minimum, implied.minimum), (&mut old.maximum, &new.maximum, implied.maximum)]
    {
        if old_bound.is_none() && new_bound.is_some() && *new_bound == implied_bound.map(|bound| bound.value) {
            old_bound.clone_from(new_bound);
            is_changed = true;
        }
    }
    if is_changed && implied.format.is_some() {
        old.format = implied.format;
    }
    is_changed.then_some(Cause::NumberRange)
}

/// The rule on other keys can hold a newtype's constraints, which serde does not enforce.
fn adopt_key_rule(old: &mut Schema, new: &Schema, ty: &Type) -> Option<Cause> {
    let rule = ty.constraints.key_rule.as_ref().filter(|rule| rule.rule.contains("int(k) <="))?;
    let has_rule = |node: &Schema| node.rules.iter().any(|own| own.rule == rule.rule);
    if old.map_values().is_none() || has_rule(old) || !has_rule(new) {
        return None;
    }
    old.rules.push(rule.clone());
    Some(Cause::IntegerKeys)
}

fn adopt_default(old: &mut Schema, new: &Schema) -> Option<Cause> {
    drop_nulls(old.default.as_mut()?, new.default.as_ref()?, new).then_some(Cause::NullsInDefault)
}

/// Removes the null fields that `new` leaves out, and returns whether there were any. A null that keeps the server from
/// filling in a default stays.
fn drop_nulls(old: &mut Value, new: &Value, schema: &Schema) -> bool {
    let mut is_changed = false;
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let count = old.len();
            let means_absent = |name: &str| schema.properties.get(name).is_some_and(|field| field.default.is_none());
            old.retain(|name, value| !(value.is_null() && !new.contains_key(name) && means_absent(name)));
            is_changed = old.len() < count;
            for (name, old) in old {
                if let Some((new, field)) = new.get(name).zip(schema.field(name)) {
                    is_changed |= drop_nulls(old, new, field);
                }
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            for (old, new) in old.iter_mut().zip(new) {
                is_changed |= schema.items.as_deref().is_some_and(|items| drop_nulls(old, new, items));
            }
        }
        _ => {}
    }
    is_changed
}

/// Gives a free-form value the new spelling, if that keeps at least the same data.
fn adopt_free_form(old: &mut Schema, new: &Schema) -> Option<Cause> {
    let is_object = |node: &Schema| node.ty == Some(JsonType::Object);
    let keeps_everything = new.preserve_unknown_fields && new.properties.is_empty() && new.map_values().is_none();
    let was_any_object = is_object(old)
        && old.properties.is_empty()
        && old.map_values().map_or(preserves_unknown_fields(old), is_any_value);
    let is_spelt_alike = old.ty == new.ty && old.map_values().is_none();
    if !was_any_object || !keeps_everything || !(is_object(new) || is_any_value(new)) || is_spelt_alike {
        return None;
    }
    (old.ty, old.preserve_unknown_fields) = (new.ty, true);
    old.additional_properties = None;
    old.nullable |= is_any_value(new) && new.nullable;
    Some(Cause::FreeForm)
}

fn is_any_value(node: &Schema) -> bool {
    node.ty.is_none() && !node.int_or_string && node.preserve_unknown_fields && node.properties.is_empty()
}
