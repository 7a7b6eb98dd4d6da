//! Unique names: for Rust identifiers, Go types and the headings of a page.

use std::collections::{HashMap, HashSet};

/// The names that are in use in one scope.
pub(crate) struct NameScope {
    /// Lists the identifiers that a name occupies. Two names clash if they share one.
    identifiers_of: fn(&str) -> Vec<String>,
    taken: HashSet<String>,
    /// The next number to try for each series of numbered names, so that many equal names take linear time.
    next_numbers: HashMap<Vec<String>, usize>,
}

impl Default for NameScope {
    /// Returns a scope in which a name occupies only itself.
    fn default() -> Self {
        Self::new(|name| vec![name.to_owned()])
    }
}

impl NameScope {
    /// Returns a scope in which a name occupies other identifiers, as a heading occupies its anchor.
    pub(crate) fn new(identifiers_of: fn(&str) -> Vec<String>) -> Self {
        Self { identifiers_of, taken: HashSet::new(), next_numbers: HashMap::new() }
    }

    /// Marks one identifier as taken.
    pub(crate) fn reserve(&mut self, identifier: impl Into<String>) {
        self.taken.insert(identifier.into());
    }

    pub(crate) fn is_free(&self, name: &str) -> bool {
        (self.identifiers_of)(name).iter().all(|identifier| !self.taken.contains(identifier))
    }

    /// Takes `name` if it is free, and returns whether it was.
    pub(crate) fn try_claim(&mut self, name: &str) -> bool {
        let identifiers = (self.identifiers_of)(name);
        let is_free = identifiers.iter().all(|identifier| !self.taken.contains(identifier));
        if is_free {
            self.taken.extend(identifiers);
        }
        is_free
    }

    /// Takes and returns the first free name of `preferred`, or else of `numbered(2)`, `numbered(3)` and so on.
    ///
    /// `numbered` must give another name for each number.
    pub(crate) fn claim(
        &mut self,
        preferred: impl IntoIterator<Item = String>,
        numbered: impl Fn(usize) -> String,
    ) -> String {
        const FIRST_NUMBER: usize = 2;
        if let Some(name) = preferred.into_iter().find(|name| self.try_claim(name)) {
            return name;
        }
        let series = (self.identifiers_of)(&numbered(FIRST_NUMBER));
        let mut number = self.next_numbers.get(&series).copied().unwrap_or(FIRST_NUMBER);
        while !self.try_claim(&numbered(number)) {
            number += 1;
        }
        self.next_numbers.insert(series, number + 1);
        numbered(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(scope: &mut NameScope, name: &str) -> String {
        scope.claim([name.to_owned(), format!("Other{name}")], |number| format!("{name}{number}"))
    }

    #[test]
    fn preferred_names_come_before_free_numbers() {
        let mut scope = NameScope::default();
        scope.reserve("Tls3");
        assert_eq!(["Tls"; 4].map(|name| claim(&mut scope, name)), ["Tls", "OtherTls", "Tls2", "Tls4"]);
    }

    #[test]
    fn names_clash_if_they_share_an_identifier() {
        let mut scope = NameScope::new(|name| vec![name.to_owned(), format!("{name}Model")]);
        assert_eq!(["TlsModel", "Tls"].map(|name| claim(&mut scope, name)), ["TlsModel", "OtherTls"]);
        assert!(!scope.is_free("OtherTlsModel"));
    }
}
