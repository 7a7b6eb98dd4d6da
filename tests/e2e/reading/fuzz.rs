//! Random expressions for the evaluator.

use fastrand::Rng;

use super::project::{kind_with, read};

/// Two spaces part the forms, and `#` is a hole for another. They are put together with no regard for types.
const FORMS: &str = r#"# + #  # - #  # * #  # / #  # % #  # << #  # >> #  # == #  # < #  -#  !#  *#  # as u8  # as f64
    Some(#)  Ok(#)  #?  vec![#, #]  vec![#; #]  (#, #)  [#, #][#]  #..#  #.0  #.a  #.properties  S { a: #, ..# }  E::B(#)
    #.into()  #.clone()  #.to_string()  #.unwrap()  #.parse::<u8>()  #.len()  #.pow(#)  #.repeat(#)  #.replace(#, #)
    #.push(#)  #.insert(#, #)  #.extend(#)  #.remove(#)  #.get(#)  #.entry(#).or_insert(#)  #.join(#)  #.split(#)
    #.iter().map(|x| #).collect()  #.get_or_insert(#)  #.pointer(#)  #(#)  S::from(#)  String::from(#)  g(#)
    format!("{}{:03}", #, #)  format!(#, #)  json!({"a": #, (#): [#]})  matches!(#, Some(E::B(1..=5)))  concat!(#, #)
    if # { # } else { # }  match # { E::A => #, (x, ..) | [.., x] => #, S { a, .. } => a, _ => # }  return #
    { let mut x = #; x = #; x }  { let x = #; x.push(x); x }  { let x = #; *x = #; x }  { let x = #; x[#] = x; x }
    { let x: S = #; x.a = x; x }  { for x in # { #; } x }  { let x = #; x.extend(x); x == x }  Box::new(#)"#;
const LEAVES: &str = r#"0  1  7  255  i64::MAX  170141183460469231731687303715884105727  0.5  true  ""  "é{"  "{0}}}"
    'x'  x  C  None  ()  E::A  g  S::default()  Default::default()  Vec::new()  Map::new()  S::json_schema(x)
    Duration::from_secs(1)"#;
const ITEMS: &str = "use std::{collections::BTreeMap as Map, time::Duration};
    #[derive(Default, Deserialize, Serialize)] struct S { a: Option<Vec<u8>> }
    #[derive(Deserialize, Serialize)] enum E { A, B(i64) }
    const C: &str = \"c\";
    fn g<T>(t: T) -> T { t }\n";

fn pick(rng: &mut Rng, choices: &'static str) -> &'static str {
    rng.choice(choices.split("  ").map(str::trim).filter(|choice| !choice.is_empty()).collect::<Vec<_>>()).unwrap()
}

fn expression(rng: &mut Rng, depth: usize) -> String {
    let form = if depth == 0 || rng.u8(..5) == 0 { pick(rng, LEAVES) } else { pick(rng, FORMS) };
    let fill = |piece: &str| match piece.strip_suffix('#') {
        Some(text) => format!("{text}({})", expression(rng, depth - 1)),
        None => piece.to_owned(),
    };
    form.split_inclusive('#').map(fill).collect()
}

/// A kind with a default function for each body, of the type that goes with it.
fn project(functions: &[(&str, String)]) -> String {
    let numbered = || functions.iter().enumerate();
    let fields: String =
        numbered().map(|(at, (ty, _))| format!("#[serde(default = \"f{at}\")] f{at}: {ty},\n")).collect();
    let functions = numbered().map(|(at, (ty, body))| format!("fn f{at}() -> {ty} {{ let x = vec![1]; {body} }}\n"));
    kind_with(&fields) + ITEMS + &functions.collect::<String>()
}

fn fuzz(seeds: std::ops::Range<u64>) {
    let (mut evaluated, mut refused) = (0, 0);
    for seed in seeds {
        let mut rng = Rng::with_seed(seed);
        let function = |_| {
            let (ty, depth) =
                (pick(&mut rng, "i64  String  S  E  serde_json::Value  Map<String, Vec<S>>"), rng.usize(1..4));
            (ty, expression(&mut rng, depth))
        };
        let functions: Vec<_> = (0..50).map(function).collect();
        let errors: Vec<_> =
            read(&project(&functions)).messages.into_iter().filter(|it| it.text.starts_with("error")).collect();
        assert!(errors.iter().all(|error| !error.line.is_empty()), "seed {seed}: an error has no place: {errors:#?}");
        refused += errors.len();
        evaluated += functions.len().saturating_sub(errors.len());
    }
    // Most of these have a type error.
    assert!(evaluated > refused / 50 && refused > evaluated / 10, "{evaluated} evaluated and {refused} refused");
}

#[test]
fn nonsense_gives_a_value_or_an_error_with_a_place() {
    fuzz(0..40);
}

/// An expression over integers, and its value.
fn arithmetic(rng: &mut Rng, depth: usize) -> (String, i64) {
    if depth == 0 {
        let number = rng.i64(-50..50);
        return (format!("({number}_i64)"), number);
    }
    let ((left, a), (right, b)) = (arithmetic(rng, depth - 1), arithmetic(rng, depth - 1));
    match rng.u8(..8) {
        0 => (format!("({left} * {right})"), a * b),
        1 if b != 0 => (format!("({left} / {right})"), a / b),
        2 if b != 0 => (format!("({left} % {right})"), a % b),
        3 => (format!("({left} as i8 as i64 + {right} as u8 as i64)"), i64::from(a as i8) + i64::from(b as u8)),
        4 => (format!("(if {left} < {right} {{ 1 }} else {{ {right} >> 1 }})"), if a < b { 1 } else { b >> 1 }),
        5 => (format!("({{ let mut x = {left}; x ^= {right}; x }})"), a ^ b),
        6 => (format!("format!(\"{{}}\", {left}.max({right})).parse::<i64>().unwrap()"), a.max(b)),
        _ => (format!("({left} - {right})"), a - b),
    }
}

#[test]
fn arithmetic_agrees_with_rust() {
    let mut rng = Rng::with_seed(1);
    let (functions, values): (Vec<_>, Vec<_>) =
        (0..300).map(|_| arithmetic(&mut rng, 3)).map(|(body, value)| (("i64", body), value)).unzip();
    let reading = read(&project(&functions));
    assert_eq!(reading.messages, []);
    for (at, value) in values.into_iter().enumerate() {
        assert_eq!(reading.at(&format!("K.spec.f{at}"))["default"], value, "{}", functions[at].1);
    }
}

mod conformance {
    #[test]
    #[ignore = "make conformance"]
    fn much_more_nonsense() {
        super::fuzz(40..2000);
    }
}
