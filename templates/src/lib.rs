//! The templates and the fixed Go runtime that crdsmith writes.

pub mod terraform;

/// A page of the Markdown reference.
pub const DOCS_PAGE: &str = include_str!("../docs/page.md.j2");
