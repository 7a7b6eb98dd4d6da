//! The generated Go packages: those of the models, and the list of kinds.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use super::catalog::{Attribute, Catalog, GoModel};
use super::descriptors::{self, Descriptors};
use super::{ProviderWriter, go, layout, names};
use crate::model::{Kind, ObjectId, Resource, Scalar, Shape};

pub fn models(catalog: &Catalog, writer: &mut ProviderWriter) {
    let mut packages = BTreeMap::<&str, Vec<ObjectId>>::new();
    for (id, model) in &catalog.models {
        packages.entry(&model.package).or_default().push(*id);
    }
    for (package, mut ids) in packages {
        ids.sort_by_key(|id| &catalog.models[id].name);
        let mut descriptors = Descriptors::new(catalog, package);
        let models: Vec<Value> = ids.into_iter().map(|id| model(catalog, id, &mut descriptors)).collect();
        descriptors.imports.insert("tfconv");
        let (name, about) = (layout::package_name(package), layout::contents(package));
        let context = json!({"name": name, "about": about, "imports": descriptors.imports, "models": models});
        writer.go_file(package, "types.go", &context);
        writer.go_file(package, "types_test.go", &context);
    }
}

fn model(catalog: &Catalog, id: ObjectId, descriptors: &mut Descriptors<'_>) -> Value {
    let model = &catalog.models[&id];
    let fields = model.attributes.iter().zip(declarations(model)).map(|(attribute, declaration)| {
        json!({"name": attribute.name, "declaration": declaration, "descriptor": descriptors.field(attribute)})
    });
    let skipped = catalog.api[id].properties.iter().filter(|property| property.terraform.skip);
    let skipped: Vec<&str> = skipped.map(|property| property.name.as_str()).collect();
    json!({
        "name": model.name,
        "fields": fields.collect::<Vec<_>>(),
        "unions": model.unions.iter().map(descriptors::union).collect::<Vec<_>>(),
        "skipped": (!skipped.is_empty()).then(|| format!("[]string{{{}}}", go::strings(&skipped))),
    })
}

/// Returns the name and type of each field of the model's struct, aligned as gofmt would.
fn declarations(model: &GoModel) -> Vec<String> {
    let mut taken = HashSet::new();
    let field = |attribute: &Attribute| {
        let mut name = go::exported(&attribute.name);
        // The attributes `a_1` and `a1` have the same Go name.
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        (name, value_type(&attribute.property.ty.shape))
    };
    let fields: Vec<_> = model.attributes.iter().map(field).collect();
    let names = fields.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    let types = fields.iter().map(|(_, ty)| ty.len()).max().unwrap_or_default();
    fields.iter().map(|(name, ty)| format!("{name:names$} {ty:types$}")).collect()
}

fn value_type(shape: &Shape) -> &'static str {
    match shape {
        Shape::Scalar(Scalar::Boolean) => "types.Bool",
        Shape::Scalar(Scalar::Integer(_)) => "types.Int64",
        Shape::Scalar(Scalar::Number(_)) => "types.Float64",
        Shape::Scalar(_) | Shape::Enum(_) | Shape::AnyValue | Shape::AnyObject => "types.String",
        Shape::List(_) => "types.List",
        Shape::Map(_) => "types.Map",
        Shape::Object(_) => "types.Object",
    }
}

pub fn provider(catalog: &Catalog, writer: &mut ProviderWriter) {
    let mut descriptors = Descriptors::new(catalog, "provider");
    let describe = |kind: &Kind| {
        let resource = &kind.resource;
        json!({
            "name": names::kind_name(resource),
            "group": resource.group,
            "version": resource.version,
            "kind": resource.names.kind,
            "plural": resource.names.plural,
            "namespaced": resource.is_namespaced(),
            "immutable": names::forces_replacement(&kind.root),
            "root": descriptors.reference(catalog.root(kind)),
            "description": resource.docs.trim(),
            "deprecation": deprecation(resource),
        })
    };
    let kinds: Vec<Value> = catalog.api.kinds.iter().map(describe).collect();
    descriptors.imports.insert("tfkube");
    let context = json!({"imports": descriptors.imports, "kinds": kinds});
    writer.go_file("provider", "provider.go", &context);
    writer.go_file("provider", "provider_test.go", &context);
}

pub fn deprecation(resource: &Resource) -> Option<String> {
    let plain = || format!("{} {} is deprecated.", resource.api_version(), resource.names.kind);
    resource.deprecated.then(|| resource.deprecation_warning.clone().unwrap_or_else(plain))
}
