//! The parts of a conversion that only Rust can do: a user's functions, and `Default`. Nothing else is decoded.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::json::{as_object, member_at, names_in, object_at, without_null_members};
use super::partial;
use super::plan::StructMapping;
use super::traits::ConvertsFrom;

#[derive(Debug)]
pub enum Failure {
    Undecodable(serde_json::Error),
    /// The plan needs Rust that was not registered, as in the generator, which compiles nothing.
    NeedsCode(&'static str),
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Input {
    Whole,
    /// The object may lack required fields, as during server-side apply.
    MaybePartial,
}

/// The Rust that one direction of a plan refers to.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// By the index of the mapping.
    pub conversions: BTreeMap<usize, TypedConversion>,
    pub defaults: Vec<fn() -> serde_json::Result<Value>>,
}

#[derive(Clone, Debug)]
pub struct TypedConversion {
    run: fn(&Value) -> serde_json::Result<Outcome>,
    decodes: fn(&Value) -> bool,
    /// A value that the source type decodes, or null.
    sample: Value,
}

/// The target, before and after the user's function has run.
struct Outcome {
    before: Value,
    after: Value,
}

pub fn decodes<T: DeserializeOwned>(value: &Value) -> bool {
    T::deserialize(value).is_ok()
}

impl Code {
    pub fn conversion(&self, index: usize) -> Result<&TypedConversion, Failure> {
        self.conversions.get(&index).ok_or(Failure::NeedsCode("runs Rust code, such as `with` and `back`"))
    }

    pub fn default_value(&self, index: usize) -> Result<Value, Failure> {
        let make = self.defaults.get(index).ok_or(Failure::NeedsCode("takes a value from a type's `Default`"))?;
        Ok(without_null_members(make()?))
    }
}

impl TypedConversion {
    /// Returns the upgrade and the downgrade.
    pub fn both_ways<Old, New>([old_sample, new_sample]: [Value; 2]) -> [Self; 2]
    where
        Old: DeserializeOwned + Serialize,
        New: DeserializeOwned + Serialize + ConvertsFrom<Old>,
    {
        let upgrade = |value: &Value| Outcome::of(value, New::upgrade_linked, New::upgrade);
        let downgrade = |value: &Value| Outcome::of(value, New::downgrade_linked, New::downgrade);
        [
            Self { run: upgrade, decodes: decodes::<Old>, sample: old_sample },
            Self { run: downgrade, decodes: decodes::<New>, sample: new_sample },
        ]
    }

    /// Converts the whole of `source`. Of a union with several cases, it converts each.
    pub fn convert(&self, source: &Value, schema: &Value, input: Input) -> Result<Value, Failure> {
        let convert = |source: &Value| with_placeholders(source, schema, input, |source| Ok((self.run)(source)?.after));
        convert(source).or_else(|failure| match input {
            Input::MaybePartial if partial::is_emptied(source) => Ok(source.clone()),
            Input::MaybePartial => {
                let cases: Result<Vec<_>, _> = partial::single_cases(source).map(|case| convert(&case)).collect();
                let cases = cases.ok().filter(|cases| !cases.is_empty()).ok_or(failure)?;
                Ok(cases.iter().filter_map(Value::as_object).flat_map(Clone::clone).collect())
            }
            Input::Whole => Err(failure),
        })
    }

    /// Adds to `target`, which has the linked fields of `source`, the fields that Rust sets or changes.
    pub fn complete(
        &self,
        mapping: &StructMapping,
        source: &Value,
        schema: &Value,
        target: &Value,
        input: Input,
    ) -> Result<Value, Failure> {
        with_placeholders(source, schema, input, |filled| {
            let outcome = (self.run)(filled).or_else(|error| match self.decodable(mapping, source, filled, input) {
                Some(decodable) => (self.run)(&decodable),
                None => Err(error),
            })?;
            let mut target = target.clone();
            take_changes(mapping, &outcome.before, &outcome.after, &mut Vec::new(), &mut target);
            Ok(target)
        })
    }

    /// Replaces the members that do not decode by those of the sample. Returns `None` if a function depends on one.
    fn decodable(&self, mapping: &StructMapping, source: &Value, filled: &Value, input: Input) -> Option<Value> {
        let mut decodable = Some(self.sample.clone()).filter(Value::is_object)?;
        let is_linked = |name: &String| mapping.reads(std::slice::from_ref(name));
        let is_missing = |name: &String| !is_linked(name) && filled.get(name).is_none();
        if input == Input::Whole && names_in([Some(&self.sample)]).into_iter().any(is_missing) {
            return None;
        }
        for (name, member) in filled.as_object()? {
            let with = |member: Value| {
                let mut candidate = decodable.clone();
                as_object(&mut candidate).insert(name.clone(), member);
                Some(candidate).filter(self.decodes)
            };
            let is_partial = input == Input::MaybePartial;
            let one_case = || partial::single_cases(member).filter(|_| is_partial).find_map(with);
            let holds_nothing = source.get(name).is_none_or(|member| is_partial && partial::is_emptied(member));
            match with(member.clone()).or_else(one_case) {
                Some(candidate) => decodable = candidate,
                None if is_linked(name) || holds_nothing => {}
                None => return None,
            }
        }
        Some(decodable)
    }
}

impl Outcome {
    fn of<A, B>(source: &Value, linked: fn(&A) -> B, finished: fn(&A) -> B) -> serde_json::Result<Self>
    where
        A: DeserializeOwned,
        B: Serialize,
    {
        let source = A::deserialize(source)?;
        Ok(Self { before: serde_json::to_value(linked(&source))?, after: serde_json::to_value(finished(&source))? })
    }
}

fn with_placeholders(
    source: &Value,
    schema: &Value,
    input: Input,
    convert: impl Fn(&Value) -> serde_json::Result<Value>,
) -> Result<Value, Failure> {
    Ok(match input {
        Input::Whole => convert(source)?,
        Input::MaybePartial => partial::convert(convert, schema, source)?,
    })
}

/// Takes from `after` every value at or below `path`, but for the linked ones that are still as in `before`.
fn take_changes(mapping: &StructMapping, before: &Value, after: &Value, path: &mut Vec<String>, target: &mut Value) {
    let is_linked = mapping.writes(path);
    if is_linked && before == after {
        return;
    }
    let holds_links = path.is_empty() || mapping.moves.iter().any(|moved| moved.to.path().starts_with(path));
    if after.is_object() && (if is_linked { before.is_object() } else { holds_links }) {
        for name in names_in([Some(before), Some(after)]) {
            path.push(name.clone());
            take_changes(mapping, &before[name], &after[name], path, target);
            path.pop();
        }
        return;
    }
    match path.split_last() {
        None => *target = after.clone(),
        Some((name, parent)) if !after.is_null() => {
            object_at(target, parent).insert(name.clone(), without_null_members(after.clone()));
        }
        Some((name, parent)) if member_at(target, path).is_some() => drop(object_at(target, parent).remove(name)),
        Some(_) => {}
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::Undecodable(error)
    }
}
