//! Reads the checks of `#[validate]` and `#[garde]` that schemars puts in `Kind::crd()`. `#[schemars]` takes the same
//! keys.

use std::collections::HashSet;

use crdsmith_schemas::{JsonType, Keyword};
use syn::{Attribute, Expr};

use super::Attributes;
use super::keywords::{self, constrain};
use crate::diagnostics::{Code, Diagnostic, Level};
use crate::input::rust::declare::library::equivalent_type;
use crate::input::rust::declare::reporter::Reporter;
use crate::input::rust::declare::values::Values;
use crate::input::rust::limits::MAX_TYPE_SIZE;
use crate::input::rust::syntax::{AttributeEntry, EntryValue, entries, named};
use crate::input::rust::types::{SCHEMA_DERIVES, Ty, Types};
use crate::model::Scalar;
use crate::model::declared::{Description, Markers, Style, Tagging};

pub const KEYS: [&str; 13] = [
    "length", "range", "regex", "pattern", "contains", "required", "inner", "email", "url", "ip", "ipv4", "ipv6",
    "phone",
];

/// Reads the checks on a value of type `ty`. Those in `of_schemars` override those of the same name in `attrs`.
pub fn read(
    attrs: &[Attribute],
    of_schemars: &[AttributeEntry],
    ty: &Ty,
    attributes: &mut Attributes,
    values: Values<'_>,
    reporter: &Reporter<'_>,
) {
    // These crates have syntax that does not concern a schema, so what does not parse is ignored, as in schemars.
    let of_validators = ["validate", "garde"].into_iter().flat_map(|name| {
        let attrs = named(attrs, name).filter(move |_| name != "garde" || reads_garde(values));
        attrs.flat_map(move |attr| entries(std::slice::from_ref(attr), name).unwrap_or_default())
    });
    let mut seen = HashSet::new();
    let checks: Vec<(AttributeEntry, Written)> = (of_schemars.iter().map(|entry| (entry.clone(), Written::ForSchema)))
        .chain(of_validators.map(|entry| (entry, Written::ForValidator)))
        .filter(|(entry, _)| KEYS.contains(&entry.key.as_str()))
        .filter(|(entry, _)| entry.key == "inner" || seen.insert(entry.key.replace("regex", "pattern")))
        .collect();
    if checks.is_empty() {
        return;
    }

    let mut checked = CheckedType::of(ty, values.types);
    if let Some(Description::Schema { schema, .. }) = &attributes.wire {
        checked.json_type = schema.ty.or(checked.json_type);
    }
    for (check, written) in &checks {
        if check.key == "required" {
            attributes.is_required = true;
            attributes.markers.constraints.nullable.get_or_insert(false);
        }
        match apply(check, *written, &checked, &mut attributes.markers, values, reporter) {
            // Without a derived schema, rustc lets such a check use `self` or the validator's context.
            Err(error) if *written == Written::ForValidator && !derives_any(values, &SCHEMA_DERIVES) => {
                reporter.report(error.level(Level::Warning).help("this check is left out of the schema"));
            }
            result => drop(reporter.ok(result)),
        }
    }
}

/// Says what a check was written for. A validator has checks that schemars leaves out of the schema.
#[derive(Clone, Copy, PartialEq)]
enum Written {
    ForSchema,
    ForValidator,
}

/// kube's own derives hide `#[garde]` from schemars, and schemars reads it only since 0.9.
fn reads_garde(values: Values<'_>) -> bool {
    let program = values.types.program;
    let schemars = program.package(values.scope.module).dependencies.get("schemars");
    let is_old = schemars.is_some_and(|&id| program.workspace.packages[id].version.starts_with("0.8."));
    derives_any(values, &["Api"]) || !(is_old || derives_any(values, &["KubeSchema", "CELSchema"]))
}

/// Returns whether the type that has the attributes derives one of `traits`.
fn derives_any(Values { types, scope }: Values<'_>, traits: &[&str]) -> bool {
    scope.generic("Self").and_then(|ty| types.definition(ty).ok()).is_some_and(|(adt, _)| adt.derives_any(traits))
}

fn apply(
    check: &AttributeEntry,
    written: Written,
    checked: &CheckedType,
    markers: &mut Markers,
    values: Values<'_>,
    reporter: &Reporter<'_>,
) -> Result<(), Diagnostic> {
    use JsonType::{Array, Integer, Number, Object, String};
    let origin = values.origin(&check.ident);
    let mut bounds = |min, max| apply_bounds(check, [min, max], markers, values, reporter);
    match (check.key.as_str(), checked.json_type) {
        ("required", _) => {}
        ("length", Some(Object)) if written == Written::ForValidator => {}
        ("inner", json_type) if written == Written::ForValidator && json_type != Some(Array) => {}
        ("length", None | Some(String)) => bounds(Keyword::MinLength, Keyword::MaxLength)?,
        ("length", Some(Array)) => bounds(Keyword::MinItems, Keyword::MaxItems)?,
        ("length", Some(Object)) if matches!(checked.ty, Ty::Map(..) | Ty::AnyObject) => {
            bounds(Keyword::MinProperties, Keyword::MaxProperties)?
        }
        ("range", None | Some(Integer | Number)) => bounds(Keyword::Minimum, Keyword::Maximum)?,
        ("regex" | "pattern" | "contains", None | Some(String)) => {
            let expr = values.files().parsed(pattern_expr(check))?;
            let text = values.text(&expr)?;
            let pattern = if check.key == "contains" { regex_syntax::escape(&text) } else { text };
            constrain(markers, Keyword::Pattern, values.origin(&expr), |added| added.patterns = vec![pattern]);
        }
        ("inner", Some(Array | Object)) if let Some(item) = checked.ty.parts().last() => {
            apply_inner(
                check,
                written,
                &CheckedType::of(item, values.types),
                markers.each.get_or_insert_default(),
                values,
                reporter,
            )?;
        }
        ("inner", _) => apply_inner(check, written, checked, markers, values, reporter)?,
        (key @ ("url" | "email" | "ip" | "ipv4" | "ipv6" | "phone"), None | Some(String)) => {
            let format = if key == "url" { "uri" } else { key };
            constrain(markers, Keyword::Format, origin, |added| added.format = Some(format.to_owned()));
        }
        (key, json_type) => {
            let message =
                format!("`{key}` has no effect on a value of type {}", json_type.map_or("any", JsonType::name));
            let help = "remove it, or put it in `inner(..)` if it is meant for the items";
            reporter.report(Diagnostic::of(Code::IgnoredAttribute, message).at(origin).help(help));
        }
    }
    Ok(())
}

