use crdsmith_tests::repository;

#[test]
fn the_manual_has_the_table_of_markers() {
    let (page, table) = (
        std::fs::read_to_string(repository().join("docs/reference/markers.md")).unwrap(),
        crdsmith_markers::reference(),
    );
    assert!(
        page.replace("\r\n", "\n").contains(&format!("\n{table}\n")),
        "put this table into docs/reference/markers.md:\n\n{table}"
    );
}
