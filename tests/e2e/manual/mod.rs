//! The README and docs/: their links resolve, their snippets work, and their generated parts are current.

mod commands;
mod config_reference;
mod generated;
mod links;
mod page;
mod shell;
mod snippets;
