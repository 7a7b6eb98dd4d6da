//! The objects of Kubernetes' own kinds.

use crdsmith_schemas::manifest::Node;
use crdsmith_schemas::{Releases, builtin};

use super::Tally;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed};
use crate::input::manifests::group_of;

pub fn is_builtin(object: &Node) -> bool {
    let is_kubeconfig = object.text("kind") == "Config" && object.get("metadata").is_none();
    has_object_fields(object) && !is_kubeconfig && builtin::has_group(group_of(object))
}

/// An object that has lost one of its three fields still counts. A chart's `Chart.yaml` has only the first.
pub fn has_object_fields(document: &Node) -> bool {
    ["apiVersion", "kind", "metadata"].into_iter().filter_map(|key| document.get(key)).count() > 1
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
