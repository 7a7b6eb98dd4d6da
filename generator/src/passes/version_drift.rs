//! Warns of what a version has, and the next one lacks. The server checks a write only against the version that it is
//! sent in, so a client gets round a constraint by using the other.

use std::collections::HashSet;

use crdsmith_schemas::{Crd, JsonType, Keyword, ListType, Origin, Rule, Schema, SchemaStep, Version};
use serde_json::Number;

use crate::diagnostics::{Code, Diagnostic};
use crate::model::logic::{Fact, Solver, read_rule, restricted_field};
use crate::model::{FieldPath, VersionName};

/// The work for all proofs that the rules of a version cover those of the one before.
const MAX_PROOF_STEPS: usize = 10_000_000;

/// The keywords that refuse values on their own. Each is compared by its presence, since a new value is a decision.
const CONSTRAINTS: [Keyword; 13] = [
    Keyword::Enum,
    Keyword::Minimum,
    Keyword::Maximum,
    Keyword::MultipleOf,
    Keyword::MinLength,
    Keyword::MaxLength,
    Keyword::Pattern,
    Keyword::Format,
    Keyword::MinItems,
    Keyword::MaxItems,
    Keyword::MinProperties,
    Keyword::MaxProperties,
    Keyword::ListType,
];

/// Compares each served version for which `is_checked` holds with the one that was released before it.
pub fn warnings(crd: &Crd, is_checked: impl Fn(&Version) -> bool) -> Vec<Diagnostic> {
    let mut versions = Vec::from_iter(&crd.spec.versions);
    versions.sort_by_key(|version| VersionName::parse(&version.name));
    let solver = Solver::new(MAX_PROOF_STEPS);
    let mut warnings = Vec::new();
    for &[before, version] in versions.array_windows().filter(|[_, version]| version.served && is_checked(version)) {
        let mut drift =
            Drift { crd, before, version, solver: &solver, immutable: HashSet::new(), warnings: &mut warnings };
        drift.subresources();
        if let Some((old, new)) = before.root().zip(version.root()) {
            drift.node(old, new, &FieldPath::default());
        }
    }
    warnings
}

struct Drift<'a> {
    crd: &'a Crd,
    before: &'a Version,
    version: &'a Version,
    solver: &'a Solver,
    /// The fields that have their warning. An optional field takes two rules to be immutable.
    immutable: HashSet<FieldPath>,
    warnings: &'a mut Vec<Diagnostic>,
}