fn apply_inner(
    inner: &AttributeEntry,
    written: Written,
    checked: &CheckedType,
    markers: &mut Markers,
    values: Values<'_>,
    reporter: &Reporter<'_>,
) -> Result<(), Diagnostic> {
    for check in values.files().parsed(inner.list::<AttributeEntry>())? {
        if KEYS.contains(&check.key.as_str()) {
            apply(&check, written, checked, markers, values, reporter)?;
        }
    }
    Ok(())
}

fn apply_bounds(
    check: &AttributeEntry,
    [min, max]: [Keyword; 2],
    markers: &mut Markers,
    values: Values<'_>,
    reporter: &Reporter<'_>,
) -> Result<(), Diagnostic> {
    for bound in values.files().parsed(check.list::<AttributeEntry>())? {
        let bounded: &[Keyword] = match bound.key.as_str() {
            "min" => &[min],
            "max" => &[max],
            "equal" => &[min, max],
            _ => continue,
        };
        let expr: Expr = values.files().parsed(bound.code())?;
        let value = values.json(&expr)?;
        for &keyword in bounded {
            keywords::add(markers, keyword, value.clone(), values.origin(&expr), reporter)?;
        }
    }
    Ok(())
}

/// The type that a check applies to, inside any options, pointers and newtypes.
struct CheckedType {
    ty: Ty,
    /// `None` if the type has several JSON types, or if they are not known.
    json_type: Option<JsonType>,
}

impl CheckedType {
    fn of(ty: &Ty, types: &Types<'_>) -> Self {
        let inside = |ty: &Ty| match ty.underlying() {
            Ty::Option(inner) => Some((**inner).clone()),
            Ty::Library(path, arguments) => equivalent_type(path, arguments),
            Ty::Adt(def, _) if let Some(leaf) = types.core_wire_type(def) => Some(leaf),
            ty => {
                let (adt, scope) = types.definition(ty).ok()?;
                let only = adt.variants.first().filter(|only| adt.tagging.is_none() && only.style == Style::Newtype);
                let field = only.and_then(|only| only.fields.iter().find(|field| !field.is_skipped));
                Some(types.resolve(adt.deserialized_from.as_ref().or(field.map(|field| &field.ty))?, &scope))
            }
        };
        let innermost = std::iter::successors(Some(ty.clone()), inside).take(MAX_TYPE_SIZE).last();
        let ty = innermost.as_ref().unwrap_or(ty).underlying().clone();
        let json_type = match &ty {
            Ty::Scalar(Scalar::IntOrString | Scalar::AnyIntOrString | Scalar::Quantity) => None,
            Ty::Scalar(Scalar::Boolean) => Some(JsonType::Boolean),
            Ty::Scalar(Scalar::Integer(_) | Scalar::Number(_)) => Some(JsonType::Number),
            Ty::Scalar(_) => Some(JsonType::String),
            Ty::Sequence(..) => Some(JsonType::Array),
            Ty::Map(..) | Ty::AnyObject => Some(JsonType::Object),
            Ty::Adt(..) => types.definition(&ty).ok().and_then(|(adt, _)| {
                let is_derived = adt.derives_any(&["Deserialize"]) && adt.tagging != Some(Tagging::Untagged);
                (is_derived && adt.variants.iter().any(|variant| variant.style != Style::Unit))
                    .then_some(JsonType::Object)
            }),
            _ => None,
        };
        Self { ty, json_type }
    }
}

/// Returns the expression in `regex(pattern = e)`, `regex(path = e)`, `pattern(e)` or `regex = "path"`.
fn pattern_expr(check: &AttributeEntry) -> syn::Result<Expr> {
    let options = check.list::<AttributeEntry>().unwrap_or_default();
    let given = |key: &str| options.iter().find(|option| option.key == key && option.expr().is_ok());
    match (&check.value, given("pattern"), given("path")) {
        (_, Some(pattern), _) => pattern.expr().cloned(),
        (_, _, Some(path)) => path.code(),
        (EntryValue::Expr(_), ..) if check.key == "regex" => check.code(),
        (EntryValue::Expr(text), ..) => Ok((**text).clone()),
        _ => check
            .list::<Expr>()?
            .into_iter()
            .next()
            .ok_or_else(|| syn::Error::new(check.ident.span(), "expected a pattern")),
    }
}
