//! Decodes a manifest into a [`Crd`], as strictly as the server decodes what kubectl sends.
//!
//! Decoding also refuses what a [`Crd`] cannot hold, such as `$ref`. [`crate::check`] does all other checks.

mod crd;
mod fields;
mod schema;

pub use self::fields::{Fields, Sink};
use self::schema::SchemaDecoder;
use crate::finding_names::CRD_API_VERSION;
use crate::manifest::Node;
use crate::{Crd, Finding, Schema};

/// The result of decoding.
#[derive(Debug)]
pub struct Decoded<T> {
    /// This is `None` if a finding is an error.
    pub value: Option<T>,
    pub findings: Vec<Finding>,
}

impl<T> Decoded<T> {
    fn new(value: T, sink: Sink) -> Self {
        let mut findings = sink.into_findings();
        findings.sort_by_key(|finding| finding.origin);
        Self { value: (!findings.iter().any(Finding::is_error)).then_some(value), findings }
    }
}

/// Returns whether an object says that it is a CRD, of any API version.
pub fn is_crd(object: &Node) -> bool {
    object.text("kind") == Crd::KIND
}

pub fn crd(object: &Node) -> Decoded<Crd> {
    let sink = Sink::default();
    if object.text("apiVersion") != Crd::API_VERSION {
        let origin = object.get("apiVersion").unwrap_or(object).value_origin();
        let message = format!("the server has CRDs only under `apiVersion: {}`", Crd::API_VERSION);
        let help = "v1beta1 was removed in Kubernetes 1.22; in v1, each version holds its own schema";
        let finding = Finding::error(CRD_API_VERSION, origin, message);
        sink.push(if object.text("apiVersion").ends_with("v1beta1") { finding.help(help) } else { finding });
        return Decoded::new(Crd::default(), sink);
    }
    let crd = Fields::new(object, "a CRD", &sink).read(crd::crd);
    Decoded::new(crd, sink)
}

/// Decodes one schema, such as the value of `openAPIV3Schema`.
pub fn schema(node: &Node) -> Decoded<Schema> {
    let sink = Sink::default();
    let schema = SchemaDecoder::new(&sink).schema(node);
    Decoded::new(schema, sink)
}
