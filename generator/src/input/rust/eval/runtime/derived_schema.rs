//! Represents the derived schema of a type, which the evaluator does not build.
//!
//! Such a schema is an *open* table: it has keywords that are not visible here. Code may add keywords to it, and may
//! read or remove only the few whose values are known.

use std::rc::Rc;

use crdsmith_schemas::Keyword;
use serde_json::{Map, Value as Json, json};

use super::Runtime;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::typing::Type;
use crate::input::rust::eval::value::{OPEN_KEY, Order, SPLICE_KEY, Table, Value};
use crate::input::rust::syntax::{entries, named};
use crate::input::rust::types::{Adt, SCHEMA_DERIVES, SHARED_KEYS, Scope, SerdeDefault, SerdeField, Ty};
use crate::model::declared::{Style, Tagging};

/// Beside [`SPLICE_KEY`], this lists the keywords that are taken out of the type's schema: `required` or `enum`.
pub const WITHOUT_KEY: &str = "$crdsmith:without";
/// Lists the properties that are required besides those that the derived schema requires.
pub(super) const ALSO_REQUIRED_KEY: &str = "$crdsmith:required";

impl Runtime<'_> {
    /// Returns the schema of `ty`, as a value of the type `schema`.
    pub fn schema_of(&self, ty: &Type, schema: &Type) -> Evaluated<Value> {
        self.splices.borrow_mut().push(ty.to_declared());
        let marker = json!({SPLICE_KEY: self.splices.borrow().len() - 1});
        if schema.def().is_some() { self.decoded(&marker, schema) } else { Ok(Value::of_json(&marker)) }
    }

    /// Returns a schema that stands for whichever derived one a transform is applied to.
    pub fn open_schema() -> Value {
        Value::of_json(&json!({OPEN_KEY: true}))
    }

    /// Returns the value of a key that the code has not put into an open table.
    pub(super) fn derived_part(&self, table: &Table, name: &str) -> Evaluated<Option<Value>> {
        let marker = |key| table.position(key).map(|index| &table.entries[index].1);
        let spliced = marker(SPLICE_KEY).map(Value::index).transpose()?;
        Ok(Some(match (marker(OPEN_KEY), Keyword::named(name)) {
            _ if table.is_set => return Err(cannot("the `required` of a derived schema")),
            (Some(Value::Bool(false)), _) if table.order != Order::Json => {
                self.decoded(&json!({OPEN_KEY: true}), &self.resolver.stand_in("Schema", Vec::new()))?
            }
            (Some(Value::Bool(false)), _) | (_, Some(Keyword::Items | Keyword::AdditionalProperties)) => {
                Self::open_schema()
            }
            (_, Some(Keyword::Properties)) => Value::of_json(&json!({OPEN_KEY: false})),
            (_, Some(keyword)) if let Some(list) = spliced.and_then(|index| self.derived_list(index, keyword)) => {
                return Ok((!list.is_empty()).then(|| Value::of_json(&list.into())));
            }
            _ if name.starts_with("x-") => return Ok(None),
            _ => return Err(cannot(format_args!("the `{name}` of a derived schema"))),
        }))
    }

    /// Removes a keyword from an open table, by overriding it with a value that has no effect.
    pub(super) fn remove_derived(&self, table: &mut Table, name: &str) -> Evaluated<Value> {
        let is_schema = !table.is_set && !matches!(self.get(table, &OPEN_KEY.into()), Ok(Some(Value::Bool(false))));
        let neutral = neutral_value(name).filter(|_| is_schema);
        let neutral = neutral.ok_or_else(|| cannot(format_args!("the removal of `{name}` from a derived schema")))?;
        let earlier = self.get(table, &name.into()).map_or_else(Value::Unknown, Value::from);
        self.insert(table, name.into(), Value::of_json(&neutral))?;
        Ok(earlier)
    }

    fn plain_definition(&self, splice: usize) -> Option<(Rc<Adt>, Scope)> {
        let ty = self.splices.borrow().get(splice)?.clone();
        self.resolver.types.definition(&ty).ok().filter(|(adt, _)| is_plain(adt))
    }

    /// Returns the values of an enum of unit variants, each with whether it has a description.
    fn unit_variants(&self, splice: usize) -> Option<Vec<(String, bool)>> {
        let (adt, _) = self.plain_definition(splice).filter(|(adt, _)| adt.tagging == Some(Tagging::External))?;
        let variants = adt.variants.iter().filter(|variant| !variant.is_skipped).map(|variant| {
            let is_described = ["doc", "deprecated"].iter().any(|name| named(&variant.attrs, name).next().is_some());
            let is_plain = variant.style == Style::Unit && !variant.is_untagged && has_only_serde_keys(&variant.attrs);
            is_plain.then(|| (variant.names.wire.clone(), is_described))
        });
        variants.collect()
    }

    fn required_fields(&self, splice: usize) -> Option<Vec<Json>> {
        let is_struct = |adt: &Adt| adt.tagging.is_none() && adt.variants[0].style == Style::Named;
        let (adt, scope) = self.plain_definition(splice).filter(|(adt, _)| is_struct(adt))?;
        let mut fields = adt.variants[0].fields.iter().filter(|field| !field.is_skipped);
        let has_default = |default: &SerdeDefault| !matches!(default, SerdeDefault::None);
        let is_required = |field: &&SerdeField| {
            let is_option = matches!(self.resolver.types.resolve(&field.ty, &scope).underlying(), Ty::Option(_));
            !is_option && !has_default(&field.default) && !has_default(&adt.default)
        };
        let required = fields.clone().filter(is_required).map(|field| field.names.wire.as_str().into()).collect();
        fields.all(is_plain_field).then_some(required)
    }

    /// Returns the `enum`, `oneOf` or `required` that schemars derives for a spliced type, if that is certain. The list
    /// is empty if the schema does not have the keyword.
    pub(super) fn derived_list(&self, splice: usize, keyword: Keyword) -> Option<Vec<Json>> {
        if keyword == Keyword::Required {
            return self.required_fields(splice);
        }
        let (described, bare): (Vec<_>, Vec<_>) = self.unit_variants(splice)?.into_iter().partition(|(_, it)| *it);
        let bare: Vec<Json> = bare.into_iter().map(|(name, _)| name.into()).collect();
        Some(match (keyword, described.is_empty()) {
            (Keyword::Enum, true) => bare,
            (Keyword::Enum, false) | (Keyword::OneOf, true) => Vec::new(),
            // The variants without a description share the first member, and each of the others has its own.
            (Keyword::OneOf, false) => {
                let shared = (!bare.is_empty()).then(|| json!({"type": "string", "enum": bare}));
                let own = |(name, _)| json!({OPEN_KEY: true, "type": "string", "const": name, "enum": null});
                shared.into_iter().chain(described.into_iter().map(own)).collect()
            }
            _ => return None,
        })
    }

    /// Marks where a finished schema replaces or removes the `required` or the `enum` of a derived one.
    pub fn mark_replaced_lists(&self, json: &mut Json) {
        match json {
            Json::Array(items) => {
                for item in items {
                    self.mark_replaced_lists(item);
                }
            }
            Json::Object(node) => {
                for child in node.values_mut() {
                    self.mark_replaced_lists(child);
                }
                if let Some(splice) = node.get(SPLICE_KEY).and_then(Json::as_u64) {
                    self.mark_node(node, splice as usize);
                }
                if let Some(added) = node.shift_remove(ALSO_REQUIRED_KEY) {
                    node.insert(Keyword::Required.name().to_owned(), added);
                }
            }
            _ => {}
        }
    }

    fn mark_node(&self, node: &mut Map<String, Json>, splice: usize) {
        let variants = self.unit_variants(splice).map(|all| all.into_iter().map(|(name, _)| name.into()).collect());
        // kube joins the members of such a `oneOf` into one `enum`.
        if variants.is_some()
            && let Some(values) = node.get(Keyword::OneOf.name()).and_then(joined_values)
        {
            node.shift_remove(Keyword::OneOf.name());
            node.insert(Keyword::Enum.name().to_owned(), values.into());
        }
        let mut replaced = Vec::new();
        for (keyword, derived) in [(Keyword::Required, self.required_fields(splice)), (Keyword::Enum, variants)] {
            let Some(written) = node.get(keyword.name()) else { continue };
            // An `enum` beside a derived one narrows it, and the variants keep their names in generated code.
            let narrows = |values: &Vec<Json>| {
                keyword == Keyword::Enum && derived.as_ref().is_some_and(|all| values.iter().all(|it| all.contains(it)))
            };
            if derived.is_some() && derived.as_ref() == written.as_array() {
                node.shift_remove(keyword.name());
            } else if !written.as_array().is_some_and(narrows) {
                replaced.push(keyword.name());
            }
        }
        if !replaced.is_empty() {
            node.insert(WITHOUT_KEY.to_owned(), replaced.into());
        }
    }
}

