//! Asks cargo for the packages of a workspace, and for the features of a real build.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, TargetKind};

use super::command::{cargo, output, workspace_root};
use super::target::TRIPLE;
use super::{Package, PackageId, Query, Target, Workspace};
use crate::diagnostics::{Code, Diagnostic};
use crate::model::words::listed;
use crate::paths::shown;

pub(super) struct Resolved {
    pub workspace: Workspace,
    pub target_dir: PathBuf,
    /// The folders of packages that can change without a change to `Cargo.lock`.
    pub local_dirs: Vec<PathBuf>,
}

pub(super) fn resolve(query: &Query) -> Result<Resolved, Diagnostic> {
    let metadata = metadata(query)?;
    let root = PathBuf::from(&metadata.workspace_root);
    let mut packages = packages(&metadata);
    let selected = select(query, &root, &packages)?;
    narrow_features(query, &selected, &mut packages)?;
    let local = metadata.packages.iter().zip(&packages).filter(|(package, _)| package.source.is_none());
    Ok(Resolved {
        local_dirs: local.map(|(_, package)| package.dir.clone()).collect(),
        target_dir: metadata.target_directory.into(),
        workspace: Workspace { root, packages, selected },
    })
}

fn metadata(query: &Query) -> Result<Metadata, Diagnostic> {
    let mut command = cargo(query.dir());
    command.args(["metadata", "--format-version", "1", "--filter-platform", TRIPLE]);
    command.args(arguments(query));
    let protects_lock_file = query.keep_lock_file
        && !(query.flags.locked || query.flags.frozen)
        && workspace_root(query.dir())?.join("Cargo.lock").exists();
    if protects_lock_file {
        command.arg("--locked");
    }
    let json = output(&mut command).map_err(|error| {
        if protects_lock_file && error.message.contains("--locked") {
            Diagnostic::of(Code::StaleLockFile, "Cargo.lock is out of date, and this command never changes it")
                .help("run `crdsmith generate` or any cargo build, and commit Cargo.lock")
        } else {
            error
        }
    })?;
    MetadataCommand::parse(json).map_err(|error| Diagnostic::of(Code::Cargo, error.to_string()))
}

fn arguments(query: &Query) -> Vec<&str> {
    let flags = &query.flags;
    let switches = [
        (flags.all_features, "--all-features"),
        (flags.no_default_features, "--no-default-features"),
        (flags.locked, "--locked"),
        (flags.offline, "--offline"),
        (flags.frozen, "--frozen"),
    ];
    let features = flags.features.iter().flat_map(|features| ["--features", features]);
    switches.into_iter().filter_map(|(on, switch)| on.then_some(switch)).chain(features).collect()
}

fn packages(metadata: &Metadata) -> Vec<Package> {
    let ids: HashMap<_, PackageId> = metadata.packages.iter().map(|package| &package.id).zip(0..).collect();
    let mut packages: Vec<Package> =
        metadata.packages.iter().map(|package| unresolved_package(package, metadata)).collect();
    for node in metadata.resolve.iter().flat_map(|resolve| &resolve.nodes) {
        let Some(&id) = ids.get(&node.id) else { continue };
        let normal = node
            .deps
            .iter()
            .filter(|dependency| dependency.dep_kinds.iter().any(|info| info.kind == DependencyKind::Normal));
        packages[id].dependencies =
            normal.filter_map(|dependency| Some((dependency.name.clone(), *ids.get(&dependency.pkg)?))).collect();
        packages[id].features = node.features.iter().map(ToString::to_string).collect();
    }
    packages
}

fn unresolved_package(package: &cargo_metadata::Package, metadata: &Metadata) -> Package {
    use TargetKind::{CDyLib, DyLib, Lib, ProcMacro, RLib, StaticLib};
    let is_library = |kind: &TargetKind| matches!(kind, Lib | RLib | DyLib | CDyLib | StaticLib | ProcMacro);
    let target = |target: &cargo_metadata::Target| Target {
        name: target.name.replace('-', "_"),
        root_file: target.src_path.clone().into(),
        edition: target.edition.as_str().parse().unwrap_or(u16::MAX),
        is_proc_macro: target.is_proc_macro(),
    };
    Package {
        name: package.name.to_string(),
        version: package.version.to_string(),
        dir: package.manifest_path.parent().map(PathBuf::from).unwrap_or_default(),
        is_member: metadata.workspace_members.contains(&package.id),
        library: package.targets.iter().find(|target| target.kind.iter().any(is_library)).map(target),
        binaries: package.targets.iter().filter(|target| target.is_bin()).map(target).collect(),
        features: BTreeSet::new(),
        dependencies: BTreeMap::new(),
    }
}

