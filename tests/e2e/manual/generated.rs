//! The parts of the manual that are generated from the source. `SNAPSHOTS=overwrite` rewrites them.

use crdsmith_tests::{Project, Run, repository};
use snapbox::data::DataFormat;
use snapbox::{Data, IntoData, assert_data_eq};

use super::config_reference;
use crate::crdsmith;

const TABLE_START: &str = "<!-- Generated from the marker table. Do not edit. -->\n";
const TABLE_END: &str = "<!-- End of the generated table. -->\n";

#[test]
fn the_schema_of_the_settings_is_current() {
    assert_current("docs/crdsmith.schema.json", &config_schema());
}

#[test]
fn the_reference_of_the_settings_is_current() {
    let schema = serde_json::from_str(&config_schema()).unwrap();
    assert_current("docs/reference/configuration.md", &config_reference::render(&schema));
}

#[test]
fn the_table_of_markers_is_current() {
    let path = "docs/reference/markers.md";
    let page = read(path);
    let (before, rest) = page.split_once(TABLE_START).expect("the comment before the table");
    let (_, after) = rest.split_once(TABLE_END).expect("the comment after the table");
    let table = crdsmith_markers::reference();
    assert_current(path, &format!("{before}{TABLE_START}\n{table}\n{TABLE_END}{after}"));
}

fn config_schema() -> String {
    crdsmith(Project::empty().root()).arg("config-schema").run().succeeds().stdout
}

fn read(path: &str) -> String {
    std::fs::read_to_string(repository().join(path)).unwrap().replace("\r\n", "\n")
}

#[track_caller]
fn assert_current(path: &str, text: &str) {
    // Without `raw`, snapbox takes `[..]` for a wildcard and turns backslashes into slashes.
    let committed = Data::read_from(&repository().join(path), Some(DataFormat::Text)).raw();
    assert_data_eq!(text.raw(), committed);
}
