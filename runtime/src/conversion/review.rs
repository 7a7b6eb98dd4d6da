//! Answers the API server's `ConversionReview`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::converter::{ConversionError, Converter};
use super::loss::Loss;
use super::partial;
use super::step::{ConversionStep, RoundTrip};

/// The losses of earlier conversions, by the version that each was lost from.
type DroppedFields = BTreeMap<String, Loss>;

impl Converter {
    /// Returns the response to a `ConversionReview`. A failure is a response too, which the server passes on to its
    /// client.
    ///
    /// The server expects a round trip through another version to lose nothing. So what a conversion drops is kept in
    /// the annotation `<group>/dropped-fields`, and restored on the way back unless the client has changed it.
    pub fn review(&self, review: &Value) -> Value {
        let request = &review["request"];
        let response = match self.convert_all(request) {
            Ok(objects) => json!({"uid": request["uid"], "result": {"status": "Success"}, "convertedObjects": objects}),
            Err(error) => json!({"uid": request["uid"], "result": {"status": "Failure", "message": error.0}}),
        };
        let api_version = review["apiVersion"].as_str().unwrap_or("apiextensions.k8s.io/v1");
        json!({"apiVersion": api_version, "kind": "ConversionReview", "response": response})
    }

    /// Makes [`review`](Self::review) neither write nor read its annotation, so dropped fields are lost.
    #[must_use]
    pub fn forget_dropped_fields(mut self) -> Self {
        self.forgets_dropped_fields = true;
        self
    }

    fn convert_all(&self, request: &Value) -> Result<Vec<Value>, ConversionError> {
        let (Some(objects), Some(desired)) = (request["objects"].as_array(), request["desiredAPIVersion"].as_str())
        else {
            return Err(ConversionError("the body is not a ConversionReview with a request".into()));
        };
        let convert =
            |object| self.follow(object, desired, |step, object, metadata| self.take_step(step, object, metadata));
        objects.iter().map(convert).collect()
    }

    fn take_step(&self, step: &ConversionStep, object: &Value, metadata: &mut Value) -> serde_json::Result<Value> {
        let RoundTrip { original, mut converted, returned } =
            partial::convert(step.forward, self.schema(step.kind, step.from), object)?;
        if self.forgets_dropped_fields {
            return Ok(converted);
        }
        let group = step.from.split('/').next().unwrap_or_default();
        let annotation = format!("{group}/dropped-fields");
        let mut dropped = read_annotation(metadata, &annotation);
        if let Some(earlier) = dropped.remove(step.to) {
            let mut restored = converted.clone();
            earlier.restore(&mut restored);
            // Anyone can write the annotation, and what the type cannot decode must not be stored.
            if let Ok(decoded) = partial::convert(step.back, self.schema(step.kind, step.to), &restored) {
                converted = decoded.original;
            }
        }
        let loss = Loss::between(original, returned);
        dropped.remove(step.from);
        if !loss.paths().is_empty() {
            dropped.insert(step.from.to_owned(), loss);
        }
        write_annotation(metadata, &annotation, &dropped)?;
        Ok(converted)
    }
}

/// Ignores a malformed annotation, because refusing it would make the object unreadable.
fn read_annotation(metadata: &Value, annotation: &str) -> DroppedFields {
    metadata["annotations"][annotation].as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

fn write_annotation(metadata: &mut Value, annotation: &str, dropped: &DroppedFields) -> serde_json::Result<()> {
    let Some(metadata) = metadata.as_object_mut() else { return Ok(()) };
    let mut annotations = match metadata.remove("annotations") {
        Some(Value::Object(annotations)) => annotations,
        _ => serde_json::Map::new(),
    };
    annotations.remove(annotation);
    if !dropped.is_empty() {
        annotations.insert(annotation.into(), serde_json::to_string(dropped)?.into());
    }
    if !annotations.is_empty() {
        metadata.insert("annotations".into(), annotations.into());
    }
    Ok(())
}
