//! Answers writes of custom resources as the API server does.

pub mod builtin;
mod endpoint;
mod later_releases;
mod metadata;
mod scale;

use std::collections::HashMap;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};

use crdsmith_markers::suggest;
use serde::Serialize;
use serde_json::Value;

use self::endpoint::{Endpoint, Write};
use crate::budget::Budget;
use crate::finding_names::{
    DEPRECATED_VERSION, NO_STATUS_SUBRESOURCE, NOT_CONVERTED, TOO_BIG_FOR_ETCD, UNDECODABLE, UNKNOWN_FIELD,
    UNKNOWN_KIND, VERB_NOT_ALLOWED,
};
use crate::manifest::{self, Manifest};
use crate::object_meta::split_api_version;
use crate::release::Server;
use crate::size::{MAX_REQUEST_BYTES, MAX_STORED_BYTES, json_size};
use crate::validation::open_api::CheckedValue;
use crate::{Crd, Finding, Origin, Published, Release, Releases, Severity, check, decode, go_text};

/// Answers writes of custom resources as an API server with some CRDs installed answers dry runs.
///
/// A validator stores nothing, and calls no admission or conversion webhook. It compiles patterns and CEL rules when it
/// first needs them, and can be shared between threads. The [crate's documentation](crate) has an example.
pub struct Validator {
    kinds: HashMap<(String, String), InstalledKind>,
    releases: Releases,
    unknown_fields: Severity,
    conversion_webhook: Option<Box<ConvertTo>>,
}

/// Converts an object to an API version, or says why it cannot.
type ConvertTo = dyn Fn(&Value, &str) -> Result<Value, String> + Send + Sync + RefUnwindSafe + UnwindSafe;

struct InstalledKind {
    endpoints: Vec<Endpoint>,
    has_webhook: bool,
    /// The verbs, if the kind does not have all.
    verbs: Option<Vec<&'static str>>,
}

impl InstalledKind {
    fn new(crd: Crd) -> Self {
        let (has_webhook, verbs) = (crd.has_conversion_webhook(), crd.published().map(|it| it.verbs().collect()));
        let is_go_type = crd.published().is_some_and(Published::is_go_type);
        let checked = if is_go_type { CheckedValue::GoObject } else { CheckedValue::Object };
        let endpoints = crd.spec.versions.into_iter().map(|version| Endpoint::new(version, crd.spec.scope, checked));
        Self { endpoints: endpoints.collect(), has_webhook, verbs }
    }

    /// Refuses a write for which the kind has no verb.
    fn allow(&self, write: &Write) -> Result<(), Refusal> {
        let verb = match write {
            Write::Create => "create",
            Write::Update { .. } => "update",
            Write::UpdateStatus { .. } => return Ok(()),
        };
        let Some(verbs) = self.verbs.as_ref().filter(|verbs| !verbs.contains(&verb)) else { return Ok(()) };
        let message =
            format!("the server does not allow this method on the requested resource: it has no verb `{verb}`");
        let finding = Finding::error(VERB_NOT_ALLOWED, Origin::default(), message).at("kind");
        Err(finding.help(format!("its verbs are: {}", verbs.join(", "))).into())
    }
}

/// The result of a write that the server accepts.
#[derive(Clone, Debug)]
pub struct Stored {
    /// The object as the server returns it, with defaults filled in and unknown fields pruned. The metadata that only a
    /// real server can assign, such as `uid` and `generation`, is left out.
    pub object: Value,
    /// The warnings on the write, such as for a deprecated version or a ratcheted rule.
    pub warnings: Vec<Finding>,
}

/// The error for a write or a CRD that the server refuses. It displays as one message, in the server's words for a
/// write.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// The errors and warnings, of which at least one is an error. A finding's origin is that of the constraint that
    /// failed.
    pub findings: Vec<Finding>,
}

impl Validator {
    /// Installs CRDs without checking them, on a server of `release`. Of two CRDs for one kind, the first is used.
    ///
    /// [`check`](crate::check::check) tells whether a server would accept a CRD.
    pub fn new(crds: impl IntoIterator<Item = Crd>, release: Release) -> Self {
        let mut kinds = HashMap::new();
        for crd in crds {
            kinds
                .entry((crd.spec.group.clone(), crd.spec.names.kind.clone()))
                .or_insert_with(|| InstalledKind::new(crd));
        }
        Self { kinds, releases: release.into(), unknown_fields: Severity::Error, conversion_webhook: None }
    }

