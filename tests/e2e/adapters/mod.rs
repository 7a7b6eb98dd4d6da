//! The libraries and serde adapters that crdsmith knows, with serde as the judge, and `[schemas]` for the rest.

mod conformance;
mod server;
mod settings;
mod warnings;