impl Drift<'_> {
    fn warn(&mut self, what: &str, path: &FieldPath, [old, new]: [Origin; 2]) {
        let (before, version) = (&self.before.name, &self.version.name);
        let warning = Diagnostic::of(Code::VersionDrift, format!("`{version}` lacks {what}, which `{before}` has"))
            .at(new)
            .of_kind_in(&self.crd.spec.group, &self.crd.spec.names.kind)
            .on_path(path.as_str())
            .related(old, format!("in `{before}`"))
            .help(format!("add it to `{version}`; if that is not wanted, allow this warning under `[[allow]]`"));
        self.warnings.push(warning);
    }

    fn subresources(&mut self) {
        let [old, new] = [self.before, self.version].map(|version| {
            [("status", version.subresources.status.is_some()), ("scale", version.subresources.scale.is_some())]
        });
        for ((name, had), (_, has)) in old.into_iter().zip(new) {
            if had && !has {
                let origins = [self.before.origin, self.version.origin];
                self.warn(&format!("the `{name}` subresource"), &FieldPath::default(), origins);
            }
        }
    }

    /// Compares two nodes at one path. A field that has moved or has another type is the conversion's business.
    fn node(&mut self, old: &Schema, new: &Schema, path: &FieldPath) {
        if (old.ty, old.int_or_string) != (new.ty, new.int_or_string) {
            return;
        }
        for keyword in CONSTRAINTS {
            // An `enum` says more than a length or a pattern.
            if constrains(old, keyword) && !constrains(new, keyword) && !constrains(new, Keyword::Enum) {
                self.warn(
                    &format!("the `{keyword}` of {}", subject(path)),
                    path,
                    [old.keyword_origin(keyword), new.origin],
                );
            }
        }
        self.rules(old, new, path);
        for (step, child) in old.children_with_steps() {
            if let Some(counterpart) = new.child(step) {
                let path = if let SchemaStep::Property(name) = step { path.field(name) } else { path.elements() };
                self.node(child, counterpart, &path);
            }
        }
    }

    fn rules(&mut self, old: &Schema, new: &Schema, path: &FieldPath) {
        let [old_texts, new_texts] =
            [old, new].map(|node| HashSet::<_>::from_iter(node.rules.iter().map(|rule| &rule.rule)));
        let lacking = Vec::from_iter(old.rules.iter().filter(|rule| !new_texts.contains(&rule.rule)));
        if lacking.is_empty() {
            return;
        }
        let messages: HashSet<_> = new
            .rules
            .iter()
            .filter(|rule| !old_texts.contains(&rule.rule))
            .filter_map(|rule| rule.message.as_ref())
            .collect();
        let premises = Vec::from_iter(new.rules.iter().map(read_rule));
        for rule in lacking {
            let formula = read_rule(rule);
            let is_rewritten = rule.message.as_ref().is_some_and(|message| messages.contains(message));
            if is_rewritten || reads_removed_field(rule, old, new) || self.solver.implies(&premises, &formula) {
                continue;
            }
            match restricted_field(&formula).filter(|_| formula.atoms().contains(&&Fact::Creating)) {
                Some(names) => {
                    let field = names.iter().fold(path.clone(), |path, name| path.field(name));
                    let origin = names.iter().fold(new, |node, name| node.properties.get(name).unwrap_or(node)).origin;
                    if self.immutable.insert(field.clone()) {
                        self.warn(
                            &format!("the rule that makes {} immutable", subject(&field)),
                            &field,
                            [rule.origin, origin],
                        );
                    }
                }
                None => {
                    let text = rule.rule.split_whitespace().collect::<Vec<_>>().join(" ");
                    self.warn(&format!("the rule `{text}` on {}", subject(path)), path, [rule.origin, new.origin]);
                }
            }
        }
    }
}

fn subject(path: &FieldPath) -> String {
    if path.is_root() { "the object".to_owned() } else { format!("`{path}`") }
}

/// Returns whether the node has the keyword, other than to state the range of an integer type.
fn constrains(node: &Schema, keyword: Keyword) -> bool {
    let is_end_of_type = |bound: &Number| {
        let size = bound.as_i128().map(|bound| if bound < 0 { -bound } else { bound + 1 });
        [7, 8, 15, 16, 31, 32, 63, 64].into_iter().any(|bits| size == Some(1 << bits))
    };
    [node].into_iter().chain(&node.all_of).any(|node| match keyword {
        Keyword::Minimum => node.minimum.as_ref().is_some_and(|bound| !is_end_of_type(bound)),
        Keyword::Maximum => node.maximum.as_ref().is_some_and(|bound| !is_end_of_type(bound)),
        Keyword::Format => node.format.is_some() && node.ty == Some(JsonType::String),
        Keyword::ListType => node.list_type.is_some_and(|list_type| list_type != ListType::Atomic),
        _ => node.has(keyword),
    })
}

/// Returns whether a rule names a field below `old` that `new` does not have, so that it could not be copied.
fn reads_removed_field(rule: &Rule, old: &Schema, new: &Schema) -> bool {
    let words: HashSet<&str> =
        rule.rule.split(|character: char| !character.is_alphanumeric() && character != '_').collect();
    let mut pending = vec![(old, new)];
    while let Some((old, new)) = pending.pop() {
        for (step, child) in old.children_with_steps() {
            match (step, new.child(step)) {
                (SchemaStep::Property(name), _) if !words.contains(name) => {}
                (_, Some(counterpart)) if counterpart.ty == child.ty => pending.push((child, counterpart)),
                _ => return true,
            }
        }
    }
    false
}
