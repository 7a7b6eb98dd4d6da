//! Patterns with the syntax and meaning of Go's `regexp`.
