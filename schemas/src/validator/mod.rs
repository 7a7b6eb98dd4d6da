//! The server's verdict on objects.

mod endpoint;
mod metadata;
mod scale;

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use self::endpoint::{Endpoint, Write};
use crate::budget::Budget;
use crate::finding_names::{
    DEPRECATED_VERSION, NO_STATUS_SUBRESOURCE, TOO_BIG_FOR_ETCD, UNDECODABLE, UNKNOWN_FIELD, UNKNOWN_KIND,
};
use crate::manifest::{self, Manifest};
use crate::size::{MAX_REQUEST_BYTES, MAX_STORED_BYTES, json_size};
use crate::{Crd, Finding, Origin, Release, Severity, check, decode, go_text, suggest};

/// An API server that has some CRDs installed, and answers dry runs.
///
/// ```
/// use crdsmith_schemas::Validator;
/// use serde_json::json;
///
/// let server = Validator::from_yaml("
/// apiVersion: apiextensions.k8s.io/v1
/// kind: CustomResourceDefinition
/// metadata: {name: caches.example.com}
/// spec:
///   group: example.com
///   names: {kind: Cache, plural: caches}
///   scope: Cluster
///   versions:
///   - name: v1
///     served: true
///     storage: true
///     schema:
///       openAPIV3Schema:
///         type: object
///         properties:
///           replicas: {type: integer, minimum: 1, default: 2}
/// ")?;
///
/// let mut cache = json!({"apiVersion": "example.com/v1", "kind": "Cache", "metadata": {"name": "a"}});
/// assert_eq!(server.create(&cache)?.object["replicas"], 2);
///
/// cache["replicas"] = json!(0);
/// let refusal = server.create(&cache).unwrap_err();
/// assert!(refusal.to_string().contains("replicas in body should be greater than or equal to 1"));
/// # Ok::<(), crdsmith_schemas::Refusal>(())
/// ```
pub struct Validator {
    kinds: HashMap<(String, String), InstalledKind>,
    unknown_fields: Severity,
}

struct InstalledKind {
    endpoints: Vec<Endpoint>,
    has_webhook: bool,
}

/// A write that the server takes.
#[derive(Clone, Debug)]
pub struct Stored {
    /// The object as the server returns it, less the metadata that it makes up, such as `uid` and `generation`.
    pub object: Value,
    pub warnings: Vec<Finding>,
}

/// A write that the server refuses. It displays as the server's message.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// At least one is an error. The origin of each is that of the schema's demand.
    pub findings: Vec<Finding>,
}

impl Validator {
    /// Installs CRDs without checking them. Of two for one kind, the first counts.
    pub fn new(crds: impl IntoIterator<Item = Crd>, release: Release) -> Self {
        let mut kinds = HashMap::new();
        for Crd { spec, .. } in crds {
            kinds.entry((spec.group, spec.names.kind)).or_insert_with(|| InstalledKind {
                endpoints: spec
                    .versions
                    .into_iter()
                    .map(|version| Endpoint::new(version, spec.scope, release))
                    .collect(),
                has_webhook: spec.conversion.is_some_and(|conversion| conversion.strategy == "Webhook"),
            });
        }
        Self { kinds, unknown_fields: Severity::Error }
    }

    /// Prunes unknown fields with a warning, as the server does for any client but kubectl.
    #[must_use]
    pub fn lenient(self) -> Self {
        Self { unknown_fields: Severity::Warning, ..self }
    }

    /// Installs the CRDs in a YAML or JSON text, if the server would.
    pub fn from_yaml(text: &str) -> Result<Self, Refusal> {
        let Manifest { documents, mut findings } = Manifest::parse(text, Origin::default());
        let mut crds = Vec::new();
        for decoded in manifest::objects(documents).iter().filter(|object| decode::is_crd(object)).map(decode::crd) {
            findings.extend(decoded.findings);
            findings.extend(decoded.value.iter().flat_map(|crd| check::check(crd, Release::default())));
            crds.extend(decoded.value);
        }
        if findings.iter().any(Finding::is_error) {
            Err(Refusal { findings })
        } else {
            Ok(Self::new(crds, Release::default()))
        }
    }

    /// `kubectl create`. `object` is anything that serialises to a manifest, such as a kube-rs resource.
    pub fn create(&self, object: &impl Serialize) -> Result<Stored, Refusal> {
        self.write(to_object(object)?, Write::Create)
    }

    /// `kubectl replace` of the stored object `old`, which need not be valid.
    pub fn update(&self, object: &impl Serialize, old: &impl Serialize) -> Result<Stored, Refusal> {
        self.write(to_object(object)?, Write::Update { old: to_object(old)? })
    }

    /// `kubectl replace --subresource=status` of the stored object `old`.
    pub fn update_status(&self, object: &impl Serialize, old: &impl Serialize) -> Result<Stored, Refusal> {
        self.write(to_object(object)?, Write::UpdateStatus { old: to_object(old)? })
    }

