//! Checks a CRD's conversion strategy and webhook.

use std::collections::HashSet;

use crate::finding_names::INVALID_CONVERSION;
use crate::go_url::Url;
use crate::release::Server;
use crate::{ClientConfig, Conversion, Crd, Finding, Service, Webhook, names};

pub fn check(crd: &Crd, server: &Server) -> impl Iterator<Item = Finding> {
    let problems = crd.spec.conversion.iter().flat_map(|each| conversion(each, server));
    problems.map(|problem| Finding::error(INVALID_CONVERSION, crd.origin_of("conversion"), problem))
}

fn conversion(conversion: &Conversion, server: &Server) -> Vec<String> {
    let webhook = conversion.webhook.clone().unwrap_or_default();
    match conversion.strategy.as_str() {
        "None" if webhook == Webhook::default() => Vec::new(),
        "None" => vec!["the conversion strategy `None` takes no webhook".into()],
        "Webhook" => {
            let of_client = client_config(&webhook.client_config.unwrap_or_default(), server);
            of_client.into_iter().chain(review_versions(&webhook.conversion_review_versions)).collect()
        }
        other => vec![format!("the conversion strategy must be `None` or `Webhook`, not `{other}`")],
    }
}

fn review_versions(versions: &[String]) -> Vec<String> {
    let mut problems = Vec::new();
    if !versions.iter().any(|version| version == "v1" || version == "v1beta1") {
        problems.push("the conversion review versions must include `v1` or `v1beta1`".into());
    }
    let mut seen = HashSet::new();
    let bad = versions.iter().filter(|version| !seen.insert(*version) || !names::dns1035_label(version).is_empty());
    problems.extend(bad.map(|version| format!("the conversion review version `{version}` is invalid or listed twice")));
    problems
}

fn client_config(config: &ClientConfig, server: &Server) -> Option<String> {
    let problem = match (&config.url, &config.service) {
        (Some(url), None) => webhook_url(url, server)?,
        (None, Some(service)) => webhook_service(service)?,
        _ => "needs exactly one of a URL and a service",
    };
    Some(format!("the conversion webhook {problem}"))
}

fn webhook_url(text: &str, server: &Server) -> Option<&'static str> {
    let Some(url) = Url::parse(text, server).ok().filter(|url| url.scheme == "https" && !url.host.is_empty()) else {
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
