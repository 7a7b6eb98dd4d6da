//! Every marker, as data. Parsing, placement checks, suggestions and the reference page all read this.

use crate::Place::{self, Enum, Field, Inside, Kind, Struct, Variant};
use crate::argument::Argument;
use crate::error::Result;
use crate::{Count, Json, Keyword, ListType, MapType, Marker, Meaning, compound};
use Syntax::{Nested, Plain};

pub struct Entry {
    pub name: &'static str,
    pub places: &'static [Place],
    /// A valid use.
    pub example: &'static str,
    /// Markdown.
    pub summary: &'static str,
    pub repeatable: bool,
    /// What people who know other tools write for it.
    pub(crate) known_elsewhere_as: &'static [&'static str],
    pub(crate) syntax: Syntax,
}

#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    Plain(fn(&Argument) -> Result<Meaning>),
    /// A list of markers.
    Nested(fn(Vec<Marker>) -> Meaning),
    /// A path, and a list of markers.
    At,
}

const FIELD: &[Place] = &[Field, Inside];
const VALUE: &[Place] = &[Field, Struct, Enum, Inside];
const DECLARATION: &[Place] = &[Field, Struct, Enum];
const STRUCT: &[Place] = &[Struct];
const KIND: &[Place] = &[Kind];

const LIST_TYPES: &[(&str, ListType)] = &[("atomic", ListType::Atomic), ("set", ListType::Set), ("map", ListType::Map)];
const MAP_TYPES: &[(&str, MapType)] = &[("atomic", MapType::Atomic), ("granular", MapType::Granular)];

