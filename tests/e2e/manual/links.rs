use std::collections::BTreeSet;
use std::path::PathBuf;

use crdsmith_tests::repository;

use super::page::Page;

#[test]
fn every_link_resolves() {
    let mut dead = Vec::new();
    for page in Page::all() {
        for link in page.links() {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let has_anchor = || anchor.is_empty() || Page::read(&target).anchors().iter().any(|it| it == anchor);
            if !(repository().join(&target).exists() && has_anchor()) {
                dead.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert!(dead.is_empty(), "{dead:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let readme = Page::read("README.md");
    let listed: BTreeSet<PathBuf> = readme.links().map(PathBuf::from).collect();
    for Page { path, .. } in Page::all() {
        assert!(path == readme.path || listed.contains(&path), "the README leaves out {}", path.display());
    }
}
