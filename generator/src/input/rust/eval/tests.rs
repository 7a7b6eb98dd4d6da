use serde_json::{Value as Json, json};

use super::Evaluation;
use crate::input::rust::testing::with_crate;
use crate::input::rust::types::Scope;

/// Evaluates `expr` in a crate that has `items`, and returns its JSON or the message of its error.
fn evaluate(expr: &str, items: &str) -> Result<Json, String> {
    with_crate(items, |types, root| {
        let json = Evaluation::new(types, &Scope::of(root)).json(&syn::parse_str(expr).unwrap());
        json.map_err(|error| error.message.clone())
    })
}

/// Checks each expression against the value that rustc gives it.
macro_rules! agrees_with_rustc {
    ($($expr:expr),* $(,)?) => {$(
        let expected = $expr;
        assert_eq!(evaluate(stringify!($expr), ""), Ok(json!(expected)), "{}", stringify!($expr));
    )*};
}

#[test]
fn operators_and_casts() {
    agrees_with_rustc!(-7 / 2 + (1 << 4), 300_i32 as u8, -1.5_f64 as u8, true as i32, "a" < "b", 2_i64.pow(10).min(99));
}

#[test]
fn strings_lists_and_options() {
    agrees_with_rustc!(
        format!("{:03}-{name}", 7, name = "a".repeat(2)),
        "a,bb".split(',').map(|part| part.len()).rev().collect::<Vec<_>>(),
        "12".parse::<u8>().ok().map_or(0, |number| number + 1),
    );
}

#[test]
fn a_block_hides_its_variables_and_a_closure_shares_them() {
    assert_eq!(evaluate("{ let a = 1; { let a = 2; } a }", ""), Ok(json!(1)));
    assert_eq!(evaluate("{ let mut a = 1; let mut add = |n| a += n; add(2); a }", ""), Ok(json!(3)));
}

#[test]
fn a_clone_is_independent_and_a_reference_is_not() {
    let expr = "{ let mut a = vec![1]; let b = a.clone(); let c = &mut a; c.push(2); (a, b) }";
    assert_eq!(evaluate(expr, ""), Ok(json!([[1, 2], [1]])));
}

#[test]
fn an_inferred_type_picks_the_users_impl() {
    let items = "#[derive(PartialEq, Serialize)] struct Port(u16);
        impl Default for Port { fn default() -> Self { Port(80) } }
        impl From<u16> for Port { fn from(number: u16) -> Self { Port(number + 1) } }";
    assert_eq!(evaluate("{ let port: Port = Default::default(); port }", items), Ok(json!(80)));
    assert_eq!(evaluate("{ let port: Port = 1.into(); port }", items), Ok(json!(2)));
    assert_eq!(evaluate("Port(80) == Default::default()", items), Ok(json!(true)));
}

#[test]
fn a_type_can_hold_an_expression() {
    let items = "const N: usize = 1 + 1; type Pair = [u8; N];";
    assert_eq!(evaluate("{ let pair: Pair = Default::default(); pair }", items), Ok(json!([0, 0])));
}

#[test]
fn what_is_not_modelled_is_refused_only_if_it_runs() {
    assert_eq!(
        evaluate("1u8.leading_zeros()", ""),
        Err("cannot evaluate the method `leading_zeros` of `u8`".to_owned())
    );
    assert_eq!(evaluate("if true { 7u32 } else { 1u8.leading_zeros() }", ""), Ok(json!(7)));
}

#[test]
fn a_number_has_no_type_if_code_that_is_not_modelled_may_decide_it() {
    let items = "fn f() -> String { let n = !0; if false { other::take(n); } n.to_string() }";
    assert!(evaluate("f()", items).unwrap_err().contains("cannot find `other::take`"));
    assert_eq!(evaluate("f()", &items.replace("other::take(n)", "other::take()")), Ok(json!("-1")));
}
