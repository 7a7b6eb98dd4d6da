use std::collections::BTreeSet;

use crdsmith_tests::repository;

use super::page::Page;

#[test]
fn every_link_resolves() {
    let mut dead = Vec::new();
    for page in Page::all() {
        for link in page.links() {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let has_anchor =
                || anchor.is_empty() || Page::read(&target).anchors().iter().any(|heading| heading == anchor);
            if !(repository().join(&target).exists() && has_anchor()) {
                dead.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert!(dead.is_empty(), "{dead:#?}");
}

#[test]
fn the_readme_and_the_index_list_every_page() {
    for index in [Page::read("README.md"), Page::read("docs/README.md")] {
        let listed: BTreeSet<_> = index.links().map(|link| index.path.with_file_name(link)).collect();
        for Page { path, .. } in Page::all().into_iter().filter(|page| !page.path.ends_with("README.md")) {
            assert!(listed.contains(&path), "{} leaves out {}", index.path.display(), path.display());
        }
    }
}
