//! The text of every file that was read, so that an [`Origin`] can be shown.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crdsmith_schemas::Origin;

use crate::diagnostics::Diagnostic;

/// The largest input file. Real ones stay under 10 MiB.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Debug)]
pub struct Source {
    /// What an [`Origin`] in this file holds as its `source`.
    pub number: u32,
    pub path: PathBuf,
    /// Without a byte-order mark.
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Sources {
    files: RefCell<Vec<Rc<Source>>>,
}

impl Sources {
    pub fn read(&self, path: &Path) -> Result<Rc<Source>, Diagnostic> {
        let unreadable = |error| Diagnostic::io("read", path, &error);
        if std::fs::metadata(path).map_err(unreadable)?.len() > MAX_FILE_BYTES {
            let message = format!("{} is over the limit of {} MiB", path.display(), MAX_FILE_BYTES >> 20);
            return Err(Diagnostic::error("file-too-large", message).help("split the file"));
        }
        Ok(self.add(path, std::fs::read_to_string(path).map_err(unreadable)?))
    }

    /// Takes text that is not read from `path`: standard input, a command's output, a file of another commit.
    pub fn add(&self, path: impl Into<PathBuf>, mut text: String) -> Rc<Source> {
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let mut files = self.files.borrow_mut();
        let source = Rc::new(Source { number: files.len() as u32 + 1, path: path.into(), text });
        files.push(Rc::clone(&source));
        source
    }

    pub fn all(&self) -> Vec<Rc<Source>> {
        self.files.borrow().clone()
    }

    pub fn get(&self, origin: Origin) -> Option<Rc<Source>> {
        self.files.borrow().get((origin.source as usize).checked_sub(1)?).cloned()
    }
}

impl Source {
    /// The line and column of a byte, both from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}
