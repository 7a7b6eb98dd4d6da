//! `list_keys(..)`: finds the fields that tell the items of a list apart.

use crdsmith_schemas::{Keyword, ListType, Origin};

use super::fit;
use super::objects::{Objects, PropertySource};
use super::report::{Report, try_all};
use crate::diagnostics::{Code, Diagnostic, Failed};
use crate::model::declared::{Declarations, Name};
use crate::model::{ObjectId, Shape, Size, Type};

/// Makes `ty` a list of type `map`, if there are `keys`.
pub(super) fn apply(
    declarations: &Declarations,
    objects: &mut Objects,
    report: &Report<'_>,
    ty: &mut Type,
    keys: &[Name],
    qualifier: &str,
) -> Result<(), Failed> {
    let Some(first) = keys.first() else { return Ok(()) };
    let item = match &ty.shape {
        Shape::List(item) if let Shape::Object(id) = item.shape => id,
        _ => return report.fail(fit::list_keys_error(ty, first.origin)),
    };
    let indexes = try_all(keys.iter().map(|key| report.check(find(declarations, objects, item, key))))?;
    let constraints = &mut ty.constraints;
    constraints.list_type = Some(ListType::Map);
    constraints.list_keys = indexes.iter().map(|index| objects[item].properties[*index].name.clone()).collect();
    constraints.origins.insert(Keyword::ListMapKeys.name(), first.origin);
    constraints.origins.entry(Keyword::ListType.name()).or_insert(first.origin);
    for (index, key) in indexes.into_iter().zip(keys) {
        require(objects, report, ty, index, key.origin, qualifier)?;
    }
    Ok(())
}

/// Returns the index of the property that has `key` as its Rust name, or else as its wire name.
fn find(declarations: &Declarations, objects: &Objects, item: ObjectId, key: &Name) -> Result<usize, Diagnostic> {
    let word = key.text.trim_start_matches("r#");
    let rust_name = |source: &PropertySource| source.field.map(|field| declarations[field].rust_name());
    let rust_names = || objects.properties(item).map(|(_, source)| rust_name(source));
    let wire_names = || objects[item].properties.iter().map(|property| property.name.as_str());
    let by_rust_name = rust_names().position(|name| name == Some(word));
    by_rust_name.or_else(|| wire_names().position(|name| name == word)).ok_or_else(|| {
        Diagnostic::of(Code::UnknownField, format!("there is no field `{word}` in `{}`", objects[item].name))
            .at(key.origin)
            .suggest(word, rust_names().flatten().chain(wire_names()))
    })
}

/// The server wants every item to have its keys. A user cannot change a core type, so its key is made required.
fn require(
    objects: &mut Objects,
    report: &Report<'_>,
    list: &mut Type,
    index: usize,
    origin: Origin,
    qualifier: &str,
) -> Result<(), Failed> {
    let Some(item) = list.object() else { return Ok(()) };
    let key = &objects[item].properties[index];
    if key.required || key.default.is_some() {
        return Ok(());
    }
    if objects[item].core.is_none() {
        let message = format!("the list key `{}` is neither required nor defaulted", key.name);
        let help = "the server needs it in every item: take it out of its `Option`, or give it a default";
        let error = Diagnostic::of(Code::OptionalListKey, message).at(origin);
        return report.fail(error.related(key.origin, "it is optional here").help(help));
    }
    objects.spend(Size::default())?;
    let copy = objects.copy(item, &[qualifier.to_owned()]);
    objects.properties_mut(copy)[index].required = true;
    list.innermost_mut().shape = Shape::Object(copy);
    Ok(())
}
