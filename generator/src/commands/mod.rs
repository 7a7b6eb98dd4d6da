//! What each command decides, apart from its arguments and its printing.

pub mod conversion;
pub mod diff;
pub mod generate;
pub mod import;
pub mod init;
pub mod lint;
pub mod test;
pub mod validate;
