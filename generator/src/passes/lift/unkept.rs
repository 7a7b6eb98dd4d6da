//! The parts of a CRD file that the model has no place for.

use crdsmith_schemas::{Crd, JsonType, Keyword, Origin};

use crate::diagnostics::{Code, Diagnostic};

/// Returns a warning for each part of `crd` that lifting and lowering would drop or replace.
pub fn warnings(crd: &Crd) -> Vec<Diagnostic> {
    let Crd { metadata, spec, keyword_origins, .. } = crd;
    let mut warnings = Vec::new();
    let mut warn = |origin: Origin, message: String, help: &str| {
        warnings.push(
            Diagnostic::of(Code::NotKept, message).at(origin).of_kind_in(&spec.group, &spec.names.kind).help(help),
        );
    };
    for key in ["finalizers", "ownerReferences"] {
        if let Some(origin) = keyword_origins.get(key) {
            let message = format!("the CRD's own `{key}` are left out");
            warn(*origin, message, "remove them here, and add them where the CRD is installed, as with kustomize");
        }
    }

    // The server refuses all that follows, so the input is wrong, and the output may be other than its author meant.
    let name = format!("{}.{}", spec.names.plural, spec.group);
    if metadata.name != name {
        let message = format!("the CRD's name `{}` is replaced with `{name}`", metadata.name);
        warn(crd.origin, message, "the name must be `<plural>.<group>`: correct one of the three");
    }
    if let Some(conversion) = &spec.conversion {
        let strategy = if conversion.webhook.is_some() { "Webhook" } else { "None" };
        if conversion.strategy != strategy {
            let message = format!("the conversion strategy `{}` is replaced with `{strategy}`", conversion.strategy);
            warn(crd.origin_of("conversion"), message, "give `strategy: Webhook` and `webhook` together, or neither");
        }
    }
    for root in spec.versions.iter().filter_map(|version| version.root()) {
        let misfits = [
            (Keyword::Type, root.ty.is_some_and(|ty| ty != JsonType::Object)),
            (Keyword::Nullable, root.nullable),
            (Keyword::IntOrString, root.int_or_string),
        ];
        for (keyword, _) in misfits.into_iter().filter(|(_, is_set)| *is_set) {
            let message = format!("`{keyword}` is left out, because the root is always an object");
            warn(root.keyword_origin(keyword), message, "move it to a field such as `spec`");
        }
    }
    warnings
}
