use crdsmith_schemas::{Crd, Refusal, Release, Stored, Validator};
use serde_json::Value;

use super::{Answer, Server};
use crate::diagnostics::Diagnostic;

/// The validation engine as a server with one CRD at a time.
pub struct Offline {
    release: Release,
    installed: Value,
    validator: Validator,
}

impl Offline {
    pub fn new(release: Release) -> Self {
        Self { release, installed: Value::Null, validator: Validator::new([], release) }
    }
}

impl Server for Offline {
    fn install(&mut self, crd: &Crd) -> Result<(), Diagnostic> {
        let manifest = crd.to_json();
        if manifest != self.installed {
            (self.installed, self.validator) = (manifest, Validator::new([crd.clone()], self.release).lenient());
        }
        Ok(())
    }

    fn create(&self, object: &Value) -> Answer {
        answer(object, self.validator.create(object))
    }

    fn update(&self, object: &Value, old: &Value, to_status: bool) -> Answer {
        answer(
            object,
            if to_status { self.validator.update_status(object, old) } else { self.validator.update(object, old) },
        )
    }

    fn delete(&self, _: &Value) -> Result<(), Diagnostic> {
        Ok(())
    }
}

fn answer(object: &Value, verdict: Result<Stored, Refusal>) -> Answer {
    Ok(verdict.map(|stored| stored.object).map_err(|refusal| super::invalid(object, &refusal.to_string())))
}
