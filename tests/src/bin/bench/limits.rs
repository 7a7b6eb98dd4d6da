//! What the costliest inputs take, at the limits and past them. Each ends in a result or in a message with a location.

use crdsmith_tests::{Project, Run};
use serde_json::{Map, Value, json};

use crate::measure::cost;

/// A name, and the text of the input.
type Case = (&'static str, fn() -> String);

const RUST_FILE_BYTES: usize = 8 << 20;

/// Each is the `src/lib.rs` of a crate. `@` stands for the derives of an API type.
const RUST: &[Case] = &[
    ("A file of nothing but brackets", || {
        let half = RUST_FILE_BYTES / 2 - 200;
        kind("") + &"(".repeat(half) + &")".repeat(half)
    }),
    ("A file of two million items", || kind("") + &";".repeat(1_999_000)),
    ("100,000 modules without a file", || kind("") + &numbered(100_000, "mod m$;")),
    ("100,000 fields of types that do not exist", || {
        kind(&numbered(100_000, "f$: X$,")) + &numbered(20_000, "struct Y$;")
    }),
    ("A cycle of aliases", || kind("a: A") + "type A = Vec<B>; type B = Option<A>;"),
    ("300 modules that all glob each other", || {
        kind("a: m0::Missing") + &numbered(300, "mod m$ { ? }").replace('?', &numbered(300, "pub use crate::m$::*;"))
    }),
    ("3,000 globs that lead nowhere", || kind("a: Missing") + &numbered(3000, "use n$::*;")),
    ("5,000 calls of a macro with 5,000 rules", || {
        format!("{}macro_rules! m {{ {} }}{}", kind(""), numbered(5000, "(a$) => {};"), "m!(z);".repeat(5000))
    }),
    ("1,000 calls of a macro that doubles", || {
        kind("") + "macro_rules! m { ($($t:tt)*) => { m!($($t)* $($t)*); } }" + &"m!(a);".repeat(1000)
    }),
    ("5,000 defaults of 100,000 steps", || {
        let sum = "fn f() -> i64 { let mut sum = 0; for i in 0..20000 { sum += i; } sum }";
        kind(&numbered(5000, "#[serde(default = \"f\")] f$: i64,")) + sum
    }),
    ("A wide generic type that forks without end", || {
        let fields = numbered(2000, "f$: T,");
        kind("a: G<u8>") + &format!("@struct G<T> {{ a: Vec<G<(T,)>>, b: Vec<G<[T; 1]>>, {fields} }}")
    }),
    ("Types that double at each of 60 levels", || kind("a: T0") + &doubling(60)),
    ("Types that double up to the limit of a schema", || kind("a: T0") + &doubling(15)),
    ("20 kinds of such types", || numbered(20, &kind("a: T0").replace("Thing", "Thing$")) + &doubling(15)),
    ("A chain of 50,000 types", || kind("a: T0") + &numbered(50_000, "@struct T$ { a: T$NEXT }") + "@struct T50000 {}"),
    ("30,000 immutable fields", || kind(&numbered(30_000, "#[crd(immutable)] f$: u8,"))),
];

/// Each is a file of CRDs.
const MANIFESTS: &[Case] = &[
    ("A YAML alias bomb", || "a0: &a0 [x]\n".to_owned() + &numbered(60, "a$NEXT: &a$NEXT [*a$, *a$]")),
    ("A million nested lists", || "[".repeat(1_000_000)),
    ("A list of 30 million numbers", || format!("[{}0]", "0,".repeat(30_000_000))),
    ("A CRD of 300,000 fields on one line", || crd(object(300_000, json!({"type": "string"})))),
    ("A CRD of 999,000 empty schemas", || crd(object(999_000, json!({})))),
    ("A CRD with 10,000 rules", || {
        let rule = |number| json!({"rule": format!("has(self.f{number}) == has(oldSelf.f{number})")});
        let mut spec = object(10_000, json!({"type": "string"}));
        spec["x-kubernetes-validations"] = (0..10_000).map(rule).collect();
        crd(spec)
    }),
];

pub fn run() {
    println!("| Input | Exit status | Time | Memory |\n|---|---|---|---|");
    let krate = Project::new_crate("extreme", &kind("").replace('@', DERIVES));
    crate::crdsmith().current_dir(krate.root()).args(["generate", "--offline"]).run().succeeds();
    for (name, source) in RUST {
        measure(name, krate.write("src/lib.rs", source().replace('@', DERIVES)), ".");
    }
    for (name, text) in MANIFESTS {
        measure(name, Project::empty().write("input.yaml", text()), "input.yaml");
    }
    println!();
}

fn measure(name: &str, project: &Project, input: &str) {
    let cost = cost(crate::crdsmith().current_dir(project.root()).args(["generate", "--offline", input]));
    let is_refused_at_a_place = cost.code == Some(2) && cost.stderr.contains("--> ");
    assert!(cost.code == Some(0) || is_refused_at_a_place, "{name}: exit {:?}\n{:.2000}", cost.code, cost.stderr);
    println!("| {name} | {} | {:.1?} | {} MiB |", cost.code.unwrap(), cost.time, cost.mebibytes);
}

const DERIVES: &str = "#[derive(Api, Clone, Deserialize, Serialize)] pub ";

fn kind(fields: &str) -> String {
    let kube = r#"#[derive(CustomResource)] #[kube(group = "example.com", version = "v1", kind = "Thing")]"#;
    format!("{kube} @struct ThingSpec {{ {fields} }}\n")
}

/// A line for each number, in which `$` is the number and `$NEXT` the one after it.
fn numbered(count: usize, line: &str) -> String {
    (0..count).map(|at| line.replace("$NEXT", &(at + 1).to_string()).replace('$', &at.to_string()) + "\n").collect()
}

fn doubling(levels: usize) -> String {
    numbered(levels, "@struct T$ { a: T$NEXT, b: T$NEXT }") + &format!("@struct T{levels} {{ a: u8 }}")
}

fn object(count: usize, field: Value) -> Value {
    let properties: Map<_, _> = (0..count).map(|number| (format!("f{number}"), field.clone())).collect();
    json!({"type": "object", "properties": properties})
}

fn crd(spec: Value) -> String {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    let manifest = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "things.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": {"kind": "Thing", "plural": "things"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    });
    manifest.to_string()
}
