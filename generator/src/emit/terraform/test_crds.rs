//! The CRDs that the provider's acceptance tests install.

use std::collections::BTreeMap;

use crdsmith_schemas::{AdditionalProperties, Crd, Schema};
use serde_json::Value;

use super::Output;
use crate::emit::{Context, yaml};
use crate::model::HEADER;

pub fn write(context: &Context<'_>, output: &mut Output) {
    // The default feature set comes last, so it wins.
    let crds = context.build.sets().rev().flat_map(|(_, crds)| crds);
    let by_name: BTreeMap<_, _> = crds.map(|crd| (&crd.metadata.name, crd)).collect();
    for (name, crd) in by_name {
        let text = format!("# {HEADER}\n\n{}", yaml::to_string(&for_tests(crd.clone())));
        output.folder.add(format!("internal/provider/testdata/crds/{name}.yaml"), text);
    }
}

/// Without descriptions, which are most of its size, and without its conversion webhook, which no test runs.
fn for_tests(mut crd: Crd) -> Value {
    fn strip(schema: &mut Schema) {
        schema.description = None;
        schema.properties.values_mut().chain(schema.items.as_deref_mut()).for_each(strip);
        if let Some(AdditionalProperties::Schema(values)) = &mut schema.additional_properties {
            strip(values);
        }
    }
    crd.spec.conversion = None;
    crd.spec.versions.iter_mut().filter_map(|version| version.schema.as_mut()).for_each(|it| strip(&mut it.root));
    crd.to_json()
}
