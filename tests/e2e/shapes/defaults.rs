//! The default of a type is for the fields that have that type, and for no other value.

use serde_json::{Value, json};

use super::{Installed, Snippets, assert_none};

const TYPES: &str = r#"
    @type #[crd(default = {"attempts": 3})] struct Retry { attempts: Option<i32> }
    @type #[crd(default = 80)] struct Port(u16);
    @type struct Wrapped(Retry);
    @type #[crd(keywords = {"default": {"attempts": 3}})] struct Raw { attempts: Option<i32> }
    @type #[schemars(extend("default" = {"attempts": 3}))] struct Extended { attempts: Option<i32> }
    @type #[crd(schema = {"type": "object", "default": {"attempts": 3}, "properties": {"attempts": {"type": "integer"}}})]
    struct Written { attempts: Option<i32> }
    @type struct Listener { port: Option<Port> }
    @type struct Unset { port: Option<u16> }
    @type struct Marked { #[crd(at("port", keywords = {"default": 80}))] #[serde(flatten)] inner: Option<Unset> }
    @type struct Flat<T> { bucket: Option<String>, #[serde(flatten)] inner: T }
    @type struct Only<T> { #[serde(flatten)] inner: T }
    @type enum External { A(Retry), B {} }
    @type #[serde(tag = "t")] enum Internal { A(Retry), B }
    @type #[serde(tag = "t", content = "c")] enum Adjacent { A(Option<Retry>), B }
    @type #[serde(untagged)] enum UntaggedObject { A(Retry), B { name: String } }
    @type #[serde(untagged)] enum UntaggedScalar { A(Port), B(String) }
    @type #[serde(untagged)] enum UntaggedNumber { A(Port), B(f64) }
    @type #[derive(Eq, Ord, PartialEq, PartialOrd)] enum Key { A, B }
"#;

/// Each case has a type, a value for a field of that type, and what the server stores in that field. Null stands for
/// an absent field.
fn assert_stored(label: &str, cases: &[(&str, Value, Value)]) {
    let fields = cases.iter().enumerate().map(|(index, (ty, ..))| format!("f{index}: Option<{ty}>,"));
    let api = Installed::new(&Snippets::new().crd(&Snippets::kind(&fields.collect::<String>(), TYPES)), label);
    let sent = cases.iter().enumerate().filter(|(_, (_, sent, _))| !sent.is_null());
    let stored = api.try_create(&sent.map(|(index, (_, sent, _))| (format!("f{index}"), sent.clone())).collect());
    let stored = stored.accepted();
    assert_none(cases.iter().enumerate().filter_map(|(index, (ty, sent, expected))| {
        let stored = &stored["spec"][format!("f{index}")];
        (stored != expected).then(|| format!("{ty}: {sent} is stored as {stored}, not as {expected}"))
    }));
}

#[test]
fn a_field_gets_the_default_of_its_type() {
    let retry = || json!({"attempts": 3});
    let mut cases = Vec::from(["Retry", "Wrapped", "Raw", "Extended", "Written"].map(|ty| (ty, Value::Null, retry())));
    cases.push(("Flat<Listener>", json!({}), json!({"port": 80})));
    cases.push(("Vec<Retry>", json!([null, {}]), json!([retry(), {}])));
    assert_stored("type-defaults", &cases);
}

#[test]
fn a_default_does_not_leak_into_the_value_around_it() {
    let unchanged = [
        ("Flat<Retry>", json!({})),
        ("Flat<Option<Retry>>", json!({})),
        ("Flat<Wrapped>", json!({})),
        ("Flat<Only<Box<Retry>>>", json!({})),
        ("Flat<Raw>", json!({})),
        ("Flat<Extended>", json!({})),
        ("Flat<Written>", json!({})),
        ("Flat<Option<Written>>", json!({})),
        ("Flat<Option<Listener>>", json!({})),
        ("Marked", json!({})),
        ("External", json!({"B": {}})),
        ("Flat<External>", json!({"B": {}})),
        ("Internal", json!({"t": "B"})),
        ("Adjacent", json!({"t": "B"})),
        ("UntaggedObject", json!({"name": "a"})),
        ("UntaggedScalar", json!("http")),
        ("UntaggedNumber", json!(0.5)),
        ("BTreeMap<Key, Retry>", json!({"A": {}})),
    ];
    let cases =
        unchanged.into_iter().flat_map(|(ty, value)| [(ty, Value::Null, Value::Null), (ty, value.clone(), value)]);
    assert_stored("leaked-defaults", &Vec::from_iter(cases));
}