pub static TABLE: &[Entry] = &[
    entry("only", FIELD, Plain(|it| Ok(Meaning::Variants { keep_listed: true, listed: it.words()? })))
        .example("only(Small, Large)")
        .summary("The variants that this field allows, also through `Option`, lists and maps")
        .known_elsewhere_as(&["include", "allow"]),
    entry("except", FIELD, Plain(|it| Ok(Meaning::Variants { keep_listed: false, listed: it.words()? })))
        .example("except(External)")
        .summary("The variants that this field refuses, also through `Option`, lists and maps")
        .known_elsewhere_as(&["exclude", "deny"]),
    entry("values", FIELD, Plain(compound::values))
        .example(r#"values("tcp", "udp")"#)
        .summary("The allowed values of a plain string or integer")
        .known_elsewhere_as(&["enum", "one_of"]),
    entry("minimum", VALUE, Plain(|it| compound::keyword(it, Keyword::Minimum)))
        .example("minimum = 1")
        .summary("The least number allowed")
        .known_elsewhere_as(&["min", "range"]),
    entry("maximum", VALUE, Plain(|it| compound::keyword(it, Keyword::Maximum)))
        .example("maximum = 65535")
        .summary("The greatest number allowed")
        .known_elsewhere_as(&["max"]),
    entry("exclusive_minimum", VALUE, Plain(|it| compound::keyword(it, Keyword::ExclusiveMinimum)))
        .example("exclusive_minimum = 0.0")
        .summary("The number must be greater than this"),
    entry("exclusive_maximum", VALUE, Plain(|it| compound::keyword(it, Keyword::ExclusiveMaximum)))
        .example("exclusive_maximum = 1.0")
        .summary("The number must be less than this"),
    entry("multiple_of", VALUE, Plain(|it| compound::keyword(it, Keyword::MultipleOf)))
        .example("multiple_of = 512")
        .summary("The number must be a multiple of this"),
    entry("min_length", VALUE, Plain(|it| compound::keyword(it, Keyword::MinLength)))
        .example("min_length = 1")
        .summary("The fewest characters in a string"),
    entry("max_length", VALUE, Plain(|it| compound::keyword(it, Keyword::MaxLength)))
        .example("max_length = 63")
        .summary("The most characters in a string")
        .known_elsewhere_as(&["length"]),
    entry("pattern", VALUE, Plain(|it| compound::keyword(it, Keyword::Pattern)))
        .example(r#"pattern = "^[a-z]+$""#)
        .summary("A regular expression in Go's syntax that the string must match")
        .known_elsewhere_as(&["regex"]),
    entry("format", VALUE, Plain(|it| compound::keyword(it, Keyword::Format)))
        .example(r#"format = "hostname""#)
        .summary(r#"An OpenAPI format. `""` removes the one that the type implies"#),
    entry("min_items", VALUE, Plain(|it| compound::keyword(it, Keyword::MinItems)))
        .example("min_items = 1")
        .summary("The fewest items in a list"),
    entry("max_items", VALUE, Plain(|it| compound::keyword(it, Keyword::MaxItems)))
        .example("max_items = 16")
        .summary("The most items in a list"),
    entry("min_properties", VALUE, Plain(|it| compound::keyword(it, Keyword::MinProperties)))
        .example("min_properties = 1")
        .summary("The fewest entries in a map or object"),
    entry("max_properties", VALUE, Plain(|it| compound::keyword(it, Keyword::MaxProperties)))
        .example("max_properties = 16")
        .summary("The most entries in a map or object"),
    entry("each", FIELD, Nested(Meaning::Each))
        .example("each(max_length = 63)")
        .summary("Markers for the items of a list or the values of a map. It nests")
        .known_elsewhere_as(&["items", "inner"]),
    entry("at", FIELD, Syntax::At)
        .example(r#"at("spec.containers", max_items = 8)"#)
        .summary("Markers for a place inside a type that you do not own, by wire names")
        .repeatable(),
    entry("int_or_percent", FIELD, Plain(|it| it.bare().map(|()| Meaning::IntOrPercent)))
        .example("int_or_percent")
        .summary("An `IntOrString` is a whole number from 0, or `0%` to `100%`"),
    entry("list_type", VALUE, Plain(|it| it.choice(LIST_TYPES).map(Meaning::ListType)))
        .example(r#"list_type = "set""#)
        .summary("`atomic`, `set` or `map`: how server-side apply, `semantic_eq` and `overlay` treat the list")
        .known_elsewhere_as(&["unique_items", "unique", "merge_strategy"]),
    entry("list_keys", VALUE, Plain(|it| it.words().map(Meaning::ListKeys)))
        .example("list_keys(name)")
        .summary("The fields that tell the items of a list apart. It implies a map list")
        .known_elsewhere_as(&["list_map_key", "list_map_keys", "listMapKey"]),
    entry("map_type", VALUE, Plain(|it| it.choice(MAP_TYPES).map(Meaning::MapType)))
        .example(r#"map_type = "atomic""#)
        .summary("`atomic` or `granular`: whether a struct or map is replaced whole or merged")
        .known_elsewhere_as(&["struct_type", "atomic"]),
    entry("immutable", VALUE, Plain(compound::immutable))
        .example("immutable")
        .summary("The value cannot change, appear or vanish. With `immutable(once_set)` it may appear once"),
    entry("exactly_one_of", STRUCT, Plain(|it| Ok(Meaning::OneOf(Count::ExactlyOne, it.words()?))))
        .example("exactly_one_of(secret, issuer)")
        .summary("Exactly one of these fields is set")
        .repeatable(),
    entry("at_most_one_of", STRUCT, Plain(|it| Ok(Meaning::OneOf(Count::AtMostOne, it.words()?))))
        .example("at_most_one_of(secret, issuer)")
        .summary("At most one of these fields is set")
        .repeatable(),
    entry("at_least_one_of", STRUCT, Plain(|it| Ok(Meaning::OneOf(Count::AtLeastOne, it.words()?))))
        .example("at_least_one_of(secret, issuer)")
        .summary("At least one of these fields is set")
        .repeatable(),
    entry("rule", VALUE, Plain(compound::rule))
        .example(r#"rule("self.min <= self.max", message = "min is above max")"#)
        .summary("A CEL rule. Options: `message`, `message_expression`, `reason`, `field_path`, `optional_old_self`, `gate`")
        .repeatable()
        .known_elsewhere_as(&["validation", "cel"]),
    entry("preserve_unknown_fields", VALUE, Plain(|it| it.bare().map(|()| Meaning::PreserveUnknownFields)))
        .example("preserve_unknown_fields")
        .summary("The server keeps fields that the schema does not name"),
    entry("embedded_resource", VALUE, Plain(|it| it.bare().map(|()| Meaning::EmbeddedResource)))
        .example("embedded_resource")
        .summary("The value is a Kubernetes object, whose `apiVersion`, `kind` and `metadata` the server checks"),
    entry("schemaless", DECLARATION, Plain(|it| it.bare().map(|()| Meaning::Schemaless)))
        .example("schemaless")
        .summary("The server stores any value, and the Rust type is not looked into"),
    entry("nullable", VALUE, Plain(|it| it.boolean().map(Meaning::Nullable)))
        .example("nullable = false")
        .summary("Whether the server stores `null`"),
    entry("required", &[Field], Plain(|it| it.bare().map(|()| Meaning::Required)))
        .example("required")
        .summary("The server demands the field, though it is an `Option` or has a default"),
    entry("title", VALUE, Plain(|it| compound::keyword(it, Keyword::Title)))
        .example(r#"title = "Replicas""#)
        .summary("A short name for the value"),
    entry("example", VALUE, Plain(|it| Json::parse(it.value()?).map(Meaning::Example)))
        .example(r#"example = {"cpu": "500m"}"#)
        .summary("An example, as JSON"),
    entry("external_docs", VALUE, Plain(compound::external_docs))
        .example(r#"external_docs(url = "https://example.com", description = "The manual")"#)
        .summary(r#"A link to more. `external_docs = "URL"` is the short form"#),
    entry("descriptions", VALUE, Plain(|it| it.boolean().map(Meaning::Descriptions)))
        .example("descriptions = false")
        .summary("Leaves the descriptions below this value out of the CRD. The docs keep them"),
    entry("default", DECLARATION, Plain(|it| Json::parse(it.value()?).map(Meaning::Default)))
        .example(r#"default = {"size": "1Gi"}"#)
        .summary("The default as JSON, where the generator cannot evaluate serde's"),
    entry("schema", DECLARATION, Plain(|it| Json::parse(it.value()?).map(Meaning::Schema)))
        .example(r#"schema = {"type": "string"}"#)
        .summary("The schema as JSON, in place of that of the Rust type"),
    entry("keywords", VALUE, Plain(|it| Json::parse(it.value()?).map(Meaning::Keywords)))
        .example(r#"keywords = {"anyOf": [{"format": "ipv4"}, {"format": "ipv6"}]}"#)
        .summary("Schema keywords as JSON, laid over those of the Rust type"),
    entry("mirrors", STRUCT, Plain(compound::mirrors))
        .example("mirrors(ClusterSpec, except(tls))")
        .summary("The struct has a namesake, of the same type or its `Option`, for every field of the other but those listed")
        .repeatable(),
    entry("converts_from", &[Struct, Enum], Plain(compound::converts_from))
        .example("converts_from(v1::Spec, dropped(legacy), with = upgrade, back = downgrade)")
        .summary("Generates conversions from and to an older version of the type")
        .repeatable(),
    entry("from", &[Field], Plain(|it| compound::wire_path(it.string()?).map(Meaning::From)))
        .example(r#"from = "podTemplate.spec.tolerations""#)
        .summary("Where the field was in the older version, by wire names"),
    entry("gate", &[Field, Variant, Kind], Plain(|it| it.string().map(Meaning::Gate)))
        .example(r#"gate = "DualReplica""#)
        .summary("It exists only in the feature sets that turn this gate on")
        .known_elsewhere_as(&["feature", "feature_gate"]),
    entry("terraform", &[Field, Kind], Plain(compound::terraform))
        .example(r#"terraform(name = "password", sensitive)"#)
        .summary("Options: `name`, `skip`, and on a field `sensitive`, `computed` and `json`"),
    entry("builtin", KIND, Plain(|it| it.bare().map(|()| Meaning::Builtin)))
        .example("builtin")
        .summary("The server already has this kind, so no CRD is written"),
    entry("optional_spec", KIND, Plain(|it| it.bare().map(|()| Meaning::OptionalSpec)))
        .example("optional_spec")
        .summary("An object need not have a `spec`"),
    entry("list_kind", KIND, Plain(|it| it.string().map(Meaning::ListKind)))
        .example(r#"list_kind = "Flock""#)
        .summary("The kind of a list of these objects, in place of the kind with `List` after it"),
    entry("root", KIND, Nested(Meaning::Root))
        .example(r#"root(rule("self.metadata.name == 'cluster'"))"#)
        .summary("Markers for the whole object. Those beside it describe the `spec`"),
    entry("metadata_schema", KIND, Plain(|it| Json::parse(it.value()?).map(Meaning::MetadataSchema)))
        .example(r#"metadata_schema = {"type": "object", "properties": {"name": {"type": "string", "maxLength": 63}}}"#)
        .summary("The schema of `metadata` as JSON, for limits on `name` and `generateName`"),
    entry("status_subresource", KIND, Plain(|it| it.boolean().map(Meaning::StatusSubresource)))
        .example("status_subresource = false")
        .summary("Whether the kind has the status subresource, in place of what `#[kube(status)]` implies"),
    entry("controller_gen", KIND, Plain(|it| it.bare().map(|()| Meaning::ControllerGen)))
        .example("controller_gen")
        .summary("The schema is written as controller-gen writes it: only `nullable = true` is nullable, and core types carry their list types, map types and defaults"),
    entry("conversion_webhook", KIND, Plain(compound::conversion_webhook))
        .example(r#"conversion_webhook(service(namespace = "etcd", name = "operator", path = "/convert", port = 443))"#)
        .summary("Where the server sends objects for conversion: `service(..)` or `url`. Other options: `ca_bundle`, `review_versions(..)`"),
];

const fn entry(name: &'static str, places: &'static [Place], syntax: Syntax) -> Entry {
    Entry { name, places, example: "", summary: "", repeatable: false, known_elsewhere_as: &[], syntax }
}

impl Entry {
    const fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    const fn summary(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    const fn repeatable(self) -> Self {
        Self { repeatable: true, ..self }
    }

    const fn known_elsewhere_as(self, known_elsewhere_as: &'static [&'static str]) -> Self {
        Self { known_elsewhere_as, ..self }
    }
}

/// The table in Markdown.
pub fn reference() -> String {
    let rows = TABLE.iter().map(|entry| {
        let places: Vec<_> = entry.places.iter().map(|place| place.noun()).collect();
        let repeats = if entry.repeatable { ". Repeatable" } else { "" };
        format!("| `{}` | {} | {}{repeats} |\n", entry.example, places.join(", "), entry.summary)
    });
    format!("| Marker | On | Meaning |\n|---|---|---|\n{}", rows.collect::<String>())
}
