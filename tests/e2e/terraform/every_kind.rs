//! Each example kind through create, update, import, drift and delete.

use crdsmith_tests::Server;
use crdsmith_tests::terraform::Workspace;
use serde_json::{Value, json};

use super::{affinity, examples_in, in_terraform, without_nulls};

struct Example {
    resource_type: &'static str,
    api_version: &'static str,
    kind: &'static str,
    plural: &'static str,
    /// The spec sets every attribute, and none to its default.
    spec: Value,
    /// A merge patch of the spec.
    change: Value,
    /// The action that Terraform plans for the change.
    action: &'static str,
}

/// These fields cannot be left out, except together with their parent.
const REQUIRED_FIELDS: [&str; 14] = [
    "clusterName",
    "key",
    "maxSkew",
    "minAvailable",
    "name",
    "nodeSelectorTerms",
    "operator",
    "podAffinityTerm",
    "preference",
    "secretName",
    "topologyKey",
    "weight",
    "whenUnsatisfiable",
    "values",
];

fn selector() -> Value {
    json!({"matchLabels": {"app": "web"}, "matchExpressions": [{"key": "tier", "operator": "In", "values": ["a"]}]})
}

fn spread() -> Value {
    json!([{
        "maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule", "minDomains": 2,
        "labelSelector": selector(), "matchLabelKeys": ["hash"],
        "nodeAffinityPolicy": "Ignore", "nodeTaintsPolicy": "Honor",
    }])
}

/// The fields that an etcd cluster hands on to its members.
fn etcd_spec(own: Value) -> Value {
    let shared = json!({
        "version": "3.6.4",
        "storage": {"size": "2Gi", "medium": "Memory", "storageClassName": "fast"},
        "resources": {"limits": {"cpu": "2"}, "requests": {"cpu": "500m"}, "claims": [{"name": "gpu", "request": "a"}]},
        "affinity": {"podAffinity": {}},
        "topologySpreadConstraints": spread(),
        "tolerations": [{"key": "db", "operator": "Equal", "value": "a", "effect": "NoExecute", "tolerationSeconds": 0}],
    });
    patched(shared, &own)
}

#[test]
fn redis() {
    let spec = json!({
        "replicas": 3, "size": "2Gi", "version": "v7", "resources": {"cpu": "250m", "memory": "1Gi"},
        "resourcesPreset": "small", "storageClass": "fast", "authEnabled": false,
        "affinity": {"redis": {"nodeAffinity": {}}, "sentinel": {}},
    });
    Example {
        resource_type: "example_redis_v1alpha1",
        api_version: "apps.example.com/v1alpha1",
        kind: "Redis",
        plural: "redises",
        spec,
        change: json!({"replicas": 5, "resources": {"cpu": "1"}}),
        action: "update",
    }
    .runs_through_its_lifecycle();
}

#[test]
fn disruption_budget() {
    Example {
        resource_type: "example_disruption_budget_v1",
        api_version: "policy.example.com/v1",
        kind: "DisruptionBudget",
        plural: "disruptionbudgets",
        spec: json!({"minAvailable": "50%", "selector": selector()}),
        change: json!({"minAvailable": "60%"}),
        action: "replace",
    }
    .runs_through_its_lifecycle();
}

#[test]
fn pod_disruption_budget() {
    Example {
        resource_type: "example_pod_disruption_budget_v1",
        api_version: "policy/v1",
        kind: "PodDisruptionBudget",
        plural: "poddisruptionbudgets",
        spec: json!({"maxUnavailable": "50%", "selector": selector()}),
        change: json!({"maxUnavailable": "60%"}),
        action: "update",
    }
    .runs_through_its_lifecycle();
}

#[test]
fn topology() {
    Example {
        resource_type: "example_topology_v1beta1",
        api_version: "topology.example.com/v1beta1",
        kind: "Topology",
        plural: "topologies",
        spec: json!({"affinity": affinity::full("web"), "topologySpreadConstraints": spread()}),
        change: json!({"topologySpreadConstraints": [
            {"maxSkew": 2, "topologyKey": "host", "whenUnsatisfiable": "ScheduleAnyway"},
        ]}),
        action: "update",
    }
    .runs_through_its_lifecycle();
}

