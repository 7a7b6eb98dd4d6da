//! Finds the types and fields that the keys of `[schemas]` name.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use crate::config::Config;
use crate::input::rust::names::{ModuleId, Program, Resolved};

/// A field's path has at most this many segments after its type: a variant and the field.
const MAX_MEMBER_SEGMENTS: usize = 2;

/// Looks up the keys of `[schemas]` by canonical paths, and remembers what each has matched.
pub struct ConfiguredSchemas<'a> {
    by_path: HashMap<String, &'a str>,
    /// The keys that do not resolve from a crate's root, each with the end of the fields' paths that it matches.
    by_suffix: Vec<(String, &'a str)>,
    /// The keys that have matched, each with the paths of its fields.
    matches: RefCell<HashMap<String, BTreeSet<String>>>,
}

impl<'a> ConfiguredSchemas<'a> {
    /// `roots` are the crates from which the keys are read.
    pub fn new(program: &Program<'_>, config: &'a Config, roots: &[ModuleId]) -> Self {
        let (mut by_path, mut by_suffix) = (HashMap::new(), Vec::new());
        for key in config.schemas.keys().map(String::as_str) {
            let path = key.replace('.', "::").replace("r#", "");
            let of_fields: Vec<_> = roots.iter().filter_map(|&root| field_path(program, root, &path)).collect();
            if of_fields.is_empty() && path.contains("::") {
                by_suffix.push((format!("::{path}"), key));
            }
            let of_types = roots.iter().map(|&root| program.canonical_path(&program.resolve_anywhere(root, &path)));
            by_path.extend(of_types.chain(of_fields).chain([path.clone()]).map(|path| (path, key)));
        }
        Self { by_path, by_suffix, matches: RefCell::default() }
    }

    /// Returns the key for a type. `path` is called only if there are any keys.
    pub fn of_type(&self, path: impl FnOnce() -> String) -> Option<&'a str> {
        let key = *(!self.by_path.is_empty()).then(|| self.by_path.get(&path()))??;
        self.matches.borrow_mut().entry(key.to_owned()).or_default();
        Some(key)
    }

    /// Returns the key for a field.
    pub fn of_field(&self, path: &str) -> Option<&'a str> {
        let by_suffix = || self.by_suffix.iter().find(|(suffix, _)| path.ends_with(suffix)).map(|(_, key)| key);
        let key = *self.by_path.get(path).or_else(by_suffix)?;
        self.matches.borrow_mut().entry(key.to_owned()).or_default().insert(path.to_owned());
        Some(key)
    }

    /// Returns the fields that a key has matched, which are none for a type; `None` if it has matched nothing.
    pub fn matches(&self, key: &str) -> Option<BTreeSet<String>> {
        self.matches.borrow().get(key).cloned()
    }
}

/// Returns the canonical form of a path that leads from `root` through a struct or an enum to a field.
fn field_path(program: &Program<'_>, root: ModuleId, path: &str) -> Option<String> {
    path.rmatch_indices("::").take(MAX_MEMBER_SEGMENTS).find_map(|(end, _)| {
        let owner = program.resolve_anywhere(root, &path[..end]);
        matches!(owner, Ok(Resolved::Item(_))).then(|| program.canonical_path(&owner) + &path[end..])
    })
}
