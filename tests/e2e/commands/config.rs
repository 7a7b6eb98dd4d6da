use crdsmith_tests::{Project, Run};

use super::{WIDGET_CRD, generated_widget, kind, run};

fn two_groups() -> Project {
    Project::new_crate("widgets", &(kind("Widget") + &kind("Copied").replace("acme.io", "theirs.io")))
}

#[test]
fn a_mistake_is_shown_at_its_place() {
    let project = Project::new_crate("widgets", &kind("Widget"));
    for (config, place, way_out) in [
        ("[crds]\nconvention = true", "crdsmith.toml:2:1", "did you mean `conventions`?"),
        ("outputs = ['crd']", "crdsmith.toml:1:12", "did you mean `crds`?"),
        ("kubernetes = 1.30", "crdsmith.toml:1:14", "in quotes: \"1.30\""),
        ("conventions = true", "crdsmith.toml:1:1", "belongs under `[crds]`"),
        ("outputs = 'crds'", "crdsmith.toml:1:11", "write `['crds']`"),
        ("crd-command = 'cargo run'", "crdsmith.toml:1:15", "each word by itself"),
        ("[crds.destinations]\ndir = 'a'", "crdsmith.toml:1:1", "write `[[crds.destinations]]`"),
        ("[[diff.accept]]\nrule = 'field-remved'", "crdsmith.toml:2:8", "unknown value `field-remved`"),
        ("[crds]\ndir = '~/crds'", "crdsmith.toml:2:7", "home folder"),
        ("[crds.labels]\nteam = 'not a label'", "crdsmith.toml:1:1", "a valid label"),
        ("packages = ['gadgets']", "crdsmith.toml:1:13", "its members are `widgets`"),
        ("features = ['nope']", "crdsmith.toml:1:13", "nope"),
        ("kubernetes = 'latest'", "crdsmith.toml:1:14", "\"1.34\""),
        ("groups = ['acme.oi']", "crdsmith.toml:1:11", "did you mean `acme.io`?"),
        ("exclude-kinds = ['Widgit']", "crdsmith.toml:1:18", "did you mean `Widget`?"),
        ("[crds]\ngroups = ['acme.io']", "crdsmith.toml:2:1", "above the first table"),
        ("out = 'a", "crdsmith.toml:1:", "string"),
    ] {
        project.write("crdsmith.toml", config);
        run(&project, "generate").exits(2).says(place).says(way_out);
    }
}

