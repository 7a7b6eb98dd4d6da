//! Reports changes and their verdicts as diagnostics, JSON or Markdown.

use serde_json::{Value, json};

use super::change::Change;
use super::verdict::Verdict;
use super::witness::Witness;
use crate::diagnostics::{Diagnostic, Level, Sources};
use crate::emit::text::markdown::{cell, code, text};

impl Change {
    /// Returns the finding for the change. `before` and `after` must be origins in the same sources.
    pub fn to_diagnostic(&self, verdict: &Verdict) -> Diagnostic {
        self.to_diagnostic_with(None, verdict)
    }

    pub(super) fn to_diagnostic_with(&self, witness: Option<&Witness>, verdict: &Verdict) -> Diagnostic {
        let (level, verb) = match verdict {
            Verdict::Breaking => (Level::Error, "breaks"),
            Verdict::Warning => (Level::Warning, "may break"),
            Verdict::Accepted(_) => (Level::Note, "affects"),
        };
        let message = match self.is_harmless() {
            true => self.message.clone(),
            false => format!("{}, which {verb} {}", self.message, self.victims_in_words()),
        };
        let location = &self.place;
        let diagnostic = (Diagnostic::of(self.rule.code(), message).level(level).at(self.after.or(self.before)))
            .of_kind_in(&location.group, &location.kind)
            .of_kind(location.title())
            .on_path(&location.path);
        if let Verdict::Accepted(reason) = verdict {
            return diagnostic.help(format!("accepted: {reason}"));
        }
        let diagnostic = if self.after.is_known() { diagnostic.related(self.before, "before") } else { diagnostic };
        let diagnostic =
            witness.map(Witness::describe).into_iter().fold(diagnostic, Diagnostic::help).help(self.advice());
        match verdict {
            Verdict::Breaking => {
                diagnostic.help(format!("if it is intended, add to crdsmith.toml:\n{}", self.acceptance()))
            }
            _ => diagnostic,
        }
    }

    /// Returns the change's entry in the JSON report.
    pub fn to_json(&self, verdict: &Verdict) -> Value {
        let (verdict, reason) = match verdict {
            Verdict::Breaking => ("breaking", None),
            Verdict::Warning => ("warning", None),
            Verdict::Accepted(reason) => ("accepted", Some(reason)),
        };
        json!({
            "rule": self.rule.name(),
            "verdict": verdict,
            "reason": reason,
            "breaks": Vec::from_iter(self.victims.iter().map(|victim| victim.name())),
            "group": self.place.group,
            "kind": self.place.kind,
            "version": self.place.version,
            "featureSet": self.place.feature_set,
            "path": self.place.path,
            "message": self.message,
        })
    }

    fn is_harmless(&self) -> bool {
        self.victims.is_empty()
    }

    fn advice(&self) -> &'static str {
        if self.is_harmless() {
            "there is nothing to do, unless a Rust type has changed since the old CRD was made"
        } else if self.is_between_versions() {
            "add a conversion webhook, or give the field the same schema in both versions"
        } else {
            self.rule.advice()
        }
    }

    fn victims_in_words(&self) -> String {
        let names: Vec<&str> = self.victims.iter().map(|victim| victim.name()).collect();
        match &names[..] {
            [init @ .., last] if !init.is_empty() => format!("{} and {last}", init.join(", ")),
            [] => "nobody".to_owned(),
            _ => names.concat(),
        }
    }

    /// Returns the entry of `crdsmith.toml` that accepts the change.
    fn acceptance(&self) -> String {
        let location = &self.place;
        let version = location.version.as_deref().filter(|_| location.path.is_empty()).unwrap_or_default();
        let keys =
            [("rule", self.rule.name()), ("kind", &location.kind), ("version", version), ("path", &location.path)];
        let given = keys.into_iter().filter(|(_, value)| !value.is_empty());
        let lines: String = given.map(|(key, value)| format!("{key} = {}\n", toml::Value::from(value))).collect();
        format!("[[diff.accept]]\n{lines}reason = \"...\"")
    }
}

/// The result of a run.
pub struct Comparison {
    pub changes: Vec<(Change, Verdict)>,
    /// For each change, an object that shows it.
    pub witnesses: Vec<Option<Witness>>,
}

impl Comparison {
    /// Returns the `changes` of the JSON report.
    pub fn to_json(&self) -> Vec<Value> {
        let entry = |((change, verdict), witness): (&(Change, Verdict), &Option<Witness>)| {
            let mut entry = change.to_json(verdict);
            entry["witness"] = witness.as_ref().map(Witness::to_json).unwrap_or_default();
            entry
        };
        self.changes.iter().zip(&self.witnesses).map(entry).collect()
    }

    /// Returns the [`markdown`] report, and the witnesses below it.
    pub fn to_markdown(&self, against: &str, summary: &str, sources: &Sources) -> String {
        let item = |((change, _), witness): (&(Change, Verdict), &Option<Witness>)| {
            let Witness { object, outcome } = witness.as_ref()?;
            let (title, object) = (text(&change.place.title()), code(&object.to_string()));
            Some(format!("- {title}: the old CRD stores {object}, and the new one {}\n", with_code(outcome)))
        };
        let items: String = self.changes.iter().zip(&self.witnesses).filter_map(item).collect();
        let report = markdown(&self.changes, against, summary, sources);
        if items.is_empty() { report } else { format!("{report}\n### Objects that break\n\n{items}") }
    }
}

/// Returns a report for a pull request.
pub fn markdown(changes: &[(Change, Verdict)], against: &str, summary: &str, sources: &Sources) -> String {
    let mut report = format!("## API changes since {}\n\n{summary}.\n", code(against));
    let section_of = |verdict: &Verdict| match verdict {
        Verdict::Breaking => ("Breaking", "What to do"),
        Verdict::Warning => ("Warnings", "What to do"),
        Verdict::Accepted(_) => ("Accepted", "Reason"),
    };
    for section in [Verdict::Breaking, Verdict::Warning, Verdict::Accepted(String::new())].iter().map(section_of) {
        let members = changes.iter().filter(|(_, verdict)| section_of(verdict) == section);
        let rows: String = members.map(|(change, verdict)| row(change, verdict, sources)).collect();
        if !rows.is_empty() {
            let (title, last) = section;
            report += &format!(
                "\n### {title}\n\n| Where | Change | Affects | Rule | {last} |\n|---|---|---|---|---|\n{rows}"
            );
        }
    }
    report
}

fn row(change: &Change, verdict: &Verdict, sources: &Sources) -> String {
    let line = sources.get(change.after).map(|source| {
        let file = crate::paths::shown(&source.path);
        format!(", {}", code(&format!("{file}:{}", source.position(change.after.bytes().start).0)))
    });
    let last = match verdict {
        Verdict::Accepted(reason) => text(reason),
        _ => with_code(change.advice()),
    };
    let location = text(&change.place.title()) + &line.unwrap_or_default();
    let cells = [location, with_code(&change.message), change.victims_in_words(), code(change.rule.name()), last];
    format!("| {} |\n", cells.map(|content| cell(&content)).join(" | "))
}

/// Escapes a message for Markdown, and keeps what is between backticks as code.
fn with_code(message: &str) -> String {
    let parts = message.split('`').enumerate().filter(|(_, part)| !part.is_empty());
    parts.map(|(index, part)| if index % 2 == 0 { text(part) } else { code(part) }).collect()
}
