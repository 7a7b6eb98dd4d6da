//! The derive macro of crdsmith.
