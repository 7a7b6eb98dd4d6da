//! Corners that the random cases seldom reach.

use serde_json::{Value, json};

use super::judge::{self, Installed, RULES, Tally};

/// Each is compiled on `record()` and, if the server takes it, run.
const EXPRESSIONS: &str = r#"
    --1 ¦ - 1 ¦ !-1 ¦ -!true ¦ !!self.text ¦ 1 - -1 ¦ 9223372036854775808 ¦ -(-9223372036854775808) ¦ 1e999 ¦ 1. ¦ 0X1 ¦ 0x1u
    [,] ¦ {,} ¦ size(1,) ¦ .self.text ¦ .size('a') ¦ self.`text` ¦ self.in ¦ self.if ¦ self.__if__ ¦ self.true ¦ if ¦ a.B{} ¦ dyn
    rb'a' ¦ bR'\a' ¦ b'\u0041' ¦ '\ud800' ¦ '\U0001F600' ¦ '\400' ¦ '\377' ¦ """a"b""" ¦ 'a' 'b' ¦ true ? 1 : true ? 2 : 3
    true ? true ? 1 : 2 : 3 ¦ 1 < 2 < 3 ¦ 1 < 2 == true ¦ has(self) ¦ has(self.?text) ¦ has(has(self.text)) ¦ has(self.table['a'])
    [1].all(__result__, true) ¦ [1].all(a, a, true) ¦ [1].all(1, true) ¦ [1].all(int, int > 0) ¦ [1].all(self, self > 0) ¦ [1].all(x)
    [int, string] ¦ type(1) in [int] ¦ [null, self] ¦ [self.port, 1] ¦ [[], [1]] ¦ [{}, {1: 2}] ¦ {1.5: 1}[1.5]
    optional_type ¦ net.IP ¦ type(ip('::')) == net.IP ¦ null_type ¦ type(type) ¦ map ¦ type(self) ¦ type(url('/')) ¦ type(self.?text)
    {1: 'a'}[dyn(1.0)] ¦ {1u: 'a'}[dyn(1)] ¦ [1][dyn(0.0)] ¦ [1][dyn(0.5)] ¦ dyn({1: 2})[null] ¦ dyn([1])[b''] ¦ self.table[dyn(1)]
    self.missing in [] ¦ 1 / 0 in [] ¦ dyn(1.0) in [1, 2] ¦ -9223372036854775808 % -1 ¦ duration(1) ¦ duration(self.table.a)
    0.0 / 0.0 ¦ 1.0 / 0.0 ¦ -1.0 / 0.0 ¦ 0.0 / 0.0 < 1.0 ¦ -0.0 ¦ 1e21 ¦ 100000.0 ¦ 0.00001 ¦ int(1e19) ¦ uint(-0.5) ¦ double('1e999')
    double('1_0') ¦ double('1__0') ¦ double('1_.0') ¦ double('-nan') ¦ double('+Infinity') ¦ int('1_0') ¦ uint('+1')
    matches('(', 'a') ¦ 'a'.matches(string('(')) ¦ 'a'.matches('(' + '') ¦ 'a'.find('(') ¦ string(b'\xff') ¦ int('x') ¦ bool(dyn(1))
    '%'.format([]) ¦ '%.f'.format([1.0]) ¦ '%z'.format([1]) ¦ '%s'.format([self]) ¦ '%s'.format([self.?text]) ¦ ''.format([1])
    '%f'.format([1]) ¦ '%f'.format(['NaN']) ¦ '%f'.format(['-Infinity']) ¦ '%.0f'.format([2.5]) ¦ '%.20e'.format([-1e100]) ¦ '%f'.format([-0.0])
    '%s'.format([[1.0 / 0.0, int]]) ¦ '%s'.format([{true: 1, 2: 'é\n'}]) ¦ '%x'.format([-255]) ¦ '%.3s'.format(['abcdef'])
    self.raw ¦ has(self.raw) ¦ self.open.any ¦ dyn(self.open).any ¦ self.open == self.open ¦ dyn(self).size() ¦ 'text' in dyn(self)
    self.resource.kind ¦ self.resource.metadata.name ¦ self.resource.metadata.labels ¦ self.resource == self.resource
    self.times == self.times ¦ self.numbers == self.numbers ¦ self.numbers == [2.5, 1.0] ¦ sets.equivalent(self.times, self.times)
    self.points == self.points ¦ self.points == self.points || true ¦ sets.equivalent(self.points, self.points) ¦ self.points != []
    self.keyed == self.keyed ¦ (self.keyed + self.keyed).size() ¦ self.keyed.filter(k, true) == self.keyed ¦ ([] + self.numbers + [2.5]).size()
    optional.of(self).?times[0] ¦ optional.of(self).numbers[0] ¦ optional.of(self).__if__ ¦ optional.of(self).null__dash__able.hasValue()
    has(self.null__dash__able) ¦ self.holes[0] ¦ self.holes[0] + 1 ¦ self.holes.sum() ¦ optional.ofNonZeroValue(self.open).hasValue()
    dyn(self.holes) == 1 ¦ dyn(self.holes) != 1 ¦ dyn(ip('::')) == 1 ¦ dyn(self.text).all(x, true) ¦ size(self.port) ¦ self.port.matches('a')
    quantity('2') == quantity('1').add(1) ¦ quantity('1').add(1) == quantity('2') ¦ quantity('1').sign() ¦ quantity('1.0').isInteger()
    quantity('1e100').isGreaterThan(quantity('1n')) ¦ quantity('9Ei').asApproximateFloat() ¦ isQuantity('') ¦ isQuantity('Ei') ¦ isQuantity('.')
    self.times[0].getHours('Europe/Paris') ¦ self.times[0].getHours('Mars/Olympus')
    timestamp(253402300799) ¦ timestamp(253402300800)
    [1].sort() ¦ 'a'.reverse() ¦ cel.bind(a, 1, a) ¦ math.abs(1) ¦ lists.range(1) ¦ [1].sortBy(x, x) ¦ jsonpatch.escapeKey('a') ¦ 'a'.check('b')
