//! `Kind::crd()`, on the real server.

use std::collections::BTreeMap;

use crdsmith::Api;
use crdsmith_tests::{Response, Server};
use example_api::{budget, etcd, infrastructure, redis, topology};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::{CustomResource, CustomResourceExt, KubeSchema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const GROUP: &str = "derived.example.com";

/// The derived CRD in a group of its own, as the generated one is installed too.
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

#[derive(Api, Clone, CustomResource, Debug, Deserialize, Serialize)]
#[kube(group = "derived.example.com", version = "v1", kind = "Marked")]
#[serde(rename_all = "camelCase")]
#[crd(rule("!has(self.count) || self.count != 13", message = "unlucky"))]
struct MarkedSpec {
    #[crd(except(Two))]
    number: Option<Number>,
    #[crd(exclusive_minimum = 0, multiple_of = 1)]
    count: Option<i32>,
    #[crd(int_or_percent)]
    share: Option<IntOrString>,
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
    #[crd(schemaless)]
    anything: Option<Value>,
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
    Disk { size: i32 },
    Tape { size: i32 },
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

#[test]
fn the_server_enforces_every_marker() {
    assert_eq!(Server::shared().install(&moved::<Marked>()), [""; 0]);
    for spec in [
        json!({"number": "One", "count": 1, "share": "100%", "tls": {"secretName": "a", "issuerName": null}}),
        json!({"share": 0, "tls": null, "storage": {"type": "Memory"}, "anything": [{"a": null}]}),
        json!({"ports": [{"portName": "a"}, {"portName": "b", "udp": 1}], "storage": {"type": "Disk", "size": 1}}),
        json!({"source": {"here": {"path": "/"}}}),
    ] {
        assert_eq!(create("Marked", spec.clone()).accepted()["spec"], spec);
    }
    for (spec, because) in [
        (json!({"number": "Two"}), "Unsupported value"),
        (json!({"count": 0}), "should be greater than 0"),
        (json!({"count": 13}), "unlucky"),
        (json!({"share": "150%"}), "should match"),
        (json!({"share": -1}), "greater than or equal to 0"),
        (json!({"ports": [{"portName": "a"}, {"portName": "a"}]}), "Duplicate value"),
        (json!({"ports": [{"portName": "a", "tcp": 1, "udp": 1}]}), "oneOf"),
        (json!({"tls": {"secretName": null}}), "oneOf"),
        (json!({"tls": {"secretName": "a", "issuerName": "b"}}), "oneOf"),
        (json!({"tls": {"secretName": "x"}}), "not x"),
        (json!({"storage": {"type": "Disk"}}), "anyOf"),
        (json!({"storage": {"type": "Tape", "size": 1}}), "Unsupported value"),
        (json!({"source": {"Remote": {"url": "u"}}}), "Remote"),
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
