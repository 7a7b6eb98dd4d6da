//! Points each node of a lowered CRD back to its own place in a CRD file.

use std::collections::HashMap;

use crdsmith_schemas::{Crd, Schema};

/// Equal subtrees are lifted as one type, so all of them are lowered with the origins of the first. This undoes that.
pub fn restore(lowered: &mut [Crd], given: &[Crd]) {
    let mut roots = HashMap::new();
    for Crd { spec, .. } in given {
        let versions = spec.versions.iter();
        roots.extend(versions.map(|version| ((&spec.group, &spec.names.kind, &version.name), version.root())));
    }
    for Crd { spec, .. } in lowered {
        for version in &mut spec.versions {
            let given = roots.get(&(&spec.group, &spec.names.kind, &version.name)).copied().flatten();
            if let Some((schema, given)) = version.schema.as_mut().zip(given) {
                copy_origins(&mut schema.root, given);
            }
        }
    }
}

fn copy_origins(node: &mut Schema, given: &Schema) {
    if node.origin != given.origin {
        (node.origin, node.keyword_origins) = (given.origin, given.keyword_origins.clone());
        for rule in &mut node.rules {
            rule.origin = given.rules.iter().find(|own| own.rule == rule.rule).map_or(given.origin, |own| own.origin);
        }
        let alternatives =
            [(&mut node.all_of, &given.all_of), (&mut node.any_of, &given.any_of), (&mut node.one_of, &given.one_of)];
        let pairs = alternatives.into_iter().flat_map(|(own, given)| own.iter_mut().zip(given));
        for (alternative, given) in pairs.chain(node.not.as_deref_mut().zip(given.not.as_deref())) {
            copy_origins(alternative, given);
        }
    }
    for (step, child) in node.children_mut() {
        if let Some(given) = given.child(step) {
            copy_origins(child, given);
        }
    }
}
