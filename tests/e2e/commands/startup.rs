//! Starting under the limits that shared CI machines set.

use crdsmith_tests::{Finished, Run, repository, tool};

fn lint_within(kibibytes: usize) -> Finished {
    let script = format!("ulimit -v {kibibytes} && exec \"$0\" lint \"$1\"");
    let mut shell = tool("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_crdsmith-under-test")]).arg(repository().join("generated/crds"));
    shell.env("NO_COLOR", "1").run()
}

#[test]
fn a_gigabyte_of_address_space_is_enough() {
    lint_within(1_000_000).succeeds().says("found no error");
}

#[test]
fn too_little_address_space_is_an_error_that_names_the_limit() {
    lint_within(200_000).exits(2).says("error[io]").says("ulimit -v").never_says("Usage");
}
