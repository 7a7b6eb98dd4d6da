//! The field paths in findings, such as `spec.members[0].name`.

use std::fmt;

/// A longer path is truncated, as every finding below one huge key would repeat it.
const MAX_PATH_BYTES: usize = 1024;

/// The path of a value in an object. It lives on the stack, so it costs nothing until a finding needs its text.
#[derive(Clone, Copy)]
pub enum Path<'a> {
    Root,
    Field(&'a Path<'a>, &'a str),
    /// The key of a map, where the server writes it in brackets.
    Key(&'a Path<'a>, &'a str),
    Index(&'a Path<'a>, usize),
}

impl Path<'_> {
    pub fn text(&self) -> String {
        match *self {
            Self::Root => String::new(),
            Self::Field(Self::Root, name) => join(&[name]),
            Self::Field(parent, name) => join(&[&parent.text(), ".", name]),
            Self::Key(parent, key) => join(&[&parent.text(), "[", key, "]"]),
            Self::Index(parent, index) => join(&[&parent.text(), "[", &index.to_string(), "]"]),
        }
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}

/// Returns the path of `step` below `parent`. A step is a field's name, or something in brackets.
pub fn child(parent: &str, step: &str) -> String {
    let needs_dot = !(parent.is_empty() || step.is_empty() || step.starts_with('['));
    join(&[parent, if needs_dot { "." } else { "" }, step])
}

fn join(parts: &[&str]) -> String {
    let mut text = String::new();
    for part in parts {
        let room = MAX_PATH_BYTES - text.len();
        text += &part[..part.floor_char_boundary(room)];
        if part.len() > room {
            return text + "…";
        }
    }
    text
}
