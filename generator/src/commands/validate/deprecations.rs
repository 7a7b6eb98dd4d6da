//! Finds the deprecated fields and values that an object has.

use crdsmith_schemas::manifest::{Data, Node};

use crate::diagnostics::{Code, Diagnostic};
use crate::input::manifests::group_of;
use crate::model::{Api, FieldPath, Shape, Type};

/// Returns a warning for each. Only an API from Rust source has any.
pub fn warnings(api: &Api, object: &Node) -> Vec<Diagnostic> {
    let (api_version, name) = (object.text("apiVersion"), object.text("kind"));
    let mut kinds = api.kinds.iter();
    let Some(kind) = kinds.find(|kind| kind.resource.names.kind == name && kind.resource.api_version() == api_version)
    else {
        return Vec::new();
    };
    let mut found = Vec::new();
    visit(api, &kind.root, object, &FieldPath::default(), &mut found);
    found.into_iter().map(|warning| warning.of_kind_in(group_of(object), name)).collect()
}

fn visit(api: &Api, ty: &Type, node: &Node, path: &FieldPath, found: &mut Vec<Diagnostic>) {
    let mut warn = |subject: String, origin, sentence: &String| {
        let warning = Diagnostic::of(Code::DeprecatedField, format!("{subject} is deprecated"));
        found.push(warning.at(origin).on_path(path.as_str()).help(sentence).related(ty.origin, "declared here"));
    };
    if let Some(sentence) = ty.constraints.deprecations.field.as_ref().filter(|_| !node.is_null()) {
        warn(format!("`{path}`"), node.label(), sentence);
    }
    if let Some((value, sentence)) = ty.deprecated_values().find(|(value, _)| node.as_str() == Some(value)) {
        warn(format!("the value `{value}` of `{path}`"), node.value_origin(), sentence);
    }
    match (&ty.shape, &node.data) {
        (Shape::Object(id), Data::Map(fields)) => {
            for property in &api[*id].properties {
                if let Some(field) = fields.get(&property.name) {
                    visit(api, &property.ty, field, &path.field(&property.name), found);
                }
            }
        }
        (Shape::List(element), Data::List(items)) => {
            for item in items {
                visit(api, element, item, &path.elements(), found);
            }
        }
        (Shape::Map(element), Data::Map(entries)) => {
            for entry in entries.values() {
                visit(api, element, entry, &path.elements(), found);
            }
        }
        _ => {}
    }
}