/// Returns the values that the members of a `oneOf` list; `None` if one of them does not.
fn joined_values(members: &Json) -> Option<Vec<Json>> {
    let values = |member: &Json| member.get("const").map(|it| vec![it.clone()]).or(member["enum"].as_array().cloned());
    Some(members.as_array()?.iter().map(values).collect::<Option<Vec<_>>>()?.concat())
}

/// Returns the value that takes a keyword out of a derived schema; `None` if that keyword cannot be taken out.
pub(super) fn neutral_value(name: &str) -> Option<Json> {
    Some(match Keyword::named(name) {
        Some(Keyword::Format | Keyword::Description) => "".into(),
        Some(Keyword::Nullable) => false.into(),
        Some(Keyword::Title | Keyword::Required | Keyword::Enum) => Json::Null,
        None if ["$schema", "$defs", "uniqueItems"].contains(&name) => Json::Null,
        _ => return None,
    })
}

/// Returns whether the schema of a type follows from its fields or variants alone.
fn is_plain(adt: &Adt) -> bool {
    let is_derived = adt.derives_any(&SCHEMA_DERIVES) || adt.core_name.is_some();
    let has_proxy = adt.deserialized_from.is_some() || adt.serialized_into.is_some();
    is_derived && !has_proxy && adt.constants.is_empty() && has_only_serde_keys(&adt.attrs)
}

fn is_plain_field(field: &SerdeField) -> bool {
    let options = ["schemars", "validate", "garde"].map(|name| entries(&field.attrs, name).unwrap_or_default());
    let changes_presence = options.iter().flatten().any(|it| ["required", "with", "schema_with"].contains(&&*it.key));
    !field.is_flattened && !field.has_deserialize_with && !changes_presence
}

fn has_only_serde_keys(attrs: &[syn::Attribute]) -> bool {
    entries(attrs, "schemars").is_ok_and(|options| options.iter().all(|option| SHARED_KEYS.contains(&&*option.key)))
}
