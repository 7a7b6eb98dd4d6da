//! One version's schema, with every type spelt out where it is used.

use crdsmith_schemas::{AdditionalProperties, Format, JsonType, ListType, Release, Schema};

use super::attempts::Attempt;
use super::description;
use super::immutable::Frozen;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::{Api, Immutability, Kind, Object, Property, Shape, Type, lay_over};
use crate::passes::controller_gen::integer_or_string;

pub(super) fn root(api: &Api, kind: &Kind, release: Release, diagnostics: &Diagnostics) -> Schema {
    let mut lowering =
        Lowering { api, kind, release, diagnostics, path: Vec::new(), attempts: Vec::new(), frozen: Vec::new() };
    let place = Place { docs: &kind.resource.docs, always_there: true, ..Place::default() };
    let mut root = lowering.node(&kind.root, place);
    let envelope = |ty, description: Option<&str>| Schema {
        origin: kind.resource.origin,
        ty: Some(ty),
        description: description.filter(|_| !kind.root.constraints.hide_descriptions).map(String::from),
        ..Schema::default()
    };
    let own = std::mem::take(&mut root.properties);
    root.properties.extend([
        ("apiVersion".into(), envelope(JsonType::String, Some("The group and version of this object's API."))),
        ("kind".into(), envelope(JsonType::String, Some("The kind of this object."))),
        ("metadata".into(), kind.metadata.clone().unwrap_or_else(|| envelope(JsonType::Object, None))),
    ]);
    root.properties.extend(own);
    lowering.settle(&mut root);
    root
}

pub(super) struct Lowering<'a> {
    pub api: &'a Api,
    pub kind: &'a Kind,
    pub release: Release,
    pub diagnostics: &'a Diagnostics,
    /// From the root to the node at hand.
    pub path: Vec<Step<'a>>,
    pub attempts: Vec<Attempt<'a>>,
    /// Immutable values whose rule belongs on a node that is still being written.
    pub frozen: Vec<Frozen<'a>>,
}

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(super) enum Step<'a> {
    Property(&'a str),
    Item,
    Value,
}

/// What a node's surroundings mean for it.
#[derive(Clone, Copy, Default)]
pub(super) struct Place<'a> {
    docs: &'a str,
    nullable: bool,
    hides_descriptions: bool,
    /// The keys of the list whose item this is.
    keys: &'a [String],
    /// It exists whenever the root, or the nearest map value or list item around it, does.
    pub always_there: bool,
    /// The server cannot tell which old value goes with it.
    pub in_unkeyed_list: bool,
    /// Something around it cannot change at all.
    pub in_immutable: bool,
}

impl<'a> Lowering<'a> {
    fn node(&mut self, ty: &'a Type, place: Place<'a>) -> Schema {
        let mut node = ty.keywords();
        node.description = (!place.hides_descriptions).then(|| description::of(self.api, ty, place.docs)).flatten();
        self.check_values(&node);
        if !ty.constraints.exact && !self.kind.resource.controller_gen {
            keep_lists_out(&mut node);
        }
        if place.nullable {
            self.allow_null(&mut node, ty);
        }
        let first_frozen = self.frozen.len();
        let below = Place {
            hides_descriptions: place.hides_descriptions || ty.constraints.hide_descriptions,
            in_unkeyed_list: place.in_unkeyed_list,
            in_immutable: place.in_immutable
                || ty.constraints.immutable.is_some_and(|it| it.when == Immutability::Always),
            ..Place::default()
        };
        match &ty.shape {
            Shape::List(item) => {
                let in_unkeyed_list = below.in_unkeyed_list || node.list_type != Some(ListType::Map);
                let place = Place { keys: &ty.constraints.list_keys, in_unkeyed_list, ..below };
                node.items = Some(self.element(Step::Item, item, place));
            }
            Shape::Map(value) => {
                node.additional_properties =
                    Some(AdditionalProperties::Schema(self.element(Step::Value, value, below)));
            }
            Shape::Object(id) => self.fill(&mut node, &self.api[*id], place, below),
            Shape::Scalar(_) | Shape::Enum(_) | Shape::AnyValue | Shape::AnyObject => {}
        }
        if node.int_or_string && !ty.constraints.exact && !states_int_or_string(&ty.constraints.junctors) {
            node.any_of = integer_or_string().any_of;
        }
        ty.junctors().into_iter().for_each(|junctor| lay_over(&mut node, junctor));
        if let Some(rule) = &ty.constraints.key_rule {
            self.try_key_rule(&mut node, rule);
        }
        self.freeze(&mut node, ty, place, first_frozen);
        node
    }

