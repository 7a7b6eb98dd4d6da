//! One version's schema, with every type inlined where it is used.

use crdsmith_schemas::{AdditionalProperties, Format, JsonType, Keyword, ListType, Release, Rule, Schema, SchemaStep};

use super::attempts::Fallback;
use super::description;
use super::immutable::PendingImmutables;
use super::lowering::Lowering;
use super::lowering::Surroundings;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::logic::empty_string_or_array;
use crate::model::{Api, Immutability, Kind, Object, Property, Shape, TYPE_META, Type, lay_over};
use crate::passes::controller_gen::integer_or_string;

/// Returns the `openAPIV3Schema` of `kind`.
pub(super) fn root(api: &Api, kind: &Kind, release: Release, diagnostics: &Diagnostics) -> Schema {
    let lowering = Lowering::new(kind, release, diagnostics);
    let mut writer = SchemaWriter { api, lowering, immutables: PendingImmutables::default() };
    let around = Surroundings { docs: &kind.resource.docs, always_present: true, ..Surroundings::default() };
    let mut root = writer.node(&kind.root, around);
    let resource_field = |ty, description: Option<&str>| Schema {
        origin: kind.resource.origin,
        ty: Some(ty),
        description: description.filter(|_| !kind.root.constraints.hide_descriptions).map(String::from),
        ..Schema::default()
    };
    let own = std::mem::take(&mut root.properties);
    root.properties.extend(TYPE_META.map(|(name, docs)| (name.into(), resource_field(JsonType::String, Some(docs)))));
    let metadata = kind.metadata.clone().unwrap_or_else(|| resource_field(JsonType::Object, None));
    root.properties.insert("metadata".into(), metadata);
    root.properties.extend(own);
    writer.lowering.finish(&mut root);
    root
}

/// The walk over a kind's types.
struct SchemaWriter<'a> {
    api: &'a Api,
    lowering: Lowering<'a>,
    immutables: PendingImmutables<'a>,
}

impl<'a> SchemaWriter<'a> {
    fn node(&mut self, ty: &'a Type, around: Surroundings<'a>) -> Schema {
        let mut node = ty.keywords();
        node.description = (!around.hides_descriptions).then(|| description::of(self.api, ty, around.docs)).flatten();
        self.check_values(&node);
        if !ty.constraints.exact && !self.lowering.kind.resource.controller_gen {
            reject_arrays_in_formatted_string(&mut node);
        }
        if around.nullable {
            self.allow_null(&mut node, ty);
        }
        let first_immutable = self.immutables.count();
        let below = Surroundings {
            hides_descriptions: around.hides_descriptions || ty.constraints.hide_descriptions,
            in_unkeyed_list: around.in_unkeyed_list,
            in_immutable: around.in_immutable
                || ty.constraints.immutable.is_some_and(|immutable| immutable.when == Immutability::Always),
            ..Surroundings::default()
        };
        match &ty.shape {
            Shape::List(item) => {
                let in_unkeyed_list = below.in_unkeyed_list || node.list_type != Some(ListType::Map);
                let around = Surroundings { list_keys: &ty.constraints.list_keys, in_unkeyed_list, ..below };
                node.items = Some(self.element(SchemaStep::Items, item, around));
            }
            Shape::Map(value) => {
                node.additional_properties =
                    Some(AdditionalProperties::Schema(self.element(SchemaStep::Values, value, below)));
            }
            Shape::Object(id) => self.add_properties(&mut node, &self.api[*id], around, below),
            Shape::Scalar(_) | Shape::Enum(_) | Shape::AnyValue | Shape::AnyObject => {}
        }
        if node.int_or_string && !ty.constraints.exact && !has_int_or_string_junctor(&ty.constraints.junctors) {
            node.any_of = integer_or_string().any_of;
        }
        for raw in ty.junctors() {
            lay_over(&mut node, raw);
        }
        if let Some(rule) = &ty.constraints.key_rule {
            self.add_key_rule(&mut node, rule);
        }
        self.immutables.add_rules(&mut self.lowering, &mut node, ty, around, first_immutable);
        node
    }

