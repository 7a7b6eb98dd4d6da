//! The check, run on small crates with known faults.

use crdsmith_tests::Project;

use super::rules::{EXCEPTIONS, faults};

fn package(name: &str, lib: &str) -> Project {
    let project = Project::empty();
    project.write(&format!("{name}/Cargo.toml"), "").write(&format!("{name}/src/lib.rs"), lib);
    project
}

#[track_caller]
fn assert_faults(project: &Project, expected: &[&str]) {
    let faults = faults(project.root());
    let matches = faults.len() == expected.len() && faults.iter().zip(expected).all(|(all, part)| all.contains(part));
    assert!(matches, "expected {expected:?}, found {faults:#?}");
}

/// `b` uses `a`, and `a` holds `code`.
fn siblings(code: &str) -> Project {
    let lib = format!(
        "mod outer {{
            pub use b::{{B, B as Renamed}};
            pub use b::globbed::*;
            pub struct Own;
            mod a {{ pub struct A; {code} }}
            mod b {{
                pub struct B(super::a::A);
                pub mod globbed {{ pub fn make() {{}} }}
                #[macro_export] macro_rules! exported {{ () => {{}} }}
            }}
        }}"
    );
    package("small", &lib)
}

#[test]
fn finds_a_cycle_however_the_use_is_spelt() {
    for code in [
        "use crate::outer::b::B;",
        "use super::{b::{self}};",
        "use super::B;",
        "use super::Renamed;",
        "use super::make;",
        "use super::b::*;",
        "use super::*; fn f() { make() }",
        "use crate::outer as parent; type T = parent::B;",
        "use super::Own; fn f(_: Vec<self::super::B>) {}",
        "fn f() { use super::B; }",
        "fn f() { super::b::globbed::make() }",
        "fn f() { assert!(matches!(x, [super::B(..)])) }",
        "fn f() { crate::exported!() }",
        "macro_rules! local { () => { $crate::outer::B } }",
        "#[serde(default = \"super::make\")] struct S;",
        "mod deeper { impl super::super::B {} }",
        "#[cfg(not(test))] use super::B;",
    ] {
        println!("{code}");
        assert_faults(&siblings(code), &["module cycle in small/src/outer: a b"]);
    }
}

#[test]
fn finds_no_cycle_in_what_does_not_use_the_sibling() {
    for code in [
        "use super::Own;",
        "use super::*; fn f(make: Own) { drop(make) }",
        "#[cfg(test)] mod tests { use crate::outer::B; }",
        "impl A { #[cfg(test)] fn f(_: super::B) {} }",
        "fn f() { quote!(super::B); vec![quote! { super::B }]; }",
        "/// See [`super::B`].\npub(in crate::outer) fn f() {}",
    ] {
        println!("{code}");
        assert_faults(&siblings(code), &[]);
    }
}

#[test]
fn finds_a_long_cycle_through_files_and_names_its_lines() {
    let project = package("small", "mod a; mod b; #[path = \"elsewhere.rs\"] mod c; mod d { use crate::a; }");
    project.write("small/src/a/mod.rs", "mod inner;").write("small/src/a/inner.rs", "\nuse crate::b;");
    project.write("small/src/b.rs", "use crate::c;").write("small/src/elsewhere.rs", "use crate::a;");
    assert_faults(&project, &["small/src: a b c\n    a -> b at small/src/a/inner.rs:2 (`crate::b`)"]);
}

#[test]
fn reports_a_name_that_it_cannot_trace() {
    assert_faults(&siblings("use super::FromMacro;"), &["cannot tell which module defines this"]);
}

#[test]
fn an_exception_covers_exactly_one_cycle_of_files() {
    let with_exception = |project: Project, line: &str| {
        project.write(EXCEPTIONS, format!("{line} # The types hold one another.\n"));
        project
    };
    assert_faults(&with_exception(siblings("use super::B;"), "small/src/outer: a b"), &[]);
    assert_faults(&with_exception(siblings(""), "small/src/outer: a b"), &["is not a cycle"]);

    let refused = ["module cycle", "is not a cycle"];
    assert_faults(&with_exception(siblings("use super::B;"), "small/src/outer: a b c"), &refused);
    let at_root = package("small", "mod a { use crate::b; } mod b { use crate::a; }");
    assert_faults(&with_exception(at_root, "small/src: a b"), &refused);
    let with_folder = package("small", "mod outer { mod a; mod b { use super::a; } }");
    with_folder.write("small/src/outer/a/mod.rs", "use super::b;");
    assert_faults(&with_exception(with_folder, "small/src/outer: a b"), &refused);
}

#[test]
fn finds_a_use_against_the_layers() {
    let cases: [(&str, &[&str]); 13] = [
        ("mod emit { use crate::{config, diagnostics, model, progress}; }", &[]),
        ("mod emit { fn f() { crate::passes::run() } }", &["`emit` may not use `passes`"]),
        ("mod output { use crate::passes; }", &["`output` may not use `passes`"]),
        ("mod paths { use crate::diagnostics; }", &["`paths` may not use `diagnostics`"]),
        ("mod helpers {}", &["`helpers` is not in the table"]),
        ("mod cli { use crate::compat; }", &["this old path"]),
        ("mod cli { use crate::wire::run; }", &["this old path"]),
        ("mod emit { pub use crate::compat::wire::run; }", &["this old path"]),
        ("mod emit { #[doc(hidden)] pub use crate::compat::wire::*; }", &[]),
        (
            "mod emit { #[doc(hidden)] pub use crate::compat::wire::*; } mod cli { use crate::emit::run; }",
            &["this old path"],
        ),
        ("mod input { use syn::parse_file; } mod emit { fn f() { syn::parse2(tokens) } }", &[]),
        ("mod emit { use syn::parse_file; }", &["only `input` parses Rust"]),
        ("mod pipeline { fn f() { syn::parse2(tokens) } }", &["only `input` parses Rust"]),
    ];
    let others = "mod config {} mod diagnostics {} mod model {} mod progress {} mod passes { pub fn run() {} }
        mod compat { pub mod wire { pub use crate::passes::run; } } #[doc(hidden)] pub use compat::*;";
    for (code, expected) in cases {
        println!("{code}");
        assert_faults(&package("generator", &format!("{others} {code}")), expected);
    }
}

#[test]
fn finds_the_declared_form_using_the_resolved_one() {
    let lib = "mod model { pub use api::Api; mod api { pub struct Api; } mod declared { use crate::model::Api; } }";
    assert_faults(&package("generator", lib), &["`model::declared` may not use `model::api`"]);
}
