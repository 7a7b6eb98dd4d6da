//! The points at which a draft could have gone otherwise.

use std::collections::BTreeMap;

use crdsmith_schemas::Finding;

/// How much of a message is searched for the names of fields. It can go on to list thousands of values.
const MESSAGE_BYTES: usize = 2000;

/// The option taken at each decision, by its path and subject. Without an entry it is the first.
pub type Choices = BTreeMap<(String, Subject), usize>;

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Subject {
    /// Whether to take the field's example or default.
    Given,
    Presence,
    Value,
    /// Of items or entries.
    Count,
    Key,
    /// The way through an object's union of this number.
    Union(usize),
}

pub struct Decision {
    /// The field's path, without indices and map keys, and what is decided there.
    key: (String, Subject),
    pub options: usize,
}

impl Decision {
    /// How unlikely it is that this decision led to the error, or `None` if it cannot have.
    pub fn distance(&self, error: &Finding) -> Option<usize> {
        let (path, _) = &self.key;
        let at_fault: String = error.path.split(['[', ']']).step_by(2).collect();
        let message = &error.message[..error.message.floor_char_boundary(MESSAGE_BYTES)];
        let is_named = || message.contains(path.rsplit('.').next().unwrap_or_default());
        match (path.strip_prefix(&at_fault), at_fault.strip_prefix(path)) {
            (Some(""), _) => Some(0),
            (Some(_), _) if is_named() => Some(1),
            (Some(below), _) => Some(3 + below.matches('.').count()),
            (_, Some(_)) => Some(2),
            // A rule can report at a sibling of the fields that it reads.
            _ => is_named().then_some(3),
        }
    }

    /// `choices` with each other option of this decision.
    pub fn alternatives(&self, choices: &Choices) -> impl Iterator<Item = Choices> {
        let current = choices.get(&self.key).copied().unwrap_or(0);
        (0..self.options).filter(move |option| *option != current).map(|option| {
            let mut choices = choices.clone();
            choices.insert(self.key.clone(), option);
            choices
        })
    }
}

/// Decides by some choices, and keeps a record of what it was asked.
pub struct Decider<'a> {
    choices: &'a Choices,
    pub decisions: Vec<Decision>,
}

impl<'a> Decider<'a> {
    pub fn new(choices: &'a Choices) -> Self {
        Self { choices, decisions: Vec::new() }
    }

    pub fn decide(&mut self, path: &str, subject: Subject, options: usize) -> usize {
        let key = (path.to_owned(), subject);
        let choice = self.choices.get(&key).copied().filter(|choice| *choice < options).unwrap_or(0);
        self.decisions.push(Decision { key, options });
        choice
    }
}
