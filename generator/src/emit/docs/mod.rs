//! Reference docs in Markdown.

use super::Input;
use crate::diagnostics::Diagnostics;
use crate::files::Folder;

pub fn emit(_input: &Input<'_>, _diagnostics: &Diagnostics) -> Vec<Folder> {
    Vec::new() // SKELETON
}
