//! Reports findings together with the use of the type that led to them.

use std::cell::{Ref, RefCell};
use std::collections::HashSet;

use crdsmith_schemas::Origin;

use crate::config::schemas::{SchemaTarget, offer_default};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Level};

/// The errors that mean that the reader cannot follow valid Rust. Their help offers to leave the kind out.
const UNSUPPORTED: [Code; 4] = [Code::UnresolvedName, Code::UnreadableType, Code::CannotEvaluate, Code::RustLimit];
/// The errors that an entry of `[schemas]` resolves.
const CONFIGURABLE: [Code; 4] =
    [Code::UnresolvedName, Code::UnreadableType, Code::CannotEvaluate, Code::NoStructuralForm];

/// Where and how the type that is being declared is used.
#[derive(Clone, Default)]
pub struct UseSite {
    kind: Option<String>,
    /// The last location in the user's own code on the way to the type.
    origin: Origin,
    /// The path of the type, if a dependency defines it.
    foreign_path: Option<String>,
    is_outside_schema: bool,
    /// The type or the field that is being read, if a schema for it would resolve the errors in it.
    target: Option<SchemaTarget>,
    entry: EntryState,
}

/// Says whether `[schemas]` has a schema for the type or the field that is being read.
#[derive(Clone, Copy, Default, PartialEq)]
enum EntryState {
    #[default]
    Absent,
    /// An error has offered one.
    Offered,
    Given,
}

impl UseSite {
    /// Returns whether only generated Rust needs the type, as for a skipped field. Such a type is read as far as
    /// possible, and its findings are dropped.
    pub fn is_outside_schema(&self) -> bool {
        self.is_outside_schema
    }
}

/// Tracks the current [`UseSite`], and adds it to each finding.
pub struct Reporter<'d> {
    diagnostics: &'d Diagnostics,
    site: RefCell<UseSite>,
    /// The messages that are reported once, however many uses lead to them.
    reported: RefCell<HashSet<(String, Origin)>>,
}

impl<'d> Reporter<'d> {
    pub fn new(diagnostics: &'d Diagnostics) -> Self {
        Self { diagnostics, site: RefCell::default(), reported: RefCell::default() }
    }

