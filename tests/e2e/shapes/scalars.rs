//! Strings that Rust types parse: the server takes their usual spellings, and none that the type's parser refuses.

use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use crdsmith_generator::diagnostics::Diagnostics;
use crdsmith_generator::lower;
use crdsmith_generator::model::{Api, Kind, Object, Property, Resource, Scalar, Shape, Type};
use crdsmith_schemas::{Names, Origin, Release, Scope};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::{ByteString, jiff};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::mutation::respell;
use super::{Installed, assert_none};

/// A scalar, whether its Rust type reads a string, and strings that the server must take.
type Row = (Scalar, fn(&str) -> bool, &'static [&'static str]);

const ROWS: [Row; 10] = [
    (Scalar::Timestamp, decodes::<Time>, &["2028-02-29T23:59:59Z", "2030-01-02t03:04:05.123456789-11:30"]),
    (Scalar::Date, parses::<jiff::civil::Date>, &["2028-02-29", "1900-02-28", "2030-12-31"]),
    (
        Scalar::LocalDateTime,
        parses::<jiff::civil::DateTime>,
        &["2000-02-29T23:59:59", "2100-02-28T00:00:00.5", "2030-04-30T10:10:10"],
    ),
    (Scalar::TimeOfDay, parses::<jiff::civil::Time>, &["23:59:59", "00:00:00.123456789"]),
    (Scalar::Duration, decodes::<kube::core::Duration>, &["0", "1h30m", "-1.5s", "10µs", "0ns"]),
    (Scalar::Ip, parses::<IpAddr>, &["10.0.0.255", "1:2:3:4:5:6:7:8", "::", "1::", "::ffff:10.0.0.1", "1:2:3::6:7:8"]),
    (Scalar::Ipv4, parses::<Ipv4Addr>, &["0.0.0.0", "255.249.199.10"]),
    (Scalar::Ipv6, parses::<Ipv6Addr>, &["2001:DB8::1", "1:2:3:4:5:6:7::", "::2:3:4:5:6:7:8", "1:2:3:4:5:6:1.2.3.4"]),
    (Scalar::SocketAddress, parses::<SocketAddr>, &["10.0.0.1:65535", "[::1]:0", "[fe80::1%3]:6443"]),
    (Scalar::Bytes, decodes::<ByteString>, &["", "aA==", "aGk=", "aGkh+/90"]),
];

fn parses<T: std::str::FromStr>(text: &str) -> bool {
    text.parse::<T>().is_ok()
}

fn decodes<T: DeserializeOwned>(text: &str) -> bool {
    serde_json::from_value::<T>(text.into()).is_ok()
}

/// A kind whose spec has a list of each scalar, under the scalar's name.
fn install(scalars: impl Iterator<Item = Scalar>, label: &str) -> Installed {
    let of = |shape| Type::new(shape, Origin::default());
    let list = |scalar| Property::new(format!("{scalar:?}"), of(Shape::List(Box::new(of(Shape::Scalar(scalar))))));
    let mut api = Api::default();
    let spec = api.add(Object { properties: scalars.map(list).collect(), ..Object::default() });
    let root =
        api.add(Object { properties: vec![Property::new("spec", of(Shape::Object(spec)))], ..Object::default() });
    let names = Names { kind: "Text".into(), plural: "texts".into(), ..Names::default() };
    let resource =
        Resource { version: "v1".into(), names, scope: Scope::Namespaced, served: true, ..Resource::default() };
    api.kinds.push(Kind { resource, root: of(Shape::Object(root)), metadata: None });
    Installed::new(
        &lower::crds(&api, &BTreeSet::new(), Release::default(), &Diagnostics::default())[0].to_json(),
        label,
    )
}

/// The server names every item that it refuses, so one request judges many strings.
fn accepted<'a>(api: &Installed, scalar: Scalar, texts: &'a [String]) -> Vec<&'a String> {
    let answer = api.try_create(&json!({format!("{scalar:?}"): texts}));
    let causes = answer.body["details"]["causes"].as_array().into_iter().flatten();
    let refused: BTreeSet<_> = causes.filter_map(|cause| cause["field"].as_str()).collect();
    let is_accepted = |index: usize| !refused.contains(format!("spec.{scalar:?}[{index}]").as_str());
    texts.iter().enumerate().filter(|(index, _)| is_accepted(*index)).map(|(_, text)| text).collect()
}

#[test]
fn the_server_stores_no_string_that_its_type_cannot_parse() {
    let api = install(ROWS.iter().map(|row| row.0), "parsed");
    let mut rng = fastrand::Rng::with_seed(5);
    for (scalar, parses, usual) in ROWS {
        api.try_create(&json!({format!("{scalar:?}"): usual})).accepted();
        let mut texts: Vec<_> = usual.iter().map(|text| text.to_string()).collect();
        for _ in 0..5 {
            let mutants: Vec<_> = (0..300).map(|_| rng.usize(..texts.len())).collect();
            let mutants: Vec<_> = mutants.into_iter().map(|index| respell(&mut rng, &texts[index])).collect();
            let stored = accepted(&api, scalar, &mutants);
            assert!(!stored.is_empty() && stored.len() < mutants.len(), "one verdict on every {scalar:?}");
            assert_none(stored.iter().filter(|text| !parses(text)).map(|text| format!("{scalar:?} {text:?}")));
            texts.extend(stored.into_iter().cloned());
        }
    }
}

#[test]
fn uuids_and_urls_are_held_to_more_than_their_formats() {
    let api = install([Scalar::Uuid, Scalar::Url].into_iter(), "formats");
    let verdict = |scalar: &str, text: &str| api.try_create(&Value::from_iter([(scalar, json!([text]))])).is_success();
    assert!(verdict("Uuid", "67e55044-10b1-426f-9247-bb680e5fe0c8"));
    assert!(verdict("Uuid", "67E5504410B1426F9247BB680E5FE0C8"));
    assert!(!verdict("Uuid", "67e55044-10b1426f-9247-bb680e5fe0c8"));
    assert!(verdict("Url", "https://example.com/a?b=c#d"));
    assert!(verdict("Url", "mailto:someone@example.com"));
    assert!(!verdict("Url", "/a"));
}
