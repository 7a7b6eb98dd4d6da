//! Specs that are nearly right: known ones with a part changed, dropped, or taken from another.

use fastrand::Rng;
use serde_json::{Value, json};

pub struct Mutator {
    rng: Rng,
    /// One top-level field each, so that a mutant stands or falls by one change.
    seeds: Vec<(String, Value)>,
}

impl Mutator {
    pub fn new(seed: u64, specs: impl IntoIterator<Item = Value>) -> Self {
        let seeds = specs.into_iter().flat_map(|spec| spec.as_object().unwrap().clone()).collect();
        Self { rng: Rng::with_seed(seed), seeds }
    }

    pub fn spec(&mut self) -> Value {
        let (field, mut value) = self.rng.choice(&self.seeds).unwrap().clone();
        let relatives = self.seeds.iter().filter(|(name, _)| *name == field).map(|(_, value)| value);
        let mut parts = Vec::new();
        relatives.for_each(|relative| collect(&field, relative, &mut parts));
        for _ in 0..self.rng.usize(1..=2) {
            mutate(&mut self.rng, &mut value, &parts);
        }
        json!({field: value})
    }
}

/// Every value inside `value`, with the key that it is under.
fn collect<'a>(key: &'a str, value: &'a Value, parts: &mut Vec<(&'a str, &'a Value)>) {
    parts.push((key, value));
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect(key, item, parts)),
        Value::Object(members) => members.iter().for_each(|(key, member)| collect(key, member, parts)),
        _ => {}
    }
}

fn mutate(rng: &mut Rng, value: &mut Value, parts: &[(&str, &Value)]) {
    let (key, part) = *rng.choice(parts).unwrap();
    match (value, rng.u8(0..10)) {
        (Value::Object(members), 0..4) if !members.is_empty() => {
            let index = rng.usize(..members.len());
            mutate(rng, members.values_mut().nth(index).unwrap(), parts);
        }
        (Value::Object(members), 4..7) => drop(members.insert(key.into(), part.clone())),
        (Value::Object(members), 7) => drop(members.insert(key.into(), Value::Null)),
        (Value::Object(members), 8) => members.retain(|_, _| rng.u8(0..3) > 0),
        (Value::Array(items), 0..8) if !items.is_empty() => {
            let index = rng.usize(..items.len());
            mutate(rng, &mut items[index], parts);
        }
        (Value::Array(items), 8..10) => items.push(rng.choice(&*items).unwrap_or(part).clone()),
        (Value::String(text), 0..5) => *text = respell(rng, text),
        (value @ Value::Number(_), 0..7) => {
            let edge = 1_i128 << rng.choice([0, 7, 8, 15, 16, 31, 32, 53, 63]).unwrap();
            *value = json!(i64::try_from(rng.choice([-edge - 1, -edge, edge - 1, edge]).unwrap()).unwrap_or(0));
        }
        (value, _) if rng.bool() => *value = part.clone(),
        (value, _) => {
            let odd = [json!(null), json!(true), json!(0), json!(1.5), json!(""), json!("a"), json!([]), json!({})];
            *value = rng.choice(odd).unwrap();
        }
    }
}

/// The text with one character added, dropped or replaced.
pub fn respell(rng: &mut Rng, text: &str) -> String {
    let mut letters: Vec<_> = text.chars().collect();
    let alphabet: Vec<_> = text.chars().chain("0123456789aAfFgtTzZ:.,-+=/% \n".chars()).collect();
    let at = rng.usize(..=letters.len());
    let (dropped, added) = rng.choice([(0, 1), (1, 0), (1, 1), (1, 1)]).unwrap();
    letters.splice(at..letters.len().min(at + dropped), rng.choose_multiple(alphabet, added));
    letters.into_iter().collect()
}
