//! Conversion between versions: the served webhook under a real API server, and its stand-in in `validate` and `test`.

mod offline;
mod sequences;
mod serving;
mod writes;
