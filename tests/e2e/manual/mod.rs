//! The README and docs/: their links lead somewhere, and their snippets work.

mod commands;
mod generated;
mod links;
mod page;
mod shell;
mod snippets;