    /// Prunes unknown fields with a warning, as the server does for any client but kubectl. Otherwise they are errors.
    #[must_use]
    pub fn lenient(self) -> Self {
        Self { unknown_fields: Severity::Warning, ..self }
    }

    /// Adds a warning named `verdict-differs` where a release up to `newest` would take an object that this one refuses,
    /// or the reverse. The verdict stays that of this release.
    #[must_use]
    pub fn warning_up_to(self, newest: Release) -> Self {
        Self { releases: Releases { newest: newest.max(self.releases.oldest), ..self.releases }, ..self }
    }

    /// Calls `convert` in place of a CRD's conversion webhook, when an update is of another version than the stored
    /// object. It gets an object and the wanted `apiVersion`. If it fails, the error is named [`NOT_CONVERTED`].
    #[must_use]
    pub fn with_conversion_webhook(
        self,
        convert: impl Fn(&Value, &str) -> Result<Value, String> + Send + Sync + RefUnwindSafe + UnwindSafe + 'static,
    ) -> Self {
        Self { conversion_webhook: Some(Box::new(convert)), ..self }
    }

    /// Installs the CRDs in a YAML or JSON text, on a server of the default [`Release`]. Other objects are ignored.
    ///
    /// # Errors
    ///
    /// Fails if the text cannot be parsed, or if the server would refuse one of the CRDs.
    pub fn from_yaml(text: &str) -> Result<Self, Refusal> {
        Self::from_yaml_on(text, Release::default())
    }

    /// Does what [`Self::from_yaml`] does, on a server of `release`.
    ///
    /// # Errors
    ///
    /// Fails if the text cannot be parsed, or if that release would refuse one of the CRDs.
    pub fn from_yaml_on(text: &str, release: Release) -> Result<Self, Refusal> {
        let Manifest { documents, mut findings } = Manifest::parse(text, Origin::default());
        let mut crds = Vec::new();
        for decoded in manifest::objects(documents).iter().filter(|object| decode::is_crd(object)).map(decode::crd) {
            findings.extend(decoded.findings);
            findings.extend(decoded.value.iter().flat_map(|crd| check::check(crd, release)));
            crds.extend(decoded.value);
        }
        if findings.iter().any(Finding::is_error) { Err(Refusal { findings }) } else { Ok(Self::new(crds, release)) }
    }

    /// Answers as the server answers `kubectl create`. `object` is anything that serialises to a manifest, such as a
    /// kube-rs resource.
    ///
    /// # Errors
    ///
    /// Fails if the server would refuse the object, or if no installed CRD serves its kind and version.
    pub fn create(&self, object: &impl Serialize) -> Result<Stored, Refusal> {
        self.answer(|server| self.write(to_object(object)?, Write::Create, server))
    }

    /// Answers as the server answers `kubectl replace`. `old` is the stored object, and need not be valid.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::create`] does, and if a transition rule refuses the change. From Kubernetes 1.30, most invalid
    /// values are accepted if they are unchanged.
    pub fn update(&self, object: &impl Serialize, old: &impl Serialize) -> Result<Stored, Refusal> {
        self.answer(|server| self.write(to_object(object)?, Write::Update { old: to_object(old)? }, server))
    }

    /// Answers as the server answers `kubectl replace --subresource=status`: only `status` is taken from `object`, and
    /// all else from the stored object `old`.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::update`] does, and if the version has no status subresource.
    pub fn update_status(&self, object: &impl Serialize, old: &impl Serialize) -> Result<Stored, Refusal> {
        self.answer(|server| self.write(to_object(object)?, Write::UpdateStatus { old: to_object(old)? }, server))
    }

