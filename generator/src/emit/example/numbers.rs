//! Sample numbers within a field's bounds, the most natural first.

use indexmap::IndexSet;
use serde_json::{Number, Value, json};

use crate::model::{Bound, Constraints, FieldPath};

const USUAL: [f64; 6] = [1.0, 2.0, 3.0, 10.0, 100.0, 0.0];
const PORT: f64 = 8080.0;

pub fn samples(constraints: &Constraints, is_integer: bool, path: &FieldPath) -> Vec<Value> {
    let value = |bound: &Option<Bound>| bound.as_ref().and_then(|bound| bound.value.as_f64());
    let (min, max) = (value(&constraints.minimum), value(&constraints.maximum));
    let step = constraints.multiple_of.as_ref().and_then(Number::as_f64).filter(|step| *step > 0.0);
    let unit = step.unwrap_or(1.0);
    let near = |bound: f64, inward: f64| [0.0, 1.0, 2.0].map(|steps| ((bound / unit).round() + steps * inward) * unit);
    let usual = path.as_str().to_lowercase().ends_with("port").then_some(PORT).into_iter().chain(USUAL);
    let middle = min.zip(max).map(|(min, max)| min.midpoint(max));
    let candidates = (usual.map(|number| number * unit))
        .chain(min.into_iter().flat_map(|min| near(min, 1.0)))
        .chain(max.into_iter().flat_map(|max| near(max, -1.0)))
        .chain(middle);

    let is_exclusive = |bound: &Option<Bound>| bound.as_ref().is_some_and(|bound| bound.exclusive);
    let fits = |number: &f64| {
        min.is_none_or(|min| *number > min || *number == min && !is_exclusive(&constraints.minimum))
            && max.is_none_or(|max| *number < max || *number == max && !is_exclusive(&constraints.maximum))
            && step.is_none_or(|step| (number / step).fract() == 0.0)
            && (!is_integer || number.fract() == 0.0)
    };
    let to_json = |number: f64| if number == number as i64 as f64 { json!(number as i64) } else { json!(number) };
    candidates.filter(fits).map(to_json).collect::<IndexSet<_>>().into_iter().collect()
}
