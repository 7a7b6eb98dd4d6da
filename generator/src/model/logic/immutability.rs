//! Finds the updates of one field that a transition rule refuses.

use crdsmith_schemas::WorkCounter;

use super::fact::Fact;
use super::formula::Formula;
use crate::model::Immutability;

/// Returns the path of the one field that `rule` is about, if the rule accepts every update that keeps its value.
pub(crate) fn restricted_field(rule: &Formula<Fact>) -> Option<&[String]> {
    let paths: Vec<_> = rule.atoms().into_iter().filter_map(Fact::path).collect();
    let field = paths.iter().copied().max_by_key(|path| path.len())?;
    let unchanged = Update { old_depth: field.len(), new_depth: field.len(), keeps_value: true };
    (paths.iter().all(|path| field.starts_with(path)) && unchanged.passes(rule)?).then_some(field)
}

/// The updates of a field that are refused, whatever its value.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub(crate) struct RefusedUpdates {
    pub change: bool,
    pub addition: bool,
    pub removal: bool,
}

impl RefusedUpdates {
    /// Tries each update of the rule's [`restricted_field`]. `can_be_absent` has an entry for each name of its path.
    pub fn by(rule: &Formula<Fact>, can_be_absent: &[bool]) -> Self {
        let set = can_be_absent.len();
        let unset: Vec<usize> = (0..set).filter(|depth| can_be_absent[*depth]).collect();
        let refuses =
            |old_depth, new_depth| Update { old_depth, new_depth, keeps_value: false }.passes(rule) == Some(false);
        Self {
            change: refuses(set, set),
            addition: !unset.is_empty() && unset.iter().all(|unset| refuses(*unset, set)),
            removal: !unset.is_empty() && unset.iter().all(|unset| refuses(set, *unset)),
        }
    }

    /// Returns the updates that either of two rules refuses.
    pub fn union(self, other: Self) -> Self {
        Self {
            change: self.change || other.change,
            addition: self.addition || other.addition,
            removal: self.removal || other.removal,
        }
    }

    /// Returns the strictest `immutable` that refuses no other updates; `None` if the value can change.
    pub fn immutability(self) -> Option<Immutability> {
        self.change.then_some(match (self.addition, self.removal) {
            (true, true) => Immutability::Always,
            (false, true) => Immutability::OnceSet,
            (_, false) => Immutability::WhileSet,
        })
    }
}

/// An update of one field. Each depth is the number of names of the field's path that are set.
struct Update {
    old_depth: usize,
    new_depth: usize,
    keeps_value: bool,
}

impl Update {
    /// Returns `None` if the answer depends on a value.
    fn passes(&self, rule: &Formula<Fact>) -> Option<bool> {
        let value_of = |fact: &Fact| match fact {
            Fact::Present(field) => {
                Some(field.path.len() <= if field.is_old { self.old_depth } else { self.new_depth })
            }
            Fact::Unchanged(_) => Some(self.keeps_value),
            // Authors choose a fallback that means the same as an absent field.
            Fact::EqualsFallback(..) | Fact::Null(_) | Fact::Creating => Some(false),
            Fact::Equals(..) | Fact::Ordered(..) | Fact::Less(..) | Fact::Opaque { .. } => None,
        };
        rule.evaluate(&value_of, &WorkCounter::new(usize::MAX)).ok()
    }
}
