//! `metadata`, which the server reads as its own Go type whatever the schema says.

mod decode;

pub use decode::decode;
