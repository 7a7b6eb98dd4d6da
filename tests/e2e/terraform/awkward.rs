//! A provider for an API with awkward content, and with every `terraform(..)` marker.

use std::sync::LazyLock;

use crdsmith_tests::terraform::{Provider, Workspace, unwrapped};
use crdsmith_tests::{Project, Run, Server};
use serde_json::{Value, json};

use super::{generate_provider, install_crds, resource};

struct Generated {
    provider: Provider,
    example: String,
    page: String,
}

fn generated() -> &'static Generated {
    static GENERATED: LazyLock<Generated> = LazyLock::new(|| {
        let project = Project::fixture("terraform/awkward");
        let provider = generate_provider(&project, "awkward", "awkward");
        install_crds(&project, Server::shared());
        let example = project.read("generated/terraform/examples/resources/awkward_widget_v1/resource.tf");
        Generated { provider, example, page: project.read("generated/terraform/docs/resources/widget_v1.md") }
    });
    &GENERATED
}

struct Widget {
    workspace: Workspace,
    namespace: &'static str,
}

impl Widget {
    fn new(namespace: &'static str) -> Self {
        Server::shared().create_namespace(namespace);
        Self { workspace: Workspace::new(&generated().provider, Server::shared()), namespace }
    }

    fn with(&self, spec: &str) -> &Workspace {
        self.workspace.configure(&resource("awkward_widget_v1", self.namespace, &format!("spec = {{\n{spec}\n}}")))
    }

    fn path(&self) -> String {
        format!("/apis/awkward.example.com/v1/namespaces/{}/widgets/it", self.namespace)
    }

    fn stored(&self) -> Value {
        Server::shared().get(&self.path()).accepted()["spec"].take()
    }

    fn patch(&self, spec: Value) {
        Server::shared().merge_patch(&self.path(), &json!({"spec": spec})).accepted();
    }
}

const TEMPLATE: &str = r#""`${name}`" %{ \ */"#;