    /// The endpoint that takes `object`, and the one that stores it if only pruning lies between them.
    fn route(&self, object: &Value) -> Result<(&Endpoint, &Endpoint), Refusal> {
        let [api_version, name] = ["apiVersion", "kind"].map(|key| object[key].as_str().unwrap_or_default());
        let no_match = |path: &str| {
            let message =
                format!("no matches for kind {} in version {}", go_text::quote(name), go_text::quote(api_version));
            Finding::error(UNKNOWN_KIND, Origin::default(), message).at(path)
        };
        let (group, version) = api_version.split_once('/').unwrap_or((api_version, ""));
        let kind = self.kinds.get(&(group.to_owned(), name.to_owned())).ok_or_else(|| {
            let in_group = self.kinds.keys().filter(|(known, _)| known == group).map(|(_, kind)| kind);
            Finding { help: suggest::did_you_mean(name, in_group), ..no_match("kind") }
        })?;
        let served = || kind.endpoints.iter().filter(|endpoint| endpoint.version.served);
        let endpoint = served().find(|endpoint| endpoint.version.name == version).ok_or_else(|| {
            let versions: Vec<_> = served().map(|endpoint| endpoint.version.name.as_str()).collect();
            no_match("apiVersion").help(format!("the served versions are: {}", versions.join(", ")))
        })?;
        let storage = kind.endpoints.iter().find(|endpoint| endpoint.version.storage && !kind.has_webhook);
        Ok((endpoint, storage.unwrap_or(endpoint)))
    }

    fn write(&self, mut object: Value, write: Write) -> Result<Stored, Refusal> {
        let (endpoint, storage) = self.route(&object)?;
        if matches!(write, Write::UpdateStatus { .. }) && endpoint.version.subresources.status.is_none() {
            let message = "the server could not find the requested resource: this kind has no status subresource";
            return Err(Finding::error(NO_STATUS_SUBRESOURCE, endpoint.version.origin, message).at("kind").into());
        }
        let budget = &Budget::default();
        let read_back = |object| {
            let stored = storage.read(object, budget);
            if std::ptr::eq(storage, endpoint) { stored } else { endpoint.convert(stored, budget) }
        };
        let write = match write {
            Write::Create => Write::Create,
            Write::Update { old } => Write::Update { old: read_back(old) },
            Write::UpdateStatus { old } => Write::UpdateStatus { old: read_back(old) },
        };
        let mut findings = Vec::from_iter(deprecation(endpoint, &object));
        findings.extend(endpoint.write(&mut object, write, self.unknown_fields, budget));
        if !findings.iter().any(Finding::is_error) && !budget.is_spent() {
            if json_size(&object) > MAX_STORED_BYTES {
                findings.push(too_big("etcdserver: request is too large"));
            }
            object = read_back(object);
        }
        findings.splice(0..0, budget.overrun("this object", Origin::default()));
        if findings.iter().any(Finding::is_error) {
            Err(Refusal { findings })
        } else {
            Ok(Stored { object, warnings: findings })
        }
    }
}

fn too_big(message: impl Into<String>) -> Finding {
    Finding::error(TOO_BIG_FOR_ETCD, Origin::default(), message)
}

fn to_object(object: &impl Serialize) -> Result<Value, Refusal> {
    if json_size(object) > MAX_REQUEST_BYTES {
        return Err(too_big(format!("Request entity too large: limit is {MAX_REQUEST_BYTES}")).into());
    }
    let problem = match serde_json::to_value(object) {
        Ok(value @ Value::Object(_)) => return Ok(value),
        Ok(_) => "it is not a map".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(Finding::error(UNDECODABLE, Origin::default(), format!("this is not a Kubernetes object: {problem}")).into())
}

fn deprecation(endpoint: &Endpoint, object: &Value) -> Option<Finding> {
    let version = Some(&endpoint.version).filter(|version| version.deprecated)?;
    let standard = || Some(format!("{} {} is deprecated", object["apiVersion"].as_str()?, object["kind"].as_str()?));
    let message = version.deprecation_warning.clone().or_else(standard)?;
    Some(Finding::warning(DEPRECATED_VERSION, version.origin, message).at("apiVersion"))
}

impl From<Finding> for Refusal {
    fn from(finding: Finding) -> Self {
        Self { findings: vec![finding] }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = || self.findings.iter().filter(|finding| finding.is_error());
        let messages = errors().map(|finding| finding.message.as_str()).collect::<Vec<_>>().join(", ");
        match errors().count() {
            _ if errors().all(|finding| finding.name == UNKNOWN_FIELD) => {
                write!(f, "strict decoding error: {messages}")
            }
            1 => f.write_str(&messages),
            _ => write!(f, "[{messages}]"),
        }
    }
}

impl std::error::Error for Refusal {}