    /// Returns the kind of `object`, and the endpoint that serves it.
    fn route(&self, object: &Value) -> Result<(&InstalledKind, &Endpoint), Refusal> {
        let [api_version, name] = ["apiVersion", "kind"].map(|key| object[key].as_str().unwrap_or_default());
        let no_match = |path: &str| no_match(api_version, name).at(path);
        let (group, version) = split_api_version(api_version);
        let kind = self.kinds.get(&(group.to_owned(), name.to_owned())).ok_or_else(|| {
            let in_group = self.kinds.keys().filter(|(known, _)| known == group).map(|(_, kind)| kind);
            Finding { help: suggest::did_you_mean(name, in_group), ..no_match("kind") }
        })?;
        let served = || kind.endpoints.iter().filter(|endpoint| endpoint.version.served);
        let endpoint = served().find(|endpoint| endpoint.version.name == version).ok_or_else(|| {
            let versions: Vec<_> = served().map(|endpoint| endpoint.version.name.as_str()).collect();
            no_match("apiVersion").help(format!("the served versions are: {}", versions.join(", ")))
        })?;
        Ok((kind, endpoint))
    }

    fn answer(&self, write: impl Fn(&Server) -> Result<Stored, Refusal>) -> Result<Stored, Refusal> {
        later_releases::oldest_with_warnings(self.releases.results(write))
    }

    fn write(&self, mut object: Value, write: Write, server: &Server) -> Result<Stored, Refusal> {
        let (kind, endpoint) = self.route(&object)?;
        kind.allow(&write)?;
        if matches!(write, Write::UpdateStatus { .. }) && endpoint.version.subresources.status.is_none() {
            let message = "the server could not find the requested resource: this kind has no status subresource";
            return Err(Finding::error(NO_STATUS_SUBRESOURCE, endpoint.version.origin, message).at("kind").into());
        }
        let budget = &Budget::default();
        let crosses_versions = match &write {
            Write::Create => false,
            Write::Update { old } | Write::UpdateStatus { old } => old["apiVersion"] != object["apiVersion"],
        };
        let webhook = self.conversion_webhook.as_deref().filter(|_| kind.has_webhook && crosses_versions);
        // Where no webhook is called, one that the CRD has is taken to lose nothing.
        let storage = kind.endpoints.iter().find(|endpoint| endpoint.version.storage);
        let storage = storage.filter(|_| !kind.has_webhook || webhook.is_some()).unwrap_or(endpoint);
        let read_back = |object| {
            let stored = storage.read(convert(webhook, object, storage)?, budget);
            let is_stored_version = std::ptr::eq(storage, endpoint);
            Ok::<_, Refusal>(if is_stored_version {
                stored
            } else {
                endpoint.convert(convert(webhook, stored, endpoint)?, budget)
            })
        };
        let write = match write {
            Write::Create => Write::Create,
            Write::Update { old } => Write::Update { old: read_back(old)? },
            Write::UpdateStatus { old } => Write::UpdateStatus { old: read_back(old)? },
        };
        let mut findings = Vec::from_iter(deprecation(endpoint, &object));
        findings.extend(endpoint.write(&mut object, write, self.unknown_fields, server, budget));
        if !findings.iter().any(Finding::is_error) && !budget.is_spent() {
            if json_size(&object) > MAX_STORED_BYTES {
                findings.push(too_big("etcdserver: request is too large"));
            }
            object = read_back(object)?;
        }
        findings.splice(0..0, budget.overrun("this object", Origin::default()));
        if findings.iter().any(Finding::is_error) {
            Err(Refusal { findings })
        } else {
            Ok(Stored { object, warnings: findings })
        }
    }
}

/// Has the webhook, if there is one, convert `object` to the version of `target`.
fn convert(webhook: Option<&ConvertTo>, object: Value, target: &Endpoint) -> Result<Value, Refusal> {
    let (group, version) = object["apiVersion"].as_str().and_then(|text| text.split_once('/')).unwrap_or_default();
    let Some(webhook) = webhook.filter(|_| version != target.version.name) else { return Ok(object) };
    webhook(&object, &format!("{group}/{}", target.version.name)).map_err(|reason| {
        let message =
            format!("there is no verdict, since only the conversion webhook can convert the object: {reason}");
        let help = "give the stored object in the version of the update, or ask a server that has the webhook";
        Finding::error(NOT_CONVERTED, target.version.origin, message).at("apiVersion").help(help).into()
    })
}

fn no_match(api_version: &str, kind: &str) -> Finding {
    let message = format!("no matches for kind {} in version {}", go_text::quote(kind), go_text::quote(api_version));
    Finding::error(UNKNOWN_KIND, Origin::default(), message)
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
