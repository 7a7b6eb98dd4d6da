//! What each command decides, apart from its arguments and its printing.

pub mod diff;
pub mod import;
pub mod test;
