//! `Kind::crd()`, on the real server.

use std::collections::BTreeMap;

use crdsmith::Api;
use crdsmith_tests::{Response, Server};
use example_api::{budget, etcd, infrastructure, redis, topology};
use k8s_openapi::api::core::v1::Toleration;
use kube::{CustomResource, CustomResourceExt, KubeSchema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const GROUP: &str = "derived.example.com";

/// Returns the derived CRD in a group of its own, as the generated one is installed too.
fn moved<K: CustomResourceExt>() -> Value {
    let mut crd = K::crd();
    crd.spec.group = GROUP.into();
    crd.metadata.name = Some(format!("{}.{GROUP}", crd.spec.names.plural));
    serde_json::to_value(crd).unwrap()
}

fn create(kind: &str, spec: Value) -> Response {
    let object =
        json!({"apiVersion": format!("{GROUP}/v1"), "kind": kind, "metadata": {"generateName": "a-"}, "spec": spec});
    Server::shared().post(&format!("/apis/{GROUP}/v1/{}s", kind.to_lowercase()), &object)
}

fn patch(object: &Value, subresource: &str, patch: Value) -> Response {
    let [kind, name] = [&object["kind"], &object["metadata"]["name"]].map(|text| text.as_str().unwrap().to_lowercase());
    Server::shared().merge_patch(&format!("/apis/{GROUP}/v1/{kind}s/{name}{subresource}"), &patch)
}

#[test]
fn the_server_takes_that_of_every_example() {
    for crd in [
        moved::<redis::Redis>(),
        moved::<budget::DisruptionBudget>(),
        moved::<topology::Topology>(),
        moved::<etcd::EtcdCluster>(),
        moved::<etcd::EtcdMember>(),
    ] {
        Server::shared().dry_run_crd(&crd).accepted();
    }
}

#[test]
fn external_is_stored_for_one_field_and_refused_for_the_other() {
    Server::shared().install(&moved::<infrastructure::Infrastructure>());
    let object = create("Infrastructure", json!({})).accepted();
    let stored = patch(&object, "/status", json!({"status": {"controlPlaneTopology": "External"}})).accepted();
    assert_eq!(
        stored["status"],
        json!({"controlPlaneTopology": "External", "infrastructureTopology": "HighlyAvailable"})
    );
    patch(&object, "/status", json!({"status": {"infrastructureTopology": "External"}}))
        .refused(r#"Unsupported value: "External""#);
    patch(&object, "/status", json!({"status": {"infrastructureTopology": "SingleReplica"}})).accepted();
}

/// Markers on enums, flattened fields and core types. The tests in `markers` have each marker on a plain type.
#[derive(Api, Clone, CustomResource, Debug, Deserialize, Serialize)]
#[kube(group = "derived.example.com", version = "v1", kind = "Marked")]
#[serde(rename_all = "camelCase")]
struct MarkedSpec {
    #[crd(except(Two))]
    number: Option<Number>,
    #[crd(values("One"))]
    listed: Option<Number>,
    #[crd(max_properties = 8, each(immutable))]
    pinned: Option<BTreeMap<String, String>>,
    #[crd(list_keys(port_name))]
    ports: Option<Vec<Port>>,
    #[crd(rule("!has(self.secretName) || self.secretName != 'x'", message = "not x"))]
    tls: Option<Tls>,
    #[crd(except(Tape))]
    storage: Option<Storage>,
    #[crd(only(Local))]
    source: Option<Source>,
    #[crd(except(Udp))]
    open: Option<Protocol>,
    #[crd(only(Tcp))]
    closed: Option<Protocol>,
    #[crd(except(ByAddress))]
    peer: Option<Peer>,
    #[crd(at("with.label", max_length = 2))]
    medium: Option<Medium>,
    job: Option<Job>,
    #[crd(list_keys(key), at("operator", only("Exists")), at("effect", except("NoExecute")))]
    tolerations: Option<Vec<Toleration>>,
}

#[derive(Api, Clone, Debug, Deserialize, Serialize)]
enum Number {
    /// Documented.
    One,
    /// Also documented.
    Two,
}

#[derive(Api, Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
#[crd(at_most_one_of(tcp, udp))]
struct Port {
    port_name: String,
    tcp: Option<i32>,
    udp: Option<i32>,
}

#[derive(Api, Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
#[crd(exactly_one_of(secret_name, issuer_name))]
struct Tls {
    secret_name: Option<String>,
    issuer_name: Option<String>,
}

#[derive(Api, Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type")]
enum Storage {
    Memory,
    Disk {
        #[crd(maximum = 9)]
        size: i32,
    },
    Tape {
        size: i32,
    },
    Elastic(Window),
    Encrypted(Tls),
}

#[derive(Api, Clone, Debug, Deserialize, Serialize)]
#[crd(rule("self.min <= self.max", message = "min is above max"))]
struct Window {
    min: i32,
    max: i32,
}

#[derive(Api, Clone, Debug, Deserialize, Serialize)]
enum Source {
    #[serde(rename = "here")]
    Local {
        path: String,
    },
    Remote {
        url: String,
    },
}

#[derive(Api, Clone, Debug, Deserialize, Serialize)]
enum Protocol {
    Tcp,
    Udp,
    #[serde(untagged)]
    Other(String),
}

#[derive(Api, Clone, Debug, Deserialize, Serialize)]
#[serde(untagged)]
enum Peer {
    ByName { name: String },
    ByAddress { address: String },
    InRange(Window),
}

#[derive(Api, Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", content = "with")]
enum Medium {
    Disk {
        #[crd(required)]
        size: Option<i32>,
    },
    Tape {
        label: String,
    },
}

#[derive(Api, Clone, Debug, Deserialize, Serialize)]
struct Job {
    #[serde(flatten)]
    #[crd(rule("!has(self.tcp) || self.tcp != 23", message = "no telnet"))]
    port: Port,
    #[serde(flatten)]
    window: Option<Window>,
    #[serde(flatten)]
    #[crd(except(Remote))]
    source: Source,
    #[serde(flatten)]
    tls: Option<Tls>,
}

#[test]
fn markers_hold_on_enums_flattened_fields_and_core_types() {
    assert_eq!(Server::shared().install(&moved::<Marked>()), [""; 0]);
    for spec in [
        json!({"number": "One", "listed": "One", "tls": {"secretName": "a", "issuerName": null}}),
        json!({"tls": null, "storage": {"type": "Memory"}, "open": "Sctp", "closed": "Tcp"}),
        json!({"ports": [{"portName": "a"}, {"portName": "b", "udp": 1}], "storage": {"type": "Disk", "size": 9}}),
        json!({"source": {"here": {"path": "/"}}, "storage": {"type": "Elastic", "min": 1, "max": 1}}),
        json!({"job": {"portName": "a", "here": {"path": "/"}, "min": 1, "max": 1, "secretName": "a"}}),
        json!({"peer": {"name": "a"}, "medium": {"type": "Tape", "with": {"label": "ab"}}}),
        json!({"job": {"portName": "a", "here": {"path": "/"}}, "tolerations": [{"key": "a", "operator": "Exists"}]}),
    ] {
        assert_eq!(create("Marked", spec.clone()).accepted()["spec"], spec);
    }
    for (spec, because) in [
        (json!({"number": "Two"}), "Unsupported value"),
        (json!({"listed": "Two"}), "Unsupported value"),
        (json!({"ports": [{"portName": "a"}, {"portName": "a"}]}), "Duplicate value"),
        (json!({"ports": [{"portName": "a", "tcp": 1, "udp": 1}]}), "oneOf"),
        (json!({"tls": {"secretName": null}}), "oneOf"),
        (json!({"tls": {"secretName": "a", "issuerName": "b"}}), "oneOf"),
        (json!({"tls": {"secretName": "x"}}), "not x"),
        (json!({"storage": {"type": "Disk"}}), "anyOf"),
        (json!({"storage": {"type": "Disk", "size": 10}}), "anyOf"),
        (json!({"storage": {"type": "Tape", "size": 1}}), "Unsupported value"),
        (json!({"storage": {"type": "Elastic", "min": 2, "max": 1}}), "min is above max"),
        (json!({"storage": {"type": "Encrypted"}}), "anyOf"),
        (json!({"source": {"Remote": {"url": "u"}}}), "Remote"),
        (json!({"open": "Udp"}), "must not validate"),
        (json!({"closed": "Sctp"}), "Unsupported value"),
        (json!({"peer": {"address": "a"}}), "anyOf"),
        (json!({"peer": {"min": 2, "max": 1}}), "min is above max"),
        (json!({"medium": {"type": "Tape", "with": {"label": "abc"}}}), "Too long"),
        (json!({"medium": {"type": "Disk", "with": {}}}), "anyOf"),
        (json!({"job": {"portName": "a", "here": {"path": "/"}, "tcp": 23}}), "no telnet"),
        (json!({"job": {"portName": "a", "here": {"path": "/"}, "min": 2, "max": 1}}), "min is above max"),
        (json!({"job": {"portName": "a", "here": {"path": "/"}, "secretName": "a", "issuerName": "b"}}), "anyOf"),
        (json!({"job": {"portName": "a", "Remote": {"url": "u"}}}), "Remote"),
        (json!({"tolerations": [{"operator": "Exists"}]}), "key: Required value"),
        (json!({"tolerations": [{"key": "a", "operator": "Equal"}]}), "Unsupported value"),
        (json!({"tolerations": [{"key": "a", "effect": "NoExecute"}]}), "must not validate"),
    ] {
        create("Marked", spec).refused(because);
    }
    let object = create("Marked", json!({"pinned": {"a": "1"}})).accepted();
    patch(&object, "", json!({"spec": {"pinned": {"b": "2"}}})).accepted();
    patch(&object, "", json!({"spec": {"pinned": {"a": "2"}}})).refused("is immutable");
}

#[test]
fn it_takes_what_kube_schema_takes() {
    macro_rules! crd_with {
        ($derive:ident) => {{
            #[derive($derive, Clone, CustomResource, Debug, Deserialize, Serialize)]
            #[kube(group = "derived.example.com", version = "v1", kind = "Same", validation = "true")]
            #[serde(rename_all = "camelCase")]
            #[x_kube(validation = "self.firstName != ''", validation = ("true", "never"))]
            struct SameSpec {
                /// Docs.
                #[x_kube(validation = Rule::new("self == oldSelf").message("fixed").reason(Reason::FieldValueForbidden))]
                #[schemars(length(max = 5))]
                first_name: String,
                #[x_kube(merge_strategy = ListMerge::Map(vec!["portName".into()]))]
                ports: Option<Vec<Port>>,
                #[x_kube(merge_strategy = MapMerge::Atomic)]
                labels: BTreeMap<String, String>,
            }
            Same::crd()
        }};
    }
    assert_eq!(crd_with!(Api), crd_with!(KubeSchema));
}
