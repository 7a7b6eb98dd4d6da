//! Markers, deep copy, semantic equality and overlays for Kubernetes API types.
