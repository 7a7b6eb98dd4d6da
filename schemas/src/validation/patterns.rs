use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::go_regex::{Error, GoRegex};

/// Patterns, each compiled when it is first needed.
#[derive(Default)]
pub struct Patterns(Mutex<HashMap<String, Arc<Result<GoRegex, Error>>>>);

impl Patterns {
    pub fn get(&self, pattern: &str) -> Arc<Result<GoRegex, Error>> {
        let mut compiled = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match compiled.get(pattern) {
            Some(regex) => Arc::clone(regex),
            None => Arc::clone(compiled.entry(pattern.to_owned()).or_insert(Arc::new(GoRegex::new(pattern)))),
        }
    }
}
