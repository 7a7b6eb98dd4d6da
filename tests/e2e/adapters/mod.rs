//! The libraries and serde adapters that crdsmith knows, with serde as the judge.
