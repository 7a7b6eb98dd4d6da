//! Converting objects as JSON, and answering the API server's `ConversionReview`.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::loss::Loss;
use super::{Converted, ConvertsFrom, carry};

/// Converts objects between all the versions of some kinds. The generated `converter()` makes one.
///
/// It knows no HTTP framework: give [`review`](Self::review) the body of the request, and send back what it returns.
#[derive(Clone, Debug, Default)]
pub struct Converter {
    steps: Vec<Step>,
    annotation: Option<String>,
}

/// From one version of a kind to the next or the previous.
#[derive(Clone, Debug)]
struct Step {
    kind: &'static str,
    from: &'static str,
    to: &'static str,
    run: fn(&Value) -> serde_json::Result<(Value, Loss)>,
    /// Decodes and encodes an object of version `to`.
    normalize: fn(&Value) -> serde_json::Result<Value>,
}

/// Why an object could not be converted.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct ConversionError(String);

impl Converter {
    /// Adds both directions between two versions of a kind, each named by its `apiVersion`.
    #[must_use]
    pub fn between<Old, New>(mut self, kind: &'static str, old: &'static str, new: &'static str) -> Self
    where
        Old: DeserializeOwned + Serialize,
        New: DeserializeOwned + Serialize + ConvertsFrom<Old>,
    {
        let up = |object: &Value| run::<Old, New>(object, carry::up, carry::down);
        let down = |object: &Value| run::<New, Old>(object, carry::down, carry::up);
        self.steps.push(Step { kind, from: old, to: new, run: up, normalize: normalize::<New> });
        self.steps.push(Step { kind, from: new, to: old, run: down, normalize: normalize::<Old> });
        self
    }

    /// Adds the kinds of another crate's converter.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.steps.extend(other.steps);
        self
    }

    /// Keeps what a conversion drops in this annotation, and puts it back when the object returns to its version.
    ///
    /// Then a client of an old version does not erase newer fields by updating an object. The server does not
    /// validate what comes out of the annotation, and whoever can write the object can write that too.
    #[must_use]
    pub fn remember_dropped_in(mut self, annotation: impl Into<String>) -> Self {
        self.annotation = Some(annotation.into());
        self
    }

    /// Converts one object to `api_version`, through the versions between.
    pub fn convert(&self, object: &Value, api_version: &str) -> Result<Converted<Value>, ConversionError> {
        let (Some(kind), Some(from)) = (object["kind"].as_str(), object["apiVersion"].as_str()) else {
            return Err(ConversionError("an object has no `kind` or no `apiVersion`".into()));
        };
        let route = self.route(kind, from, api_version);
        let route =
            route.ok_or_else(|| ConversionError(format!("no conversion of {kind} from {from} to {api_version}")))?;
        let mut converted = Converted { value: object.clone(), dropped: Vec::new() };
        for step in route {
            self.take(step, &mut converted).map_err(|error| {
                ConversionError(format!("{kind} {} is not a valid {}: {error}", object["metadata"]["name"], step.from))
            })?;
        }
        Ok(converted)
    }

    /// The response to a `ConversionReview`. A failure is a response too, which the server passes on to its client.
    pub fn review(&self, review: &Value) -> Value {
        let request = &review["request"];
        let response = match self.convert_all(request) {
            Ok(objects) => json!({"uid": request["uid"], "result": {"status": "Success"}, "convertedObjects": objects}),
            Err(error) => json!({"uid": request["uid"], "result": {"status": "Failure", "message": error.0}}),
        };
        let api_version = review["apiVersion"].as_str().unwrap_or("apiextensions.k8s.io/v1");
        json!({"apiVersion": api_version, "kind": "ConversionReview", "response": response})
    }

    fn convert_all(&self, request: &Value) -> Result<Vec<Value>, ConversionError> {
        let (Some(objects), Some(desired)) = (request["objects"].as_array(), request["desiredAPIVersion"].as_str())
        else {
            return Err(ConversionError("the body is not a ConversionReview with a request".into()));
        };
        objects.iter().map(|object| Ok(self.convert(object, desired)?.value)).collect()
    }

    /// The fewest steps.
    fn route<'a>(&'a self, kind: &str, from: &'a str, to: &str) -> Option<Vec<&'a Step>> {
        let mut seen = vec![from];
        let mut routes = VecDeque::from([(from, Vec::new())]);
        while let Some((version, route)) = routes.pop_front() {
            if version == to {
                return Some(route);
            }
            for step in self.steps.iter().filter(|step| step.kind == kind && step.from == version) {
                if !seen.contains(&step.to) {
                    seen.push(step.to);
                    routes.push_back((step.to, [route.as_slice(), &[step]].concat()));
                }
            }
        }
        None
    }

    fn take(&self, step: &Step, converted: &mut Converted<Value>) -> serde_json::Result<()> {
        let (mut object, loss) = (step.run)(&converted.value)?;
        converted.dropped.extend(loss.paths());
        // The server refuses any change to metadata, also one that only drops fields that the program does not know.
        let mut metadata = converted.value["metadata"].take();
        if let Some(annotation) = &self.annotation {
            let mut memory = recall(&metadata, annotation);
            if let Some(earlier) = memory.remove(step.to) {
                let mut restored = object.clone();
                earlier.restore(&mut restored);
                object = (step.normalize)(&restored).unwrap_or(object);
            }
            memory.remove(step.from);
            memory.extend((!loss.paths().is_empty()).then(|| (step.from.to_owned(), loss)));
            remember(&mut metadata, annotation, &memory)?;
        }
        object["metadata"] = metadata;
        converted.value = object;
        Ok(())
    }
}

fn run<A, B>(object: &Value, there: fn(&A) -> B, back: fn(&B) -> A) -> serde_json::Result<(Value, Loss)>
where
    A: DeserializeOwned + Serialize,
    B: Serialize,
{
    let original = A::deserialize(object)?;
    let converted = there(&original);
    let loss = Loss::between(serde_json::to_value(&original)?, serde_json::to_value(back(&converted))?);
    Ok((serde_json::to_value(converted)?, loss))
}

fn normalize<T: DeserializeOwned + Serialize>(object: &Value) -> serde_json::Result<Value> {
    serde_json::to_value(T::deserialize(object)?)
}

/// The losses of earlier conversions, by the version that each was lost from.
type Memory = BTreeMap<String, Loss>;

/// A damaged annotation counts as none: refusing it would make the object unreadable.
fn recall(metadata: &Value, annotation: &str) -> Memory {
    metadata["annotations"][annotation].as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

fn remember(metadata: &mut Value, annotation: &str, memory: &Memory) -> serde_json::Result<()> {
    if !memory.is_empty() {
        metadata["annotations"][annotation] = serde_json::to_string(memory)?.into();
    } else if let Some(Value::Object(annotations)) = metadata.get_mut("annotations") {
        annotations.remove(annotation);
    }
    Ok(())
}

impl fmt::Display for ConversionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for ConversionError {}
