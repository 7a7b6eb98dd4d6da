//! Checks the group, the names and the metadata of a CRD.

use serde_json::json;

use crate::finding_names::{INVALID_GROUP, INVALID_METADATA, INVALID_NAME, PROTECTED_GROUP};
use crate::go_url::Url;
use crate::release::Server;
use crate::{Crd, Finding, Origin, names, object_meta};

const APPROVAL: &str = "api-approved.kubernetes.io";

pub fn check(crd: &Crd, server: &Server) -> Vec<Finding> {
    let mut findings = Vec::from_iter(group(crd).or_else(|| approval(crd, server)));
    findings.extend(kind_names(crd));
    let names = &crd.spec.names;
    let singular = names.singular.iter().filter(|singular| **singular != names.kind.to_lowercase());
    let labels = [("plural", "plural", &names.plural)]
        .into_iter()
        .chain(singular.map(|name| ("singular", "singular", name)))
        .chain(names.short_names.iter().map(|name| ("shortNames", "short name", name)))
        .chain(names.categories.iter().map(|name| ("categories", "category", name)));
    findings.extend(labels.filter_map(|(keyword, what, name)| label(what, name, crd.origin_of(keyword))));
    if findings.is_empty() {
        findings.extend(full_name(crd));
    }
    let metadata = object_meta::labels_and_annotations(&json!(crd.metadata), "metadata", server.release);
    findings.extend(metadata.into_iter().map(|finding| {
        let keyword = if finding.path.starts_with("metadata.labels") { "labels" } else { "annotations" };
        Finding::error(INVALID_METADATA, crd.origin_of(keyword), finding.message)
    }));
    findings
}

/// Refuses a name that is not a DNS-1035 label.
pub fn label(what: &str, name: &str, origin: Origin) -> Option<Finding> {
    let message = match name {
        "" => format!("the {what} is missing"),
        _ if names::dns1035_label(name).is_empty() => return None,
        _ => format!("`{name}` is not a valid {what}"),
    };
    let help = "use up to 63 lower-case letters, digits and inner dashes, and start with a letter";
    Some(Finding::error(INVALID_NAME, origin, message).help(help))
}

fn group(crd: &Crd) -> Option<Finding> {
    let group = &crd.spec.group;
    (!group.contains('.') || !names::dns1123_subdomain(group).is_empty()).then(|| {
        Finding::error(INVALID_GROUP, crd.origin_of("group"), format!("`{group}` is not a valid group"))
            .help("use a lower-case domain name with a dot, such as `apps.example.com`")
    })
}

fn approval(crd: &Crd, server: &Server) -> Option<Finding> {
    let group = &crd.spec.group;
    let is_protected = [".k8s.io", ".kubernetes.io"].iter().any(|domain| format!(".{group}").ends_with(domain));
    let is_approved = crd.metadata.annotations.get(APPROVAL).is_some_and(|text| {
        text.starts_with("unapproved") || Url::parse_request(text, server).is_ok_and(|url| !url.host.is_empty())
    });
    (is_protected && !is_approved).then(|| {
        Finding::error(
            PROTECTED_GROUP,
            crd.origin_of("group"),
            format!("the group `{group}` belongs to the Kubernetes project"),
        )
        .help(format!(
            "use a domain of your own, or set the annotation `{APPROVAL}` to the URL of the approval or to `unapproved`"
        ))
    })
}

fn kind_names(crd: &Crd) -> Option<Finding> {
    let (kind, list_kind) = (&crd.spec.names.kind, crd.spec.names.list_kind());
    let is_valid = |name: &str| names::dns1035_label(&name.to_lowercase()).is_empty();
    let syntax = "use up to 63 letters and digits, and start with a letter";
    let (keyword, message, help) = match &crd.spec.names.list_kind {
        _ if !is_valid(kind) => ("kind", format!("`{kind}` is not a valid kind"), syntax),
        _ if list_kind == *kind => {
            ("listKind", format!("`{kind}` is both the kind and the list kind"), "leave the list kind out")
        }
        _ if is_valid(&list_kind) => return None,
        Some(_) => ("listKind", format!("`{list_kind}` is not a valid list kind"), syntax),
        None => (
            "kind",
            format!("`{list_kind}` is too long for a list kind"),
            "shorten the kind to 59 characters, or name a list kind",
        ),
    };
    Some(Finding::error(INVALID_NAME, crd.origin_of(keyword), message).help(help))
}

fn full_name(crd: &Crd) -> Option<Finding> {
    let expected = format!("{}.{}", crd.spec.names.plural, crd.spec.group);
    let (message, help) = if crd.metadata.name != expected {
        (
            format!("the CRD must be called `{expected}`, not `{}`", crd.metadata.name),
            "its name is the plural, a dot and the group",
        )
    } else if !names::dns1123_subdomain(&expected).is_empty() {
        (format!("`{expected}` is longer than 253 characters"), "shorten the plural or the group")
    } else {
        return None;
    };
    Some(Finding::error(INVALID_NAME, crd.origin_of("name"), message).help(help))
}
