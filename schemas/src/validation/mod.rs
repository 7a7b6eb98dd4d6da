//! The checks of one value against its schema, which the server runs on objects and on a CRD's defaults alike.

pub mod coerce;
pub mod extensions;
pub mod numbers;
pub mod open_api;
