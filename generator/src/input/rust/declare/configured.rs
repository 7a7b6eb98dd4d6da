//! Reads the entries of `[schemas]` for fields and root structs, and reports the entries that have no effect.

use crdsmith_schemas::{Keyword, Origin};
use serde_json::Value as Json;

use super::reporter::Reporter;
use super::shapes::Shapes;
use crate::config::schemas::FieldEntry;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::input::rust::types::Types;
use crate::model::declared::{Declarations, Description, Shape, Type};

/// What `[schemas]` gives a field in place of what its source says.
#[derive(Default)]
pub struct Given {
    pub schema: Option<Description>,
    /// Null stands for no default.
    pub default: Option<(Json, Origin)>,
}

/// Starts on the field with this Rust path, and returns what its entry gives it.
pub fn enter_field(
    path: String,
    origin: Origin,
    types: &Types<'_>,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) -> Given {
    let key = types.configured.of_field(&path);
    reporter.enter_field(origin, path);
    let Some(key) = key else { return Given::default() };
    let origin = types.config.origin(&["schemas", key]).or(origin);
    let entry = FieldEntry::parse(&types.config.schemas[key]).map_err(|error| error.at(origin));
    let FieldEntry { schema, default } = reporter.ok(entry).unwrap_or_default();
    Given {
        schema: schema.map(|schema| given_schema(schema, origin, reporter, shapes)),
        default: default.map(|default| (default, origin)),
    }
}

/// Returns the schema that an entry gives the root struct of a kind. Any other type finds its entry where it is named.
pub fn of_root(path: &str, types: &Types<'_>, reporter: &Reporter<'_>, shapes: &mut Shapes<'_>) -> Option<Description> {
    let key = types.configured.of_type(|| path.to_owned())?;
    Some(given_schema(types.config.schemas[key].clone(), types.config.origin(&["schemas", key]), reporter, shapes))
}

/// Even a schema with an error replaces the type, which is often unreadable and would add more errors.
fn given_schema(schema: Json, origin: Origin, reporter: &Reporter<'_>, shapes: &mut Shapes<'_>) -> Description {
    let schema = reporter.ok(shapes.written_schema(schema, origin));
    reporter.record_given_schema();
    schema.unwrap_or(Description::Like(Type { shape: Shape::Opaque, origin }))
}

/// Reports the entries that match nothing, or fields of several types.
pub fn check_entries(declarations: &Declarations, types: &Types<'_>, diagnostics: &Diagnostics) {
    for (key, entry) in &types.config.schemas {
        let origin = types.config.origin(&["schemas", key]);
        match types.configured.matches(key) {
            _ if let Some(member) = dotted_member(entry) => {
                let message = format!("TOML reads the dot after `{key}` as the start of a table");
                let help = format!("put the whole path in quotes, as in `\"{key}::{member}\" = {{ .. }}`");
                diagnostics.push(Diagnostic::of(Code::Config, message).at(origin).help(help));
            }
            // `diff` lends the entries to an old commit, where they have no place and need not match.
            None if origin.is_known() => diagnostics.push(unused(key, declarations).at(origin)),
            Some(fields) if fields.len() > 1 => {
                let error = Diagnostic::of(Code::Config, format!("`{key}` names {} fields", fields.len())).at(origin);
                let paths: Vec<_> = fields.iter().map(|path| format!("`\"{path}\"`")).collect();
                diagnostics
                    .push(error.help(format!("write an entry for each one that you mean: {}", paths.join(", "))));
            }
            _ => {}
        }
    }
}

/// Returns the field in an entry that was written as `Type.field = { .. }`, without quotes.
fn dotted_member(entry: &Json) -> Option<&String> {
    let members = entry.as_object()?;
    let is_entry = |(name, value): (&String, &Json)| value.is_object() && Keyword::named(name).is_none();
    members.keys().next().filter(|_| members.iter().all(is_entry))
}

fn unused(key: &str, declarations: &Declarations) -> Diagnostic {
    let mut paths = Vec::new();
    for id in declarations.ids() {
        paths.push(declarations[id].path());
        for variant in 0..declarations[id].variants().len().max(usize::from(declarations[id].tagging().is_none())) {
            paths.extend(declarations.fields_of(id, variant).map(|(field, _)| declarations.field_path(field)));
        }
    }
    // A key may be short, so it is compared with as many segments of each path as it has.
    let written = key.replace('.', "::");
    let depth = written.matches("::").count();
    let end_of = |path: &'_ str| path.rmatch_indices("::").nth(depth).map_or(0, |(index, _)| index + "::".len());
    let closest = crdsmith_schemas::suggest::closest(&written, paths.iter().map(|path| &path[end_of(path)..]));
    let warning = Diagnostic::of(Code::UnusedSetting, format!("no kind uses a type or a field `{key}`"));
    match paths.iter().find(|path| Some(&path[end_of(path)..]) == closest) {
        Some(path) => warning.help(format!("did you mean `{path}`?")),
        None => {
            warning.help("write a Rust path, such as `my_crate::api::Size` or `LampSpec::base_colour`, or remove it")
        }
    }
}
