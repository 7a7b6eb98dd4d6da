//! Stands in for a conversion webhook, with the engine and the plans that the generated converter has.

use crdsmith::Converter;
use crdsmith::conversion::KindConversion;
use crdsmith_schemas::{Crd, Validator};
use serde_json::{Value, json};

use crate::model::Build;

/// The conversions of a project, without the user's Rust. The default one converts nothing.
#[derive(Clone, Default)]
pub struct OfflineWebhook(Converter);

impl OfflineWebhook {
    pub fn new(build: &Build) -> Self {
        let conversions = build.relations.plans.iter().map(|plan| {
            let [old, new] = plan.versions.map(|index| &build.declarations.kinds[index].resource);
            KindConversion::new(&new.names.kind, &old.api_version(), &new.api_version(), plan.plan.clone())
        });
        let converter = conversions.fold(Converter::default(), Converter::with);
        let manifests = build.crds.iter().filter(|crd| crd.spec.conversion.is_some()).map(Crd::to_json);
        Self(manifests.fold(converter, Converter::described_by_manifest))
    }

    /// Makes `validator` call this where the server would call the webhook of a CRD.
    pub fn attach_to(&self, validator: Validator) -> Validator {
        let webhook = self.clone();
        validator.with_conversion_webhook(move |object, api_version| webhook.convert(object, api_version))
    }

    pub fn convert(&self, object: &Value, api_version: &str) -> Result<Value, String> {
        let request = json!({"request": {"desiredAPIVersion": api_version, "objects": [object]}});
        let response = &self.0.review(&request)["response"];
        match response["result"]["message"].as_str() {
            Some(reason) => Err(reason.to_owned()),
            None => Ok(response["convertedObjects"][0].clone()),
        }
    }
}
