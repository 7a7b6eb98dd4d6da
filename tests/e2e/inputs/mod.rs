//! Files and folders as people have them, and which files a run may remove.

mod folders;
mod removal;
mod repositories;

use crdsmith_tests::{Finished, Project, Run, yaml};

use crate::crds::crd;
use crate::crdsmith;

fn run(project: &Project, arguments: &str) -> Finished {
    crdsmith(project.root()).args(arguments.split(' ')).run()
}

/// The CRD of `Kind.group`, as JSON.
fn crd_of(selector: &str) -> String {
    let (kind, group) = selector.split_once('.').unwrap();
    format!("{:#}", crd(group, kind, yaml("{type: object, properties: {größe: {type: integer}}}")))
}

/// A folder that has the CRD of each kind in `in/`.
fn with_kinds(selectors: &[&str]) -> Project {
    let project = Project::empty();
    for selector in selectors {
        project.write(&format!("in/{selector}.json"), crd_of(selector));
    }
    project
}
