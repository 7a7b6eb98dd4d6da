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
        .like("only(Small, Large)")
        .means("The variants that this field allows, also through `Option`, lists and maps"),
    entry("except", FIELD, Plain(|it| Ok(Meaning::Variants { keep_listed: false, listed: it.words()? })))
        .like("except(External)")
        .means("The variants that this field refuses, likewise"),
    entry("values", FIELD, Plain(compound::values))
        .like(r#"values("tcp", "udp")"#)
        .means("The allowed values of a plain string or integer")
        .known_elsewhere_as(&["enum", "one_of"]),
    entry("minimum", VALUE, Plain(|it| compound::keyword(it, Keyword::Minimum)))
        .like("minimum = 1")
        .means("The least number allowed")
        .known_elsewhere_as(&["min", "range"]),
    entry("maximum", VALUE, Plain(|it| compound::keyword(it, Keyword::Maximum)))
        .like("maximum = 65535")
        .means("The greatest number allowed")
        .known_elsewhere_as(&["max"]),
    entry("exclusive_minimum", VALUE, Plain(|it| compound::keyword(it, Keyword::ExclusiveMinimum)))
        .like("exclusive_minimum = 0.0")
        .means("The number must be greater than this"),
    entry("exclusive_maximum", VALUE, Plain(|it| compound::keyword(it, Keyword::ExclusiveMaximum)))
        .like("exclusive_maximum = 1.0")
        .means("The number must be less than this"),
    entry("multiple_of", VALUE, Plain(|it| compound::keyword(it, Keyword::MultipleOf)))
        .like("multiple_of = 512")
        .means("The number must be a multiple of this"),
    entry("min_length", VALUE, Plain(|it| compound::keyword(it, Keyword::MinLength)))
        .like("min_length = 1")
        .means("The fewest characters in a string"),
    entry("max_length", VALUE, Plain(|it| compound::keyword(it, Keyword::MaxLength)))
        .like("max_length = 63")
        .means("The most characters in a string")
        .known_elsewhere_as(&["length"]),
    entry("pattern", VALUE, Plain(|it| compound::keyword(it, Keyword::Pattern)))
        .like(r#"pattern = "^[a-z]+$""#)
        .means("A regular expression in Go's syntax that the string must match")
        .known_elsewhere_as(&["regex"]),
    entry("format", VALUE, Plain(|it| compound::keyword(it, Keyword::Format)))
        .like(r#"format = "hostname""#)
        .means(r#"An OpenAPI format. `""` removes the one that the type implies"#),
    entry("min_items", VALUE, Plain(|it| compound::keyword(it, Keyword::MinItems)))
        .like("min_items = 1")
        .means("The fewest items in a list"),
    entry("max_items", VALUE, Plain(|it| compound::keyword(it, Keyword::MaxItems)))
        .like("max_items = 16")
        .means("The most items in a list"),
    entry("min_properties", VALUE, Plain(|it| compound::keyword(it, Keyword::MinProperties)))
        .like("min_properties = 1")
        .means("The fewest entries in a map or object"),
    entry("max_properties", VALUE, Plain(|it| compound::keyword(it, Keyword::MaxProperties)))
        .like("max_properties = 16")
        .means("The most entries in a map or object"),
    entry("each", FIELD, Nested(Meaning::Each))
        .like("each(max_length = 63)")
        .means("Markers for the items of a list or the values of a map. It nests")
        .known_elsewhere_as(&["items", "inner"]),
    entry("at", FIELD, Syntax::At)
        .like(r#"at("spec.containers", max_items = 8)"#)
        .means("Markers for a place inside a type that you do not own, by wire names")
        .repeatable(),
    entry("int_or_percent", FIELD, Plain(|it| it.bare().map(|()| Meaning::IntOrPercent)))
        .like("int_or_percent")
        .means("An `IntOrString` is a whole number from 0, or `0%` to `100%`"),
    entry("list_type", VALUE, Plain(|it| it.choice(LIST_TYPES).map(Meaning::ListType)))
        .like(r#"list_type = "set""#)
        .means("`atomic`, `set` or `map`: how server-side apply, `semantic_eq` and `overlay` treat the list")
        .known_elsewhere_as(&["unique_items", "unique", "merge_strategy"]),
    entry("list_keys", VALUE, Plain(|it| it.words().map(Meaning::ListKeys)))
        .like("list_keys(name)")
        .means("The fields that tell the items of a list apart. It implies a map list")
        .known_elsewhere_as(&["list_map_key", "list_map_keys", "listMapKey"]),
    entry("map_type", VALUE, Plain(|it| it.choice(MAP_TYPES).map(Meaning::MapType)))
        .like(r#"map_type = "atomic""#)
        .means("`atomic` or `granular`: whether a struct or map is replaced whole or merged")
        .known_elsewhere_as(&["struct_type", "atomic"]),
    entry("immutable", VALUE, Plain(compound::immutable))
        .like("immutable")
        .means("The value cannot change, appear or vanish. With `immutable(once_set)` it may appear once"),
    entry("exactly_one_of", STRUCT, Plain(|it| Ok(Meaning::OneOf(Count::ExactlyOne, it.words()?))))
        .like("exactly_one_of(secret, issuer)")
        .means("Exactly one of these fields is set")
        .repeatable(),
    entry("at_most_one_of", STRUCT, Plain(|it| Ok(Meaning::OneOf(Count::AtMostOne, it.words()?))))
        .like("at_most_one_of(secret, issuer)")
        .means("At most one of these fields is set")
        .repeatable(),
    entry("at_least_one_of", STRUCT, Plain(|it| Ok(Meaning::OneOf(Count::AtLeastOne, it.words()?))))
        .like("at_least_one_of(secret, issuer)")
        .means("At least one of these fields is set")
        .repeatable(),
    entry("rule", VALUE, Plain(compound::rule))
        .like(r#"rule("self.min <= self.max", message = "min is above max")"#)
        .means("A CEL rule. Options: `message`, `message_expression`, `reason`, `field_path`, `optional_old_self`, `gate`")
        .repeatable()
        .known_elsewhere_as(&["validation", "cel"]),
    entry("preserve_unknown_fields", VALUE, Plain(|it| it.bare().map(|()| Meaning::PreserveUnknownFields)))
        .like("preserve_unknown_fields")
        .means("The server keeps fields that the schema does not name"),
    entry("embedded_resource", VALUE, Plain(|it| it.bare().map(|()| Meaning::EmbeddedResource)))
        .like("embedded_resource")
        .means("The value is a Kubernetes object, whose `apiVersion`, `kind` and `metadata` the server checks"),
    entry("schemaless", DECLARATION, Plain(|it| it.bare().map(|()| Meaning::Schemaless)))
        .like("schemaless")
        .means("The server stores any value, and the Rust type is not looked into"),
    entry("nullable", VALUE, Plain(|it| it.boolean().map(Meaning::Nullable)))
        .like("nullable = false")
        .means("Whether the server stores `null`"),
    entry("required", &[Field], Plain(|it| it.bare().map(|()| Meaning::Required))).like("required").means("The server demands the field, though it is an `Option` or has a default"),
    entry("title", VALUE, Plain(|it| compound::keyword(it, Keyword::Title)))
        .like(r#"title = "Replicas""#)
        .means("A short name for the value"),
    entry("example", VALUE, Plain(|it| Json::parse(it.value()?).map(Meaning::Example)))
        .like(r#"example = {"cpu": "500m"}"#)
        .means("An example, as JSON"),
    entry("external_docs", VALUE, Plain(compound::external_docs))
        .like(r#"external_docs(url = "https://example.com", description = "The manual")"#)
        .means(r#"A link to more. `external_docs = "URL"` is the short form"#),
    entry("descriptions", VALUE, Plain(|it| it.boolean().map(Meaning::Descriptions)))
        .like("descriptions = false")
        .means("Leaves the descriptions below this value out of the CRD. The docs keep them"),
    entry("default", DECLARATION, Plain(|it| Json::parse(it.value()?).map(Meaning::Default)))
        .like(r#"default = {"size": "1Gi"}"#)
        .means("The default as JSON, where the generator cannot evaluate serde's"),
    entry("schema", DECLARATION, Plain(|it| Json::parse(it.value()?).map(Meaning::Schema)))
        .like(r#"schema = {"type": "string"}"#)
        .means("The schema as JSON, in place of that of the Rust type"),
    entry("keywords", VALUE, Plain(|it| Json::parse(it.value()?).map(Meaning::Keywords))).like(r#"keywords = {"anyOf": [{"format": "ipv4"}, {"format": "ipv6"}]}"#).means("Schema keywords as JSON, laid over those of the Rust type"),
    entry("mirrors", STRUCT, Plain(compound::mirrors))
        .like("mirrors(ClusterSpec, except(tls))")
        .means("The struct has a namesake, of the same type or its `Option`, for every field of the other but those listed")
        .repeatable(),
    entry("converts_from", &[Struct, Enum], Plain(compound::converts_from))
        .like("converts_from(v1::Spec, dropped(legacy), with = upgrade, back = downgrade)")
        .means("Generates conversions from and to an older version of the type")
        .repeatable(),
    entry("from", &[Field], Plain(|it| compound::wire_path(it.string()?).map(Meaning::From)))
        .like(r#"from = "podTemplate.spec.tolerations""#)
        .means("Where the field was in the older version, by wire names"),
    entry("gate", &[Field, Variant, Kind], Plain(|it| it.string().map(Meaning::Gate)))
        .like(r#"gate = "DualReplica""#)
        .means("It exists only in the feature sets that turn this gate on")
        .known_elsewhere_as(&["feature", "feature_gate"]),
    entry("terraform", &[Field, Kind], Plain(compound::terraform))
        .like(r#"terraform(name = "password", sensitive)"#)
        .means("Options: `name`, `skip`, and on a field `sensitive`, `computed` and `json`")
        .known_elsewhere_as(&["sensitive", "computed"]),
    entry("builtin", KIND, Plain(|it| it.bare().map(|()| Meaning::Builtin)))
        .like("builtin")
        .means("The server already has this kind, so no CRD is written"),
    entry("optional_spec", KIND, Plain(|it| it.bare().map(|()| Meaning::OptionalSpec)))
        .like("optional_spec")
        .means("An object need not have a `spec`"),
    entry("list_kind", KIND, Plain(|it| it.string().map(Meaning::ListKind)))
        .like(r#"list_kind = "Flock""#)
        .means("The kind of a list of these objects, in place of the kind with `List` after it"),
    entry("root", KIND, Nested(Meaning::Root)).like(r#"root(rule("self.metadata.name == 'cluster'"))"#).means("Markers for the whole object. Those beside it describe the `spec`"),
    entry("metadata_schema", KIND, Plain(|it| Json::parse(it.value()?).map(Meaning::MetadataSchema))).like(r#"metadata_schema = {"type": "object", "properties": {"name": {"type": "string", "maxLength": 63}}}"#).means("The schema of `metadata` as JSON, for limits on `name` and `generateName`"),
    entry("status_subresource", KIND, Plain(|it| it.boolean().map(Meaning::StatusSubresource))).like("status_subresource = false").means("Whether the kind has the status subresource, in place of what `#[kube(status)]` implies"),
    entry("controller_gen", KIND, Plain(|it| it.bare().map(|()| Meaning::ControllerGen))).like("controller_gen").means("The schema is written as controller-gen writes it: only `nullable = true` is nullable, and core types carry their list types, map types and defaults"),
    entry("conversion_webhook", KIND, Plain(compound::conversion_webhook))
        .like(r#"conversion_webhook(service(namespace = "etcd", name = "operator", path = "/convert", port = 443))"#)
        .means("Where the server sends objects for conversion: `service(..)` or `url`. Other options: `ca_bundle`, `review_versions(..)`"),
];

const fn entry(name: &'static str, places: &'static [Place], syntax: Syntax) -> Entry {
    Entry { name, places, example: "", summary: "", repeatable: false, known_elsewhere_as: &[], syntax }
}

impl Entry {
    const fn like(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    const fn means(self, summary: &'static str) -> Self {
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
