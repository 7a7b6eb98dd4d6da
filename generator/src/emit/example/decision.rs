//! The decisions that a draft makes, which the search can change.

use std::collections::BTreeMap;

use crdsmith_schemas::Finding;

use crate::model::FieldPath;

/// How much of an error message is searched for field names. A message can list thousands of values.
const MESSAGE_BYTES: usize = 2000;

/// The option to take at each decision, by path and subject. A decision without an entry takes its first option.
pub type Choices = BTreeMap<(FieldPath, Subject), usize>;

/// What a decision is about.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Subject {
    /// Whether to take the field's example or default.
    ExampleOrDefault,
    /// Whether to set an optional field.
    Presence,
    /// Which sample or allowed value to take.
    Value,
    /// The number of items or entries.
    Count,
    /// The first key of a map.
    Key,
    /// The member or case of the object's union with this number.
    Union(usize),
}

pub struct Decision {
    /// The field's path, without indices and map keys, and what is decided there.
    key: (FieldPath, Subject),
    /// The number of options.
    pub options: usize,
}

impl Decision {
    /// Ranks how unlikely this decision is to have caused `error`; `None` if it cannot have.
    pub fn distance(&self, error: &Finding) -> Option<usize> {
        let path = self.key.0.as_str();
        let error_path: String = error.path.split(['[', ']']).step_by(2).collect();
        let message = &error.message[..error.message.floor_char_boundary(MESSAGE_BYTES)];
        let is_named = || message.contains(path.rsplit('.').next().unwrap_or_default());
        match (path.strip_prefix(&error_path), error_path.strip_prefix(path)) {
            (Some(""), _) => Some(0),
            (Some(_), _) if is_named() => Some(1),
            (Some(below), _) => Some(3 + below.matches('.').count()),
            (_, Some(_)) => Some(2),
            // A rule can report at a sibling of the fields that it reads.
            _ => is_named().then_some(3),
        }
    }

    /// Returns a copy of `choices` for each other option of this decision.
    pub fn alternatives(&self, choices: &Choices) -> impl Iterator<Item = Choices> {
        let current = choices.get(&self.key).copied().unwrap_or(0);
        (0..self.options).filter(move |option| *option != current).map(|option| {
            let mut choices = choices.clone();
            choices.insert(self.key.clone(), option);
            choices
        })
    }
}

/// Makes decisions according to a set of choices, and records each decision.
pub struct Decider<'a> {
    choices: &'a Choices,
    pub decisions: Vec<Decision>,
}

impl<'a> Decider<'a> {
    pub fn new(choices: &'a Choices) -> Self {
        Self { choices, decisions: Vec::new() }
    }

    /// Returns the index of the option to take.
    pub fn decide(&mut self, path: &FieldPath, subject: Subject, options: usize) -> usize {
        let key = (path.clone(), subject);
        let choice = self.choices.get(&key).copied().filter(|choice| *choice < options).unwrap_or(0);
        self.decisions.push(Decision { key, options });
        choice
    }
}
