//! The objects of Kubernetes' own kinds.

use crdsmith_schemas::manifest::Node;
use crdsmith_schemas::{Releases, builtin};

use super::Tally;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed};
use crate::input::manifests::group_of;

/// A kubeconfig and a chart's `Chart.yaml` have such an `apiVersion` too, but lack the `metadata` or the `kind`.
pub fn is_builtin(object: &Node) -> bool {
    let has = |key: &str| object.get(key).is_some();
    let is_object = has("kind") && (has("metadata") || (has("apiVersion") && object.text("kind") != "Config"));
    is_object && builtin::has_group(group_of(object))
}

pub fn judge(objects: &[Node], releases: Releases, tally: &mut Tally, diagnostics: &Diagnostics) -> Result<(), Failed> {
    let newest = builtin::newest_release();
    if releases.oldest > newest && !objects.is_empty() {
        let message =
            format!("crdsmith has the built-in kinds up to {newest}, and takes {} to have those", releases.oldest);
        let help = "a field or a kind that is newer is refused; ask a server with `kubectl apply --dry-run=server`";
        diagnostics.push(Diagnostic::of(Code::ReleaseNotModelled, message).help(help));
    }
    objects.iter().try_for_each(|object| tally.record(object, builtin::create(object, releases), false, diagnostics))
}
