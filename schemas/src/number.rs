//! The one rule for when `1.0` is the integer `1`.

use serde_json::Value;

/// Turns a whole float into an integer, as a round trip through Go's JSON does. Any other value is returned as it is.
pub fn whole_as_integer(value: Value) -> Value {
    match value.as_f64().filter(|_| value.is_f64()).and_then(integer_of) {
        Some(integer) => integer.into(),
        None => value,
    }
}

/// Returns the `int64` that Go reads back after it has written `float`, if there is one.
pub(crate) fn integer_of(float: f64) -> Option<i64> {
    // Go writes the shortest digits that identify a float, so beyond 2^53 a cast would give another integer.
    if float.fract() == 0.0 { float.to_string().parse().ok() } else { None }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_whole_float_that_fits_becomes_an_integer() {
        assert_eq!(whole_as_integer(json!(-3.0)), json!(-3));
        assert_eq!(whole_as_integer(json!(2_f64.powi(60))), json!(1_152_921_504_606_847_000_i64));
        for unchanged in [json!(1.5), json!(2_f64.powi(63)), json!(u64::MAX), json!(i64::MAX), json!("1.0")] {
            assert_eq!(whole_as_integer(unchanged.clone()), unchanged);
        }
    }
}
