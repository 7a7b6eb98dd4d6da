//! Finds the schema of a type that is not serialized as its definition suggests.

use crdsmith_schemas::Origin;
use serde_json::{Number, json};

use super::asymmetry;
use super::item_source::ItemSource;
use super::reporter::Reporter;
use super::shapes::Shapes;
use crate::config::schemas::SchemaTarget;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::eval::Evaluation;
use crate::input::rust::names::Resolved;
use crate::input::rust::types::{ImplSearch, SCHEMA_DERIVES, Ty};
use crate::model::Scalar;
use crate::model::declared::{Description, Shape, Type};

/// Returns the schema of a type; `None` if it follows from the fields.
pub fn of_type(
    source: &ItemSource<'_>,
    origin: Origin,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) -> Option<Description> {
    if source.adt.core_name.is_some() || reporter.site().is_outside_schema() {
        return None;
    }
    let description = find(source, origin, reporter, shapes)?;
    Some(reporter.ok(description).unwrap_or(Description::Like(Type { shape: Shape::Opaque, origin })))
}

fn find(
    source: &ItemSource<'_>,
    origin: Origin,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) -> Option<Result<Description, Diagnostic>> {
    let ItemSource { types, ty, adt, scope, .. } = source;
    let (derives_schema, derives_deserialize) = (adt.derives_any(&SCHEMA_DERIVES), adt.derives_any(&["Deserialize"]));
    let search = if derives_deserialize { ImplSearch::SameModule } else { ImplSearch::WholeCrate };
    let manual_impl = |trait_name, function| types.trait_member(ty, trait_name, function, search);

    if !derives_schema && let Some((function, scope)) = manual_impl("JsonSchema", "json_schema") {
        let schema = Evaluation::new(types, &scope).json_schema(&function);
        return Some(shapes.schema_function(types.program.origin(&function), schema));
    }
    asymmetry::warn_of_conversions(source, reporter);
    if let Some(proxy) =
        adt.deserialized_from.as_ref().or(adt.serialized_into.as_ref().filter(|_| !derives_deserialize))
    {
        return Some(Ok(Description::Like(
            shapes.declare(&types.resolve(proxy, scope), source.values().origin(proxy)),
        )));
    }
    if adt.derives_any(&["Deserialize_repr", "JsonSchema_repr"]) {
        return Some(discriminants(source, origin, shapes));
    }
    if derives_schema || derives_deserialize {
        return None;
    }
    if adt.derives_any(&["DeserializeFromStr"]) {
        return Some(Ok(Description::Like(shapes.declare(&Ty::Scalar(Scalar::String), origin))));
    }
    let is_only_serialized = adt.derives_any(&["Serialize"]) && manual_impl("Deserialize", "deserialize").is_none();
    (!is_only_serialized).then(|| Err(no_schema(source, origin)))
}

/// Returns the schema of an enum that serde_repr serializes as a number.
fn discriminants(
    ItemSource { types, ty, adt, scope, .. }: &ItemSource<'_>,
    origin: Origin,
    shapes: &mut Shapes<'_>,
) -> Result<Description, Diagnostic> {
    let number = |variant| Evaluation::new(types, scope).discriminant(ty, variant).map(Number::from_i128);
    let numbers: Vec<_> = (0..adt.variants.len()).map(number).collect::<Result<_, _>>()?;
    shapes.written_schema(json!({"type": "integer", "enum": numbers}), origin)
}

fn no_schema(ItemSource { types, def, .. }: &ItemSource<'_>, origin: Origin) -> Diagnostic {
    let path = types.program.canonical_path(&Ok(Resolved::Item((*def).clone())));
    let message =
        format!("`{}` derives neither `Deserialize` nor a schema, so its form on the wire is not known", def.name);
    Diagnostic::of(Code::UnreadableType, message)
        .at(origin)
        .help("say what it is with `#[crd(schema = ..)]` or `#[schemars(with = \"..\")]`, on the type or the field")
        .help(SchemaTarget::Type(path).offer())
}
