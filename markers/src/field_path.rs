//! The one syntax of field paths, for markers, settings and messages.

use std::fmt;

/// The step from a list to its items, or from a map to its values.
const ELEMENTS: &str = "[*]";

/// A field below some object, named by wire names: `spec.members[*].mode`.
///
/// `[]` is another spelling of `[*]`, and either can be left out between two names. A wire name can hold a dot, so a
/// path is not split into names up front: [`Self::strip_field`] matches it against the names that an object has.
#[derive(Clone, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct FieldPath(String);

impl FieldPath {
    /// Reads a path as a user writes it. Any text is a path, though it may name no field.
    pub fn parse(text: &str) -> Self {
        Self(text.strip_prefix('.').unwrap_or(text).replace("[]", ELEMENTS))
    }

    /// Returns whether the path names the object itself.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the path as messages spell it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns the path of the field `name` of the object at this path.
    #[must_use]
    pub fn field(&self, name: &str) -> Self {
        Self(if self.is_root() { name.to_owned() } else { [&self.0, ".", name].concat() })
    }

    /// Returns the path of the items of the list, or the values of the map, at this path.
    #[must_use]
    pub fn elements(&self) -> Self {
        Self([&self.0, ELEMENTS].concat())
    }

    /// Returns the list or map whose elements this path names, if it ends in `[*]`.
    pub fn collection(&self) -> Option<Self> {
        self.0.strip_suffix(ELEMENTS).map(|collection| Self(collection.to_owned()))
    }

    /// Returns the path as seen from the elements of the list or map that it starts at; `None` for the root.
    pub fn strip_elements(&self) -> Option<Self> {
        (!self.is_root()).then(|| Self::rest(self.0.strip_prefix(ELEMENTS).map_or(&self.0, without_dot)))
    }

    /// Returns the path as seen from the field `name`, if it starts with that field.
    pub fn strip_field(&self, name: &str) -> Option<Self> {
        let text = self.after_elements();
        let rest = text.strip_prefix(name).or_else(|| text.strip_prefix(&name.replace("[]", ELEMENTS)))?;
        let ends_step = rest.is_empty() || rest.starts_with(ELEMENTS) || (rest.starts_with('.') && rest.len() > 1);
        (ends_step && !text.is_empty()).then(|| Self::rest(without_dot(rest)))
    }

    /// Finds which of an object's `fields` the path starts with, and returns it with the rest of the path. Of `ca`
    /// and `ca.names`, the longer name wins.
    pub fn split_first<'a, T>(&self, fields: impl IntoIterator<Item = (&'a str, T)>) -> Option<(T, Self)> {
        let matches = fields.into_iter().filter_map(|(name, field)| Some((name.len(), field, self.strip_field(name)?)));
        matches.max_by_key(|(length, ..)| *length).map(|(_, field, rest)| (field, rest))
    }

    /// Returns the text up to the first dot or bracket, for a message about a path that matches no field.
    pub fn first_word(&self) -> &str {
        self.after_elements().split(['.', '[']).next().unwrap_or_default()
    }

    /// Returns whether the path goes on to a field, and not only to elements.
    pub fn has_field(&self) -> bool {
        !self.after_elements().is_empty()
    }

    /// Returns whether `other` is this path or below it.
    ///
    /// `other` can hold indexes and map keys, as in `spec.members[0].mode`. This path covers them all, unless it
    /// names one itself.
    pub fn contains(&self, other: &Self) -> bool {
        let mut steps = other.steps().peekable();
        self.steps().filter(|step| *step != ELEMENTS).all(|wanted| {
            while steps.next_if(|step| step.starts_with('[') && *step != wanted).is_some() {}
            steps.next() == Some(wanted)
        })
    }

    /// Splits the path at dots and brackets. A subscript keeps its brackets.
    fn steps(&self) -> impl Iterator<Item = &str> {
        let mut rest = self.0.as_str();
        std::iter::from_fn(move || {
            let end = match rest.chars().next()? {
                '[' => rest.find(']').map(|bracket| bracket + 1),
                _ => rest.find(['.', '[']),
            };
            let (step, after) = rest.split_at(end.unwrap_or(rest.len()));
            rest = without_dot(after);
            Some(step)
        })
    }

    fn after_elements(&self) -> &str {
        match self.0.strip_prefix(ELEMENTS) {
            Some(rest) => without_dot(rest.trim_start_matches(ELEMENTS)),
            None => &self.0,
        }
    }

    fn rest(text: &str) -> Self {
        Self(text.to_owned())
    }
}

fn without_dot(text: &str) -> &str {
    text.strip_prefix('.').unwrap_or(text)
}

impl fmt::Display for FieldPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl From<FieldPath> for String {
    fn from(path: FieldPath) -> Self {
        path.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPELLINGS: [&str; 4] =
        ["spec.members.mode", "spec.members[].mode", "spec.members[*].mode", ".spec.members.mode"];

    #[test]
    fn every_spelling_leads_through_the_same_fields() {
        for text in SPELLINGS {
            let rest = ["spec", "members", "mode"].iter().try_fold(FieldPath::parse(text), |p, n| p.strip_field(n));
            assert!(rest.is_some_and(|rest| rest.is_root()), "{text}");
        }
    }

    #[test]
    fn every_spelling_contains_the_same_paths() {
        for text in SPELLINGS {
            let contains = |other| FieldPath::parse(text).contains(&FieldPath::parse(other));
            assert!(SPELLINGS.into_iter().all(contains), "{text}");
            assert!(contains("spec.members[3].mode") && contains("spec.members[a.b].mode[*].name"), "{text}");
            assert!(!contains("spec.members[*].modes") && !contains("spec.members") && !contains(""), "{text}");
        }
    }

    #[test]
    fn an_index_covers_only_itself() {
        let contains = |other| FieldPath::parse("spec.members[1]").contains(&FieldPath::parse(other));
        assert!(contains("spec.members[1].mode"));
        assert!(!contains("spec.members[10].mode") && !contains("spec.members[*]") && !contains("spec.members"));
    }

    #[test]
    fn the_longest_wire_name_wins() {
        let first = |text| FieldPath::parse(text).split_first(["ca", "ca.names", ".env"].map(|name| (name, name)));
        assert_eq!(first("ca.names[].id"), Some(("ca.names", FieldPath::parse("[*].id"))));
        assert_eq!(first("ca.namespace"), Some(("ca", FieldPath::parse("namespace"))));
        assert_eq!(first("..env"), Some((".env", FieldPath::default())));
        assert_eq!((first("cat"), first("ca."), first("")), (None, None, None));
    }

    #[test]
    fn a_path_is_shown_in_one_spelling() {
        let built = FieldPath::default().field("spec").field("members").elements().field("mode");
        assert_eq!(built, FieldPath::parse(".spec.members[].mode"));
        assert_eq!(built.to_string(), "spec.members[*].mode");
    }
}