#[test]
fn everything_reaches_the_server_and_comes_back() {
    let widget = Widget::new("tf-awkward");
    let spec = r#"
        type     = ""
        func     = false
        count    = 9007199254740993
        for      = 0.1
        pod_ips  = ["10.0.0.2", "10.0.0.1"]
        greeting = "你好"
        starts   = "2030-01-01T01:00:00+01:00"
        source   = { type = "Git", url = "git://host/repo" }
        probe    = { tcp_port = 0 }
        aliases  = { "Some.Key/x" = ["a", "b"], none = [] }
        routes   = { webApp = [{ host_name = "a" }, { host_name = "b", port = 8080, note = "n" }] }
        backends = { Main = { host_name = "c" } }
        extra    = "{ \"z\": [1.5, null, {}], \"bigNumber\": 9007199254740993 }"
        display  = "Shown"
        fallback = jsonencode({ hostName = "d", port = 1 })
    "#;
    widget.with(spec).apply();
    let expected = json!({
        "type": "", "func": false, "count": 9_007_199_254_740_993_u64, "for": 0.1, "podIPs": ["10.0.0.2", "10.0.0.1"],
        "template": TEMPLATE, "greeting": "你好", "starts": "2030-01-01T01:00:00+01:00",
        "source": {"type": "Git", "url": "git://host/repo"}, "probe": {"tcpPort": 0},
        "aliases": {"Some.Key/x": ["a", "b"], "none": []},
        "routes": {"webApp": [{"hostName": "a", "port": 80}, {"hostName": "b", "port": 8080, "note": "n"}]},
        "backends": {"Main": {"hostName": "c", "port": 80}},
        "extra": {"z": [1.5, null, {}], "bigNumber": 9_007_199_254_740_993_u64},
        "title": "Shown", "fallback": {"hostName": "d", "port": 1},
    });
    assert_eq!(widget.stored(), expected);
    assert_eq!(widget.workspace.state("it")["spec"]["template"], TEMPLATE);

    widget.patch(json!({"starts": "2030-01-01T00:00:00Z", "podIPs": ["10.0.0.1", "10.0.0.2"]}));
    widget.workspace.plans_nothing().forget_all().run("import awkward_widget_v1.it tf-awkward/it").succeeds();
    widget.workspace.plans_nothing();
    widget.patch(json!({"extra": {"bigNumber": 9_007_199_254_740_992_u64}}));
    widget.workspace.plans(&["update"]);

    widget.with(r#"source = { type = "Image", reference = "r" }, probe = { http_get = { path = "/" } }"#).apply();
    let expected = json!({
        "template": TEMPLATE, "source": {"type": "Image", "reference": "r"}, "probe": {"httpGet": {"path": "/"}},
    });
    assert_eq!(widget.stored(), expected);
}

#[test]
fn mistakes_in_it_fail_at_validate() {
    let spec = r#"
        template = "plain"
        greeting = "abc"
        pod_ips  = ["a", "a"]
        source   = { type = "Git", reference = "r" }
        probe    = {}
        routes   = { a = [{ port = 70000 }] }
        extra    = "{"
    "#;
    (Widget::new("tf-awkward-invalid").with(spec).run("validate").exits(1))
        .says(r#"spec.template must match the pattern ^"`\$\{[a-z]+\}`"( %\{.*)?$"#)
        .says("spec.greeting must have at most 2 characters")
        .says("spec.pod_ips[1] repeats item 0")
        .says(r#"spec.source must have url and not have reference when type is "Git""#)
        .says("spec.probe must have exactly one of http_get and tcp_port")
        .says(r#"spec.routes["a"][0] must have host_name"#)
        .says(r#"spec.routes["a"][0].port must be at most 65535"#)
        .says("spec.extra must be JSON text");
}

#[test]
fn its_example_is_formatted_and_applies_and_its_docs_stay_text() {
    let workspace = Workspace::new(&generated().provider, Server::shared());
    workspace.configure(&generated().example).run("fmt -check -diff main.tf").succeeds();
    workspace.apply();
    let stored = Server::shared().get("/apis/awkward.example.com/v1/namespaces/default/widgets/example").accepted();
    assert_eq!(stored["spec"]["template"], TEMPLATE);

    let text = crate::docs::Page::parse(&generated().page).text;
    assert!(text.contains(r"${interpolation}, %{ directives }, {{ braces }}, a \ and a */ in its docs"), "{text}");
    assert!(text.contains(r#"Default: "\"`$${name}`\" %%{ \\ */""#), "{text}");
    assert!(text.contains("Wire name: podIPs") && !text.contains("lease"), "{text}");
}

#[test]
fn what_a_controller_fills_in_is_no_drift_and_survives_an_update() {
    let widget = Widget::new("tf-computed");
    widget.with("").apply();
    widget.patch(json!({"nodePort": 30000, "lease": "held"}));
    widget.workspace.plans_nothing();
    widget.with("count = 1").plans(&["update"]).apply();
    assert_eq!(widget.stored(), json!({"count": 1, "nodePort": 30000, "lease": "held", "template": TEMPLATE}));
    assert_eq!(widget.workspace.state("it")["spec"]["node_port"], 30000);
    widget.with("count = 1, node_port = 30000").plans_nothing();
    widget.with("count = 1, node_port = 30001").plans(&["replace"]);
}

#[test]
fn a_gated_field_is_only_sent_when_it_is_set() {
    let widget = Widget::new("tf-gated");
    widget.with("boost = 3").try_apply().exits(1).says(r#"unknown field "spec.boost""#).says("a feature gate is off");
    widget.with("").apply();
}

#[test]
fn wait_looks_at_fields_only_once_the_generation_is_observed() {
    let widget = Widget::new("tf-observed");
    widget.with("").apply();
    let status = json!({"status": {"observedGeneration": 1, "phase": "Up"}});
    Server::shared().merge_patch(&format!("{}/status", widget.path()), &status).accepted();
    let waiting = |count: &str| {
        let body = format!(
            "spec = {{ {count} }}\nwait = {{ fields = {{ \"status.phase\" = \"Up\" }} }}\ntimeouts = {{ update = \"3s\" }}"
        );
        widget.workspace.configure(&resource("awkward_widget_v1", widget.namespace, &body)).try_apply()
    };
    waiting("").succeeds();
    waiting("count = 1").exits(1).says("status.observedGeneration is behind");
}

#[test]
fn a_sensitive_value_is_in_no_plan_log_or_error() {
    let widget = Widget::new("tf-sensitive");
    widget
        .with(r#"login = { user = "admin", password = var.password }"#)
        .project
        .write("input.tf", "variable password {}");
    let apply = |password: &str| {
        let mut command = widget.workspace.command("apply -auto-approve");
        command.env("TF_VAR_password", password).env("TF_LOG_PROVIDER", "TRACE").env("TF_LOG_PATH", "trace.log");
        let finished = unwrapped(command.run()).never_says("s3cr");
        let log = widget.workspace.project.read("trace.log");
        assert!(log.contains("ValidateResourceConfig") && !log.contains("s3cr"));
        finished
    };
    apply("s3cr").exits(1).says("spec.login.password must have at least 8 characters.");
    apply("weak \"s3cret\"").exits(1).says("refused spec.login.password").says("too weak: (sensitive value)");
    apply("first s3cret").succeeds().says("(sensitive value)").says("admin");
    apply("second s3cret").succeeds().says("(sensitive value)");
    assert_eq!(widget.stored()["login"]["password"], "second s3cret");
}

#[test]
fn a_deprecated_attribute_or_value_is_a_warning() {
    let widget = Widget::new("tf-deprecated");
    let validate = |spec: &str| unwrapped(widget.with(spec).run("validate")).succeeds();
    validate("tone = \"Soft\"").never_says("Deprecated");
    validate("loud = true").says("Warning: Attribute Deprecated").says(r#"Deprecated: say "${tone}" instead"#);
    validate("tone = \"Shrill\"").says("Warning: Deprecated value").says("Deprecated: it hurts");
}
