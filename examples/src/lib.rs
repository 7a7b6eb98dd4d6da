//! The example APIs of crdsmith's manual.
