use std::collections::BTreeMap;

use serde::Serialize;

use super::{Changes, Compare, Mode, Write, text_of};

/// A `BTreeMap`, a `HashMap`, or any other map that can be iterated over and extended.
pub struct Map<S>(pub S);

impl<C, K: PartialEq + Serialize, V, S: Compare<V>> Compare<C> for Map<S>
where
    for<'a> &'a C: IntoIterator<Item = (&'a K, &'a V)>,
{
    fn compare(&self, changes: &mut Changes, old: &C, new: &C) {
        // In two ordered maps with the same keys, values pair up without a look-up.
        if same_keys(old, new) && old.into_iter().zip(new).all(|((_, old), (_, new))| self.0.same(old, new)) {
            return;
        }
        let mut by_key: BTreeMap<_, [Option<&V>; 2]> = BTreeMap::new();
        for (side, map) in [old, new].into_iter().enumerate() {
            for (key, value) in map {
                by_key.entry(text_of(key)).or_default()[side] = Some(value);
            }
        }
        for (key, values) in by_key {
            changes.entry(key, |changes| match values {
                [Some(old), Some(new)] => self.0.compare(changes, old, new),
                _ => changes.record(),
            });
        }
    }

    fn is_empty(&self, value: &C) -> bool {
        value.into_iter().next().is_none()
    }
}

impl<C: Clone + Extend<(K, V)>, K: Clone + PartialEq + Serialize, V: Clone, S: Write<V>> Write<C> for Map<S>
where
    for<'a> &'a C: IntoIterator<Item = (&'a K, &'a V)>,
    for<'a> &'a mut C: IntoIterator<Item = (&'a K, &'a mut V)>,
{
    fn write(&self, mode: Mode, target: &mut C, source: &C) {
        if same_keys(&*target, source) {
            for ((_, target), (_, source)) in target.into_iter().zip(source) {
                self.0.write(mode, target, source);
            }
        } else if mode == Mode::Copy {
            target.clone_from(source);
        } else {
            let mut present: BTreeMap<_, _> = target.into_iter().map(|(key, value)| (text_of(key), value)).collect();
            let mut added = Vec::new();
            for (key, value) in source {
                match present.get_mut(&text_of(key)) {
                    Some(target) => self.0.write(mode, target, value),
                    None => added.push((key.clone(), value.clone())),
                }
            }
            target.extend(added);
        }
    }
}

fn same_keys<'a, K: PartialEq + 'a, V: 'a, M: IntoIterator<Item = (&'a K, &'a V)>>(old: M, new: M) -> bool {
    old.into_iter().map(|(key, _)| key).eq(new.into_iter().map(|(key, _)| key))
}