    fn element(&mut self, step: SchemaStep<'a>, ty: &'a Type, around: Surroundings<'a>) -> Box<Schema> {
        let nullable = ty.constraints.nullable.unwrap_or(ty.optional);
        self.lowering.path.push(step);
        let node = self.node(ty, Surroundings { nullable, always_present: true, ..around });
        self.lowering.path.pop();
        Box::new(node)
    }

    fn add_properties(
        &mut self,
        node: &mut Schema,
        object: &'a Object,
        around: Surroundings<'a>,
        below: Surroundings<'a>,
    ) {
        node.properties.reserve_exact(object.properties.len());
        for property in &object.properties {
            let nullable = property.is_nullable() && !around.list_keys.contains(&property.name);
            let always_present =
                around.always_present && !nullable && (property.required || property.default.is_some());
            let child =
                self.property(property, Surroundings { docs: &property.docs, nullable, always_present, ..below });
            node.properties.insert(property.name.clone(), child);
        }
        let required = object.properties.iter().filter(|property| property.required);
        node.required = required.map(|property| property.name.clone()).collect();
        for union in object.unions.iter().filter(|union| !union.stated) {
            super::unions::add(&mut self.lowering, node, union);
        }
    }

    fn property(&mut self, property: &'a Property, around: Surroundings<'a>) -> Schema {
        self.lowering.path.push(SchemaStep::Property(&property.name));
        let mut node = self.node(&property.ty, around);
        self.lowering.path.pop();
        node.origin = property.origin.or(node.origin);
        node.default = property.default.clone().or(node.default);
        node
    }

    /// Makes `node` nullable. The server refuses null under `enum` even so, but runs no junctor on a null, so the
    /// values move to `allOf`. A CRD that was read or imported keeps the form that it had.
    fn allow_null(&self, node: &mut Schema, ty: &Type) {
        node.nullable = true;
        let must_pass_null = ty.constraints.nullable.is_none() || ty.constraints.keeps_null;
        if let Some(values) = node.values.take_if(|_| must_pass_null && !self.lowering.kind.resource.controller_gen) {
            node.all_of.push(Schema {
                origin: node.keyword_origin(Keyword::Enum),
                values: Some(values),
                ..Schema::default()
            });
        }
    }

    /// Reports an empty `enum`, which the server would take to allow anything.
    fn check_values(&self, node: &Schema) {
        if node.values.as_ref().is_some_and(Vec::is_empty) {
            let message = format!("`{}` has no value left in a feature set without its gates", self.lowering.here());
            let error = Diagnostic::of(Code::NoValues, message).at(node.keyword_origin(Keyword::Enum));
            self.lowering.report(error.help("put the field itself behind a gate, or allow a value that has none"));
        }
    }

    /// Adds the rule that checks the keys of a map, which the server may find too costly.
    fn add_key_rule(&mut self, node: &mut Schema, rule: &Rule) {
        let path = self.lowering.here();
        let message = format!("the keys of `{path}` are not checked, because the server would refuse the CEL rule");
        let warning = Diagnostic::of(Code::UncheckedMapKeys, message)
            .at(rule.origin)
            .on_path(path)
            .help("a key that serde cannot decode makes it fail on the whole object")
            .help("bound this map, and the lists and maps around it, with `max_properties` and `max_items`");
        self.lowering.attempt(node, vec![rule.clone()], rule.origin, Fallback::Warn(warning));
    }
}

/// Adds `not: {maxLength: 0}` to a string with a format, because the server's type check lets any array pass for one.
///
/// Every array satisfies `maxLength`, so the `not` rejects it, and it rejects no string that the format allows.
fn reject_arrays_in_formatted_string(node: &mut Schema) {
    let refuses_empty = node.format.as_deref().and_then(Format::named).is_some_and(|format| !format.accepts(""));
    if node.ty == Some(JsonType::String) && refuses_empty && node.values.is_none() {
        node.not = Some(Box::new(empty_string_or_array()));
    }
}

/// Returns whether raw keywords have the `anyOf` of an int-or-string already.
fn has_int_or_string_junctor(junctors: &[Schema]) -> bool {
    let mut nodes = junctors.iter().flat_map(|junctor| [junctor].into_iter().chain(junctor.all_of.first()));
    nodes.any(|node| node.any_of.first().is_some_and(|first| first.ty.is_some()))
}
