//! The CRDs that the provider's acceptance tests install.

use std::collections::BTreeMap;

use crdsmith_schemas::{Crd, Schema};
use serde_json::Value;

use super::ProviderWriter;
use crate::emit::Context;
use crate::emit::text::yaml;
use crate::model::HEADER;

pub fn write(context: &Context<'_>, writer: &mut ProviderWriter) {
    // The default feature set comes last, so it wins.
    let crds = context.build.sets().rev().flat_map(|(_, crds)| crds).filter(|crd| crd.published().is_none());
    let by_name: BTreeMap<_, _> = crds.map(|crd| (&crd.metadata.name, crd)).collect();
    for (name, crd) in by_name {
        let text = format!("# {HEADER}\n\n{}", yaml::to_string(&for_tests(crd.clone())));
        writer.folder.add(format!("internal/provider/testdata/crds/{name}.yaml"), text);
    }
}

/// Drops the descriptions, which are most of a CRD's size, and the conversion webhook, which no test runs.
fn for_tests(mut crd: Crd) -> Value {
    crd.spec.conversion = None;
    for schema in crd.spec.versions.iter_mut().filter_map(|version| version.schema.as_mut()) {
        strip_descriptions(&mut schema.root);
    }
    crd.to_json()
}

fn strip_descriptions(schema: &mut Schema) {
    schema.description = None;
    for (_, child) in schema.children_mut() {
        strip_descriptions(child);
    }
}
