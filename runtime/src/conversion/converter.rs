//! Converts objects as JSON, between any two versions of a kind.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::code::{Failure, Input};
use super::json::as_object;
use super::loss::Loss;
use super::step::{ConversionStep, KindConversion, Trip};
use super::traits::{Converted, ConvertsFrom};
use crate::Crd;

/// Converts objects between all the versions of some kinds. The generated `converter()` makes one.
///
/// The converter is independent of any HTTP framework: give [`review`](Self::review) the body of the request, and send
/// back what it returns. Or serve it with `crdsmith::Webhook`, which the feature `webhook` adds.
#[derive(Clone, Debug, Default)]
pub struct Converter {
    steps: Vec<ConversionStep>,
    /// The schemas, by kind and `apiVersion`.
    schemas: BTreeMap<(String, String), Value>,
    pub(super) forgets_dropped_fields: bool,
    pub(super) is_behind_api_server: bool,
}

/// The error for an object that cannot be converted.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct ConversionError(pub(super) String);

impl Converter {
    /// Adds both directions between two versions of a kind.
    #[doc(hidden)]
    #[must_use]
    pub fn with(mut self, conversion: KindConversion) -> Self {
        self.steps.extend(conversion.steps);
        self
    }

    /// Adds a conversion that has no plan, and so decodes whole objects. Code from release 0.1.0 calls this.
    #[doc(hidden)]
    #[must_use]
    pub fn between<Old, New>(self, kind: &'static str, old: &'static str, new: &'static str) -> Self
    where
        Old: DeserializeOwned + Serialize,
        New: DeserializeOwned + Serialize + ConvertsFrom<Old>,
    {
        self.with(KindConversion::typed::<Old, New>(kind, old, new))
    }

    /// Adds the schemas of a kind, which have its required fields and list keys.
    #[doc(hidden)]
    #[must_use]
    pub fn described_by(self, crd: Crd) -> Self {
        self.described_by_manifest(crd.parse().unwrap_or_default())
    }

    #[doc(hidden)]
    #[must_use]
    pub fn described_by_manifest(mut self, mut crd: Value) -> Self {
        let mut spec = crd["spec"].take();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (kind, group) = (text(&spec["names"]["kind"]), text(&spec["group"]));
        for version in spec["versions"].as_array_mut().into_iter().flatten() {
            let api_version = format!("{group}/{}", text(&version["name"]));
            self.schemas.insert((kind.clone(), api_version), version["schema"]["openAPIV3Schema"].take());
        }
        self
    }

    /// Adds the kinds of another crate's converter.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.steps.extend(other.steps);
        self.schemas.extend(other.schemas);
        self
    }

    /// Converts one whole object to `api_version`, through the versions between.
    pub fn convert(&self, object: &Value, api_version: &str) -> Result<Converted<Value>, ConversionError> {
        let mut dropped = Vec::new();
        let value = self.follow(object, api_version, Input::Whole, |trip, object, _| {
            let converted = trip.forward(object)?;
            dropped.extend(Loss::between(object.clone(), trip.back(&converted)?).paths());
            Ok(converted)
        })?;
        Ok(Converted { value, dropped })
    }

    /// Takes an object along the steps to `api_version`. `take` also gets the metadata that the result will have.
    pub(super) fn follow(
        &self,
        object: &Value,
        api_version: &str,
        input: Input,
        mut take: impl FnMut(&Trip<'_>, &Value, &mut Value) -> Result<Value, Failure>,
    ) -> Result<Value, ConversionError> {
        let (Some(kind), Some(from)) = (object["kind"].as_str(), object["apiVersion"].as_str()) else {
            return Err(ConversionError("an object has no `kind` or no `apiVersion`".into()));
        };
        let no_route = || ConversionError(format!("no conversion of {kind} from {from} to {api_version}"));
        let mut current = object.clone();
        // The server refuses a change to metadata, also one that only drops fields that the program does not know.
        let mut metadata = std::mem::replace(&mut current["metadata"], serde_json::json!({}));
        as_object(&mut metadata);
        for step in self.route(kind, from, api_version).ok_or_else(no_route)? {
            let trip = Trip { step, schemas: [&step.from, &step.to].map(|version| self.schema(kind, version)), input };
            let (name, from, to) = (&object["metadata"]["name"], &step.from, &step.to);
            current = take(&trip, &current, &mut metadata).map_err(|failure| {
                ConversionError(match failure {
                    Failure::Undecodable(error) => format!("{kind} {name} is not a valid {from}: {error}"),
                    Failure::NeedsCode(reason) => format!("the conversion of {kind} from {from} to {to} {reason}"),
                })
            })?;
        }
        current["metadata"] = metadata;
        Ok(current)
    }

    fn schema(&self, kind: &str, api_version: &str) -> &Value {
        self.schemas.get(&(kind.to_owned(), api_version.to_owned())).unwrap_or(&Value::Null)
    }

    /// Finds the shortest chain of steps.
    fn route<'a>(&'a self, kind: &str, from: &'a str, to: &str) -> Option<Vec<&'a ConversionStep>> {
        let mut seen = vec![from];
        let mut routes = VecDeque::from([(from, Vec::new())]);
        while let Some((version, route)) = routes.pop_front() {
            if version == to {
                return Some(route);
            }
            for step in self.steps.iter().filter(|step| step.kind == kind && step.from == version) {
                if !seen.contains(&step.to.as_str()) {
                    seen.push(&step.to);
                    routes.push_back((&step.to, [route.as_slice(), &[step]].concat()));
                }
            }
        }
        None
    }
}

impl fmt::Display for ConversionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for ConversionError {}
