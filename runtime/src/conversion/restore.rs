//! Puts back what an earlier conversion lost, without undoing what a client has changed since.

use serde_json::Value;

use super::json::{are_alike, as_object, identity_in, names_in, schema_of_member};
use super::loss::Loss;
use super::step::Trip;

/// Sets a value, or removes a member.
struct Edit<'a> {
    path: Vec<Segment<'a>>,
    value: Option<&'a Value>,
}

#[derive(Clone, Copy)]
enum Segment<'a> {
    Member(&'a str),
    Item(usize),
}

/// Returns `converted` with the values of `loss`. `sources` has the object that was converted, and its round trip.
///
/// A value is restored only if the client would not see it in its own version: otherwise it has deleted the object
/// around the value, or chosen another case of a union.
pub fn restore(loss: &Loss, trip: &Trip<'_>, mut converted: Value, sources: [&Value; 2]) -> Value {
    let mut edits = Vec::new();
    find_edits([Some(&loss.was), Some(&loss.became)], Some(&converted), trip.schemas[1], &[], &mut edits);
    // Anyone can write the annotation, and what the type cannot decode must not be stored.
    let must_decode = trip.target_decodes(&converted);
    let is_sound = |restored: &Value| {
        trip.back(restored).is_ok_and(|seen| is_mix_of(&seen, sources))
            && (!must_decode || trip.target_decodes(restored))
    };
    apply_sound_edits(&edits, &mut converted, &is_sound);
    converted
}

/// Returns `converted` without the defaults that the source cannot see, given that it converts back to `returned`.
///
/// Server-side apply would take such a default for a field that a manager keeps.
pub fn without_added_defaults(trip: &Trip<'_>, converted: Value, returned: &Value) -> Value {
    let (mut edits, mut stripped) = (Vec::new(), converted.clone());
    find_defaults(&converted, trip.schemas[1], &[], &mut edits);
    apply_sound_edits(&edits, &mut stripped, &|stripped| trip.back(stripped).is_ok_and(|seen| seen == *returned));
    stripped
}

/// Adds a removal for each member that has its default value.
fn find_defaults<'a>(value: &'a Value, schema: &Value, path: &[Segment<'a>], edits: &mut Vec<Edit<'a>>) {
    let below = |segment| [path, &[segment]].concat();
    for (name, member) in value.as_object().into_iter().flatten() {
        let (schema, path) = (schema_of_member(schema, name), below(Segment::Member(name)));
        if schema.get("default") == Some(member) {
            edits.push(Edit { path, value: None });
        } else {
            find_defaults(member, schema, &path, edits);
        }
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        find_defaults(item, &schema["items"], &below(Segment::Item(index)), edits);
    }
}

fn find_edits<'a>(
    [was, became]: [Option<&'a Value>; 2],
    current: Option<&Value>,
    schema: &Value,
    path: &[Segment<'a>],
    edits: &mut Vec<Edit<'a>>,
) {
    let below = |segment| [path, &[segment]].concat();
    let is_object = |value: Option<&Value>| value.is_some_and(Value::is_object);
    if was == became {
        return;
    }
    if is_object(was) && (is_object(became) || (became.is_none() && is_object(current))) {
        for name in names_in([was, became]) {
            let loss = [was, became].map(|value| value?.get(name));
            let (current, schema) = (current.and_then(|current| current.get(name)), schema_of_member(schema, name));
            find_edits(loss, current, schema, &below(Segment::Member(name)), edits);
        }
    } else if let (Some(Value::Array(was)), Some(Value::Array(became)), Some(Value::Array(current))) =
        (was, became, current)
        && was.len() == became.len()
    {
        let mut earlier: Vec<_> = was.iter().zip(became).collect();
        for (index, item) in current.iter().enumerate() {
            let identity = identity_in(schema, item);
            let is_it = |became: &Value| match &identity {
                Some(_) => identity_in(schema, became) == identity,
                None => are_alike(became, item),
            };
            if let Some(position) = earlier.iter().position(|(_, became)| is_it(became)) {
                let (was, became) = earlier.remove(position);
                find_edits(
                    [Some(was), Some(became)],
                    Some(item),
                    &schema["items"],
                    &below(Segment::Item(index)),
                    edits,
                );
            }
        }
    } else if current.map_or(was.is_some(), |current| are_alike(current, became.unwrap_or(&Value::Null))) {
        edits.push(Edit { path: path.to_vec(), value: was });
    }
}

/// Applies all edits at once if that is sound, and otherwise tries each half.
fn apply_sound_edits(edits: &[Edit<'_>], object: &mut Value, is_sound: &impl Fn(&Value) -> bool) {
    if edits.is_empty() {
        return;
    }
    let mut edited = object.clone();
    for edit in edits {
        edit.apply(&mut edited);
    }
    if is_sound(&edited) {
        *object = edited;
    } else if edits.len() > 1 {
        let (first, second) = edits.split_at(edits.len() / 2);
        apply_sound_edits(first, object, is_sound);
        apply_sound_edits(second, object, is_sound);
    }
}

impl Edit<'_> {
    fn apply(&self, object: &mut Value) -> Option<()> {
        let (last, parents) = self.path.split_last()?;
        let parent = parents.iter().try_fold(object, |value, segment| segment.enter(value))?;
        match (self.value, last) {
            (Some(value), _) => last.enter(parent)?.clone_from(value),
            (None, Segment::Member(name)) => drop(parent.as_object_mut()?.remove(*name)),
            (None, Segment::Item(_)) => {}
        }
        Some(())
    }
}

impl Segment<'_> {
    /// Makes a member that is absent.
    fn enter(self, value: &mut Value) -> Option<&mut Value> {
        match self {
            Self::Member(name) => Some(as_object(value).entry(name).or_insert(Value::Null)),
            Self::Item(index) => value.get_mut(index),
        }
    }
}

/// Returns whether each part of `value` is as in one of the `sources`.
fn is_mix_of(value: &Value, sources: [&Value; 2]) -> bool {
    let has_same_length = |source: &&Value| source.as_array().map(Vec::len) == value.as_array().map(Vec::len);
    match value {
        _ if sources.iter().any(|source| are_alike(value, source)) => true,
        Value::Object(_) if sources.iter().any(|source| source.is_object()) => {
            let names = names_in([Some(value), Some(sources[0]), Some(sources[1])]);
            names.into_iter().all(|name| is_mix_of(&value[name], sources.map(|source| &source[name])))
        }
        Value::Array(items) if sources.iter().all(has_same_length) => {
            items.iter().enumerate().all(|(index, item)| is_mix_of(item, sources.map(|source| &source[index])))
        }
        _ => false,
    }
}
