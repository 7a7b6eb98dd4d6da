use crdsmith_tests::Project;

use super::{WIDGET_CRD, add_field, generated_widget, kind, run};

#[test]
fn a_new_field_in_an_example_is_drift_in_all_four_outputs() {
    let project = Project::examples();
    project.copy("generated", "generated");
    run(&project, "generate").succeeds().says("Wrote 0 files");

    let field = "pub struct Resources {\n    /// Accelerators.\n    pub gpu_count: Option<i32>,";
    project.edit("src/redis.rs", "pub struct Resources {", field);
    run(&project, "check")
        .exits(1)
        .says("generated/crds/apps.example.com_redises.yaml is stale")
        .says("gpu_count:\n+")
        .says("run `crdsmith generate`");

    run(&project, "generate").succeeds().says("apps.example.com/v1alpha1 Redis");
    for output in ["crds", "docs", "rust", "terraform"] {
        let files = project.files(&format!("generated/{output}"));
        assert!(files.values().any(|text| String::from_utf8_lossy(text).contains("gpu_count")), "{output}");
    }
    run(&project, "check").succeeds();
}

#[test]
fn check_lists_every_difference_and_writes_nothing() {
    let project = generated_widget();
    project.write("src/lib.rs", kind("Widget") + &kind("Gadget"));
    run(&project, "generate").succeeds();
    project.write("src/lib.rs", kind("Widget") + &kind("Sprocket"));
    add_field(&project);

    let before = project.files("");
    run(&project, "check")
        .exits(1)
        .says("acme.io_widgets.yaml is stale")
        .says("acme.io_sprockets.yaml is missing")
        .says("acme.io_gadgets.yaml is orphaned");
    assert_eq!(project.files(""), before);
}

