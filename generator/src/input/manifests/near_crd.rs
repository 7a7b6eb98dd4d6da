//! Recognises a document that is meant as a CRD but does not say so, which would else be skipped as another kind.

use crdsmith_schemas::manifest::{Data, Node};
use crdsmith_schemas::{Crd, decode};

use crate::diagnostics::{Code, Diagnostic};

/// How many typos, case aside, a word may have and still be taken for `CustomResourceDefinition`.
const MAX_TYPOS: usize = 3;

/// Returns what keeps `document` from being a CRD, if it is nearly one. Decoding checks the `apiVersion` of the rest.
pub fn mistake(document: &Node) -> Option<Diagnostic> {
    let error = |message: String, node: &Node| Diagnostic::of(Code::NearlyACrd, message).at(node.value_origin());
    if decode::is_crd(document) {
        return None;
    }
    if let Some(item) = listed_crd(document) {
        let error = error("this CRD is in a list that does not say `kind: List`".to_owned(), item);
        return Some(error.help("make each CRD a document of its own, or an item of a `List`"));
    }
    let Data::Map(fields) = &document.data else { return None };
    let write_kind = format!("write `kind: {}`", Crd::KIND);
    let is_in_crd_group =
        fields.values().filter_map(Node::as_str).any(|text| text.starts_with("apiextensions.k8s.io/"));
    let has_crd_spec = ["spec.group", "spec.names.plural", "spec.versions"].iter().all(|path| document.find(path).1);
    let has_crd_body = has_crd_spec || (is_in_crd_group && fields.contains_key("metadata"));

    if let Some(kind) = document.get("kind") {
        let text = kind.as_str().unwrap_or_default();
        // Other APIs, such as Crossplane's, have kinds with a CRD's spec.
        let is_meant = is_nearly_crd_kind(text) || (has_crd_body && (is_in_crd_group || text.is_empty()));
        return is_meant
            .then(|| error(format!("this looks like a CRD, but its kind is `{text}`"), kind).help(write_kind));
    }
    let is_typed = has_crd_body || fields.contains_key("metadata");
    match fields.iter().find(|(_, value)| is_typed && value.as_str().is_some_and(is_nearly_crd_kind)) {
        Some((key, value)) => {
            let message = format!("this looks like a CRD, but has `{}` in place of `kind`", key.escape_debug());
            Some(Diagnostic::of(Code::NearlyACrd, message).at(value.label()).help(write_kind))
        }
        None => {
            has_crd_body.then(|| error("this looks like a CRD, but has no `kind`".into(), document).help(write_kind))
        }
    }
}

fn is_nearly_crd_kind(text: &str) -> bool {
    text.len().abs_diff(Crd::KIND.len()) <= MAX_TYPOS
        && strsim::osa_distance(&text.to_lowercase(), &Crd::KIND.to_lowercase()) <= MAX_TYPOS
}

/// Finds a CRD in a bare list, or in the `items` of a document that was not taken for a `List`.
fn listed_crd(document: &Node) -> Option<&Node> {
    let Data::List(items) = &document.get("items").unwrap_or(document).data else { return None };
    items.iter().find(|item| decode::is_crd(item) && item.get("spec").is_some())
}
