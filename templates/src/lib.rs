//! The templates and the fixed Go runtime that crdsmith writes.
