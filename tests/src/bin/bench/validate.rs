//! Objects validated per second, beside a server-side dry run.

use std::time::{Duration, Instant};

use crdsmith_schemas::Validator;
use crdsmith_tests::{Server, repository};
use serde_json::{Value, json};

const CRD: &str = "generated/crds/etcd.example.com_etcdclusters.yaml";
const DRY_RUN: &str = "/apis/etcd.example.com/v1alpha2/namespaces/default/etcdclusters?dryRun=All";
const MEASURED_FOR: Duration = Duration::from_secs(3);

pub fn run() {
    let server = Server::start();
    server.install_examples();
    // The server holds back the creates of a CRD's first five seconds.
    std::thread::sleep(Duration::from_secs(6));
    let validator = Validator::from_yaml(&std::fs::read_to_string(repository().join(CRD)).unwrap()).unwrap();

    let real = per_second(|object| server.post(DRY_RUN, object).is_success());
    let ours = per_second(|object| validator.create(object).is_ok());
    println!("| Work | Server-side dry run | crdsmith | Ratio |\n|---|---|---|---|");
    println!("| `EtcdCluster` objects validated per second | {real:.0} | {ours:.0} | {:.0} |\n", ours / real);
}

/// One object at a time. Every fourth breaks a CEL rule.
fn per_second(accepts: impl Fn(&Value) -> bool) -> f64 {
    let objects = [0, 1, 2, 3].map(|replicas| (cluster(replicas), replicas > 0));
    let (start, mut done) = (Instant::now(), 0_u32);
    while start.elapsed() < MEASURED_FOR {
        for (object, is_valid) in &objects {
            assert_eq!(accepts(object), *is_valid);
            done += 1;
        }
    }
    f64::from(done) / start.elapsed().as_secs_f64()
}

fn cluster(replicas: u32) -> Value {
    let selector = json!({"matchLabels": {"app": "etcd"}});
    let term = json!({"labelSelector": selector, "topologyKey": "kubernetes.io/hostname"});
    json!({
        "apiVersion": "etcd.example.com/v1alpha2",
        "kind": "EtcdCluster",
        "metadata": {"name": "main", "labels": {"app.kubernetes.io/name": "etcd"}},
        "spec": {
            "version": "3.6.4",
            "replicas": replicas,
            "storage": {"size": "2Gi", "medium": "Memory"},
            "tls": {"issuerName": "ca"},
            "resources": {"requests": {"cpu": "500m", "memory": "1Gi"}},
            "affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}},
            "topologySpreadConstraints": [{"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule"}],
            "tolerations": [{"key": "etcd", "operator": "Exists", "effect": "NoSchedule"}],
        },
    })
}
