//! Judges the crates of a repository.

use std::collections::BTreeSet;
use std::path::Path;

use walkdir::WalkDir;

use super::cycles::{SiblingGraph, siblings_holding};
use super::layers::{self, COMPAT};
use super::resolve::{Destination, Resolved, resolve};
use super::source::{Mention, Modules, Segments, read_crate};

const LAYERED_CRATE: &str = "generator/src/lib.rs";
pub const EXCEPTIONS: &str = "tests/e2e/layout/recursive-modules.txt";

/// Returns a message for each thing that is wrong with the modules of the repository.
pub fn faults(repository: &Path) -> Vec<String> {
    let mut exceptions = read_exceptions(repository);
    let mut faults = Vec::new();
    for root in crate_roots(repository) {
        let modules = read_crate(&repository.join(&root));
        let graph = check_uses(repository, &modules, root == LAYERED_CRATE, &mut faults);
        for cycle in graph.cycles() {
            let parent = cycle.first().unwrap().split_last().unwrap().1;
            let folder = Path::new(&root).with_file_name(parent.join("/")).components().as_path().to_owned();
            let members: Vec<_> = cycle.iter().map(|module| module.last().unwrap().as_str()).collect();
            let name = format!("{}: {}", folder.display(), members.join(" "));
            let is_folder =
                |module| modules.values().any(|other| other.file.starts_with(repository.join(&folder).join(module)));
            let may_be_excepted = !parent.is_empty() && !members.iter().any(is_folder);
            if !(may_be_excepted && exceptions.remove(&name)) {
                faults.push(format!("module cycle in {name}{}", graph.describe(&cycle)));
            }
        }
    }
    for stale in exceptions {
        faults.push(format!("{EXCEPTIONS} lists `{stale}`, which is not a cycle among the files of one folder"));
    }
    faults
}

/// Finds the library and the binaries of each package, by their paths in the repository.
pub fn crate_roots(repository: &Path) -> Vec<String> {
    let mut roots = Vec::new();
    for package in WalkDir::new(repository).min_depth(1).max_depth(1).sort_by_file_name() {
        let package = package.unwrap().into_path();
        if !package.join("Cargo.toml").exists() {
            continue;
        }
        for file in WalkDir::new(package.join("src")).sort_by_file_name() {
            let file = file.unwrap().into_path();
            let path = file.strip_prefix(repository).unwrap().to_str().unwrap();
            match path.split('/').collect::<Vec<_>>()[2..] {
                ["lib.rs" | "main.rs"] | ["bin", _, "main.rs"] => roots.push(path.to_owned()),
                ["bin", name] if name.ends_with(".rs") => roots.push(path.to_owned()),
                _ => {}
            }
        }
    }
    roots
}

fn read_exceptions(repository: &Path) -> BTreeSet<String> {
    let text = std::fs::read_to_string(repository.join(EXCEPTIONS)).unwrap_or_default();
    let mut exceptions = BTreeSet::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (cycle, _reason) = line.split_once(" # ").unwrap_or_else(|| panic!("{EXCEPTIONS}: `{line}` has no reason"));
        exceptions.insert(cycle.to_owned());
    }
    exceptions
}

/// Reports the uses that are wrong by themselves, once for each module and reason. Returns the others as a graph.
fn check_uses(repository: &Path, modules: &Modules, is_layered: bool, faults: &mut Vec<String>) -> SiblingGraph {
    let mut graph = SiblingGraph::default();
    for (user, module) in modules {
        let file = module.file.strip_prefix(repository).unwrap();
        if is_layered && user.len() == 1 && !layers::is_listed(&user[0]) {
            faults.push(format!("{}: the module `{}` is not in the table of layers", file.display(), user[0]));
        }
        // Generated Rust implements traits for a crate's types, and those types may name what it declares.
        if file.iter().any(|folder| folder == "generated") {
            continue;
        }
        let (mut seen, mut reasons) = (BTreeSet::new(), BTreeSet::new());
        for mention in &module.mentions {
            let is_variable = matches!(&mention.path[..], [ident] if module.variables.contains(ident));
            if is_variable || !seen.insert((&mention.path, mention.is_hidden_alias)) {
                continue;
            }
            let location = format!("{}:{} (`{}`)", file.display(), mention.line, mention.path.join("::"));
            match used_sibling(user, mention, &resolve(modules, user, &mention.path), is_layered) {
                Ok(Some((user, used))) => graph.add(user, used, &location),
                Err(reason) if reasons.insert(reason.clone()) => faults.push(format!("{location}: {reason}")),
                Ok(None) | Err(_) => {}
            }
        }
    }
    graph
}

type SiblingUse<'a> = (&'a [String], &'a [String]);

/// Returns the two siblings that a path connects, if it does, or the reason why the path is not allowed.
fn used_sibling<'a>(
    user: &'a Segments,
    mention: &Mention,
    resolved: &'a Resolved,
    is_layered: bool,
) -> Result<Option<SiblingUse<'a>>, String> {
    let is_compat = |module: &Segments| module.first().is_some_and(|top| top == COMPAT);
    if !is_compat(user) && resolved.route.iter().any(is_compat) {
        // A hidden alias is what keeps an old path alive inside a module that still exists.
        return if mention.is_hidden_alias { Ok(None) } else { Err("this old path is only for other programs".into()) };
    }
    match &resolved.destination {
        Destination::Unknown => return Err("cannot tell which module defines this; re-export it by name".into()),
        Destination::External(path) if is_layered && path[0] == "syn" => {
            if !layers::may_use_syn(user, path.get(1).map_or("", String::as_str)) {
                return Err("only `input` parses Rust".into());
            }
        }
        Destination::External(_) | Destination::Module(_) | Destination::Item => {}
    }
    // Where the path leads from the first sibling on is that sibling's own use.
    match resolved.route.iter().find_map(|module| siblings_holding(user, module)) {
        Some(([user], [used])) if is_layered && layers::is_listed(user) && !layers::may_use(user, used) => {
            Err(format!("`{user}` may not use `{used}`"))
        }
        Some((user, used)) if is_layered && layers::uses_a_later_form(user, used) => {
            Err(format!("`{}` may not use `{}`", user.join("::"), used.join("::")))
        }
        siblings => Ok(siblings),
    }
}
