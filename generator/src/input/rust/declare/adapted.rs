//! Finds the schema of a field that serde reads or writes through an adapter or a function.

use crdsmith_schemas::Origin;

use super::attributes::Attributes;
use super::forms::Form;
use super::item_source::ItemSource;
use super::reporter::Reporter;
use super::shapes::Shapes;
use super::{asymmetry, serde_functions};
use crate::diagnostics::{Code, Diagnostic, Level};
use crate::input::rust::syntax::entry;
use crate::input::rust::types::{Adapter, Direction, SerdeField, Ty};
use crate::model::declared::{Description, Shape, Type};

const HELP: &str = "say what the form is with `#[schemars(with = \"..\")]` or `#[crd(schema = ..)]`";

/// Gives `attributes` the schema of the field's adapter, if it has one. The field's type is `held`.
pub fn apply(
    source: &ItemSource<'_>,
    field: &SerdeField,
    held: &Ty,
    attributes: &mut Attributes,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) {
    let ItemSource { types, scope, .. } = *source;
    let origin = source.values().origin(&field.span());
    let (reader, writer) = match [Direction::Read, Direction::Write].map(|way| types.adapter(field, way, scope)) {
        [None, None] => return check_functions(source, field, held, origin, reporter),
        [Some(Err(error)), Some(_)] | [Some(_), Some(Err(error))] => {
            reporter.report(error);
            attributes.wire = Some(Description::Like(Type { shape: Shape::Opaque, origin }));
            return;
        }
        // The field's own type still says how it goes in the other direction.
        [Some(Err(error)), None] | [None, Some(Err(error))] => {
            let error =
                Diagnostic::of(Code::UnreadableType, format!("{}, so its type gives the schema", error.message))
                    .at(error.origin);
            return reporter.report(error.level(Level::Warning).help(HELP));
        }
        [reader, writer] => (reader.and_then(Result::ok), writer.and_then(Result::ok)),
    };

    // A function of the user's is taken to read what the adapter beside it writes.
    let in_schema = reader.as_ref().or(writer.as_ref().filter(|_| field.has_deserialize_with));
    let read = in_schema.map_or_else(|| held.clone(), |adapter| adapter.wire_type(held));
    let written = match &writer {
        _ if field.skips_serializing || !source.adt.derives_any(&["Serialize"]) => None,
        Some(adapter) => Some(adapter.wire_type(held)),
        None if field.serialize_with.is_some() => serde_functions::written_by(field, source.values()),
        None => Some(held.clone()),
    };
    if let Some(written) = written.filter(|written| *written != read) {
        let [written, read] = [&written, &read].map(|ty| Form::of(ty, types));
        asymmetry::warn_of_two_forms("this field", &written, &read, origin, reporter);
    }
    if matches!(in_schema, Some(Adapter::NoneAsEmptyString | Adapter::Unwrapped)) {
        attributes.markers.constraints.nullable.get_or_insert(false);
    }
    if read != *held {
        attributes.wire = Some(Description::Like(shapes.declare(&read, origin)));
    }
}

/// A field with functions of the user's has the schema of its type, as in schemars. This warns if that is in doubt.
fn check_functions(source: &ItemSource<'_>, field: &SerdeField, held: &Ty, origin: Origin, reporter: &Reporter<'_>) {
    let [reader, writer] = ["deserialize_with", "serialize_with"].map(|key| entry(&field.attrs, "serde", key));
    if reader.is_none() && writer.is_none() {
        return;
    }
    let values = source.values();
    let form = |ty: Option<Ty>| ty.map_or(Form::Unknown, |ty| Form::of(&ty, source.types));
    let own = form(Some(held.clone()));
    let (read, written) =
        (form(serde_functions::read_by(field, values)), form(serde_functions::written_by(field, values)));
    let warning = if let Some((written, own)) = written.conflict_with(&own) {
        let message = format!("`serialize_with` writes {written}, but the schema has the field's type, which is {own}");
        Diagnostic::of(Code::TwoWireForms, message)
    } else if let Some((own, read)) = own.conflict_with(&read) {
        let message = format!("`deserialize_with` reads {read}, but the schema has the field's type, which is {own}");
        Diagnostic::of(Code::TwoWireForms, message)
    } else if reader.is_some() && writer.is_some() && (&read, &written) == (&Form::Unknown, &Form::Unknown) {
        let message = "functions read and write this field in a form that is not known, so its type gives the schema";
        Diagnostic::of(Code::UnreadableType, message).level(Level::Warning)
    } else {
        return;
    };
    reporter.report(reporter.with_offer(warning.at(origin).help(HELP)));
}
