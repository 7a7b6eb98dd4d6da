//! Validates `metadata.ownerReferences` as the server does.

use serde_json::Value;

use crate::field_error::{invalid, invalid_shown, required_because};
use crate::release::changes::{INDEXED_OWNERS, JSON_VALUES, TIDY_DETAILS};
use crate::{Finding, Release, go_text};

/// How many controllers after the first are reported. Each finding quotes all owners.
const MAX_EXTRA_CONTROLLERS: usize = 10;

/// Returns the version in an `apiVersion`, if it has at most one slash.
pub fn version_of(api_version: &str) -> Option<&str> {
    Some(api_version.split_once('/').map_or(api_version, |(_, version)| version))
        .filter(|version| !version.contains('/'))
}

pub(super) fn validate(references: &Value, path: &str, release: Release) -> Vec<Finding> {
    let owners = references.as_array().map_or(&[][..], Vec::as_slice);
    let mut findings = Vec::new();
    for (index, each) in owners.iter().enumerate() {
        let path = if release >= INDEXED_OWNERS { format!("{path}[{index}]") } else { path.to_owned() };
        findings.extend(owner(each, &path, release));
    }
    let mut controllers = owners.iter().filter(|owner| owner["controller"] == true).map(|owner| {
        format!("{}/{}", owner["kind"].as_str().unwrap_or_default(), owner["name"].as_str().unwrap_or_default())
    });
    let first = controllers.next().unwrap_or_default();
    for other in controllers.take(MAX_EXTRA_CONTROLLERS) {
        let all: Vec<String> = owners.iter().map(|owner| shown(owner, release)).collect();
        let all = match release >= JSON_VALUES {
            true => format!("[{}]", all.join(",")),
            false => format!("[]v1.OwnerReference{{{}}}", all.join(", ")),
        };
        let why = "Only one reference can have Controller set to true";
        let detail = format!("{why}. Found \"true\" in references for {first} and {other}");
        findings.push(invalid_shown(path, &all, detail));
    }
    findings
}

fn owner(owner: &Value, path: &str, release: Release) -> Vec<Finding> {
    let text = |key: &str| owner[key].as_str().unwrap_or_default();
    let mut findings = Vec::new();
    if version_of(text("apiVersion")).is_none_or(str::is_empty) {
        let path = format!("{path}.apiVersion");
        findings.push(match text("apiVersion") {
            given if release < INDEXED_OWNERS => invalid(&path, given, "version must not be empty"),
            "" => required_because(&path, "must not be empty"),
            given => invalid(&path, given, "must be <group>/<version> or <version>"),
        });
    }
    for key in ["kind", "name", "uid"].into_iter().filter(|key| text(key).is_empty()) {
        let path = format!("{path}.{key}");
        findings.push(if release >= INDEXED_OWNERS {
            required_because(&path, "must not be empty")
        } else if release >= TIDY_DETAILS {
            invalid(&path, "", "must not be empty")
        } else {
            invalid(&path, "", format_args!("{key} must not be empty"))
        });
    }
    if matches!(text("apiVersion"), "v1" | "/v1") && text("kind") == "Event" {
        findings.push(invalid_shown(path, &shown(owner, release), "/v1, Kind=Event is disallowed from being an owner"));
    }
    findings
}

/// Formats an owner with its fields in the order of the Go struct.
fn shown(owner: &Value, release: Release) -> String {
    if release >= JSON_VALUES {
        let field = |key: &str| Some(format!("\"{key}\":{}", owner.get(key)?));
        let keys = ["apiVersion", "kind", "name", "uid", "controller", "blockOwnerDeletion"];
        return format!("{{{}}}", keys.into_iter().filter_map(field).collect::<Vec<_>>().join(","));
    }
    let [version, kind, name, uid] =
        ["apiVersion", "kind", "name", "uid"].map(|key| go_text::quote(owner[key].as_str().unwrap_or_default()));
    // The server shows the address of a flag that is set.
    let [controller, blocks] =
        ["controller", "blockOwnerDeletion"].map(|key| if owner[key].is_null() { "nil" } else { "0x0" });
    format!(
        "v1.OwnerReference{{APIVersion:{version}, Kind:{kind}, Name:{name}, UID:{uid}, \
         Controller:(*bool)({controller}), BlockOwnerDeletion:(*bool)({blocks})}}"
    )
}
