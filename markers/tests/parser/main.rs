mod fuzz;
mod messages;

use crdsmith_markers::{Error, Json, Marker, Meaning, Place, TABLE};
use quote::ToTokens;
use syn::parse::Parser;

fn parse(source: &str, place: Place) -> (Vec<Marker>, Vec<Error>) {
    crdsmith_markers::parse(&syn::Attribute::parse_outer.parse_str(source).unwrap(), place)
}

#[track_caller]
fn meanings(markers: &str, place: Place) -> Vec<Meaning> {
    let (markers, errors) = parse(&format!("#[crd({markers})]"), place);
    assert!(errors.is_empty(), "{errors:?}");
    markers.into_iter().map(|marker| marker.meaning).collect()
}

#[test]
fn every_example_parses_in_its_places_and_nowhere_else() {
    for entry in TABLE {
        for place in [Place::Field, Place::Inside, Place::Struct, Place::Enum, Place::Variant] {
            let (markers, errors) = parse(&format!("#[crd({})]", entry.example), place);
            let names: Vec<_> = markers.iter().map(|marker| marker.name).collect();
            if entry.places.contains(&place) {
                assert_eq!((names, errors.len()), (vec![entry.name], 0), "{errors:?}");
            } else {
                assert!(names.is_empty() && errors[0].message.contains("cannot go"), "{} {place:?}", entry.name);
            }
        }
    }
}

#[test]
fn a_kind_takes_the_markers_of_its_type_too() {
    let on_kinds = TABLE.iter().filter(|entry| entry.places.contains(&Place::Kind) && entry.name != "terraform");
    for entry in on_kinds.chain(TABLE.iter().filter(|entry| entry.places.contains(&Place::Struct))) {
        assert_eq!(meanings(entry.example, Place::Kind).len(), 1);
    }
    assert_eq!(meanings("builtin, immutable", Place::EnumKind).len(), 2);
}

#[test]
fn commas_in_types_and_angles_in_shifts_do_not_confuse_it() {
    assert_eq!(meanings("maximum = 1 << 20, minimum = limit::<u8, 2>(), multiple_of = 8 >> 1,", Place::Field).len(), 3);
    let [Meaning::Mirrors(mirrors)] = &meanings("mirrors(Pair<Vec<A>, B>, except(r#type))", Place::Struct)[..] else {
        panic!()
    };
    assert_eq!(mirrors.source.to_token_stream().to_string(), "Pair < Vec < A > , B >");
    assert_eq!(mirrors.except[0].text, "type");
    assert_eq!(mirrors.except[0].ident().unwrap(), "r#type");
}

#[test]
fn json_has_expressions_at_its_leaves() {
    let source = r#"default = {"a": [-1, null, {}], "b": LIMIT + 1,}"#;
    let [Meaning::Default(json @ Json::Object(members))] = &meanings(source, Place::Field)[..] else { panic!() };
    assert!(
        matches!(&members[0].1, Json::Array(items) if matches!(items[..], [Json::Expr(_), Json::Null, Json::Object(_)]))
    );
    assert_eq!(json.to_token_stream().to_string(), r#"{ "a" : [- 1 , null , { }] , "b" : LIMIT + 1 }"#);
}

#[test]
fn one_run_finds_every_mistake_and_keeps_the_good_markers() {
    let (markers, errors) =
        parse("#[crd(minimun = 1, maximum = 2, each(patern = 1, gate))] #[crd(only())]", Place::Field);
    assert_eq!(markers.iter().map(|marker| marker.name).collect::<Vec<_>>(), ["maximum", "each"]);
    assert_eq!(errors.len(), 4);
}
