//! The building blocks of generated conversions: functions from a value of one version to that of another.
//!
//! Users commit generated code, so every public name here must stay as it is.

use std::ops::Deref;

use serde::de::DeserializeOwned;

use super::traits::ConvertsFrom;

pub fn same<T: Clone>(value: &T) -> T {
    value.clone()
}

pub fn up<Old, New: ConvertsFrom<Old>>(old: &Old) -> New {
    New::upgrade(old)
}

pub fn down<Old, New: ConvertsFrom<Old>>(new: &New) -> Old {
    new.downgrade()
}

pub fn optional<A, B>(carry: impl Fn(&A) -> B) -> impl Fn(&Option<A>) -> Option<B> {
    move |value| value.as_ref().map(&carry)
}

pub fn pointed<P: Deref, Q>(carry: impl Fn(&P::Target) -> Q::Target) -> impl Fn(&P) -> Q
where
    Q: Deref<Target: Sized> + From<Q::Target>,
{
    move |pointer| carry(pointer).into()
}

pub fn items<C, A, D: IntoIterator + FromIterator<D::Item>>(carry: impl Fn(&A) -> D::Item) -> impl Fn(&C) -> D
where
    for<'a> &'a C: IntoIterator<Item = &'a A>,
{
    move |list| list.into_iter().map(&carry).collect()
}

pub fn entries<C, K, A, L, B, D>(key: impl Fn(&K) -> L, value: impl Fn(&A) -> B) -> impl Fn(&C) -> D
where
    for<'a> &'a C: IntoIterator<Item = (&'a K, &'a A)>,
    D: IntoIterator<Item = (L, B)> + FromIterator<(L, B)>,
{
    move |map| map.into_iter().map(|entry| (key(entry.0), value(entry.1))).collect()
}

/// Decodes a value that the generator wrote as JSON, such as a field's default.
#[track_caller]
pub fn decoded<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("the type decodes what was generated for it: run `crdsmith generate`")
}