#[test]
fn another_version_is_named_before_its_keys() {
    let project = Project::empty();
    for config in ["required-version = '9.1'", "a-later-key = 1\nrequired-version = '9.1'"] {
        project.write("crdsmith.toml", config);
        run(&project, "check").exits(2).says("needs crdsmith ^9.1").never_says("unknown key");
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let project = Project::new_crate("widgets", &kind("Widget"));
    project.write("crdsmith.toml", "\u{feff}outputs = ['crds']\r\n[crds]\r\ndir = 'deploy'\r\n");
    run(&project, "generate").succeeds().says("Wrote 1 file in deploy;");
    assert_eq!(project.read("deploy/acme.io_widgets.yaml"), generated_widget().read(WIDGET_CRD));
}

#[test]
fn several_groups_get_a_warning_with_the_line_that_picks_one() {
    let project = two_groups();
    run(&project, "generate").succeeds().says(r#"groups = ["acme.io", "theirs.io"]"#);

    project.write("crdsmith.toml", r#"groups = ["acme.io"]"#);
    project.write(
        "src/lib.rs",
        kind("Widget") + &kind("Copied").replace("acme.io", "theirs.io").replace("i32", "Missing"),
    );
    run(&project, "generate").succeeds().never_says("warning");
    assert!(project.files("generated/crds").keys().eq(["acme.io_widgets.yaml"]));
}

#[test]
fn the_settings_can_choose_the_stored_version() {
    let newer = kind("Widget").replace("v1", "v2");
    let project = Project::new_crate("widgets", &format!("{}pub mod v2 {{ {newer} }}", kind("Widget")));
    run(&project, "generate").exits(2).says("storage-versions");
    project.write("crdsmith.toml", "[storage-versions]\nWidget = 'v3'");
    run(&project, "generate").exits(2).says("crdsmith.toml:2:10");

    project.write("crdsmith.toml", "[storage-versions]\nWidget = 'v1'");
    run(&project, "generate --only crds").succeeds();
    let crd = crdsmith_tests::yaml(&project.read(WIDGET_CRD));
    let stored = crd["spec"]["versions"].as_array().unwrap().iter().filter(|version| version["storage"] == true);
    assert_eq!(stored.map(|version| &version["name"]).collect::<Vec<_>>(), ["v1"]);
}

#[test]
fn what_the_server_breaks_on_is_an_error_until_it_is_allowed() {
    let column = r#"printcolumn(name = "Gone", type_ = "string", json_path = ".spec.gone")"#;
    let project = Project::new_crate("widgets", &kind("Widget").replace("namespaced", column));
    run(&project, "generate").exits(2).says(r#"`[[allow]]` with `name = "column-path"`"#);
    project.write("crdsmith.toml", "[[allow]]\nname = 'column-path'\nkind = 'Widget'\npath = 'spec.gone'");
    run(&project, "generate --only crds").succeeds();
}

#[test]
fn a_warning_can_be_allowed() {
    let project = two_groups();
    project.write("crdsmith.toml", "[[allow]]\nname = 'several-groups'\n");
    run(&project, "generate").succeeds().never_says("warning");
}

#[test]
fn conventions_are_off_until_chosen_and_a_note_says_what_they_add() {
    let fields = "pub tags: std::collections::BTreeSet<String>,
        pub ports: Vec<k8s_openapi::api::core::v1::ContainerPort>,
        pub conditions: Vec<k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition>,
        pub template: k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta,";
    let project = Project::new_crate("widgets", &kind("Widget").replace("pub size: i32,", fields));
    let spec = || {
        let crd = crdsmith_tests::yaml(&project.read(WIDGET_CRD));
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"].clone()
    };
    let conventional = [
        ("/tags/x-kubernetes-list-type", serde_json::json!("set")),
        ("/ports/items/properties/protocol/default", "TCP".into()),
        ("/ports/items/properties/protocol/enum", ["SCTP", "TCP", "UDP", ""].as_slice().into()),
        ("/conditions/x-kubernetes-list-map-keys", ["type"].as_slice().into()),
        ("/conditions/items/properties/reason/maxLength", 1024.into()),
    ];

    run(&project, "generate --only crds").succeeds().says("would add list and map types, enums of core types");
    assert!(conventional.iter().all(|(pointer, _)| spec().pointer(pointer).is_none()));
    assert!(spec().pointer("/template/properties/uid").is_some());

    project.write("crdsmith.toml", "[crds]\nconventions = true");
    run(&project, "generate --only crds").succeeds().never_says("would add");
    conventional.iter().for_each(|(pointer, value)| assert_eq!(spec().pointer(pointer), Some(value), "{pointer}"));
    assert_eq!(spec()["template"]["properties"].as_object().unwrap().len(), 5);

    project.write("crdsmith.toml", "[crds]\nconventions = false");
    run(&project, "generate --only crds").succeeds().never_says("would add");
    run(&generated_widget(), "generate").succeeds().never_says("would add");
}

#[test]
fn kinds_come_from_files_and_from_a_command_without_cargo() {
    let crd = generated_widget().read(WIDGET_CRD);
    for config in ["crd-files = ['.']", "crd-command = ['cat', 'input/widget.yaml']"] {
        let project = Project::empty();
        project.write("input/widget.yaml", &crd).write("crdsmith.toml", config);
        let without_cargo = |command| crate::crdsmith(project.root()).env("CARGO", "none").arg(command).run();
        without_cargo("generate").succeeds().says("acme.io/v1 Widget");
        without_cargo("check").succeeds();
        assert_eq!(project.read(WIDGET_CRD), crd);
    }
}

#[test]
fn a_command_that_fails_is_shown_at_its_line() {
    let project = Project::empty();
    project.write("crdsmith.toml", "crd-command = ['false']");
    run(&project, "generate").exits(2).says("`false` failed").says("crdsmith.toml:1:15");
}

#[test]
fn init_writes_settings_that_work_and_overwrites_none() {
    let project = Project::new_crate("widgets", &kind("Widget"));
    crate::crdsmith(project.path("src")).arg("init").run().succeeds().says("crdsmith check --format github");
    assert!(project.read("crdsmith.toml").contains("\nconventions = true"));
    run(&project, "generate").succeeds();
    run(&project, "init").exits(2).says("--force");

    project.write("deploy/crd.yaml", project.read(WIDGET_CRD).split_once('\n').unwrap().1);
    run(&project, "init --force").succeeds().says("deploy/crd.yaml");
    assert!(project.read("crdsmith.toml").contains("\nconventions = false"));
}

#[test]
fn every_key_that_init_suggests_exists() {
    let project = Project::empty();
    run(&project, "init").succeeds();
    let suggestion = regex::Regex::new(r"(?m)^# ([a-z-]+ = )").unwrap();
    project.write("crdsmith.toml", &*suggestion.replace_all(&project.read("crdsmith.toml"), "$1"));
    run(&project, "generate").exits(2).says("config/crd").never_says("error[config]");
}
