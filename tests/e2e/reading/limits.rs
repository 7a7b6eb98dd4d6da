//! Input that is too deep, too large or endless gets a message with a place, and input below the limits is read.

use super::project::{kind_with, read};

#[track_caller]
fn is_refused(source: &str, words: &str) {
    let messages = read(source).messages;
    let is_it = |message: &super::project::Message| {
        message.text.starts_with("error") && message.text.contains(words) && !message.token.is_empty()
    };
    assert!(messages.iter().any(is_it) && messages.len() <= 4, "{:.2000}", format!("{messages:#?}"));
}

fn with_default(body: &str, items: &str) -> String {
    format!("{}fn f() -> i64 {{ {body} }}\n{items}", kind_with("#[serde(default = \"f\")] a: i64"))
}

fn levels(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|level| line(level, level + 1) + "\n").collect()
}

#[test]
fn deep_syntax() {
    let nest = |open: &str, core: &str, close: &str| format!("{}{core}{}", open.repeat(20_000), close.repeat(20_000));
    for ty in [nest("Vec<", "u8", ">"), nest("Map<u8, ", "u8", ">"), nest("(", "u8", ",)"), nest("&", "u8", "")] {
        is_refused(&kind_with(&format!("a: {ty}")), "nests");
        is_refused(&kind_with(&format!("#[schemars(with = \"{ty}\")] a: u8")), "nests");
        is_refused(&format!("#[serde(from = \"{ty}\")] {}", kind_with("")), "nests");
    }
    for body in [
        nest("1 + ", "1", ""),
        nest("-", "1", ""),
        nest("{", "1", "}"),
        nest("|a, b| ", "1", ""),
        nest("", "a", ".b()"),
    ] {
        is_refused(&with_default(&body, ""), "nests");
    }
    is_refused(&nest("mod a {", "", "}"), "nest");
}

#[test]
fn deep_syntax_that_no_kind_needs_is_harmless() {
    let unrelated = format!("fn g() -> i64 {{ {}1{} }}", "(".repeat(20_000), ")".repeat(20_000));
    assert_eq!(read(&with_default("7", &unrelated)).at("K.spec.a")["default"], 7);
}

#[test]
fn long_flat_input_is_read() {
    let fields = levels(1500, |at, _| format!("/// Field {at}.\n#[serde(default)] f{at}: Vec<String>,"));
    assert_eq!(read(&kind_with(&fields)).at("K.spec.f1499")["description"], "Field 1499.");
    assert_eq!(read(&with_default(&["1"; 200].join(" + "), "")).at("K.spec.a")["default"], 200);
}

#[test]
fn cycles() {
    is_refused("#[path = \"lib.rs\"] mod again;\n#[path = \"lib.rs\"] mod twice;", "leads back to itself");
    is_refused("include!(\"lib.rs\");", "leads back to itself");
    is_refused(&(kind_with("a: A") + "type A = Vec<B>; type B = Option<A>;"), "leads back to itself");
    is_refused(&(kind_with("a: A") + "use self::B as A; use self::A as B;"), "cannot find `A`");
    is_refused(
        &(kind_with("a: a::A") + "mod a { pub use crate::b::*; } mod b { pub use crate::a::*; }"),
        "cannot find",
    );
    is_refused(&with_default("A", "const A: i64 = B; const B: i64 = A;"), "leads back to itself");
    is_refused(&with_default("f()", ""), "leads back to itself");
    is_refused(&(kind_with("a: [u8; N]") + "const N: [u8; N] = 1;"), "leads back to itself");
    is_refused(&with_default("m!()", "macro_rules! m { () => { m!() } }"), "leads back to itself");
    let grows = "#[derive(Deserialize)] struct G<T> { t: T, next: Option<Box<G<Vec<T>>>> }";
    is_refused(&(kind_with("a: G<u8>") + grows), "leads back to itself");
}

#[test]
fn doubling() {
    let aliases = levels(60, |at, next| format!("type A{at} = (A{next}, A{next});")) + "type A60 = u8;";
    is_refused(&(kind_with("a: A0") + &aliases), "parts");
    let forks = "#[derive(Deserialize)] struct G<T> { a: Vec<G<(T,)>>, b: Vec<G<[T; 1]>> }";
    is_refused(&(kind_with("a: G<u8>") + forks), "sets of arguments");
    let calls =
        levels(60, |at, next| format!("fn f{at}() -> i64 {{ f{next}() + f{next}() }}")) + "fn f60() -> i64 { 0 }";
    is_refused(&with_default("f0()", &calls), "steps");
    let struct_at = |at, next| {
        format!("#[derive(Default, Deserialize)] #[serde(default)] struct S{at} {{ a: S{next}, b: S{next} }}")
    };
    is_refused(
        &(kind_with("a: S0") + &levels(60, struct_at) + "#[derive(Default, Deserialize)] struct S60 {}"),
        "steps",
    );
    for body in [
        "vec![0; 1 << 40].len()",
        "\"ab\".repeat(1 << 40).len()",
        "let mut s = \"a\".to_owned(); for _ in 0..99 { s = s.clone() + &s; } 0",
        "let mut v = vec![0]; loop { v.extend(v.clone()); }",
        "let mut v = serde_json::json!(0); loop { v = vec![v.clone(), v].into(); }",
        "let a = [0; 60_000]; loop { let mut b = a; b[0] = 1; }",
        "(0..).map(|n| n + 1).sum()",
        "loop {}",
    ] {
        is_refused(&with_default(body, ""), "steps");
    }
}

#[test]
fn an_endless_macro_is_cut_off_and_its_kind_reported() {
    let source = format!("macro_rules! m {{ ($($t:tt)*) => {{ m!($($t)* $($t)*); }} }}\nm!({});", kind_with(""));
    is_refused(&source, "declares the kind `K`");
}

#[test]
fn globs_among_many_modules() {
    let module_at = |at, _| {
        format!("mod m{at} {{ pub use super::*; #[derive(Deserialize)] pub struct S{at}(String); }} pub use m{at}::*;")
    };
    let reading = read(&(kind_with(&levels(150, |at, _| format!("f{at}: m0::S{at},"))) + &levels(150, module_at)));
    assert_eq!(reading.at("K.spec.f149")["type"], "string", "{:?}", reading.messages);
}

#[test]
fn work_that_multiplies_is_cut_off() {
    let rules = levels(3000, |at, _| format!("(a{at}) => {{}};"));
    is_refused(&format!("macro_rules! m {{ {rules} }}\nm!({});", "z ".repeat(10_000)), "reading the project takes");
    let uses = levels(100, |at, _| format!("f{at}: G<[u8; {at}]>,"));
    let generic = format!("#[derive(Deserialize)] #[note = {:?}] struct G<T>(T);", "x".repeat(1 << 20));
    is_refused(&(kind_with(&uses) + &generic), "reading the project takes");
}

#[test]
fn a_file_that_is_too_large_is_an_error_only_if_it_may_hold_kinds() {
    let padding = format!("/*{}*/", " ".repeat(8 << 20));
    is_refused(&format!("mod big;\n//- src/big.rs\n{}{padding}", kind_with("")), "over the limit of 8 MiB");
    let reading = read(&format!("mod big;{}\n//- src/big.rs\n{}", kind_with("a: u8"), ";".repeat(2_000_001)));
    assert_eq!(reading.at("K.spec.a")["type"], "integer");
    assert!(reading.messages[0].text.starts_with("warning") && reading.messages[0].text.contains("2000000 tokens"));
}
