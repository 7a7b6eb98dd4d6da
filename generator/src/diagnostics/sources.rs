//! The text of every file that was read, so that an [`Origin`] can be shown.

use std::cell::{OnceCell, RefCell};
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crdsmith_schemas::Origin;

use super::diagnostic::Diagnostic;
use super::table::Code;
use crate::paths::shown;

/// The largest input file. All CRDs of a large cluster take about 100 MiB.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// A source caches its line and column at every multiple of this many bytes.
const INDEX_STEP_BYTES: usize = 1024;

/// One file that was read.
#[derive(Debug)]
pub struct Source {
    /// The `source` of an [`Origin`] in this file.
    pub number: u32,
    pub path: PathBuf,
    /// The contents, without a byte-order mark.
    pub text: String,
    /// The position at every [`INDEX_STEP_BYTES`], so that the messages about a large file do not each scan all of it.
    positions: OnceCell<Vec<(usize, usize)>>,
}

/// All the files of a run.
#[derive(Debug, Default)]
pub struct Sources {
    files: RefCell<Vec<Rc<Source>>>,
}

impl Sources {
    pub fn read(&self, path: &Path) -> Result<Rc<Source>, Diagnostic> {
        self.read_from(File::open(path).map_err(|error| Diagnostic::io("read", path, &error))?, path)
    }

    /// Reads a stream under the name `path`. As for kubectl, it is UTF-8 unless a byte-order mark says UTF-16.
    pub(crate) fn read_from(&self, stream: impl Read, path: &Path) -> Result<Rc<Source>, Diagnostic> {
        let unreadable = |error| Diagnostic::io("read", path, &error);
        // A pipe or a device may have no end.
        let mut bytes = Vec::new();
        stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            let message = format!("{} is over the limit of {} MiB", shown(path), MAX_FILE_BYTES >> 20);
            return Err(Diagnostic::of(Code::FileTooLarge, message).in_file(path).help("split the file"));
        }
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            let cause = format!("stream did not contain valid {}", encoding.name());
            return Err(unreadable(std::io::Error::new(ErrorKind::InvalidData, cause)));
        }
        Ok(self.add(path, text.into_owned()))
    }

    /// Adds text that is not read from `path`: standard input, a command's output, a file of another commit.
    pub fn add(&self, path: impl Into<PathBuf>, mut text: String) -> Rc<Source> {
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let mut files = self.files.borrow_mut();
        let number = files.len() as u32 + 1;
        let source = Rc::new(Source { number, path: path.into(), text, positions: OnceCell::new() });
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
    /// Returns the line and column of a byte, both from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let (text, offset) = (self.text.as_bytes(), self.text.floor_char_boundary(offset));
        let positions = self.positions.get_or_init(|| {
            let mut positions = vec![(1, 1)];
            for chunk in text.chunks(INDEX_STEP_BYTES) {
                positions.push(advance(positions[positions.len() - 1], chunk));
            }
            positions
        });
        let nearest = offset / INDEX_STEP_BYTES;
        advance(positions[nearest], &text[nearest * INDEX_STEP_BYTES..offset])
    }
}

fn advance(start: (usize, usize), utf8: &[u8]) -> (usize, usize) {
    utf8.iter().fold(start, |(line, column), byte| match byte {
        b'\n' => (line + 1, 1),
        // These are the continuation bytes of a character.
        0x80..0xc0 => (line, column),
        _ => (line, column + 1),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_counts_lines_and_characters_across_the_index() {
        let source = Sources::default().add("a", format!("{}{}", "é日\n".repeat(700), "日".repeat(700)));
        for (offset, _) in source.text.char_indices().chain([(source.text.len(), ' ')]) {
            let lines: Vec<&str> = source.text[..offset].split('\n').collect();
            assert_eq!(source.position(offset), (lines.len(), lines[lines.len() - 1].chars().count() + 1));
        }
    }

    #[test]
    fn a_file_without_end_is_refused() {
        assert_eq!(Sources::default().read("/dev/zero".as_ref()).unwrap_err().name, "file-too-large");
    }
}
