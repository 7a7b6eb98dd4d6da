use crdsmith_tests::{Project, Run, Server, yaml};
use serde_json::{Value, json};

use super::{findings, widget_crd, widgets};
use crate::crdsmith;

/// The schema of `spec`, and the one warning that it causes.
const WARNED_SCHEMAS: &[(&str, &str)] = &[
    ("{type: integer, maximum: 9223372036854775807}", "bound-overflow"),
    ("{type: integer, maximum: 9007199254740993}", "bound-rounded"),
    ("{type: integer, minimum: 0.5}", "fractional-bound"),
    ("{type: number, minimum: 0.5}", "bound-rounded"),
    ("{type: integer, multipleOf: 0}", "invalid-multiple-of"),
    ("{type: integer, minimum: 2, maximum: 1}", "empty-range"),
    ("{type: string, enum: []}", "empty-enum"),
    ("{type: string, enum: [a, null], nullable: true}", "nullable-enum"),
    ("{type: string, format: url}", "unknown-format"),
    ("{type: object, required: [a]}", "undeclared-required"),
    ("{type: object, additionalProperties: {type: string, default: 1}}", "default-refused-later"),
    ("{type: array, items: {type: string}, x-kubernetes-list-type: set, default: [a, a]}", "default-refused-later"),
    (
        "{type: object, properties: {a: {type: integer, default: 1}}, x-kubernetes-validations: [rule: self.a > 1]}",
        "default-refused-later",
    ),
    (
        "{type: object, properties: {a: {type: string, default: a}},
          x-kubernetes-validations: [rule: self.a == 'self']}",
        "default-refused-later",
    ),
    (
        "{type: array, items: {type: object, x-kubernetes-map-type: atomic}, x-kubernetes-list-type: set}",
        "set-of-objects",
    ),
    ("{type: array, items: {type: string, const: a}}", "dropped-keyword"),
];

#[track_caller]
fn assert_accepted_with_warnings(crd: &Value, expected: &[&str]) {
    Server::shared().dry_run_crd(crd).accepted();
    let findings = findings(crd);
    assert!(findings.iter().all(|finding| !finding.is_error() && finding.help.is_some()), "{findings:#?}");
    assert_eq!(findings.iter().map(|finding| finding.name).collect::<Vec<_>>(), expected, "{crd}");
}

fn with_spec(spec: &str) -> Value {
    widget_crd(
        "lint.test",
        &json!({"type": "object", "properties": {"spec": yaml(spec), "status": {"type": "object"}}}),
    )
}

#[test]
fn warns_of_schemas_that_the_server_accepts_and_breaks_on() {
    for (spec, name) in WARNED_SCHEMAS {
        assert_accepted_with_warnings(&with_spec(spec), &[name]);
    }
    let choice = "{type: object, x-kubernetes-validations: [rule: self.a || self.b],
        properties: {a: {type: boolean, default: false}, b: {type: boolean, default: false}}}";
    for harmless in ["{type: number, maximum: 0.5}", "{type: integer, maximum: 9223372036854774784}", choice] {
        assert_accepted_with_warnings(&with_spec(harmless), &[]);
    }
}

