//! The server's verdicts on objects, as diagnostics at their lines.

use std::collections::HashMap;

use crdsmith_schemas::manifest::Node;
use crdsmith_schemas::{Crd, Finding, NOT_CONVERTED, Refusal, Releases, Stored, TOO_MUCH_WORK, Validator};

use crate::commands::conversion::OfflineWebhook;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed, Level};
use crate::input::manifests::{group_of, used_by};
use crate::passes::server_checks::require_installable;

/// How the objects are written.
#[derive(Default)]
pub struct Request<'a> {
    /// The stored objects. One that is not among them is created.
    pub old: Option<&'a [Node]>,
    pub to_status: bool,
    /// Whether to fill [`Tally::stored`].
    pub shows_stored: bool,
}

/// How many objects the server takes and refuses.
#[derive(Default)]
pub struct Tally {
    pub valid: usize,
    pub invalid: usize,
    /// The valid objects as they would be stored, as JSON.
    pub stored: String,
}

/// Writes each object to an offline server that has `crds`.
pub fn judge(
    objects: &[Node],
    crds: &[&Crd],
    webhook: &OfflineWebhook,
    releases: Releases,
    request: &Request,
    diagnostics: &Diagnostics,
) -> Result<Tally, Failed> {
    let used = used_by(crds, objects);
    require_installable(&used, releases.oldest, diagnostics)?;
    let validator = Validator::new(used.into_iter().cloned(), releases.oldest).warning_up_to(releases.newest);
    let validator = webhook.attach_to(validator);
    let counterparts = counterparts(objects, request.old, diagnostics)?;

    let mut tally = Tally::default();
    for (object, old) in objects.iter().zip(counterparts) {
        tally.record(object, write(&validator, object, old, request.to_status), request.shows_stored, diagnostics)?;
    }
    Ok(tally)
}

impl Tally {
    /// Counts and reports the verdict on `object`. Fails if there is none.
    pub(super) fn record(
        &mut self,
        object: &Node,
        verdict: Result<Stored, Refusal>,
        shows_stored: bool,
        diagnostics: &Diagnostics,
    ) -> Result<(), Failed> {
        let findings = match verdict {
            Ok(Stored { mut object, warnings }) => {
                self.valid += 1;
                if shows_stored {
                    object.sort_all_objects();
                    self.stored += &format!("{object:#}\n");
                }
                warnings
            }
            Err(Refusal { findings }) => {
                self.invalid += 1;
                findings
            }
        };
        let has_no_verdict = findings.iter().any(|finding| [TOO_MUCH_WORK, NOT_CONVERTED].contains(&finding.name));
        diagnostics.extend(findings.into_iter().map(|finding| located(finding, object)));
        if has_no_verdict { Err(Failed) } else { Ok(()) }
    }
}

fn write(validator: &Validator, object: &Node, old: Option<&Node>, to_status: bool) -> Result<Stored, Refusal> {
    match (old, to_status) {
        (None, false) => validator.create(object),
        (Some(old), false) => validator.update(object, old),
        (Some(old), true) => validator.update_status(object, old),
        (None, true) => {
            let created = validator.create(object)?.object;
            validator.update_status(object, &created)
        }
    }
}

/// Finds the old object of each new one.
fn counterparts<'a>(
    objects: &[Node],
    old: Option<&'a [Node]>,
    diagnostics: &Diagnostics,
) -> Result<Vec<Option<&'a Node>>, Failed> {
    let old = match (objects, old) {
        (_, None) => return Ok(vec![None; objects.len()]),
        ([new], Some([old])) if identity(new)[..2] == identity(old)[..2] => return Ok(vec![Some(old)]),
        (_, Some(old)) => old.iter().map(|object| (identity(object), object)).collect::<HashMap<_, _>>(),
    };
    let counterparts: Vec<_> = objects.iter().map(|object| old.get(&identity(object)).copied()).collect();
    if counterparts.iter().all(Option::is_none) {
        let error = Diagnostic::of(Code::NoOldObject, "`--old` holds none of these objects");
        return Err(diagnostics.fail(error.help("objects are paired by their kind, namespace and name")));
    }
    for (object, _) in objects.iter().zip(&counterparts).filter(|(_, old)| old.is_none()) {
        let note =
            Diagnostic::of(Code::NoOldObject, "`--old` does not hold this object, so it is checked as a new one")
                .level(Level::Note);
        diagnostics.push(note.at(object.find("metadata.name").0.value_origin()));
    }
    Ok(counterparts)
}

fn identity(object: &Node) -> [&str; 4] {
    let metadata = |key| object.get("metadata").and_then(|metadata| metadata.get(key)).and_then(Node::as_str);
    [
        group_of(object),
        object.text("kind"),
        metadata("namespace").unwrap_or("default"),
        metadata("name").unwrap_or_default(),
    ]
}

/// Points a finding at the object. The origin of the constraint in the schema is shown beside it.
fn located(finding: Finding, object: &Node) -> Diagnostic {
    let (node, is_exact) = object.find(&finding.path);
    let origin = if is_exact && finding.name != Code::UnknownField.name() { node.value_origin() } else { node.label() };
    let declared = finding.origin;
    let diagnostic = Diagnostic::from(finding).at(origin).of_kind_in(group_of(object), object.text("kind"));
    if declared.is_known() { diagnostic.related(declared, "declared here") } else { diagnostic }
}
