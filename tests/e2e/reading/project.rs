//! A project written as one text, and what crdsmith makes of it.
//!
//! `//- path` starts a file; the text before the first is `src/lib.rs`. `deps/NAME/src/lib.rs` is a dependency, and
//! can have `deps` of its own. `//+ edition 2015`, `//+ feature NAME` and `//+ library NAME` stand for the manifest.

use std::path::Path;
use std::sync::LazyLock;

use crdsmith_generator::cargo::{Flags, Package, PackageId, Query, Target, Workspace};
use crdsmith_generator::config::Config;
use crdsmith_generator::declared::Declarations;
use crdsmith_generator::diagnostics::{Diagnostic, Diagnostics};
use crdsmith_generator::sources::Sources;
use crdsmith_generator::{lower, read, wire};
use crdsmith_tests::{Project, repository};
use serde_json::Value;

/// The repository's own packages, so that a project has the real kube and k8s-openapi.
static REAL: LazyLock<Workspace> = LazyLock::new(|| {
    let flags = Flags { offline: true, ..Flags::default() };
    Query { dirs: vec![repository().join("tests")], flags, keep_lock_file: true }.workspace().unwrap()
});

pub struct Reading {
    pub declarations: Declarations,
    pub crds: Vec<Value>,
    pub messages: Vec<Message>,
}

#[derive(Debug, PartialEq)]
pub struct Message {
    /// `level[name] message`, and then the help lines.
    pub text: String,
    pub token: String,
    /// The whole line in which the token starts.
    pub line: String,
}

pub fn read(text: &str) -> Reading {
    let project = Project::empty();
    for file in format!("\n//- src/lib.rs\n{text}").split("\n//- ").skip(1) {
        let (path, contents) = file.split_once('\n').unwrap_or((file, ""));
        project.write(path.trim(), contents.trim_end_matches('\r'));
    }
    let root = project.root().canonicalize().unwrap();
    let workspace = workspace(&root, text);
    // As on the command line, the limits on nesting count on a large stack.
    let thread = std::thread::Builder::new().stack_size(1 << 30).spawn(move || run(&workspace));
    thread.unwrap().join().unwrap_or_else(|_| panic!("the reader panicked on:\n{text:.4000}"))
}

fn workspace(root: &Path, text: &str) -> Workspace {
    let settings = |key: &str| {
        let prefix = format!("//+ {key} ");
        text.lines().filter_map(|line| Some(line.split_once(&prefix)?.1.trim().to_owned())).collect::<Vec<_>>()
    };
    let mut workspace = Workspace { root: root.to_owned(), ..REAL.clone() };
    let id = add_package(&mut workspace, "app", root);
    for library in settings("library") {
        let library_id = add_package(&mut workspace, &library, &root.join("nowhere"));
        workspace.packages[id].dependencies.insert(library, library_id);
    }
    let app = &mut workspace.packages[id];
    app.is_member = true;
    app.features.extend(settings("feature"));
    app.library.as_mut().unwrap().edition = settings("edition").first().map_or(2024, |year| year.parse().unwrap());
    app.binaries.extend(Some(target("app", root, "src/main.rs")).filter(|binary| binary.root_file.exists()));
    workspace.selected = vec![id];
    workspace
}

fn target(name: &str, dir: &Path, file: &str) -> Target {
    Target { name: name.into(), root_file: dir.join(file), edition: 2024, is_proc_macro: false }
}

fn add_package(workspace: &mut Workspace, name: &str, dir: &Path) -> PackageId {
    let mut dependencies = REAL.packages[REAL.selected[0]].dependencies.clone();
    for entry in std::fs::read_dir(dir.join("deps")).into_iter().flatten() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        dependencies.insert(name.clone(), add_package(workspace, &name, &entry.path()));
    }
    workspace.packages.push(Package {
        name: name.into(),
        version: "1.2.3".into(),
        dir: dir.to_owned(),
        library: Some(target(name, dir, "src/lib.rs")),
        dependencies,
        ..Package::default()
    });
    workspace.packages.len() - 1
}

fn run(workspace: &Workspace) -> Reading {
    let (sources, diagnostics, root) = (Sources::default(), Diagnostics::default(), &workspace.root);
    let config = match root.join("crdsmith.toml").exists() {
        true => Config::load(root, &sources, &diagnostics).unwrap(),
        false => Config::default_in(root),
    };
    let request = read::Request { workspace, config: &config, rust_output: root.join("generated/rust") };
    let declarations = read::read(&request, &sources, &diagnostics);
    let api = diagnostics.stop_on_error().map(|()| wire::to_api(&declarations, &diagnostics));
    let api = api.ok().filter(|_| !diagnostics.has_errors());
    let crds = api.map(|api| lower::crds(&api, &config.default_gates(), config.kubernetes, &diagnostics));
    Reading {
        declarations,
        crds: crds.unwrap_or_default().iter().map(|crd| crd.to_json()).collect(),
        messages: diagnostics.take().iter().map(|diagnostic| message(diagnostic, &sources)).collect(),
    }
}

fn message(diagnostic: &Diagnostic, sources: &Sources) -> Message {
    let level = format!("{:?}", diagnostic.level).to_lowercase();
    let text = format!("{level}[{}] {} {}", diagnostic.name, diagnostic.message, diagnostic.help.join(" "));
    let Some(source) = sources.get(diagnostic.origin) else {
        return Message { text, token: String::new(), line: String::new() };
    };
    let line = source.text.lines().nth(source.position(diagnostic.origin.start as usize).0 - 1).unwrap_or_default();
    Message { text, token: source.text[diagnostic.origin.bytes()].to_owned(), line: line.to_owned() }
}

impl Reading {
    /// `Kind` is a CRD's `spec`, and `Kind.` its schema, from which `a.b[].c` goes on through properties and elements.
    pub fn at(&self, path: &str) -> &Value {
        let (kind, inside) = path.split_once('.').unzip();
        let is_it = |crd: &&Value| crd["spec"]["names"]["kind"] == kind.unwrap_or(path);
        let spec = &self.crds.iter().find(is_it).unwrap_or(&Value::Null)["spec"];
        let Some(inside) = inside else { return spec };
        let steps = inside.replace("[]", ".[]");
        let root = &spec["versions"][0]["schema"]["openAPIV3Schema"];
        steps.split('.').filter(|step| !step.is_empty()).fold(root, |node, step| match step {
            "[]" => node.get("items").unwrap_or(&node["additionalProperties"]),
            name => &node["properties"][name],
        })
    }
}

/// The kind `K`, whose spec has these fields.
pub fn kind_with(fields: &str) -> String {
    format!(
        "#[derive(CustomResource, Deserialize)]\n#[kube(group = \"test.io\", version = \"v1\", kind = \"K\")]\n\
         pub struct Spec {{ {fields} }}\n"
    )
}
