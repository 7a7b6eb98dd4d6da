//! The compiler asks each consumer about a new marker only if that marker has a `Meaning` of its own.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};

use crdsmith_markers::{Meaning, TABLE};

use crate::meanings;

/// Returns what a `match` can tell apart without reading the marker's arguments.
fn identity(meaning: &Meaning) -> (Discriminant<Meaning>, String) {
    let selector = match meaning {
        Meaning::Variants { keep_listed, .. } => keep_listed.to_string(),
        Meaning::Keyword(keyword, _) => format!("{keyword:?}"),
        Meaning::OneOf(count, _) => format!("{count:?}"),
        Meaning::Values(_)
        | Meaning::Each(_)
        | Meaning::At(..)
        | Meaning::Root(_)
        | Meaning::IntOrPercent
        | Meaning::Required
        | Meaning::ListType(_)
        | Meaning::ListKeys(_)
        | Meaning::MapType(_)
        | Meaning::Immutable { .. }
        | Meaning::Rule(_)
        | Meaning::PreserveUnknownFields
        | Meaning::EmbeddedResource
        | Meaning::Schemaless
        | Meaning::Nullable(_)
        | Meaning::Example(_)
        | Meaning::ExternalDocs(_)
        | Meaning::Descriptions(_)
        | Meaning::Default(_)
        | Meaning::Schema(_)
        | Meaning::Keywords(_)
        | Meaning::Mirrors(_)
        | Meaning::ConvertsFrom(_)
        | Meaning::From(_)
        | Meaning::Gate(_)
        | Meaning::Terraform(_)
        | Meaning::Builtin
        | Meaning::OptionalSpec
        | Meaning::ListKind(_)
        | Meaning::MetadataSchema(_)
        | Meaning::StatusSubresource(_)
        | Meaning::ControllerGen
        | Meaning::ConversionWebhook(_) => String::new(),
    };
    (discriminant(meaning), selector)
}

#[test]
fn no_two_rows_share_a_name_or_a_meaning() {
    let (mut names, mut identities) = (HashSet::new(), HashSet::new());
    for definition in TABLE {
        let [meaning] = &meanings(definition.example, definition.places[0])[..] else {
            panic!("the example of `{}` is not one marker", definition.name)
        };
        assert!(names.insert(definition.name), "`{}` has two rows", definition.name);
        assert!(identities.insert(identity(meaning)), "`{}` has the meaning of an earlier row", definition.name);
    }
}
