//! The list of versions, and the conversion between them.

use std::collections::HashSet;

use serde::Serialize;

use super::naming;
use crate::go_url::Url;
use crate::{ClientConfig, Conversion, Crd, Finding, Service, Version, go_text, names};

pub fn check(crd: &Crd) -> Vec<Finding> {
    let versions = &crd.spec.versions;
    let mut findings = Vec::new();
    let mut seen = HashSet::new();
    for version in versions {
        let name = &version.name;
        findings.extend(naming::label("version name", name, version.origin));
        findings.extend(deprecation_warning(version));
        if !seen.insert(name) {
            findings.push(
                Finding::error("duplicate-version", version.origin, format!("there are two versions called `{name}`"))
                    .help("rename one"),
            );
        }
        if version.schema.is_none() {
            findings.push(
                Finding::error("missing-schema", version.origin, format!("the version `{name}` has no schema"))
                    .help("add `schema.openAPIV3Schema`"),
            );
        }
    }
    let stored: Vec<_> = versions.iter().filter(|version| version.storage).collect();
    if stored.len() != 1 {
        let origin = stored.last().map_or(crd.origin_of("versions"), |version| version.origin);
        let message = format!("exactly one version must be the storage version, not {}", stored.len());
        findings.push(Finding::error("storage-version", origin, message).help("set `storage` on one version only"));
    } else if !versions.iter().any(|version| version.served) {
        findings.push(
            Finding::warning("no-served-version", stored[0].origin, "no version is served, so the kind cannot be used")
                .help("set `served` on one"),
        );
    }
    findings.extend(selectable_fields(versions));
    let problems = crd.spec.conversion.iter().flat_map(conversion);
    findings.extend(problems.map(|problem| Finding::error("invalid-conversion", crd.origin_of("conversion"), problem)));
    findings
}

/// The server keeps what all versions share in one place, and then finds no schema beside the selectable fields.
fn selectable_fields(versions: &[Version]) -> Option<Finding> {
    let field = versions.iter().find_map(|version| version.selectable_fields.first())?;
    let share_schema = all_equal(versions.iter().map(Version::root));
    let share_fields = all_equal(versions.iter().map(|version| &version.selectable_fields));
    let (message, help) = match (share_schema, share_fields) {
        (true, false) => {
            ("versions with the same schema must have the same selectable fields", "give them to every version")
        }
        (false, true) => (
            "versions with different schemas cannot all have the same selectable fields",
            "leave one of them out of one version, or list them in another order there",
        ),
        _ => return None,
    };
    Some(Finding::error("invalid-selectable-field", field.origin, message).help(help))
}

/// Whether all are the same as JSON.
pub fn all_equal(parts: impl Iterator<Item = impl Serialize>) -> bool {
    let mut parts = parts.map(|part| serde_json::to_value(part).ok());
    parts.next().is_none_or(|first| parts.all(|part| part == first))
}

fn deprecation_warning(version: &Version) -> Option<Finding> {
    let text = version.deprecation_warning.as_ref()?;
    let (problem, help) = if !version.deprecated {
        ("is only for a deprecated version", "set `deprecated`, or remove the warning")
    } else if !(1..=256).contains(&text.len()) || !text.chars().all(go_text::is_printable) {
        ("must be 1 to 256 bytes of printable text", "write it as one short line")
    } else {
        return None;
    };
    Some(
        Finding::error(
            "invalid-deprecation-warning",
            version.origin,
            format!("the deprecation warning of `{}` {problem}", version.name),
        )
        .help(help),
    )
}

fn conversion(conversion: &Conversion) -> Vec<String> {
    let webhook = conversion.webhook.clone().unwrap_or_default();
    let reviews = &webhook.conversion_review_versions;
    let mut problems = Vec::new();
    match conversion.strategy.as_str() {
        "None" if webhook.client_config.is_none() && reviews.is_empty() => {}
        "None" => problems.push("the conversion strategy `None` takes no webhook".into()),
        "Webhook" => {
            problems.extend(client_config(&webhook.client_config.clone().unwrap_or_default()));
            if !reviews.iter().any(|review| review == "v1" || review == "v1beta1") {
                problems.push("the conversion review versions must include `v1` or `v1beta1`".into());
            }
            let mut seen = HashSet::new();
            let bad = reviews.iter().filter(|review| !seen.insert(*review) || !names::dns1035_label(review).is_empty());
            problems.extend(
                bad.map(|review| format!("the conversion review version `{review}` is invalid or named twice")),
            );
        }
        other => problems.push(format!("the conversion strategy must be `None` or `Webhook`, not `{other}`")),
    }
    problems
}

fn client_config(config: &ClientConfig) -> Option<String> {
    let problem = match (&config.url, &config.service) {
        (Some(url), None) => webhook_url(url)?,
        (None, Some(service)) => webhook_service(service)?,
        _ => "needs exactly one of a URL and a service",
    };
    Some(format!("the conversion webhook {problem}"))
}

fn webhook_url(text: &str) -> Option<&'static str> {
    let Some(url) = Url::parse(text).ok().filter(|url| url.scheme == "https" && !url.host.is_empty()) else {
        return Some("needs a URL that starts with `https://` and a host");
    };
    let has_extras = url.user.is_some() || url.query.is_some_and(|query| !query.is_empty()) || !url.fragment.is_empty();
    has_extras.then_some("cannot have a user, a query or a fragment in its URL")
}

fn webhook_service(service: &Service) -> Option<&'static str> {
    let is_path = |path: &str| {
        let is_segment = |segment| names::dns1123_subdomain(segment).is_empty();
        path.is_empty() || path.strip_prefix('/').is_some_and(|segments| segments.split_terminator('/').all(is_segment))
    };
    if service.name.is_empty() || service.namespace.is_empty() {
        Some("needs the name and the namespace of its service")
    } else if service.port.is_some_and(|port| !(1..=65535).contains(&port)) {
        Some("needs a port from 1 to 65535")
    } else if !service.path.as_deref().is_none_or(is_path) {
        Some("needs a path that starts with `/` and has lower-case letters, digits, dashes and dots")
    } else {
        None
    }
}
