//! Follows one object through the old CRD and the new one.

use crdsmith_schemas::{Crd, Finding, RESOURCE_FIELDS, Refusal, Schema, Validator, Version, WorkCounter};
use serde_json::{Value, json};

use crate::commands::diff::change::Change;
use crate::commands::diff::schemas::preserves_unknown_fields;
use crate::diagnostics::Code;
use crate::model::FieldPath;

#[derive(Clone, Copy)]
enum Verb {
    Create,
    /// An update that changes nothing, under which the server tolerates what fails a constraint.
    Update,
}

/// The old and the new CRD of a kind, and one change between them.
pub struct Upgrade<'a> {
    pub crds: [&'a Crd; 2],
    pub validators: &'a [Validator; 2],
    /// The old version that the objects are written in.
    pub version: &'a Version,
    pub change: &'a Change,
    pub trials: &'a WorkCounter,
}

impl Upgrade<'_> {
    /// Returns the whole object that has the fields of `body`.
    pub fn object(&self, body: &Value) -> Value {
        let spec = &self.crds[0].spec;
        let api_version = crdsmith_schemas::api_version(&spec.group, &self.version.name);
        let mut object = json!({"apiVersion": api_version, "kind": spec.names.kind, "metadata": {"name": "example"}});
        for (name, value) in body.as_object().into_iter().flatten() {
            object[name] = value.clone();
        }
        object
    }

    /// Says what the new CRD does to the object with this `body`, if the old one stores it and it shows the change.
    pub fn outcome_of(&self, body: &Value) -> Option<String> {
        let own = self.version.name.as_str();
        let stored = self.write(0, &self.object(body), own, Verb::Create)?.ok()?;
        let others = self.crds[1].spec.versions.iter().map(|other| other.name.as_str());
        let others = others.filter(|other| *other != own && self.change.is_between_versions());
        let through = |verb: Verb, words: &str| {
            others
                .clone()
                .find_map(|other| Some(format!("{} on {words} through `{other}`", self.outcome(&stored, other, verb)?)))
        };
        (self.outcome(&stored, own, Verb::Create))
            .or_else(|| through(Verb::Update, "an update"))
            .or_else(|| through(Verb::Create, "a create"))
    }

    /// Says what the new CRD does to a `stored` object that is written through `version`, if the change is the cause.
    fn outcome(&self, stored: &Value, version: &str, verb: Verb) -> Option<String> {
        let focus = self.change.place.field_path();
        match self.write(1, stored, version, verb)? {
            Ok(written) => {
                let mut differences = Vec::new();
                compare(stored, &written, self.version.root(), &FieldPath::default(), &mut differences);
                let is_related = |path: &FieldPath| focus.contains(path) || path.contains(&focus);
                differences.into_iter().find(|(path, _)| is_related(path)).map(|(_, outcome)| outcome)
            }
            Err(refusal) => {
                // The server spells the keys of a map as it does fields, so only the last name is looked for.
                let name = focus.as_str().rsplit('.').next()?.split('[').next()?;
                let names_it = |finding: &&Finding| {
                    name.is_empty() || finding.message.split(['.', '[', ']', ':', ' ', '"']).any(|word| word == name)
                };
                let error = refusal.findings.iter().filter(|finding| finding.is_error()).find(names_it)?;
                Some(format!("refuses it ({})", error.message))
            }
        }
    }

    /// Writes an object, with its status, through the old or the new CRD. `None` means that there is no verdict.
    fn write(&self, side: usize, object: &Value, version: &str, verb: Verb) -> Option<Result<Value, Refusal>> {
        let (crd, validator) = (self.crds[side], &self.validators[side]);
        let endpoint = crd.version(version).filter(|version| version.served && self.trials.spend(1))?;
        let mut object = object.clone();
        object["apiVersion"] = crdsmith_schemas::api_version(&crd.spec.group, version).into();
        let mut result = match verb {
            Verb::Create => validator.create(&object),
            Verb::Update => validator.update(&object, &object),
        };
        if let (Ok(created), Verb::Create) = (&result, verb)
            && endpoint.subresources.status.is_some()
            && object.get("status").is_some()
        {
            result = validator.update_status(&object, &created.object);
        }
        if result
            .as_ref()
            .is_err_and(|refusal| refusal.findings.iter().any(|finding| finding.name == Code::TooMuchWork.name()))
        {
            self.trials.spend(self.trials.limit());
            return None;
        }
        Some(result.map(|stored| stored.object))
    }
}

/// Lists the paths at which `after` differs, each with a predicate. A field that the old `schema` lacks is no difference.
fn compare(
    before: &Value,
    after: &Value,
    schema: Option<&Schema>,
    path: &FieldPath,
    found: &mut Vec<(FieldPath, String)>,
) {
    match (before, after) {
        (Value::Object(before), Value::Object(after)) => {
            let added = after.keys().filter(|name| !before.contains_key(*name));
            for name in
                before.keys().chain(added).filter(|name| !(path.is_root() && RESOURCE_FIELDS.contains(&name.as_str())))
            {
                let field = schema.and_then(|schema| schema.field(name));
                let is_entry = schema.is_some_and(|schema| schema.map_values().is_some());
                let path = if is_entry { path.elements() } else { path.field(name) };
                match (before.get(name), after.get(name)) {
                    (Some(before), Some(after)) => compare(before, after, field, &path, found),
                    (_, None) => found.push((path.clone(), format!("loses `{path}`"))),
                    (None, Some(value)) if field.is_some() || schema.is_none_or(preserves_unknown_fields) => {
                        found.push((path.clone(), format!("sets `{path}` to `{value}`")));
                    }
                    (None, Some(_)) => {}
                }
            }
        }
        (Value::Array(before), Value::Array(after)) => {
            for (before, after) in before.iter().zip(after) {
                compare(before, after, schema.and_then(|schema| schema.items.as_deref()), &path.elements(), found);
            }
        }
        _ if before != after => found.push((path.clone(), format!("sets `{path}` to `{after}`"))),
        _ => {}
    }
}
