mod fuzz;
mod meanings;
mod messages;

use crdsmith_markers::{Error, Json, Marker, MarkerTarget, Meaning, TABLE};
use quote::ToTokens;
use syn::parse::Parser;

fn parse(source: &str, target: MarkerTarget) -> (Vec<Marker>, Vec<Error>) {
    crdsmith_markers::parse(&syn::Attribute::parse_outer.parse_str(source).unwrap(), target)
}

#[track_caller]
fn meanings(markers: &str, target: MarkerTarget) -> Vec<Meaning> {
    let (markers, errors) = parse(&format!("#[crd({markers})]"), target);
    assert!(errors.is_empty(), "{errors:?}");
    markers.into_iter().map(|marker| marker.meaning).collect()
}

#[test]
fn every_example_parses_on_its_targets_and_nowhere_else() {
    for definition in TABLE {
        for target in
            [MarkerTarget::Field, MarkerTarget::Inside, MarkerTarget::Struct, MarkerTarget::Enum, MarkerTarget::Variant]
        {
            let (markers, errors) = parse(&format!("#[crd({})]", definition.example), target);
            let names: Vec<_> = markers.iter().map(|marker| marker.name).collect();
            if definition.places.contains(&target) {
                assert_eq!((names, errors.len()), (vec![definition.name], 0), "{errors:?}");
            } else {
                assert!(names.is_empty() && errors[0].message.contains("cannot go"), "{} {target:?}", definition.name);
            }
        }
    }
}

#[test]
fn a_kind_takes_the_markers_of_its_type_too() {
    let on_kinds = TABLE
        .iter()
        .filter(|definition| definition.places.contains(&MarkerTarget::Kind) && definition.name != "terraform");
    for definition in
        on_kinds.chain(TABLE.iter().filter(|definition| definition.places.contains(&MarkerTarget::Struct)))
    {
        assert_eq!(meanings(definition.example, MarkerTarget::Kind).len(), 1);
    }
    assert_eq!(meanings("builtin, immutable", MarkerTarget::EnumKind).len(), 2);
}

#[test]
fn commas_in_types_and_angles_in_shifts_do_not_confuse_it() {
    assert_eq!(
        meanings("maximum = 1 << 20, minimum = limit::<u8, 2>(), multiple_of = 8 >> 1,", MarkerTarget::Field).len(),
        3
    );
    let [Meaning::Mirrors(mirrors)] = &meanings("mirrors(Pair<Vec<A>, B>, except(r#type))", MarkerTarget::Struct)[..]
    else {
        panic!()
    };
    assert_eq!(mirrors.source.to_token_stream().to_string(), "Pair < Vec < A > , B >");
    assert_eq!(mirrors.except[0].text, "type");
    assert_eq!(mirrors.except[0].ident().unwrap(), "r#type");
}

#[test]
fn every_marker_takes_every_spelling_of_a_path() {
    for path in ["a.b", ".a.b", "a[].b", "a[*].b", "a..env"] {
        assert_eq!(meanings(&format!("at({path:?}, immutable), from = {path:?}"), MarkerTarget::Field).len(), 2);
        assert_eq!(meanings(&format!("converts_from(A, dropped({path:?}))"), MarkerTarget::Struct).len(), 1);
    }
}

#[test]
fn json_has_expressions_at_its_leaves() {
    let source = r#"default = {"a": [-1, null, {}], "b": LIMIT + 1,}"#;
    let [Meaning::Default(json @ Json::Object(members))] = &meanings(source, MarkerTarget::Field)[..] else { panic!() };
    assert!(
        matches!(&members[0].1, Json::Array(items) if matches!(items[..], [Json::Expr(_), Json::Null, Json::Object(_)]))
    );
    assert_eq!(json.to_token_stream().to_string(), r#"{ "a" : [- 1 , null , { }] , "b" : LIMIT + 1 }"#);
}

#[test]
fn one_run_finds_every_mistake_and_keeps_the_good_markers() {
    let (markers, errors) =
        parse("#[crd(minimun = 1, maximum = 2, each(patern = 1, gate))] #[crd(only())]", MarkerTarget::Field);
    assert_eq!(markers.iter().map(|marker| marker.name).collect::<Vec<_>>(), ["maximum", "each"]);
    assert_eq!(errors.len(), 4);
}
