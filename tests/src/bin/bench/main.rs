//! `make bench`: each benchmark measures crdsmith beside an alternative, in one run, and prints rows of a table.

mod example_crates;
mod generate;
mod limits;
mod measure;
mod provider;
mod validate;

/// The arguments pick benchmarks by name.
const BENCHMARKS: &[(&str, fn())] = &[
    ("kube-derive", generate::against_kube_derive),
    ("controller-gen", generate::against_controller_gen),
    ("parsing", generate::against_parsing),
    ("many-kinds", generate::many_kinds),
    ("derive", generate::derive_cost),
    ("limits", limits::run),
    ("validate", validate::run),
    ("provider", provider::against_kubernetes_manifest),
];

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    for name in &chosen {
        assert!(BENCHMARKS.iter().any(|(known, _)| known == name), "there is no benchmark `{name}`");
    }
    for (name, run) in
        BENCHMARKS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|wanted| wanted == name))
    {
        println!("## {name}\n");
        run();
    }
}

/// The release build of `crdsmith`, which `make bench` puts beside this program.
pub fn crdsmith() -> std::process::Command {
    crdsmith_tests::tool(std::env::current_exe().unwrap().with_file_name("crdsmith").to_str().unwrap())
}
