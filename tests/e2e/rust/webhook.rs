//! The API server calls the generated converter, over TLS on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use base64::prelude::*;
use crdsmith::{Converter, ExactCrd};
use crdsmith_tests::{Server, crypto_provider};
use example_api::etcd::EtcdCluster;
use example_api::generated::converter;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

/// Serves `converter` until the tests end, and gives the `clientConfig` that reaches it.
fn serve(converter: Converter) -> Value {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    let tls = ServerConfig::builder_with_provider(crypto_provider()).with_safe_default_protocol_versions().unwrap();
    let tls =
        Arc::new(tls.with_no_client_auth().with_single_cert(vec![identity.cert.der().clone()], key.into()).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/convert", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let (stream, converter) =
                (StreamOwned::new(ServerConnection::new(tls.clone()).unwrap(), socket), converter.clone());
            std::thread::spawn(move || answer(stream, &converter));
        }
    });
    json!({"url": url, "caBundle": BASE64_STANDARD.encode(identity.cert.pem())})
}

fn answer(stream: StreamOwned<ServerConnection, TcpStream>, converter: &Converter) -> std::io::Result<()> {
    let mut stream = BufReader::new(stream);
    let headers: Vec<_> = stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).unwrap_or(0);
    let body = converter.review(&serde_json::from_reader(stream.by_ref().take(length))?).to_string();
    let head = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close";
    write!(stream.get_mut(), "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len())?;
    stream.get_mut().flush()
}

fn cluster(version: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": format!("etcd.example.com/{version}"), "kind": "EtcdCluster", "metadata": {"name": name}, "spec": spec})
}

fn clusters(version: &str) -> String {
    format!("/apis/etcd.example.com/{version}/namespaces/default/etcdclusters")
}

/// It has a server of its own, because it changes a CRD that other tests use.
#[test]
fn objects_are_converted_in_both_directions() {
    let server = Server::start();
    let (old, new) = (clusters("v1alpha1"), clusters("v1alpha2"));
    let mut crd: Value = EtcdCluster::CRD.parse().unwrap();

    // As it is committed, the CRD works though nothing answers at its webhook's address.
    server.install(&crd);
    server.post(&new, &cluster("v1alpha2", "early", json!({"version": "3.6.4"}))).accepted();
    assert_eq!(server.get(&old).status, 404);

    crd["spec"]["conversion"]["webhook"]["clientConfig"] = serve(converter());
    crd["spec"]["versions"].as_array_mut().unwrap().iter_mut().for_each(|version| version["served"] = json!(true));
    server.install(&crd);
    server.wait_until("the old version is served", || server.get(&format!("{old}/early")).is_success());

    let (tolerations, affinity) = (json!([{"operator": "Exists"}]), json!({"nodeAffinity": {}}));
    let pod = json!({"tolerations": tolerations, "affinity": affinity, "priorityClassName": "high"});
    let legacy = json!({"version": "3.5.21", "replicas": 5, "podTemplate": {"spec": pod}});
    assert_eq!(server.post(&old, &cluster("v1alpha1", "legacy", legacy.clone())).accepted()["spec"], legacy);
    let storage = json!({"size": "1Gi", "medium": ""});
    assert_eq!(
        server.get(&format!("{new}/legacy")).accepted()["spec"],
        json!({"version": "3.5.21", "replicas": 5, "storage": storage, "tolerations": tolerations, "affinity": affinity})
    );

    let modern =
        json!({"version": "3.6.4", "tolerations": tolerations, "tls": {"secretName": "a"}, "storage": {"size": "8Gi"}});
    let mut stored = server.post(&new, &cluster("v1alpha2", "modern", modern)).accepted();
    let mut seen = server.get(&format!("{old}/modern")).accepted();
    assert_eq!(
        seen["spec"],
        json!({"version": "3.6.4", "replicas": 3, "podTemplate": {"spec": {"tolerations": tolerations}}})
    );

    // An old client's update keeps the fields that it cannot see.
    seen["spec"]["replicas"] = json!(7);
    server.put(&format!("{old}/modern"), &seen).accepted();
    server.merge_patch(&format!("{old}/modern/status"), &json!({"status": {"readyMembers": 2}})).accepted();
    let updated = server.get(&format!("{new}/modern")).accepted();
    stored["spec"]["replicas"] = json!(7);
    assert_eq!((&updated["spec"], &updated["status"]), (&stored["spec"], &json!({"readyMembers": 2})));
    assert_eq!(updated["metadata"]["annotations"], Value::Null);

    assert_eq!(server.get(&old).accepted()["items"].as_array().unwrap().len(), 3);

    // Server-side apply also converts objects from which it has taken fields out.
    let apply = |path: &str, manager: &str, object: Value| {
        let path = format!("{path}/applied?fieldManager={manager}&force=true");
        server.request("PATCH", &path, "application/apply-patch+yaml", Some(&object)).accepted()
    };
    apply(&old, "one", cluster("v1alpha1", "applied", legacy));
    apply(&new, "two", cluster("v1alpha2", "applied", json!({"tls": {"secretName": "a"}})));
    let applied = apply(&new, "one", cluster("v1alpha2", "applied", json!({"version": "3.6.4"})));
    assert_eq!((&applied["spec"]["version"], &applied["spec"]["tls"]), (&json!("3.6.4"), &json!({"secretName": "a"})));
    assert_eq!((&applied["spec"]["tolerations"], &applied["spec"]["replicas"]), (&Value::Null, &json!(3)));
}