"#;

fn record() -> (Value, Value) {
    let set = |items| json!({"type": "array", "items": items, "maxItems": 4, "x-kubernetes-list-type": "set"});
    let point = json!({"type": "object", "x-kubernetes-map-type": "atomic", "properties": {"x": {"type": "integer"}}});
    let keyed = json!({"type": "object", "required": ["a-b"], "properties": {"a-b": {"type": "integer"}}});
    let schema = json!({"type": "object", "properties": {
        "text": {"type": "string", "maxLength": 8},
        "missing": {"type": "integer"},
        "if": {"type": "boolean"},
        "null-able": {"type": "integer", "nullable": true},
        "port": {"x-kubernetes-int-or-string": true, "maxLength": 8},
        "table": {"type": "object", "additionalProperties": {"type": "integer"}, "maxProperties": 4},
        "holes": {"type": "array", "items": {"type": "integer", "nullable": true}, "maxItems": 4},
        "raw": {"x-kubernetes-preserve-unknown-fields": true},
        "open": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
        "resource": {"type": "object", "x-kubernetes-preserve-unknown-fields": true, "x-kubernetes-embedded-resource": true},
        "times": set(json!({"type": "string", "format": "date-time"})),
        "numbers": set(json!({"type": "number"})),
        "points": set(point),
        "keyed": {"type": "array", "items": keyed, "maxItems": 4, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["a-b"]},
    }});
    let value = json!({
        "text": "a", "if": true, "null-able": null, "port": 1, "table": {"a": 1}, "holes": [null, 1], "raw": 1,
        "open": {"any": 1}, "resource": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}},
        "times": ["2030-07-04T12:00:00Z"], "numbers": [1, 2.5], "points": [{"x": 1}], "keyed": [{"a-b": 1}, {"a-b": 2}],
    });
    (schema, value)
}

#[test]
fn odd_expressions() {
    let (schema, value) = record();
    let case = |text: &str| {
        let mut case = schema.clone();
        let message = format!("'<%s>'.format([dyn({text})])");
        case[RULES] = json!([{"rule": format!("[{text}].size() == 0"), "messageExpression": message}]);
        case
    };
    let cases: Vec<Value> = EXPRESSIONS.trim().lines().flat_map(|line| line.trim().split(" ¦ ")).map(case).collect();
    let mut tally = Tally::default();
    let accepted = judge::compile(&cases, &mut tally);
    let count = accepted.len();
    let installed = Installed::new("corners".into(), accepted);
    // One at a time, as some end the validation of their object.
    (0..count).for_each(|index| installed.evaluate(&json!({format!("c{index}"): value}), None, &mut tally));
    tally.assert_agreement();
}

#[test]
fn limits_of_nesting_and_length() {
    let shapes: [fn(usize) -> String; 5] = [
        |depth| format!("{}true{}", "(".repeat(depth), ")".repeat(depth)),
        |depth| format!("0{} == 0", " + 0".repeat(depth)),
        |depth| format!("has(dyn(1){})", ".a".repeat(depth)),
        |depth| format!("{}true", "false ? true : ".repeat(depth)),
        |depth| format!("'{}' != ''", "é".repeat(depth + 100_000 - 258)),
    ];
    let rules = shapes.iter().flat_map(|shape| (249..=251).map(shape));
    let cases: Vec<Value> = rules.map(|rule| json!({"type": "string", RULES: [{"rule": rule}]})).collect();
    let mut tally = Tally::default();
    judge::compile(&cases, &mut tally);
    tally.assert_agreement();
}

#[test]
fn nodes_that_rules_see_oddly() {
    let with = |mut schema: Value, rule: &str| {
        schema[RULES] = json!([{"rule": rule}]);
        schema
    };
    let untyped = json!({"x-kubernetes-preserve-unknown-fields": true});
    let name = with(json!({"type": "string", "maxLength": 8}), "self.contains(self)");
    let resource = json!({
        "type": "object",
        "x-kubernetes-embedded-resource": true,
        "properties": {"metadata": {"type": "object", "properties": {"name": name}}},
    });
    let cases = [
        with(untyped.clone(), "true"),
        with(json!({"type": "array", "items": untyped}), "true"),
        with(json!({"type": "object", "additionalProperties": untyped}), "true"),
        with(json!({"type": "object", "additionalProperties": true}), "self.size() > 0"),
        with(json!({"type": "object", "additionalProperties": true}), "self == self"),
        json!({"x-kubernetes-preserve-unknown-fields": true, "properties": {"a": with(json!({"type": "integer"}), "self > 0")}}),
        json!({"type": "object", "additionalProperties": true, "properties": {"a": with(json!({"type": "integer"}), "self + self + self > self * self")}}),
        json!({"type": "object", "properties": {"1 a": with(json!({"type": "integer"}), "self > 0")}}),
        resource.clone(),
        with(resource, "true"),
    ];
    let mut tally = Tally::default();
    judge::compile(&cases, &mut tally);
    tally.assert_agreement();
}