#[test]
fn etcd_cluster() {
    Example {
        resource_type: "example_etcd_cluster_v1alpha2",
        api_version: "etcd.example.com/v1alpha2",
        kind: "EtcdCluster",
        plural: "etcdclusters",
        // The default size must not be a smaller one.
        spec: etcd_spec(json!({"replicas": 5, "tls": {"secretName": "tls"}, "storage": {"size": "512Mi"}})),
        change: json!({"replicas": 7, "tolerations": [{"operator": "Exists"}]}),
        action: "update",
    }
    .runs_through_its_lifecycle();
}

#[test]
fn etcd_member() {
    Example {
        resource_type: "example_etcd_member_v1alpha2",
        api_version: "etcd.example.com/v1alpha2",
        kind: "EtcdMember",
        plural: "etcdmembers",
        spec: etcd_spec(json!({"clusterName": "main", "storage": {"size": "512Mi"}})),
        change: json!({"version": "3.6.5"}),
        action: "update",
    }
    .runs_through_its_lifecycle();
}

/// The spec of this kind has no fields, so the test changes its labels.
#[test]
fn infrastructure() {
    let (workspace, server) = examples_in("tf-infrastructure");
    let path = "/apis/config.example.com/v1/infrastructures/tf-life";
    let config = |tier: &str| {
        indoc::formatdoc! {r#"
            resource "example_infrastructure_v1" "it" {{
              metadata = {{ name = "tf-life", labels = {tier} }}
              spec     = {{}}
            }}
            data "example_infrastructure_v1" "read" {{
              metadata = {{ name = example_infrastructure_v1.it.id }}
            }}
        "#}
    };
    workspace.configure(&config(r#"{ tier = "a" }"#)).apply();
    assert_eq!(server.get(path).accepted()["spec"], json!({}));
    assert!(workspace.state("it")["status"].is_null());

    let status = json!({"status": {"controlPlaneTopology": "External"}});
    server.merge_patch(&format!("{path}/status"), &status).accepted();
    workspace.plans_nothing().configure(&config(r#"{ tier = "b" }"#)).apply();
    let status = json!({"control_plane_topology": "External", "infrastructure_topology": "HighlyAvailable"});
    assert_eq!((&workspace.state("it")["status"], &workspace.state("read")["status"]), (&status, &status));

    server.merge_patch(path, &json!({"metadata": {"labels": {"tier": "c"}}})).accepted();
    workspace.plans(&["read", "update"]).apply();
    assert_eq!(server.get(path).accepted()["metadata"]["labels"], json!({"tier": "b"}));

    workspace.forget_all().run("import example_infrastructure_v1.it tf-life").succeeds();
    workspace.plans_nothing().configure(&config("null")).apply();
    assert_eq!(server.get(path).accepted()["metadata"].get("labels"), None);

    server.delete(path).accepted();
    workspace.plans(&["create", "read"]).apply().destroy().succeeds();
    assert_eq!(server.get(path).status, 404);
}

impl Example {
    fn namespace(&self) -> String {
        format!("tf-{}", self.plural)
    }

    fn collection(&self) -> String {
        format!("/apis/{}/namespaces/{}/{}", self.api_version, self.namespace(), self.plural)
    }

    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.collection())
    }

    fn resource(&self, name: &str, spec: &Value) -> String {
        let metadata = json!({"name": name, "namespace": self.namespace()});
        format!(
            "resource {:?} {name:?} {{\nmetadata = {metadata}\nspec = {}\n}}\n",
            self.resource_type,
            in_terraform(spec)
        )
    }

    /// The spec that the server would store for this one, with its defaults.
    fn defaulted(&self, server: &Server, spec: &Value) -> Value {
        let object =
            json!({"apiVersion": self.api_version, "kind": self.kind, "metadata": {"name": "dry"}, "spec": spec});
        server.post(&format!("{}?dryRun=All", self.collection()), &object).accepted()["spec"].take()
    }

    #[track_caller]
    fn assert_stored(&self, workspace: &Workspace, server: &Server, name: &str, spec: &Value) {
        let expected = self.defaulted(server, spec);
        assert_eq!(server.get(&self.path(name)).accepted()["spec"], expected, "{name} on the server");
        assert_eq!(without_nulls(&workspace.state(name)["spec"]), in_terraform(&expected), "{name} in the state");
    }

    fn runs_through_its_lifecycle(self) {
        let (workspace, server) = examples_in(&self.namespace());
        let (path, changed) = (self.path("it"), patched(self.spec.clone(), &self.change));
        let uid = || server.get(&path).accepted()["metadata"]["uid"].take();

        workspace.configure(&self.resource("it", &self.spec)).apply();
        self.assert_stored(&workspace, server, "it", &self.spec);
        let created = uid();
        assert_eq!(workspace.state("it")["metadata"]["uid"], created);

        workspace.configure(&self.resource("it", &changed)).plans(&[self.action]).apply();
        self.assert_stored(&workspace, server, "it", &changed);
        assert_eq!(uid() == created, self.action == "update");

        let import = format!("import {}.it {}/it", self.resource_type, self.namespace());
        workspace.forget_all().run(&import).succeeds();
        let source = format!(
            "data {:?} \"read\" {{ metadata = {{ name = \"it\", namespace = {:?} }} }}",
            self.resource_type,
            self.namespace()
        );
        workspace.plans_nothing().configure(&(self.resource("it", &changed) + &source)).apply();
        assert_eq!(workspace.state("read")["spec"], workspace.state("it")["spec"]);
        self.assert_stored(&workspace, server, "it", &changed);

        // Someone else puts the first spec back, the only way that the API allows.
        let mut edited = server.get(&path).accepted();
        edited["spec"] = self.spec.clone();
        if self.action == "update" {
            server.put(&path, &edited).accepted();
        } else {
            server.delete(&path).accepted();
            edited["metadata"] = json!({"name": "it"});
            server.post(&self.collection(), &edited).accepted();
        }
        workspace.configure(&self.resource("it", &changed)).plans(&[self.action]).apply();
        self.assert_stored(&workspace, server, "it", &changed);

        server.delete(&path).accepted();
        workspace.plans(&["create"]).apply().destroy().succeeds();
        assert_eq!(server.get(&path).status, 404);

        self.loses_each_optional_attribute(&workspace, server);
    }

    /// Makes one object for each attribute, so that two applies test them all.
    fn loses_each_optional_attribute(&self, workspace: &Workspace, server: &Server) {
        let is_required = |key: &str| REQUIRED_FIELDS.contains(&key) || (self.kind, key) == ("EtcdCluster", "version");
        let mut reduced_specs = Vec::new();
        removals(&self.spec, "", &self.spec, &is_required, &mut reduced_specs);
        assert!(reduced_specs.len() >= 3);
        let names = || (0..reduced_specs.len()).map(|index| format!("less-{index}"));

        workspace.configure(&names().map(|name| self.resource(&name, &self.spec)).collect::<String>());
        workspace.try_apply().succeeds();
        workspace
            .configure(&names().zip(&reduced_specs).map(|(name, spec)| self.resource(&name, spec)).collect::<String>());
        workspace.apply();
        for (name, spec) in names().zip(&reduced_specs) {
            self.assert_stored(workspace, server, &name, spec);
        }
    }
}

/// Collects `whole` without each key at or below `part`, which stands at `pointer`.
fn removals(whole: &Value, pointer: &str, part: &Value, is_required: &impl Fn(&str) -> bool, found: &mut Vec<Value>) {
    for (index, item) in part.as_array().into_iter().flatten().enumerate() {
        removals(whole, &format!("{pointer}/{index}"), item, is_required, found);
    }
    for (key, member) in part.as_object().into_iter().flatten() {
        if !is_required(key) {
            let mut less = whole.clone();
            less.pointer_mut(pointer).unwrap().as_object_mut().unwrap().remove(key);
            found.push(less);
        }
        if !["matchLabels", "limits", "requests"].contains(&key.as_str()) {
            removals(whole, &format!("{pointer}/{key}"), member, is_required, found);
        }
    }
}

fn patched(mut value: Value, patch: &Value) -> Value {
    let Some(members) = patch.as_object().filter(|_| value.is_object()) else { return patch.clone() };
    for (key, member) in members {
        value[key] = patched(value[key].take(), member);
    }
    value
}