    fn element(&mut self, step: Step<'a>, ty: &'a Type, place: Place<'a>) -> Box<Schema> {
        let nullable = ty.constraints.nullable.unwrap_or(ty.optional);
        self.path.push(step);
        let node = self.node(ty, Place { nullable, always_there: true, ..place });
        self.path.pop();
        Box::new(node)
    }

    fn fill(&mut self, node: &mut Schema, object: &'a Object, place: Place<'a>, below: Place<'a>) {
        node.properties.reserve_exact(object.properties.len());
        for property in &object.properties {
            let nullable = property.is_nullable() && !place.keys.contains(&property.name);
            let always_there = place.always_there && !nullable && (property.required || property.default.is_some());
            let child = self.property(property, Place { docs: &property.docs, nullable, always_there, ..below });
            node.properties.insert(property.name.clone(), child);
        }
        node.required = object.properties.iter().filter(|it| it.required).map(|it| it.name.clone()).collect();
        for union in object.unions.iter().filter(|union| !union.stated) {
            self.add_union(node, union);
        }
    }

    fn property(&mut self, property: &'a Property, place: Place<'a>) -> Schema {
        self.path.push(Step::Property(&property.name));
        let mut node = self.node(&property.ty, place);
        self.path.pop();
        node.origin = property.origin.or(node.origin);
        node.default = property.default.clone().or(node.default);
        node
    }

    /// The server refuses null under `enum`, even with `nullable`, but it runs no junctor on a null.
    /// A CRD that was read or imported keeps the form that it had.
    fn allow_null(&self, node: &mut Schema, ty: &Type) {
        node.nullable = true;
        let is_ours = ty.constraints.nullable.is_none() || ty.constraints.keeps_null;
        if let Some(values) = node.values.take_if(|_| is_ours && !self.kind.resource.controller_gen) {
            node.all_of.push(Schema { origin: node.origin_of("enum"), values: Some(values), ..Schema::default() });
        }
    }

    /// The server takes `enum: []` to allow anything.
    fn check_values(&self, node: &Schema) {
        if node.values.as_ref().is_some_and(Vec::is_empty) {
            let message = format!("`{}` has no value left in a feature set without its gates", self.here());
            let error = Diagnostic::error("no-values", message).at(node.origin_of("enum"));
            self.report(error.help("put the field itself behind a gate, or allow a value that has none"));
        }
    }

    /// The node at hand, as in `spec.members[*].name`.
    pub fn here(&self) -> String {
        dotted(&self.path)
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic.of_kind(&self.kind.resource.names.kind));
    }
}

pub(super) fn dotted(path: &[Step<'_>]) -> String {
    path.iter().fold(String::new(), |text, step| match step {
        Step::Property(name) if text.is_empty() => text + name,
        Step::Property(name) => text + "." + name,
        Step::Item | Step::Value => text + "[*]",
    })
}

/// The server's check of types lets any list pass for a string that has a format. A length says nothing of a list, so
/// "not empty" refuses those, and no string that the format allows.
fn keep_lists_out(node: &mut Schema) {
    let refuses_empty = node.format.as_deref().and_then(Format::named).is_some_and(|format| !format.accepts(""));
    if node.ty == Some(JsonType::String) && refuses_empty && node.values.is_none() {
        node.not = Some(Box::new(Schema { max_length: Some(0), ..Schema::default() }));
    }
}

fn states_int_or_string(junctors: &[Schema]) -> bool {
    let mut nodes = junctors.iter().flat_map(|junctor| [junctor].into_iter().chain(junctor.all_of.first()));
    nodes.any(|node| node.any_of.first().is_some_and(|first| first.ty.is_some()))
}