#[test]
fn check_names_the_command_that_mends_what_it_looked_at() {
    let project = Project::new_crate("widgets", &kind("Widget"));
    run(&project, "generate --only docs").succeeds();
    run(&project, "check . --out it's --only crds").exits(1).says(r#"crdsmith generate . --out "it's" --only crds"#);
    assert!(!project.path("it's").exists());
}

#[test]
fn generate_removes_its_orphans_and_spares_the_users_files() {
    let project = Project::new_crate(
        "widgets",
        &kind("Widget").replace("pub size: i32", "#[crd(gate = \"Sizes\")] pub size: Option<i32>"),
    );
    project.write("crdsmith.toml", "[feature-sets]\nGone = ['Sizes']");
    run(&project, "generate").succeeds();
    assert!(project.path("generated/crds-Gone").exists());
    let own = ["crds/kustomization.yaml", "docs/notes.md", "rust/mod.rs", "terraform/internal/provider/extra.go"];
    for name in own {
        project.write(&format!("generated/{name}"), "mine\n");
    }
    project.write("generated/crds/overlay/copy.yaml", project.read(WIDGET_CRD));
    project.write("src/lib.rs", kind("Gadget")).write("crdsmith.toml", "");

    run(&project, "generate").succeeds().says("Removed generated/crds/acme.io_widgets.yaml");
    let left = project.files("generated");
    let fresh = Project::new_crate("widgets", &kind("Gadget"));
    run(&fresh, "generate").succeeds();
    assert_eq!(left.len(), fresh.files("generated").len() + own.len() + 1, "{:#?}", left.keys());
    assert!(own.iter().all(|name| left[*name] == b"mine\n") && left.contains_key("crds/overlay/copy.yaml"));
    assert!(!project.path("generated/crds-Gone").exists());
    run(&project, "check").succeeds();
}

#[test]
fn only_leaves_the_other_outputs_alone_even_in_a_shared_folder() {
    let project = Project::new_crate("widgets", &kind("Widget"));
    project.write("crdsmith.toml", "[crds]\ndir = 'api'\n[docs]\ndir = 'api'\n[terraform]\ndir = 'api/provider'\n");
    run(&project, "generate").succeeds();
    let before = project.files("");
    for output in ["crds", "docs", "rust", "terraform"] {
        run(&project, &format!("generate --only {output}")).succeeds();
        assert_eq!(project.files(""), before, "{output}");
    }
}

#[test]
fn a_file_of_the_users_is_overwritten_only_by_force() {
    let project = generated_widget();
    project.write(WIDGET_CRD, "kind: Mine\n");
    add_field(&project);
    let before = project.files("");

    run(&project, "check").exits(1).says("crdsmith generate --force");
    run(&project, "generate").exits(2).says("crdsmith did not write it");
    assert_eq!(project.files(""), before);

    run(&project, "generate --force").succeeds();
    assert!(project.read(WIDGET_CRD).contains("colour"));
}

#[test]
fn crlf_in_a_checkout_is_no_drift() {
    let project = generated_widget();
    for (name, text) in project.files("") {
        project.write(&name, String::from_utf8(text).unwrap().replace('\n', "\r\n"));
    }
    run(&project, "check").succeeds();
}

#[test]
fn a_raised_go_dependency_is_no_drift() {
    let project = generated_widget();
    project.append("generated/terraform/go.mod", "\nrequire example.com/extra v1.0.0\n");
    run(&project, "check").succeeds();
}

#[test]
fn a_go_module_that_no_longer_fits_the_import_path_is_an_error() {
    let project = generated_widget();
    project.write("crdsmith.toml", "[terraform]\nimport-path = 'acme.io/provider'");
    run(&project, "generate").exits(2).says("generated/terraform/go.mod must say `module acme.io/provider`");
    project.edit("generated/terraform/go.mod", "module terraform-provider-widgets", "module  acme.io/provider // ours");
    run(&project, "generate").succeeds();
}

#[test]
fn an_error_in_the_source_leaves_the_old_output_whole() {
    let project = generated_widget();
    let before = project.files("generated");
    for broken in [kind("Widget").replace("i32", "Missing"), kind("Widget").replace("acme.io", "nodot"), String::new()]
    {
        project.write("src/lib.rs", broken);
        run(&project, "generate").exits(2);
        run(&project, "check").exits(2);
        assert_eq!(project.files("generated"), before);
    }
}

#[test]
fn a_file_that_does_not_lex_never_costs_the_kinds_in_the_modules_below_it() {
    let project = Project::new_crate("widgets", &(kind("Widget") + "mod more; mod unrelated;"));
    project.write("src/more/mod.rs", "mod gadget;").write("src/more/gadget.rs", kind("Gadget"));
    project.write("src/unrelated.rs", "mod tests {} fn unfinished( {");
    run(&project, "generate").succeeds().says("warning[rust-syntax]").says("v1 Gadget");

    let before = project.files("generated");
    project.append("src/more/mod.rs", "fn unfinished( {");
    run(&project, "generate").exits(2).says("error[rust-syntax]");
    assert_eq!(project.files("generated"), before);
}

#[test]
fn the_output_is_the_same_from_any_folder() {
    let (here, there) = (generated_widget(), Project::empty());
    run(&there, &format!("generate {} --out deep/down", here.path("Cargo.toml").display())).succeeds();
    assert_eq!(there.files("deep/down"), here.files("generated"));
    crdsmith_tests::Run::run(crate::crdsmith(here.path("src")).arg("check")).succeeds();
}

#[test]
fn a_mirror_that_no_kind_holds_is_checked_and_gets_code() {
    let mirror = "#[derive(crdsmith::Api)] #[crd(mirrors(WidgetSpec))] pub struct Snapshot { pub size: i32 }";
    let project = Project::new_crate("widgets", &(kind("Widget") + &kind("Gadget") + mirror));
    run(&project, "generate --only rust").succeeds();
    assert!(project.read("generated/rust/widgets.rs").contains("Mirror<WidgetSpec> for Snapshot"));

    add_field(&project);
    run(&project, "generate --only rust").exits(2).says("has no field `colour`");
    project.write("crdsmith.toml", "kinds = ['Gadget']");
    run(&project, "generate --only rust").succeeds();
}
