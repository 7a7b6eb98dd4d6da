//! The offline validator as the server of a suite.

use crdsmith_schemas::{Crd, NOT_CONVERTED, Refusal, Release, Stored, TOO_MUCH_WORK, Validator};
use serde_json::Value;

use super::server::{Answer, Server, invalid};
use crate::commands::conversion::OfflineWebhook;
use crate::diagnostics::Diagnostic;

/// A server that holds one CRD at a time.
pub struct Offline {
    release: Release,
    webhook: OfflineWebhook,
    validator: Validator,
}

impl Offline {
    pub fn new(release: Release) -> Self {
        Self::with_webhook(release, OfflineWebhook::default())
    }

    pub(super) fn with_webhook(release: Release, webhook: OfflineWebhook) -> Self {
        Self { release, webhook, validator: Validator::new([], release) }
    }
}

impl Server for Offline {
    fn install(&mut self, crd: &Crd) -> Result<(), Diagnostic> {
        self.validator = self.webhook.attach_to(Validator::new([crd.clone()], self.release).lenient());
        Ok(())
    }

    fn create(&self, object: &Value) -> Answer {
        answer(object, self.validator.create(object))
    }

    fn update(&self, object: &Value, old: &Value, to_status: bool) -> Answer {
        let verdict =
            if to_status { self.validator.update_status(object, old) } else { self.validator.update(object, old) };
        answer(object, verdict)
    }

    fn delete(&self, _: &Value) -> Result<(), Diagnostic> {
        Ok(())
    }

    fn has_conversion_webhook(&self) -> bool {
        true
    }
}

fn answer(object: &Value, verdict: Result<Stored, Refusal>) -> Answer {
    match verdict {
        Ok(stored) => Ok(Ok(stored.object)),
        Err(refusal) => {
            match refusal.findings.iter().find(|finding| [TOO_MUCH_WORK, NOT_CONVERTED].contains(&finding.name)) {
                Some(no_verdict) => Err(no_verdict.clone().into()),
                None => Ok(Err(invalid(object, &refusal.to_string()))),
            }
        }
    }
}
