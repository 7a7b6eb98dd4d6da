//! The table of crdsmith's markers, and their parser.
