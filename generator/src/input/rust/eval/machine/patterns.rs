//! Matches values against patterns.

use super::{Flow, Frame};
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::tree::{Node, Pattern};
use crate::input::rust::eval::value::{Place, Value};

/// A value that is being matched, with its place if a pattern may borrow from it.
#[derive(Clone)]
pub(super) struct Subject {
    value: Value,
    place: Option<Place>,
}

impl Subject {
    fn at(place: Place) -> Evaluated<Self> {
        Ok(Self { value: place.read()?, place: Some(place) })
    }

    fn child(&self, index: usize) -> Evaluated<Self> {
        Ok(Self { value: self.value.child(index)?, place: self.place.as_ref().map(|place| place.child(index)) })
    }
}

impl Frame<'_> {
    pub(super) fn subject(&mut self, node: &Node, needs_place: bool) -> Flow<Subject> {
        Ok(if needs_place { Subject::at(self.place(node)?)? } else { Subject { value: self.run(node)?, place: None } })
    }

    /// Binds the variables of a parameter, or of a `for` loop.
    pub(super) fn bind(&mut self, pattern: &Pattern, value: Value) -> Flow<bool> {
        let place = pattern.borrows_mutably().then(|| self.runtime.memory.allocate(value.clone()));
        self.matches(pattern, Subject { value, place })
    }

    pub(super) fn match_arms(&mut self, value: &Node, arms: &[(Pattern, Node)]) -> Flow {
        let subject = self.subject(value, arms.iter().any(|(pattern, _)| pattern.borrows_mutably()))?;
        for (pattern, body) in arms {
            if self.matches(pattern, subject.clone())? {
                drop(subject);
                return self.run(body);
            }
        }
        Err(cannot("this `match`: no arm matches").into())
    }

    /// Binds the variables of a pattern, and returns whether the value matches.
    pub(super) fn matches(&mut self, pattern: &Pattern, subject: Subject) -> Flow<bool> {
        let _depth = self.machine.resolver.budget.descend()?;
        Ok(match pattern {
            Pattern::Any => true,
            Pattern::Refused(error) => return Err(error.clone().into()),
            Pattern::Bind { slot, borrows_mutably, inner } => {
                let value = match (&subject.place, borrows_mutably) {
                    (_, false) => subject.value.clone(),
                    (Some(place), true) => place.clone().into(),
                    (None, true) => return Err(cannot("a mutable borrow of a part of a slice").into()),
                };
                self.variables.insert(*slot, self.runtime.memory.allocate(value));
                matches!(**inner, Pattern::Any) || self.matches(inner, subject)?
            }
            Pattern::Equal(constant) => {
                let constant = self.run(constant)?;
                self.runtime.equal(&constant, &subject.value)?
            }
            Pattern::Range(range) => match self.run(range)? {
                Value::Range(range) => self.runtime.is_in_range(&subject.value, &range)?,
                other => return Err(other.is_not("a range").into()),
            },
            Pattern::Deref(inner) => self.matches(inner, Subject::at(subject.value.place()?.clone())?)?,
            Pattern::Fields(variant, fields) => {
                let is_variant = match (variant, &subject.value) {
                    (None, _) => true,
                    (Some(variant), Value::Record(record)) => record.variant == *variant,
                    (_, other) => return Err(other.is_not("a struct or an enum").into()),
                };
                is_variant && self.all_match(fields.iter().map(|(index, field)| (*index, field)), &subject)?
            }
            Pattern::LibraryVariant(name, inner) if ["Some", "Ok", "Err"].contains(&&**name) => {
                subject.value.optional()?.is_some() == (&**name != "Err") && self.matches(inner, subject.child(0)?)?
            }
            Pattern::LibraryVariant(name, inner) => {
                // serde_yaml has other names for two variants.
                let name = name.replace("Sequence", "Array").replace("Mapping", "Object");
                subject.value.json_variant()? == name && self.matches(inner, subject)?
            }
            Pattern::Slice { before, rest, after } => self.slice_matches(before, rest.as_deref(), after, &subject)?,
            Pattern::Or(cases) => self.any_matches(cases, &subject, None)?,
            Pattern::Guard(inner, guard) => match &**inner {
                Pattern::Or(cases) => self.any_matches(cases, &subject, Some(guard))?,
                single => self.any_matches(std::slice::from_ref(single), &subject, Some(guard))?,
            },
        })
    }

    /// Tries each case in turn. The guard runs again for each one that matches.
    fn any_matches(&mut self, cases: &[Pattern], subject: &Subject, guard: Option<&Node>) -> Flow<bool> {
        for case in cases {
            if self.matches(case, subject.clone())? {
                if guard.map_or(Ok(true), |guard| Flow::Ok(self.run(guard)?.boolean()?))? {
                    return Ok(true);
                }
                if case.binds_in_alternatives(false) {
                    return Err(cannot("a guard on a pattern that can match in several ways").into());
                }
            }
        }
        Ok(false)
    }

    fn all_match<'p>(&mut self, parts: impl Iterator<Item = (usize, &'p Pattern)>, subject: &Subject) -> Flow<bool> {
        for (index, part) in parts {
            if !self.matches(part, subject.child(index)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn slice_matches(
        &mut self,
        before: &[Pattern],
        rest: Option<&Pattern>,
        after: &[Pattern],
        subject: &Subject,
    ) -> Flow<bool> {
        let items = subject.value.items()?;
        let spare = items.len().checked_sub(before.len() + after.len()).filter(|spare| rest.is_some() || *spare == 0);
        let Some(end) = spare.map(|spare| before.len() + spare) else { return Ok(false) };
        self.runtime.charge(items.len() / 64)?;
        let middle = Subject { value: items[before.len()..end].to_vec().into(), place: None };
        Ok(self.all_match(before.iter().enumerate().chain((end..).zip(after)), subject)?
            && rest.map_or(Ok(true), |rest| self.matches(rest, middle))?)
    }
}
