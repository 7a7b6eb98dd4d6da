//! Reads `#[schemars]`, in the forms of schemars 1 and 0.8.

use crdsmith_schemas::{Keyword, Origin};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use serde_json::{Map, Value as Json, json};
use syn::parse::ParseStream;
use syn::{Attribute, Expr, LitStr, Token};

use super::keywords::{self, constrain};
use super::{Attributes, validators};
use crate::diagnostics::{Code, Diagnostic, Level};
use crate::input::rust::declare::reporter::Reporter;
use crate::input::rust::declare::shapes::Shapes;
use crate::input::rust::declare::values::Values;
use crate::input::rust::syntax::{AttributeEntry, EntryValue, entries};
use crate::input::rust::types::{SHARED_KEYS, Ty};
use crate::model::declared::{Description, Shape, Type};

const OWN_KEYS: [&str; 7] = ["with", "schema_with", "title", "description", "example", "extend", "transform"];
/// The keys that have no effect on a CRD.
const IGNORED_KEYS: [&str; 5] = ["crate", "inline", "deprecated", "serialize_with", "_unstable_ref_variants"];

/// Reads `#[schemars]`, and then the validators, which it can override.
pub fn read(
    attrs: &[Attribute],
    ty: &Ty,
    attributes: &mut Attributes,
    values: Values<'_>,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) {
    let entries = reporter.ok(values.files().parsed(entries(attrs, "schemars"))).unwrap_or_default();
    let mut wire_type = ty.clone();
    for entry in entries.iter().filter(|entry| !matches!(entry.value, EntryValue::Unset)) {
        reporter.ok(read_entry(entry, &mut wire_type, attributes, values, reporter, shapes));
    }
    validators::read(attrs, &entries, &wire_type, attributes, values, reporter);
}

fn read_entry(
    entry: &AttributeEntry,
    wire_type: &mut Ty,
    attributes: &mut Attributes,
    values: Values<'_>,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) -> Result<(), Diagnostic> {
    let files = values.files();
    let origin = files.value_origin(entry);
    match entry.key.as_str() {
        "with" | "schema_with" if attributes.wire.is_some() => {}
        "with" => {
            *wire_type =
                values.types.as_schemars_has_it(&values.types.resolve(&files.parsed(entry.code())?, values.scope));
            attributes.wire = Some(Description::Like(shapes.declare(wire_type, origin)));
        }
        "schema_with" => {
            let function: Expr = files.parsed(entry.code())?;
            // Even a function that cannot be evaluated replaces the type.
            attributes.wire = Some(Description::Like(Type { shape: Shape::Opaque, origin }));
            attributes.wire = Some(shapes.schema_function(origin, values.evaluation().schema_with(&function))?);
        }
        "description" => attributes.docs = values.text(files.parsed(entry.expr())?)?,
        "title" => {
            let title = values.text(files.parsed(entry.expr())?)?;
            constrain(&mut attributes.markers, Keyword::Title, origin, |added| added.title = Some(title));
        }
        "example" if attributes.markers.constraints.example.is_some() => {}
        "example" => match example(entry, values) {
            Ok(example) => {
                constrain(&mut attributes.markers, Keyword::Example, origin, |added| added.example = Some(example))
            }
            Err(error) => {
                let help = "the example is left out; give it as `#[crd(example = ..)]`";
                reporter.report(error.level(Level::Warning).help(help));
            }
        },
        "extend" => {
            for (key, value) in files.parsed(entry.list_with(extension))? {
                extend(attributes, key.value(), values.json_literal(&value)?, values.origin(&key), reporter)?;
            }
        }
        "transform" => {
            if let Json::Object(added) = transform(files.parsed(entry.expr())?, origin, values)? {
                keywords::extend(attributes, added, origin, reporter)?;
            }
        }
        key if [&SHARED_KEYS[..], &IGNORED_KEYS, &validators::KEYS].concat().contains(&key) => {}
        key => {
            let error = Diagnostic::of(Code::UnknownAttribute, format!("unknown key `{key}` in `#[schemars]`"));
            return Err(error
                .at(values.origin(&entry.ident))
                .suggest(key, [&OWN_KEYS[..], &SHARED_KEYS, &validators::KEYS].concat()));
        }
    }
    Ok(())
}

/// Returns the keywords that a transform adds to the derived schema.
fn transform(transform: &Expr, origin: Origin, values: Values<'_>) -> Result<Json, Diagnostic> {
    values.evaluation().transform(transform).map_err(|error| {
        let help = "replace it with `#[crd(..)]` markers for what it adds";
        error.related(origin, "it is needed for this transform").help(help)
    })
}

fn extend(
    attributes: &mut Attributes,
    key: String,
    value: Json,
    origin: Origin,
    reporter: &Reporter<'_>,
) -> Result<(), Diagnostic> {
    match (Keyword::named(&key), value) {
        // In OpenAPI's form, the flag applies to a bound that is written separately.
        (Some(Keyword::ExclusiveMinimum | Keyword::ExclusiveMaximum), Json::Bool(flag)) => {
            keywords::pass_through(&mut attributes.markers, json!({key: flag}), origin, reporter)
        }
        (_, value) => keywords::extend(attributes, Map::from_iter([(key, value)]), origin, reporter),
    }
}

/// Evaluates an example. In schemars 0.8, a string is the path of a function that returns it.
fn example(entry: &AttributeEntry, values: Values<'_>) -> Result<Json, Diagnostic> {
    let function = entry.code::<syn::ExprPath>().ok().filter(|_| entry.string().is_ok());
    let result = function.and_then(|path| values.evaluation().result_of(&Expr::Path(path)));
    result.unwrap_or_else(|| values.json(values.files().parsed(entry.expr())?))
}

/// Parses one `"key" = json` of `extend(..)`.
fn extension(input: ParseStream<'_>) -> syn::Result<(LitStr, TokenStream)> {
    let (key, _): (LitStr, Token![=]) = (input.parse()?, input.parse()?);
    let ahead = input.fork();
    if ahead.parse::<TokenTree>().is_ok() && (ahead.is_empty() || ahead.peek(Token![,])) {
        return Ok((key, input.parse::<TokenTree>()?.into()));
    }
    let value: Expr = input.parse()?;
    Ok((key, quote!(#value)))
}
