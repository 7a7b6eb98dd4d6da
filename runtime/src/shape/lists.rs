//! Shapes of any collection that can be iterated over.

use std::collections::{BTreeMap, HashMap, VecDeque};

use serde::Serialize;

use super::{Changes, Compare, Mode, Write, text_of};

/// An atomic list: its order matters, and it changes as a whole.
pub struct List<S>(pub S);

impl<C: ?Sized, T, S: Compare<T>> Compare<C> for List<S>
where
    for<'a> &'a C: IntoIterator<Item = &'a T>,
{
    fn compare(&self, changes: &mut Changes, old: &C, new: &C) {
        changes.record_unless(same_in_order(&self.0, old, new));
    }

    fn is_empty(&self, value: &C) -> bool {
        value.into_iter().next().is_none()
    }
}

impl<T: Clone, S: Write<T>> Write<Vec<T>> for List<S> {
    fn write(&self, _: Mode, target: &mut Vec<T>, source: &Vec<T>) {
        copy_items(&self.0, target, source);
    }
}

/// A list whose order does not matter. An override adds its items.
pub struct Set<S>(pub S);

impl<S> Set<S> {
    fn by_fingerprint<'a, T>(&self, items: impl IntoIterator<Item = &'a T>) -> HashMap<String, Vec<&'a T>>
    where
        S: Compare<T>,
    {
        let mut groups: HashMap<_, Vec<_>> = HashMap::new();
        for item in items {
            groups.entry(self.0.fingerprint(item)).or_default().push(item);
        }
        groups
    }

    /// Returns the items of `candidates` that `known` lacks, each once.
    fn missing<'a, T>(
        &self,
        known: impl IntoIterator<Item = &'a T>,
        candidates: impl IntoIterator<Item = &'a T>,
    ) -> Vec<&'a T>
    where
        S: Compare<T>,
    {
        let mut known = self.by_fingerprint(known);
        let is_new = |candidate: &&'a T| {
            let same_fingerprint = known.entry(self.0.fingerprint(candidate)).or_default();
            let is_new = !same_fingerprint.iter().any(|item| self.0.same(item, candidate));
            if is_new {
                same_fingerprint.push(candidate);
            }
            is_new
        };
        candidates.into_iter().filter(is_new).collect()
    }
}

impl<C: ?Sized, T, S: Compare<T>> Compare<C> for Set<S>
where
    for<'a> &'a C: IntoIterator<Item = &'a T>,
{
    fn compare(&self, changes: &mut Changes, old: &C, new: &C) {
        let same = same_in_order(&self.0, old, new)
            || (self.missing(old, new).is_empty() && self.missing(new, old).is_empty());
        changes.record_unless(same);
    }

    fn is_empty(&self, value: &C) -> bool {
        value.into_iter().next().is_none()
    }
}

impl<C: Clone + Extend<T>, T: Clone, S: Compare<T>> Write<C> for Set<S>
where
    for<'a> &'a C: IntoIterator<Item = &'a T>,
{
    fn write(&self, mode: Mode, target: &mut C, source: &C) {
        if mode == Mode::Copy {
            return target.clone_from(source);
        }
        let added: Vec<T> = self.missing(&*target, source).into_iter().cloned().collect();
        target.extend(added);
    }
}

/// A map list, with the wire name of each key and the value that it has when it is unset.
pub struct Keyed<S>(pub &'static [(&'static str, &'static str)], pub S);

impl<S> Keyed<S> {
    /// Returns the parts of an item's key, such as `port=53` and `protocol=UDP`.
    fn key(&self, item: &impl Serialize) -> Vec<String> {
        let item = serde_json::to_value(item).unwrap_or_default();
        let part = |(name, default): &(&str, &str)| match &item[name] {
            serde_json::Value::Null => format!("{name}={default}"),
            value => format!("{name}={}", text_of(value)),
        };
        self.0.iter().map(part).collect()
    }

    fn overlay<T: Clone + Serialize>(&self, target: &mut Vec<T>, source: &[T])
    where
        S: Write<T>,
    {
        // The server refuses two items with one key, but a program can hold them. They are paired in order.
        let mut positions: HashMap<_, VecDeque<_>> = HashMap::new();
        for (position, item) in target.iter().enumerate() {
            positions.entry(self.key(item)).or_default().push_back(position);
        }
        for item in source {
            match positions.get_mut(&self.key(item)).and_then(VecDeque::pop_front) {
                Some(position) => self.1.write(Mode::Overlay, &mut target[position], item),
                None => target.push(item.clone()),
            }
        }
    }
}

impl<C: ?Sized, T: Serialize, S: Compare<T>> Compare<C> for Keyed<S>
where
    for<'a> &'a C: IntoIterator<Item = &'a T>,
{
    fn compare(&self, changes: &mut Changes, old: &C, new: &C) {
        if same_in_order(&self.1, old, new) {
            return;
        }
        let mut by_key: BTreeMap<_, [Vec<&T>; 2]> = BTreeMap::new();
        for (side, list) in [old, new].into_iter().enumerate() {
            for item in list {
                by_key.entry(self.key(item)).or_default()[side].push(item);
            }
        }
        for (key, [old, new]) in by_key {
            changes.entry(key.join(","), |changes| match (old.as_slice(), new.as_slice()) {
                ([old], [new]) => self.1.compare(changes, old, new),
                _ => changes.record_unless(same_in_order(&self.1, old, new)),
            });
        }
    }

    fn is_empty(&self, value: &C) -> bool {
        value.into_iter().next().is_none()
    }
}

impl<T: Clone + Serialize, S: Write<T>> Write<Vec<T>> for Keyed<S> {
    fn write(&self, mode: Mode, target: &mut Vec<T>, source: &Vec<T>) {
        match mode {
            Mode::Copy => copy_items(&self.1, target, source),
            Mode::Overlay => self.overlay(target, source),
        }
    }
}

/// Treats any other collection as a `Vec` while it is written.
pub struct AsVec<S>(pub S);

impl<C: Clone + IntoIterator + FromIterator<C::Item>, S: Write<Vec<C::Item>>> Write<C> for AsVec<S> {
    fn write(&self, mode: Mode, target: &mut C, source: &C) {
        let mut items = target.clone().into_iter().collect();
        self.0.write(mode, &mut items, &source.clone().into_iter().collect());
        *target = items.into_iter().collect();
    }
}

fn same_in_order<'a, T: 'a>(
    shape: &impl Compare<T>,
    old: impl IntoIterator<Item = &'a T>,
    new: impl IntoIterator<Item = &'a T>,
) -> bool {
    let mut new = new.into_iter();
    old.into_iter().all(|old| new.next().is_some_and(|new| shape.same(old, new))) && new.next().is_none()
}

fn copy_items<T: Clone>(shape: &impl Write<T>, target: &mut Vec<T>, source: &[T]) {
    target.truncate(source.len());
    let (reused, added) = source.split_at(target.len());
    for (target, source) in target.iter_mut().zip(reused) {
        shape.write(Mode::Copy, target, source);
    }
    target.extend_from_slice(added);
}