    pub fn site(&self) -> Ref<'_, UseSite> {
        self.site.borrow()
    }

    /// Starts on a kind, or on another type that is declared for its own sake.
    pub fn start_at(&self, origin: Origin) {
        self.resume(UseSite { origin, ..UseSite::default() });
    }

    /// Goes back to the site from which a type was queued.
    pub fn resume(&self, site: UseSite) {
        self.site.replace(site);
    }

    pub fn enter_kind(&self, kind: Option<String>) {
        self.site.borrow_mut().kind = kind;
    }

    /// Starts on a type. `foreign_path` is its path if a dependency defines it.
    pub fn enter_item(&self, target: SchemaTarget, foreign_path: Option<String>) {
        self.site.borrow_mut().foreign_path = foreign_path;
        self.set_target(Some(target));
    }

    /// Starts on the field with this Rust path.
    pub fn enter_field(&self, origin: Origin, path: String) {
        if self.site().foreign_path.is_none() {
            self.site.borrow_mut().origin = origin;
        }
        self.set_target(Some(SchemaTarget::Field(path)));
    }

    /// Says which entry of `[schemas]` the next errors offer.
    pub fn set_target(&self, target: Option<SchemaTarget>) {
        let mut site = self.site.borrow_mut();
        (site.target, site.entry) = (target, EntryState::Absent);
    }

    /// Records that `[schemas]` has the schema of the target. What cannot be evaluated in it is then only a warning.
    pub fn record_given_schema(&self) {
        self.site.borrow_mut().entry = EntryState::Given;
    }

    /// Runs `work`, and marks all that it reads as outside the schema if `is_outside`.
    pub fn outside_schema_if<T>(&self, is_outside: bool, work: impl FnOnce() -> T) -> T {
        let before = self.site().is_outside_schema;
        self.site.borrow_mut().is_outside_schema = before || is_outside;
        let result = work();
        self.site.borrow_mut().is_outside_schema = before;
        result
    }

    pub fn report(&self, mut diagnostic: Diagnostic) {
        let UseSite { kind, origin, foreign_path, is_outside_schema, entry, .. } = self.site().clone();
        if is_outside_schema || self.is_repeated(&diagnostic) {
            return;
        }
        diagnostic = diagnostic.or_at(origin);
        let is_one_of = |diagnostic: &Diagnostic, codes: [Code; 4]| {
            diagnostic.level == Level::Error && codes.iter().any(|&code| diagnostic.is(code))
        };
        if is_one_of(&diagnostic, CONFIGURABLE) {
            diagnostic = kind.iter().fold(diagnostic, Diagnostic::of_kind);
            if entry == EntryState::Given {
                let help = "this is left out, because `[schemas]` gives the schema: put what it adds in that entry";
                diagnostic = diagnostic.level(Level::Warning).help(help);
            } else if foreign_path.is_none() && !has_offer(&diagnostic) {
                diagnostic = self.with_offer(diagnostic);
                self.site.borrow_mut().entry = EntryState::Offered;
            }
        }
        if let Some(path) = foreign_path.filter(|_| diagnostic.level == Level::Error) {
            diagnostic = diagnostic.related(origin, format!("`{path}` is reached from here"));
            if diagnostic.help.iter().all(|help| !help.contains(&format!("\"{path}\""))) {
                diagnostic =
                    diagnostic.help(format!("for all of `{path}`, {}", SchemaTarget::Type(path.clone()).offer()));
            }
        }
        if let Some(kind) = kind.filter(|_| is_one_of(&diagnostic, UNSUPPORTED)) {
            diagnostic =
                diagnostic.help(format!("to leave the kind out, put `exclude-kinds = [\"{kind}\"]` in crdsmith.toml"));
        }
        self.diagnostics.push(diagnostic);
    }

    /// Adds the entry of `[schemas]` for the type or the field that is being read.
    pub fn with_offer(&self, diagnostic: Diagnostic) -> Diagnostic {
        self.site().target.iter().map(SchemaTarget::offer).fold(diagnostic, Diagnostic::help)
    }

    /// Reports that the default of the current field cannot be evaluated.
    pub fn report_default(&self, error: Diagnostic) {
        let UseSite { target, entry, .. } = self.site().clone();
        self.report(match (target, entry) {
            // The offered entry ends this error too, and a key can have only one.
            (_, EntryState::Offered) => return,
            (_, EntryState::Given) => error.help("or add `default = ..` or `no-default = true` to the field's entry"),
            (Some(SchemaTarget::Field(path)), EntryState::Absent) => error.help(offer_default(&path)),
            (_, EntryState::Absent) => error,
        });
    }

    /// Returns the value of `result`, or reports its error.
    pub fn ok<T>(&self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    /// An exceeded limit is reported once in all, and an unresolved name once for each location.
    fn is_repeated(&self, diagnostic: &Diagnostic) -> bool {
        let origin = match Code::named(diagnostic.name) {
            Some(Code::RustLimit) => Origin::default(),
            Some(Code::UnresolvedName) if diagnostic.origin.is_known() => diagnostic.origin,
            _ => return false,
        };
        !self.reported.borrow_mut().insert((diagnostic.message.clone(), origin))
    }
}

fn has_offer(diagnostic: &Diagnostic) -> bool {
    diagnostic.help.iter().any(|help| help.contains("`[schemas]`"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::rust::limits;

    fn messages(diagnostics: &Diagnostics) -> Vec<String> {
        diagnostics.take().into_iter().map(|diagnostic| diagnostic.message.clone()).collect()
    }

    #[test]
    fn findings_outside_the_schema_are_dropped_at_any_depth() {
        let diagnostics = Diagnostics::default();
        let reporter = Reporter::new(&diagnostics);
        reporter.outside_schema_if(true, || {
            reporter.outside_schema_if(false, || reporter.report(limits::exceeded("inner")));
            reporter.report(limits::exceeded("outer"));
        });
        reporter.report(limits::exceeded("after"));
        assert_eq!(messages(&diagnostics), ["after"]);
    }

    #[test]
    fn a_limit_is_reported_once_wherever_it_is_exceeded() {
        let diagnostics = Diagnostics::default();
        let reporter = Reporter::new(&diagnostics);
        for start in 0..3 {
            reporter.report(limits::exceeded("too deep").at(Origin::new(1, start..start + 1)));
        }
        assert_eq!(messages(&diagnostics), ["too deep"]);
    }

    #[test]
    fn a_finding_in_a_dependency_falls_back_to_the_users_own_field() {
        let diagnostics = Diagnostics::default();
        let (reporter, own_field) = (Reporter::new(&diagnostics), Origin::new(1, 0..1));
        reporter.enter_field(own_field, "app::Spec::field".into());
        reporter.enter_item(SchemaTarget::Type("dependency::Type".into()), Some("dependency::Type".into()));
        reporter.enter_field(Origin::new(2, 0..1), "dependency::Type::field".into());
        reporter.report(limits::exceeded("too deep"));
        assert_eq!(diagnostics.take()[0].origin, own_field);
    }
}
