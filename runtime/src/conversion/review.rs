//! Answers the API server's `ConversionReview`.

use serde_json::{Value, json};

use super::annotation::{DroppedFields, is_of_remainder};
use super::code::{Failure, Input};
use super::converter::{ConversionError, Converter};
use super::loss::Loss;
use super::restore::{restore, without_added_defaults};
use super::step::Trip;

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

    /// Tells [`review`](Self::review) that every request is from an API server. `Webhook` does this for you.
    ///
    /// An object with no `uid` and no `managedFields` is then a step of server-side apply, and gets no defaults. So an
    /// apply can give up a field that only another version has.
    #[must_use]
    pub fn behind_api_server(mut self) -> Self {
        self.is_behind_api_server = true;
        self
    }

    fn convert_all(&self, request: &Value) -> Result<Vec<Value>, ConversionError> {
        let (Some(objects), Some(desired)) = (request["objects"].as_array(), request["desiredAPIVersion"].as_str())
        else {
            return Err(ConversionError("the body is not a ConversionReview with a request".into()));
        };
        let take_step = |trip: &Trip<'_>, object: &Value, metadata: &mut Value| {
            if self.forgets_dropped_fields {
                trip.forward(object)
            } else {
                self.convert_remembering(trip, object, metadata)
            }
        };
        objects.iter().map(|object| self.follow(object, desired, Input::MaybePartial, take_step)).collect()
    }

    /// Takes one step, restores what an earlier one dropped from its target, and saves what this one drops.
    fn convert_remembering(&self, trip: &Trip<'_>, object: &Value, metadata: &mut Value) -> Result<Value, Failure> {
        let ([source_schema, target_schema], step) = (trip.schemas, trip.step);
        let is_remainder = self.is_behind_api_server && metadata.as_object().is_some_and(is_of_remainder);
        let mut dropped = DroppedFields::read(metadata, &step.from);
        let mut converted = trip.forward(object)?;
        let mut returned = trip.back(&converted)?;
        if let Some(earlier) = dropped.take(&step.to, target_schema) {
            converted = restore(&earlier, trip, converted, [object, &returned]);
            returned = trip.back(&converted)?;
        } else if is_remainder {
            converted = without_added_defaults(trip, converted, &returned);
        }
        dropped.save(step, object, Loss::between(object.clone(), returned), source_schema);
        dropped.write();
        Ok(converted)
    }
}