/// Returns the packages that `-p` names, or else those in the query's folders. The workspace's root stands for all members.
fn select(query: &Query, root: &Path, packages: &[Package]) -> Result<Vec<PackageId>, Diagnostic> {
    let members = || (0..packages.len()).filter(|&id| packages[id].is_member);
    let mut selected = Vec::new();
    for name in &query.flags.packages {
        selected.extend(named(name, packages)?);
    }
    for dir in query.dirs.iter().filter(|_| query.flags.packages.is_empty()) {
        if dir == root {
            selected.extend(members());
        } else {
            selected.push(members().find(|&id| packages[id].dir == *dir).ok_or_else(|| {
                Diagnostic::of(Code::Usage, format!("{} is not in the workspace of {}", shown(dir), shown(root)))
                    .help("run crdsmith once for each workspace")
            })?);
        }
    }
    selected.sort_by_key(|&id| (&packages[id].name, id));
    selected.dedup();
    Ok(selected)
}

/// Finds packages as cargo's `-p` does, by a name, `name@version`, or a pattern for members.
fn named(spec: &str, packages: &[Package]) -> Result<Vec<PackageId>, Diagnostic> {
    let matching = |test: &dyn Fn(&Package) -> bool| (0..packages.len()).filter(|&id| test(&packages[id])).collect();
    let pattern = glob::Pattern::new(spec).unwrap_or_default();
    let mut found: Vec<PackageId> = matching(&|package| package.is_member && pattern.matches(&package.name));
    if found.is_empty() {
        found = matching(&|package| package.name == spec || format!("{}@{}", package.name, package.version) == spec);
    }
    if found.is_empty() {
        let members = packages.iter().filter(|package| package.is_member).map(|package| package.name.as_str());
        let error = Diagnostic::of(Code::UnknownPackage, format!("the workspace has no package `{spec}`"));
        let help = format!("its members are {}", listed(&Vec::from_iter(members.clone()), usize::MAX));
        return Err(error.suggest(spec, members).help(help));
    }
    Ok(found)
}

/// `cargo metadata` joins the features of all members and of their tests; `cargo tree` knows those of a real build.
fn narrow_features(query: &Query, selected: &[PackageId], packages: &mut [Package]) -> Result<(), Diagnostic> {
    if selected.iter().any(|&id| !packages[id].is_member) {
        // Cargo takes no feature flags for such a package: it has what the members give it.
        return Ok(());
    }
    let mut command = cargo(query.dir());
    command.args(["tree", "--edges", "normal,no-proc-macro", "--prefix", "none", "--format", "{p}|{f}"]);
    command.args(["--target", TRIPLE]);
    for &id in selected {
        command.args(["--package", &format!("{}@{}", packages[id].name, packages[id].version)]);
    }
    let tree = output(command.args(arguments(query)))?;

    let mut built: HashMap<(&str, &str), BTreeSet<&str>> = HashMap::new();
    for (package, features) in tree.lines().filter_map(|line| line.trim_end_matches(" (*)").rsplit_once('|')) {
        if let [name, version, ..] = package.split(' ').collect::<Vec<_>>()[..] {
            built.entry((name, version.trim_start_matches('v'))).or_default().extend(features.split(','));
        }
    }
    // A library must leave k8s-openapi's version feature to its tests and its users.
    for package in packages.iter_mut().filter(|package| package.name != "k8s-openapi") {
        if let Some(features) = built.get(&(package.name.as_str(), package.version.as_str())) {
            package.features.retain(|feature| features.contains(feature.as_str()));
        }
    }
    Ok(())
}
