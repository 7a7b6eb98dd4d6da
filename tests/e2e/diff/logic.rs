//! A changed rule is called safe only if it is: random pairs of rules, against every object that there can be.

use crdsmith_generator::diff::{self, Snapshot};
use crdsmith_schemas::{Crd, Release, Validator};
use crdsmith_tests::yaml;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::crds::crd;

fn rule(random: &mut Rng, fields: &[&str], depth: u32) -> String {
    let field = random.choice(fields).unwrap();
    let value = random.choice(["A", "B", "C"]).unwrap();
    let form = if depth == 0 { random.u8(..5) } else { random.u8(5..11) };
    let mut part = || format!("({})", rule(random, fields, depth - 1));
    match form {
        0 | 1 => format!("has(self.{field})"),
        2 => format!("self.t == '{value}'"),
        3 => format!("self.{field} != '{value}'"),
        4 => format!("self.{field} in ['A', '{value}']"),
        5 => format!("{} && {}", part(), part()),
        6 => format!("{} || !{}", part(), part()),
        7 => format!("{} ? {} : {}", part(), part(), part()),
        8 => format!("{} != {}", part(), part()),
        9 => format!("({} ? 1 : 0) + ({} ? 1 : 0) <= 1", part(), part()),
        _ => format!("!{}", part()),
    }
}

fn with_rule(fields: &[&str], rule: &str) -> Crd {
    let mut spec = yaml("{type: object, required: [t], properties: {t: {type: string, enum: [A, B]}}}");
    for field in fields {
        spec["properties"][field] = yaml("{type: string, enum: [A, B], nullable: false}");
    }
    spec["properties"]["b"] = yaml("{type: string, nullable: true}");
    spec["x-kubernetes-validations"] = json!([{"rule": rule}]);
    serde_json::from_value(crd("logic.test", "Case", spec)).unwrap()
}

fn objects() -> Vec<Value> {
    let mut specs = vec![json!({"t": "A"}), json!({"t": "B"})];
    for (field, values) in [("a", json!(["A", "B"])), ("b", json!(["A", "B", "C", "D", null]))] {
        for (mut spec, value) in specs
            .clone()
            .into_iter()
            .flat_map(|spec| values.as_array().unwrap().iter().map(move |value| (spec.clone(), value)))
        {
            spec[field] = value.clone();
            specs.push(spec);
        }
    }
    let object = |spec| json!({"apiVersion": "logic.test/v1", "kind": "Case", "metadata": {"name": "a"}, "spec": spec});
    specs.into_iter().map(object).collect()
}

#[test]
fn no_object_breaks_where_no_change_is_reported() {
    let (mut random, objects, mut quiet) = (Rng::with_seed(3), objects(), 0);
    for _ in 0..1500 {
        let (old_fields, new_fields) = (["a", "b"], ["a", "b", "fresh"]);
        let depth = random.u32(..3);
        let rules = [rule(&mut random, &old_fields, depth), rule(&mut random, &new_fields, 2)];
        let [old, new] = [with_rule(&old_fields, &rules[0]), with_rule(&new_fields, &rules[1])];
        let snapshot = |crd: &Crd| Snapshot { crds: vec![crd.clone()], ..Snapshot::default() };
        if diff::compare(&snapshot(&old), &snapshot(&new)).is_empty() {
            quiet += 1;
            let [before, after] = [old, new].map(|crd| Validator::new([crd], Release::default()));
            let broken = objects.iter().find(|object| before.create(object).is_ok() && after.create(object).is_err());
            assert_eq!(broken, None, "{rules:?}");
        }
    }
    assert!((50..1400).contains(&quiet), "{quiet} of the changes were called safe");
}