#[test]
fn warns_of_a_status_that_create_needs() {
    let cases: [(_, &[_]); 5] = [
        ("required: [status]", &["status-on-create"]),
        ("x-kubernetes-validations: [rule: self.status != null]", &["status-on-create"]),
        ("x-kubernetes-validations: [rule: '!has(self.status) || self.status != null']", &[]),
        ("x-kubernetes-validations: [rule: self.status_code > 0]", &[]),
        (r#"x-kubernetes-validations: [rule: "self.kind != 'self.status'"]"#, &[]),
    ];
    for (keyword, expected) in cases {
        let mut crd = widget_crd(
            "lint.test",
            &yaml(&format!(
                "type: object\nproperties: {{status: {{type: object}}, status_code: {{type: integer}}}}\n{keyword}"
            )),
        );
        crd["spec"]["versions"][0]["subresources"] = json!({"status": {}});
        assert_accepted_with_warnings(&crd, expected);
    }
}

#[test]
fn warns_of_columns_and_scale_paths_that_lead_nowhere() {
    let item = "{type: object, properties: {type: {type: string}, count: {type: integer}}}";
    let base = with_spec(&format!("{{type: object, properties: {{list: {{type: array, items: {item}}}}}}}"));
    let columns: [(_, _, &[_]); 8] = [
        (".spec.list[?(@.type=='Ready')].count", "integer", &[]),
        (".spec.list[*].count", "string", &[]),
        (r".metadata.labels.app\.kubernetes\.io/name", "string", &[]),
        (".spec.list[0].type", "integer", &["column-type"]),
        (".spec.list.type", "string", &["column-path"]),
        (".spec.list[0", "string", &["column-path"]),
        (".spec.lsit", "string", &["column-path"]),
        (".metadata.creation_timestamp", "date", &["column-path"]),
    ];
    for (path, ty, expected) in columns {
        let mut crd = base.clone();
        crd["spec"]["versions"][0]["additionalPrinterColumns"] = json!([{"name": "A", "type": ty, "jsonPath": path}]);
        assert_accepted_with_warnings(&crd, expected);
    }
    let mut crd = base;
    crd["spec"]["versions"][0]["subresources"] =
        yaml("scale: {specReplicasPath: .spec.list, statusReplicasPath: .status.a}");
    assert_accepted_with_warnings(&crd, &["scale-path", "scale-path"]);
}

/// Rules on an object with the int-or-strings `a` and `b`, and a list and a map of them.
const INT_OR_STRING_RULES: &[&str] = &[
    "quantity(self.a).compareTo(quantity(oldSelf.a)) >= 0",
    "quantity(string(self.a)).compareTo(quantity(string(oldSelf.a))) >= 0",
    "isQuantity(self.a)",
    "!has(self.a) || self.a.endsWith('0')",
    "string(self.a).endsWith('0')",
    "size(self.a) < 9",
    "self.a > 0",
    "self.a + 1 > 0",
    "self.a <= self.b",
    "int(self.a) <= int(self.b)",
    "self.a == 10 || self.a == '10'",
    "self.a == 0 || quantity(self.a).isInteger()",
    "self.a == '10' || self.a > 0",
    "self.a == '10' ? true : self.a > 0",
    "self.a.endsWith('0') || self.a > 0",
    "self.a == oldSelf.a || quantity(self.a).isInteger()",
    "type(self.a) == string ? self.a.endsWith('0') : self.a > 0",
    "type(self.a) == int ? self.a.endsWith('0') : self.a > 0",
    "type(self.a) == int || self.a.endsWith('0')",
    "self.a > 0 || type(self.a) != int",
    "!(string == type(self.a) && self.a.endsWith('x'))",
    "!(type(self.a) in [string]) || size(self.a) > 0",
    "type(self.a) == int || self.b.endsWith('0')",
    "type(self.a) == int || quantity(self.a) == quantity(oldSelf.a)",
    "type(self.a) == int || type(oldSelf.a) == int || quantity(self.a) == quantity(oldSelf.a)",
    "self.?a.orValue('0').size() > 0",
    "self.?a.optMap(a, int(a)).orValue(1) > 0",
    "self.list.all(item, item > 0)",
    "self.list.all(item, type(item) != int || item > 0)",
    "self.list.filter(item, type(item) == int).all(item, item > 0)",
    "self.list.filter(item, item != 0).all(item, isQuantity(item))",
    "self.map.all(key, key.size() > 0)",
    "self.map.all(key, isQuantity(self.map[key]))",
    "self.map.all(key, value, isQuantity(value))",
    "self.map.cpu > 0",
];

#[test]
fn warns_of_just_the_rules_that_the_server_cannot_run_on_an_int_or_string() {
    let value = json!({"x-kubernetes-int-or-string": true, "maxLength": 9});
    let list = json!({"type": "array", "maxItems": 2, "items": value});
    let map = json!({"type": "object", "maxProperties": 2, "additionalProperties": value});
    let holder = |rule: &&str| {
        let properties = json!({"a": value, "b": value, "list": list, "map": map});
        json!({"type": "object", "properties": properties, "x-kubernetes-validations": [{"rule": rule}]})
    };
    let for_each_rule = |of: &dyn Fn(&&str) -> Value| -> Value {
        INT_OR_STRING_RULES.iter().enumerate().map(|(index, rule)| (format!("r{index}x"), of(rule))).collect()
    };
    let crd = widget_crd("either.lint.test", &json!({"type": "object", "properties": for_each_rule(&holder)}));
    let (server, url) = (Server::shared(), "/apis/either.lint.test/v1/namespaces/default/widgets");
    let object = |name: &str, a: &Value, b: &Value| {
        let mut object = for_each_rule(&|_| json!({"a": a, "b": b, "list": [a], "map": {"cpu": a}}));
        (object["apiVersion"], object["kind"]) = ("either.lint.test/v1".into(), "Widget".into());
        object["metadata"] = json!({"name": name});
        object
    };

    // Old objects of both types are stored before the rules exist.
    let unchecked = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    server.install(&widget_crd("either.lint.test", &unchecked));
    let old = [("number", json!(5)), ("text", json!("5"))]
        .map(|(name, a)| (name, server.post(url, &object(name, &a, &a)).accepted()));
    server.install(&crd);
    let update = |(name, stored): &(&str, Value), a: &Value, b: &Value| {
        let mut new = object(name, a, b);
        new["metadata"] = stored["metadata"].clone();
        server.put(&format!("{url}/{name}?dryRun=All"), &new)
    };
    let values = [json!(10), json!("10")];
    server.wait_until("the rules apply", || !update(&old[0], &values[0], &values[0]).is_success());
    let mut crashes = Vec::new();
    for (old, a, b) in (0..8).map(|bits| (&old[bits & 1], &values[bits >> 1 & 1], &values[bits >> 2])) {
        let causes = update(old, a, b).body["details"]["causes"].take();
        let is_crash = |cause: &&Value| cause["message"].as_str().unwrap().contains("no such overload");
        crashes.extend(causes.as_array().unwrap().iter().filter(is_crash).map(|cause| cause["field"].clone()));
    }

    let findings = findings(&crd);
    assert!(
        findings.iter().all(|finding| finding.name == "cel-int-or-string" && !finding.is_error() && !finding.breaks())
    );
    for (index, rule) in INT_OR_STRING_RULES.iter().enumerate() {
        let path = format!("r{index}x");
        assert_eq!(findings.iter().any(|finding| finding.path == path), crashes.contains(&json!(path)), "{rule}");
    }
}

fn with_description_of(bytes: usize) -> Value {
    let big = json!({"type": "string", "description": "x".repeat(bytes) + "<"});
    widget_crd(
        "size.lint.test",
        &json!({"type": "object", "properties": {"spec": {"type": "object", "properties": {"big": big}}}}),
    )
}

#[test]
fn the_size_warning_starts_at_the_byte_where_kubectl_apply_fails() {
    let sizes: Vec<usize> = (260_000..263_000).collect();
    let first = sizes[sizes.partition_point(|bytes| findings(&with_description_of(*bytes)).is_empty())];
    let apply = |bytes| {
        let arguments = ["apply", "--dry-run=server", "--validate=false", "--filename=-"];
        Server::shared().kubectl().args(arguments).run_with_input(&with_description_of(bytes).to_string())
    };
    apply(first - 1).succeeds();
    apply(first).exits(1).says("Too long");

    let warning = &findings(&with_description_of(first))[0];
    assert!(!warning.is_error() && warning.help.as_ref().unwrap().contains("`spec.big` (255 KiB)"), "{warning:?}");
    assert!(findings(&with_description_of(1_600_000))[0].is_error());
}

#[test]
fn points_at_the_line_and_tells_findings_from_unreadable_input() {
    let project = widgets();
    let lint = || crdsmith(project.root()).args(["lint", "crds"]).run();
    lint().succeeds().says("Checked 1 CRD");

    project.edit("crds/widgets.yaml", "default: 2", "default: 0");
    lint().exits(1).says("invalid-default").says("widgets.yaml:21:62").says("greater than or equal to 1");

    project.edit("crds/widgets.yaml", "minimum: 1", "minimun: 1");
    lint().exits(1).says("widgets.yaml:21:41").says("did you mean `minimum`?");

    project.edit("crds/widgets.yaml", "  name: widgets.server.test", "  {{- include \"labels\" . }}\n  name: a");
    lint().exits(2).says("widgets.yaml:4:3").says("render it first");

    crdsmith(project.root()).args(["lint", "missing.yaml"]).run().exits(2).says("cannot read missing.yaml");
    crdsmith(project.root())
        .args(["lint", "-"])
        .run_with_input("kind: Pod")
        .exits(2)
        .says("no CustomResourceDefinition");
}

#[test]
fn a_kind_used_twice_is_a_warning_that_can_be_allowed() {
    let project = widgets();
    project.write("crds/zz.yaml", project.read("crds/widgets.yaml").replace("widgets", "gadgets"));
    let lint = || crdsmith(project.root()).args(["lint", "crds"]).run().succeeds();
    lint().says("`gadgets.server.test` is never established");
    project.write("crdsmith.toml", "[[allow]]\nname = \"name-conflict\"\n");
    lint().never_says("never established");
}

#[test]
fn a_breakage_in_rust_is_an_error_at_its_line() {
    let source = indoc::indoc! {r#"
        #[derive(kube::CustomResource, crdsmith::Api, Clone, Debug, serde::Deserialize, serde::Serialize)]
        #[kube(group = "lint.test", version = "v1", kind = "Widget")]
        #[kube(printcolumn(name = "Size", type_ = "integer", json_path = ".spec.sise"))]
        pub struct WidgetSpec {
            pub size: i32,
        }
    "#};
    let project = Project::new_crate("widgets", source);
    crdsmith(project.root()).arg("lint").run().exits(1).says("src/lib.rs:3:").says("did you mean `size`?");
}
