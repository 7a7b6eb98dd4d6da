use super::*;
use crate::cel::Rules;

/// Checks `rule` and runs it, whatever the checker says.
fn check_and_run(rule: &str) -> (Vec<Finding>, Vec<Finding>) {
    let spec =
        json!({"replicas": 2, "ratio": 0.5, "name": "é-1", "ports": [{"name": "a"}, {}], "dates": ["2030-01-31"]});
    let (schema, object) = (with_rule(widget(), rule), json!({"spec": spec}));
    let result = Rules::compile(&root(schema.clone()), Release::default()).validate(&object, Some(&object));
    (check(schema), result)
}

#[test]
fn deep_rules_fit_a_small_stack() {
    let nestings =
        [("(", ")"), ("[", "][0]"), ("dyn(", ")"), ("!(true && ", ")"), ("[1].all(x, ", ")"), ("{1: ", "}[1]")];
    for (open, close) in nestings {
        let nested = |depth| format!("{}true{} == true", open.repeat(depth), close.repeat(depth));
        assert_eq!(check_and_run(&nested(140)), (vec![], vec![]), "{open}");
        check_and_run(&nested(248));
        assert_eq!(only(check_and_run(&nested(5000)).0).name, "cel-syntax", "{open}");
    }
    assert_eq!(check_and_run(&vec!["true"; 10_000].join(" && ")), (vec![], vec![]));
}

#[test]
fn types_that_double_are_given_up_on() {
    let finding = only(check_and_run(&format!("[1]{}.size() > 0", ".map(x, {x: x})".repeat(60))).0);
    assert_eq!(finding.name, "cel-not-modelled");
}

#[test]
fn values_that_double_are_stopped() {
    for step in [".map(x, x + x)", ".map(x, dyn([x, x]))"] {
        let rule = format!("[dyn([1])]{}.all(x, x == x)", step.repeat(60));
        assert!(only(check_and_run(&rule).1).is_error(), "{step}");
    }
}

#[test]
fn no_mangled_rule_causes_a_panic() {
    let seeds = [
        "self.ports.all(i, p, has(p.name) ? p.name.substring(0, 1).charAt(i) in ['a', 'é'] : true)",
        "self.?name.optMap(n, '%s %.2f %x'.format([n, self.ratio, self.replicas])).orValue(r'\\d') != \"\\u00e9\"",
        "quantity('1.5Gi').add(self.replicas).isLessThan(quantity('2e30')) || {1: [b'\\xff']}[?-1][0].hasValue()",
        "url('https://u@[::1]:80/é%20?a=b').getQuery().size() < self.name.lastIndexOf('é', 0x1) % 3",
        "self.dates[0] + duration('1h2.5m') > timestamp('2030-01-31T00:00:00.5+01:00') && self == oldSelf",
        "cidr('10.0.0.0/8').containsIP('10.1.1.1') && semver('v1.2', true).major() \
         == self.name.findAll('\\\\w+?', 1).size()",
    ]
    .map(|seed| seed.chars().collect::<Vec<_>>());
    let mut rng = fastrand::Rng::with_seed(1);
    let mut compiled = 0;
    for _ in 0..2000 {
        let (mut rule, donor) = (rng.choice(&seeds).unwrap().clone(), rng.choice(&seeds).unwrap());
        for _ in 0..rng.u8(1..3) {
            let [cut, graft] = [rule.len(), donor.len()].map(|length| {
                let start = rng.usize(..length);
                start..length.min(start + rng.usize(..4))
            });
            rule.splice(cut, donor[graft].iter().copied());
        }
        compiled += usize::from(!check_and_run(&String::from_iter(rule)).0.iter().any(Finding::is_error));
    }
    assert!(compiled > 50, "only {compiled} rules reached the evaluator");
}
