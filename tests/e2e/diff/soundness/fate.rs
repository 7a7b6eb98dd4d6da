//! What an upgrade does to an object, on the offline validator or on the real server.

use crdsmith_schemas::{Release, Validator};
use crdsmith_tests::Server;
use serde_json::{Value, json};

use crate::server::{decoded, rounded};

/// An installed CRD. Its methods take a `spec`, and return the one that is read back or the reason for a refusal.
pub trait Installed {
    fn crd(&self) -> &Value;

    fn create(&self, version: &str, spec: &Value) -> Result<Value, String>;

    /// Creates an object in `version`, and then sets a label on it `through` another.
    fn label(&self, version: &str, spec: &Value, through: &str) -> Result<Value, String>;

    fn object(&self, version: &str, spec: &Value) -> Value {
        let api_version = format!("{}/{version}", self.crd()["spec"]["group"].as_str().unwrap());
        json!({"apiVersion": api_version, "kind": "Case", "metadata": {"generateName": "case-"}, "spec": spec})
    }

    fn served(&self) -> Vec<&str> {
        let served =
            self.crd()["spec"]["versions"].as_array().unwrap().iter().filter(|version| version["served"] == true);
        served.map(|version| version["name"].as_str().unwrap()).collect()
    }

    fn spec_schema(&self, name: &str) -> &Value {
        let version = self.crd()["spec"]["versions"].as_array().unwrap().iter().find(|version| version["name"] == name);
        &version.unwrap()["schema"]["openAPIV3Schema"]["properties"]["spec"]
    }
}

pub struct Offline(Value, Validator);

impl Offline {
    pub fn new(crd: &Value) -> Self {
        Self(crd.clone(), Validator::new([decoded(crd)], Release::default()).lenient())
    }
}

impl Installed for Offline {
    fn crd(&self) -> &Value {
        &self.0
    }

    fn create(&self, version: &str, spec: &Value) -> Result<Value, String> {
        let mut object = self.object(version, spec);
        object["metadata"] = json!({"name": "case"});
        self.1.create(&object).map(|mut stored| stored.object["spec"].take()).map_err(|refusal| refusal.to_string())
    }

    fn label(&self, version: &str, spec: &Value, through: &str) -> Result<Value, String> {
        let mut object = self.object(through, &self.create(version, spec)?);
        object["metadata"] = json!({"name": "case"});
        self.1
            .update(&object, &object)
            .map(|mut stored| stored.object["spec"].take())
            .map_err(|refusal| refusal.to_string())
    }
}

pub struct OnServer(Value);

impl OnServer {
    /// Installs the CRD in a group of its own, which starts with `label`.
    pub fn new(crd: &Value, label: &str) -> Self {
        let (mut crd, group) = (crd.clone(), format!("{label}.{}", crd["spec"]["group"].as_str().unwrap()));
        (crd["metadata"]["name"], crd["spec"]["group"]) = (format!("cases.{group}").into(), group.into());
        Server::shared().install(&crd);
        Self(crd)
    }

    fn path(&self, version: &str) -> String {
        format!("/apis/{}/{version}/namespaces/default/cases", self.0["spec"]["group"].as_str().unwrap())
    }

    fn post(&self, version: &str, spec: &Value) -> Result<Value, String> {
        let answer = Server::shared().request(
            "POST",
            &self.path(version),
            "application/json",
            Some(&self.object(version, spec)),
        );
        if answer.is_success() { Ok(answer.body) } else { Err(answer.message().into()) }
    }
}

impl Installed for OnServer {
    fn crd(&self) -> &Value {
        &self.0
    }

    fn create(&self, version: &str, spec: &Value) -> Result<Value, String> {
        Ok(self.post(version, spec)?["spec"].take())
    }

    fn label(&self, version: &str, spec: &Value, through: &str) -> Result<Value, String> {
        let created = self.post(version, spec)?;
        let path = |version| format!("{}/{}", self.path(version), created["metadata"]["name"].as_str().unwrap());
        let label = json!({"metadata": {"labels": {"seen": "yes"}}});
        let answer = Server::shared().request("PATCH", &path(through), "application/merge-patch+json", Some(&label));
        if answer.is_success() {
            Ok(Server::shared().get(&path(version)).body["spec"].take())
        } else {
            Err(answer.message().into())
        }
    }
}

/// Says how `new` refuses, changes or loses a `spec` that `old` stores as it is; `None` if it does not.
pub fn harm(old: &impl Installed, new: &impl Installed, version: &str, spec: &Value) -> Option<String> {
    let schema = old.spec_schema(version);
    let judge = |result: Result<Value, String>| match result {
        Ok(after) => (!is_kept(spec, &after, schema)).then(|| format!("it becomes {after}")),
        Err(reason) => Some(reason).filter(|_| !has_misplaced_list(spec, schema)),
    };
    let through = |other: &str| {
        let was_harmless = !old.served().contains(&other) || judge(old.label(version, spec, other)).is_none();
        // A version may have tighter constraints than another, as long as it has the same fields.
        let is_of_a_field = |harm: &String| {
            !harm.contains(" validate ")
                && ["it becomes", "Required value", "must be of type"].iter().any(|words| harm.contains(words))
        };
        let harm = was_harmless.then(|| judge(new.label(version, spec, other)))?.filter(is_of_a_field)?;
        Some(format!("through {other}, {harm}"))
    };
    judge(new.create(version, spec))
        .or_else(|| new.served().into_iter().filter(|other| *other != version).find_map(through))
}

/// Returns whether `after` is `before`, but for fields that the old `schema` could not have stored.
fn is_kept(before: &Value, after: &Value, schema: &Value) -> bool {
    match (before, after) {
        (Value::Object(before), Value::Object(after)) => {
            let field = |name: &String| schema["properties"].get(name).or(schema.get("additionalProperties"));
            let is_new =
                |name: &String| field(name).is_none() && schema["x-kubernetes-preserve-unknown-fields"] != true;
            let anything = json!({"x-kubernetes-preserve-unknown-fields": true});
            let stays = |(name, value)| {
                after.get(name).is_some_and(|after| is_kept(value, after, field(name).unwrap_or(&anything)))
            };
            before.iter().all(stays) && after.keys().all(|name| before.contains_key(name) || is_new(name))
        }
        (Value::Array(before), Value::Array(after)) => {
            let items = schema.get("items").unwrap_or(schema);
            before.len() == after.len() && before.iter().zip(after).all(|(before, after)| is_kept(before, after, items))
        }
        _ => rounded(before) == rounded(after),
    }
}

/// A flaw of the server lets a list into a scalar that has a format. No client can decode such an object.
fn has_misplaced_list(value: &Value, schema: &Value) -> bool {
    let of_field = |name: &str| schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]);
    match value {
        Value::Array(_) if schema.get("format").is_some() && schema["type"] != "array" => true,
        Value::Array(items) => items.iter().any(|item| has_misplaced_list(item, &schema["items"])),
        Value::Object(fields) => fields.iter().any(|(name, field)| has_misplaced_list(field, of_field(name))),
        _ => false,
    }
}
