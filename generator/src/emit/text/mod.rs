//! The text formats and phrases that several outputs share.

pub(super) mod constraints;
pub(crate) mod markdown;
pub(super) mod unions;
pub(super) mod words;
pub(super) mod yaml;
