//! Turns CRDs and schemas into the [`Api`]. It is the inverse of [`crate::passes::lower`].
//!
//! Nothing is lost: lowering the result gives the same keywords and rule texts. Lifting also works out which subtrees
//! are one type, what to call them, and which are Kubernetes' own. The `idioms` pass reads the rules later.

mod core;
mod keywords;
pub(crate) mod names;
mod origins;
mod resource_fields;
mod shapes;
mod unkept;

use std::collections::BTreeSet;

use crdsmith_schemas::{Crd, Schema, Version};
use heck::ToUpperCamelCase;

use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::{Api, Kind, Resource, Size, Type, words};
pub use origins::restore as restore_origins;
use shapes::Lifter;
pub use unkept::warnings as unkept_parts;

/// The annotation with kubectl's copy of the whole CRD, which a CRD has if it was read from a cluster.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Adds every version of the CRDs to `api` as a kind. The CRDs are expected to have passed the server's checks.
///
/// The order of `crds` has no effect: the first use of a shared type decides its name and the order of its fields, so
/// they are sorted.
pub fn add_kinds(api: &mut Api, crds: &[Crd], diagnostics: &Diagnostics) {
    let mut crds = Vec::from_iter(crds);
    crds.sort_by_cached_key(|&Crd { spec, .. }| {
        let versions = Vec::from_iter(spec.versions.iter().map(|version| &version.name));
        (&spec.group, &spec.names.plural, &spec.names.kind, versions)
    });
    let mut lifter = Lifter::new(api);
    let mut kinds = Vec::new();
    for crd in crds {
        for version in &crd.spec.versions {
            match root_of(crd, version) {
                Ok(root) => kinds.push(Kind {
                    resource: resource(crd, version),
                    root: lifter.root(root),
                    metadata: resource_fields::metadata(root),
                }),
                Err(error) => diagnostics.push(error),
            }
        }
    }
    let roots: BTreeSet<_> = kinds.iter().filter_map(|kind| kind.root.object()).collect();
    let mut objects = names::owners_first(api, roots.iter().copied());
    objects.retain(|id| !roots.contains(id));
    core::recognise(api, &objects);
    let roots = kinds.iter_mut().map(|Kind { resource, root, .. }| names::Root {
        ty: root,
        name: words::type_name(&resource.names.kind),
        qualifiers: vec![resource.version.to_upper_camel_case(), resource.group.to_upper_camel_case()],
        is_kind: true,
    });
    names::assign(api, roots.collect());
    api.kinds.extend(kinds);
}

/// Returns the type that lowers to `schema`. Its objects are added to `api`, the outermost under the PascalCase `name`.
pub fn add_schema(api: &mut Api, schema: &Schema, name: &str) -> Type {
    let mut ty = Lifter::new(api).element(schema);
    names::assign(api, vec![names::Root { ty: &mut ty, name: name.into(), qualifiers: Vec::new(), is_kind: false }]);
    ty
}

fn resource(crd: &Crd, version: &Version) -> Resource {
    let mut annotations = crd.metadata.annotations.clone();
    annotations.remove(LAST_APPLIED);
    Resource {
        group: crd.spec.group.clone(),
        version: version.name.clone(),
        names: crd.spec.names.clone(),
        scope: crd.spec.scope,
        docs: version.root().and_then(|root| root.description.clone()).unwrap_or_default(),
        served: version.served,
        storage: Some(version.storage),
        deprecated: version.deprecated,
        deprecation_warning: version.deprecation_warning.clone(),
        labels: crd.metadata.labels.clone(),
        annotations,
        columns: version.columns.clone(),
        selectable_fields: version.selectable_fields.clone(),
        subresources: version.subresources.clone(),
        conversion_webhook: crd.spec.conversion.as_ref().and_then(|conversion| conversion.webhook.clone()),
        origin: version.origin.or(crd.origin),
        keyword_origins: crd.keyword_origins.clone(),
        ..Resource::default()
    }
}

fn root_of<'a>(crd: &Crd, version: &'a Version) -> Result<&'a Schema, Diagnostic> {
    let error = |code, fault: &str| {
        let message = format!("version `{}` has {fault}", version.name);
        Diagnostic::of(code, message)
            .at(version.origin.or(crd.origin))
            .of_kind_in(&crd.spec.group, &crd.spec.names.kind)
    };
    let root = version
        .root()
        .ok_or_else(|| error(Code::MissingSchema, "no schema").help("give it a `schema.openAPIV3Schema`"))?;
    match Size::of_schema(root).excess(Size::MAX_OF_SCHEMA) {
        Some(excess) => {
            Err(error(Code::SchemaTooLarge, &excess).help("no server can store it: split the kind, or leave it out"))
        }
        None => Ok(root),
    }
}

#[cfg(test)]
pub(crate) mod tests;
