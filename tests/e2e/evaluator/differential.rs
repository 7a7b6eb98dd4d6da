//! Random programs, both compiled and evaluated. `SEED` picks the run, and `CASES` the length of the long one.

use std::fmt::Write;

use crdsmith_generator::declared::{Body, Missing};
use crdsmith_tests::{Project, Run};
use serde_json::Value;

use super::programs::{Program, program, template_count};
use crate::reading::project::{kind_with, read};

const PRELUDE: &str = include_str!("../../fixtures/evaluator/prelude.rs");
const MANIFEST: &str = r#"
    package = { name = "app", version = "0.1.0", edition = "2024" }
    profile.dev.incremental = false

    [dependencies]
    serde = { version = "1", features = ["derive"] }
    serde_json = { version = "1", features = ["preserve_order"] }
"#;
const PROGRAMS_PER_CRATE: usize = 500;

#[test]
fn each_template_agrees_with_rustc() {
    compare(variable("SEED", 1), template_count());
}

#[test]
#[ignore = "takes minutes"]
fn thousands_of_programs_agree_with_rustc() {
    compare(variable("SEED", 2), variable("CASES", 5000) as usize);
}

fn variable(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn compare(seed: u64, count: usize) {
    let programs: Vec<_> = (0..count).map(|index| program(seed, index)).collect();
    let (mut wrong, mut refused, mut panicked, mut unspecified) = (Vec::new(), Vec::new(), 0, 0);
    for batch in programs.chunks(PROGRAMS_PER_CRATE) {
        let source = source(batch);
        let (compiled, evaluated) = (compiled(&source, batch.len()), evaluated(&source, batch.len()));
        assert_eq!((compiled.len(), evaluated.len()), (batch.len(), batch.len()));
        for ((program, compiled), evaluated) in batch.iter().zip(compiled).zip(evaluated) {
            match (compiled, evaluated) {
                (None, None) => panicked += 1,
                (Some(_), None) if program.may_be_refused => unspecified += 1,
                (Some(_), None) => refused.push(program),
                (expected, found) if expected == found => {}
                (expected, found) => wrong.push(format!("{}\n  rustc: {expected:?}\n  ours:  {found:?}", program.expr)),
            }
        }
    }
    for program in &refused {
        let messages = read(&defaults(&source(std::slice::from_ref(*program)), 1)).messages;
        println!("{}\n  refused: {:?}", program.expr, messages.first().map(|message| (&message.text, &message.token)));
    }
    println!(
        "{count} programs: {} wrong; refused: {panicked} that panic, {unspecified} by design, {} others",
        wrong.len(),
        refused.len()
    );
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(refused.len() * 25 < count && panicked * 5 < count, "too few programs have a value");
}

/// Each program is a function. Its value is in a list, so that a null is a default too.
fn source(programs: &[Program]) -> String {
    let mut source = PRELUDE.to_owned();
    for (index, Program { ty, expr, .. }) in programs.iter().enumerate() {
        writeln!(source, "fn p{index}() -> [{ty}; 1] {{ [{expr}] }}").unwrap();
    }
    source
}

/// Returns the JSON of each program; `None` if it panics.
fn compiled(source: &str, count: usize) -> Vec<Option<Value>> {
    let calls: String = (0..count).map(|index| format!("|| serde_json::to_string(&p{index}()).unwrap(),\n")).collect();
    let main = indoc::formatdoc! {r#"
        #![allow(warnings, arithmetic_overflow, overflowing_literals, unconditional_panic)]
        {source}
        fn main() {{
            std::panic::set_hook(Box::new(|_| ()));
            let programs: [fn() -> String; {count}] = [{calls}];
            for program in programs {{
                println!("{{}}", std::panic::catch_unwind(program).unwrap_or("null".to_owned()));
            }}
        }}
    "#};
    let project = Project::empty();
    project.write("Cargo.toml", MANIFEST).write("src/main.rs", main).copy("Cargo.lock", "Cargo.lock");
    let output =
        project.cargo().args(["run", "--quiet", "--offline", "--message-format=short"]).run().succeeds().stdout;
    output.lines().map(|line| serde_json::from_str::<Option<Value>>(line).unwrap().map(without_null_members)).collect()
}

/// Adds a kind whose fields have the programs as their defaults.
fn defaults(source: &str, count: usize) -> String {
    let types = source.lines().filter_map(|line| line.strip_prefix("fn p")?.split_once("() -> ")?.1.split_once(" {"));
    let field =
        |(index, (ty, _))| format!("#[serde(default = \"p{index}\")] #[schemars(with = \"String\")] p{index}: {ty},\n");
    source.to_owned() + &kind_with(&types.take(count).enumerate().map(field).collect::<String>())
}

/// Returns the JSON of each program; `None` if it is refused.
fn evaluated(source: &str, count: usize) -> Vec<Option<Value>> {
    let declarations = read(&defaults(source, count)).declarations;
    let spec = declarations.items.iter().find(|item| item.name == "Spec").unwrap();
    let Body::Struct(spec) = &spec.body else { panic!("the spec is not a struct") };
    let default = |missing: &Missing| if let Missing::Default(json) = missing { Some(json.clone()) } else { None };
    spec.fields.iter().map(|field| default(&field.missing)).collect()
}

/// A default in a CRD has no null members.
fn without_null_members(json: Value) -> Value {
    match json {
        Value::Object(members) => {
            let kept = members.into_iter().filter(|(_, value)| !value.is_null());
            kept.map(|(key, value)| (key, without_null_members(value))).collect()
        }
        Value::Array(items) => items.into_iter().map(without_null_members).collect(),
        other => other,
    }
}
