//! What CEL rules and junctors mean.

mod formula;

pub(crate) use formula::Formula;
