//! Every marker, as data. The parser, its suggestions and the manual all read this table.

use crate::argument::Argument;
use crate::compound;
use crate::error::Result;
use crate::json::Json;
use crate::marker::{Count, Keyword, ListType, MapType, Marker, Meaning};
use crate::target::MarkerTarget::{self, Enum, Field, Inside, Kind, Struct, Variant};
use Syntax::{Nested, Plain};

/// One row of the [`TABLE`].
pub struct MarkerDefinition {
    pub name: &'static str,
    /// What the marker can be written on.
    pub places: &'static [MarkerTarget],
    /// A valid use of the marker.
    pub example: &'static str,
    /// The marker's description in the manual, as Markdown.
    pub summary: &'static str,
    /// Whether one field or type can have the marker more than once.
    pub repeatable: bool,
    /// What other tools call the marker. These names get a "did you mean".
    pub(crate) other_names: &'static [&'static str],
    pub(crate) syntax: Syntax,
}

/// How the arguments of a marker become its [`Meaning`].
#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    Plain(fn(&Argument) -> Result<Meaning>),
    /// A list of markers.
    Nested(fn(Vec<Marker>) -> Meaning),
    /// A path, and a list of markers.
    At,
}

const FIELD: &[MarkerTarget] = &[Field, Inside];
const VALUE: &[MarkerTarget] = &[Field, Struct, Enum, Inside];
const DECLARATION: &[MarkerTarget] = &[Field, Struct, Enum];
const STRUCT: &[MarkerTarget] = &[Struct];
const KIND: &[MarkerTarget] = &[Kind];

const LIST_TYPES: &[(&str, ListType)] = &[("atomic", ListType::Atomic), ("set", ListType::Set), ("map", ListType::Map)];
const MAP_TYPES: &[(&str, MapType)] = &[("atomic", MapType::Atomic), ("granular", MapType::Granular)];

/// Every marker, in the order of the manual. Each row has a [`Meaning`] of its own.
pub static TABLE: &[MarkerDefinition] = &[
    define("only", FIELD, Plain(|marker| Ok(Meaning::Variants { keep_listed: true, listed: marker.words()? })))
        .example("only(Small, Large)")
        .summary("Allows only these variants of the enum, also inside an `Option`, a list or a map")
        .other_names(&["include", "allow"]),
    define("except", FIELD, Plain(|marker| Ok(Meaning::Variants { keep_listed: false, listed: marker.words()? })))
        .example("except(External)")
        .summary("Forbids these variants of the enum, also inside an `Option`, a list or a map")
        .other_names(&["exclude", "deny"]),
    define("values", FIELD, Plain(compound::values))
        .example(r#"values("tcp", "udp")"#)
        .summary("Allows only these values of a string or number")
        .other_names(&["enum", "one_of"]),
    define("minimum", VALUE, Plain(|marker| compound::keyword(marker, Keyword::Minimum)))
        .example("minimum = 1")
        .summary("The number must be at least this")
        .other_names(&["min", "range"]),
    define("maximum", VALUE, Plain(|marker| compound::keyword(marker, Keyword::Maximum)))
        .example("maximum = 65535")
        .summary("The number must be at most this")
        .other_names(&["max"]),
    define("exclusive_minimum", VALUE, Plain(|marker| compound::keyword(marker, Keyword::ExclusiveMinimum)))
        .example("exclusive_minimum = 0.0")
        .summary("The number must be greater than this"),
    define("exclusive_maximum", VALUE, Plain(|marker| compound::keyword(marker, Keyword::ExclusiveMaximum)))
        .example("exclusive_maximum = 1.0")
        .summary("The number must be less than this"),
    define("multiple_of", VALUE, Plain(|marker| compound::keyword(marker, Keyword::MultipleOf)))
        .example("multiple_of = 512")
        .summary("The number must be a multiple of this"),
    define("min_length", VALUE, Plain(|marker| compound::keyword(marker, Keyword::MinLength)))
        .example("min_length = 1")
        .summary("The string must have at least this many characters"),
    define("max_length", VALUE, Plain(|marker| compound::keyword(marker, Keyword::MaxLength)))
        .example("max_length = 63")
        .summary("The string must have at most this many characters")
        .other_names(&["length"]),
    define("pattern", VALUE, Plain(|marker| compound::keyword(marker, Keyword::Pattern)))
        .example(r#"pattern = "^[a-z]+$""#)
        .summary("The string must match this regular expression, in Go's syntax")
        .other_names(&["regex"]),
    define("format", VALUE, Plain(|marker| compound::keyword(marker, Keyword::Format)))
        .example(r#"format = "hostname""#)
        .summary(r#"Sets the OpenAPI format. `""` removes the format that the Rust type implies"#),
    define("min_items", VALUE, Plain(|marker| compound::keyword(marker, Keyword::MinItems)))
        .example("min_items = 1")
        .summary("The list must have at least this many items"),
    define("max_items", VALUE, Plain(|marker| compound::keyword(marker, Keyword::MaxItems)))
        .example("max_items = 16")
        .summary("The list must have at most this many items"),
    define("min_properties", VALUE, Plain(|marker| compound::keyword(marker, Keyword::MinProperties)))
        .example("min_properties = 1")
        .summary("The map or object must have at least this many keys"),
    define("max_properties", VALUE, Plain(|marker| compound::keyword(marker, Keyword::MaxProperties)))
        .example("max_properties = 16")
        .summary("The map or object must have at most this many keys"),
    define("each", FIELD, Nested(Meaning::Each))
        .example("each(max_length = 63)")
        .summary("Applies markers to the items of a list or the values of a map. For a list of lists, nest it")
        .other_names(&["items", "inner"]),
    define("at", FIELD, Syntax::At)
        .example(r#"at("spec.containers", max_items = 8)"#)
        .summary("Applies markers to the field at this path of wire names, such as a field of a type from another crate")
        .repeatable(),
    define("int_or_percent", FIELD, Plain(|marker| marker.bare().map(|()| Meaning::IntOrPercent)))
        .example("int_or_percent")
        .summary("The `IntOrString` must be a non-negative integer, or a percentage from `0%` to `100%`"),
    define("list_type", VALUE, Plain(|marker| marker.choice(LIST_TYPES).map(Meaning::ListType)))
        .example(r#"list_type = "set""#)
        .summary("Sets how server-side apply, `semantic_eq` and `overlay` treat the list: `atomic`, `set` or `map`")
        .other_names(&["unique_items", "unique", "merge_strategy"]),
    define("list_keys", VALUE, Plain(|marker| marker.words().map(Meaning::ListKeys)))
        .example("list_keys(name)")
        .summary("Makes the list a map list, whose items are identified by these fields")
        .other_names(&["list_map_key", "list_map_keys", "listMapKey"]),
    define("map_type", VALUE, Plain(|marker| marker.choice(MAP_TYPES).map(Meaning::MapType)))
        .example(r#"map_type = "atomic""#)
        .summary("Sets whether a struct or map is replaced as a whole (`atomic`) or merged by key (`granular`)")
        .other_names(&["struct_type", "atomic"]),
    define("immutable", VALUE, Plain(compound::immutable))
        .example("immutable")
        .summary("An update cannot change, add or remove the value. With `immutable(once_set)`, an update can add it"),
    define("exactly_one_of", STRUCT, Plain(|marker| Ok(Meaning::OneOf(Count::ExactlyOne, marker.words()?))))
        .example("exactly_one_of(secret, issuer)")
        .summary("Exactly one of these fields must be set")
        .repeatable(),
    define("at_most_one_of", STRUCT, Plain(|marker| Ok(Meaning::OneOf(Count::AtMostOne, marker.words()?))))
        .example("at_most_one_of(secret, issuer)")
        .summary("At most one of these fields can be set")
        .repeatable(),
    define("at_least_one_of", STRUCT, Plain(|marker| Ok(Meaning::OneOf(Count::AtLeastOne, marker.words()?))))
        .example("at_least_one_of(secret, issuer)")
        .summary("At least one of these fields must be set")
        .repeatable(),
    define("rule", VALUE, Plain(compound::rule))
        .example(r#"rule("self.min <= self.max", message = "min is above max")"#)
        .summary("Adds a CEL validation rule. Options: `message`, `message_expression`, `reason`, `field_path`, `optional_old_self`, `gate`")
        .repeatable()
        .other_names(&["validation", "cel"]),
    define("preserve_unknown_fields", VALUE, Plain(|marker| marker.bare().map(|()| Meaning::PreserveUnknownFields)))
        .example("preserve_unknown_fields")
        .summary("The server keeps fields that are not in the schema, instead of pruning them"),
    define("embedded_resource", VALUE, Plain(|marker| marker.bare().map(|()| Meaning::EmbeddedResource)))
        .example("embedded_resource")
        .summary("The value is a Kubernetes object, so the server validates its `apiVersion`, `kind` and `metadata`"),
    define("schemaless", DECLARATION, Plain(|marker| marker.bare().map(|()| Meaning::Schemaless)))
        .example("schemaless")
        .summary("The server accepts any value. crdsmith does not read the Rust type"),
    define("nullable", VALUE, Plain(|marker| marker.boolean().map(Meaning::Nullable)))
        .example("nullable = false")
        .summary("Sets whether the server stores `null`"),
    define("required", &[Field], Plain(|marker| marker.bare().map(|()| Meaning::Required)))
        .example("required")
        .summary("Makes the field required, even if it is an `Option` or has a default"),
    define("title", VALUE, Plain(|marker| compound::keyword(marker, Keyword::Title)))
        .example(r#"title = "Replicas""#)
        .summary("Sets the OpenAPI title"),
    define("example", VALUE, Plain(|marker| Json::parse(marker.value()?).map(Meaning::Example)))
        .example(r#"example = {"cpu": "500m"}"#)
        .summary("Sets an example value, as JSON"),
    define("external_docs", VALUE, Plain(compound::external_docs))
        .example(r#"external_docs(url = "https://example.com", description = "The manual")"#)
        .summary(r#"Links to further documentation. The short form is `external_docs = "URL"`"#),
    define("descriptions", VALUE, Plain(|marker| marker.boolean().map(Meaning::Descriptions)))
        .example("descriptions = false")
        .summary("Omits the descriptions of nested fields from the CRD. The generated docs keep them"),
    define("default", DECLARATION, Plain(|marker| Json::parse(marker.value()?).map(Meaning::Default)))
        .example(r#"default = {"size": "1Gi"}"#)
        .summary("Sets the default, as JSON. Use it where the generator cannot evaluate serde's default"),
    define("schema", DECLARATION, Plain(|marker| Json::parse(marker.value()?).map(Meaning::Schema)))
        .example(r#"schema = {"type": "string"}"#)
        .summary("Replaces the schema of the Rust type with this JSON"),
    define("keywords", VALUE, Plain(|marker| Json::parse(marker.value()?).map(Meaning::Keywords)))
        .example(r#"keywords = {"anyOf": [{"format": "ipv4"}, {"format": "ipv6"}]}"#)
        .summary("Adds these schema keywords, as JSON, to the schema of the Rust type"),
    define("mirrors", STRUCT, Plain(compound::mirrors))
        .example("mirrors(ClusterSpec, except(tls))")
        .summary("Requires a field of the same name and type, or an `Option` of that type, for each field of `ClusterSpec` that is not in `except`")
        .repeatable(),
    define("converts_from", &[Struct, Enum], Plain(compound::converts_from))
        .example("converts_from(v1::Spec, dropped(legacy), with = upgrade, back = downgrade)")
        .summary("Generates conversions from and to an older version of the type")
        .repeatable(),
    define("from", &[Field], Plain(|marker| compound::field_path(marker.string()?).map(Meaning::From)))
        .example(r#"from = "podTemplate.spec.tolerations""#)
        .summary("Gives the field's path of wire names in the older version"),
    define("gate", &[Field, Variant, Kind], Plain(|marker| marker.string().map(Meaning::Gate)))
        .example(r#"gate = "DualReplica""#)
        .summary("The field, variant or kind exists only in the feature sets that enable this feature gate")
        .other_names(&["feature", "feature_gate"]),
    define("terraform", &[Field, Kind], Plain(compound::terraform))
        .example(r#"terraform(name = "password", sensitive)"#)
        .summary("Sets Terraform options: `name` and `skip`, and on a field also `sensitive`, `computed` and `json`"),
    define("builtin", KIND, Plain(|marker| marker.bare().map(|()| Meaning::Builtin)))
        .example("builtin")
        .summary("The kind is built into the server, so it gets no CRD"),
    define("optional_spec", KIND, Plain(|marker| marker.bare().map(|()| Meaning::OptionalSpec)))
        .example("optional_spec")
        .summary("Makes `spec` optional"),
    define("list_kind", KIND, Plain(|marker| marker.string().map(Meaning::ListKind)))
        .example(r#"list_kind = "Flock""#)
        .summary("Sets the CRD's `listKind`. The default is the kind followed by `List`"),
    define("root", KIND, Nested(Meaning::Root))
        .example(r#"root(rule("self.metadata.name == 'cluster'"))"#)
        .summary("Applies markers to the whole object. The struct's other markers apply to `spec`"),
    define("metadata_schema", KIND, Plain(|marker| Json::parse(marker.value()?).map(Meaning::MetadataSchema)))
        .example(r#"metadata_schema = {"type": "object", "properties": {"name": {"type": "string", "maxLength": 63}}}"#)
        .summary("Sets the schema of `metadata`, as JSON, to restrict `name` and `generateName`"),
    define("status_subresource", KIND, Plain(|marker| marker.boolean().map(Meaning::StatusSubresource)))
        .example("status_subresource = false")
        .summary("Turns the status subresource on or off. By default it is on if the kind has `#[kube(status)]`"),
    define("controller_gen", KIND, Plain(|marker| marker.bare().map(|()| Meaning::ControllerGen)))
        .example("controller_gen")
        .summary("Writes the schema as controller-gen does: only `nullable = true` makes a field nullable, and core types get their list types, map types and defaults"),
    define("conversion_webhook", KIND, Plain(compound::conversion_webhook))
        .example(r#"conversion_webhook(service(namespace = "etcd", name = "operator", path = "/convert", port = 443))"#)
        .summary("Sets the conversion webhook, by `service(..)` or `url`. Other options: `ca_bundle`, `review_versions(..)`"),
];

const _: () = {
    let mut row = 0;
    while row < TABLE.len() {
        let MarkerDefinition { places, example, summary, .. } = &TABLE[row];
        assert!(!places.is_empty(), "a marker needs a target");
        assert!(!example.is_empty() && !summary.is_empty(), "a marker needs an example and a summary");
        row += 1;
    }
};

const fn define(name: &'static str, places: &'static [MarkerTarget], syntax: Syntax) -> MarkerDefinition {
    MarkerDefinition { name, places, example: "", summary: "", repeatable: false, other_names: &[], syntax }
}

impl MarkerDefinition {
    const fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    const fn summary(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    const fn repeatable(self) -> Self {
        Self { repeatable: true, ..self }
    }

    const fn other_names(self, other_names: &'static [&'static str]) -> Self {
        Self { other_names, ..self }
    }
}

/// Renders the table as Markdown, for the manual.
pub fn reference() -> String {
    let rows = TABLE.iter().map(|definition| {
        let targets: Vec<_> = definition.places.iter().map(|target| target.noun()).collect();
        let repeats = if definition.repeatable { ". Repeatable" } else { "" };
        format!("| `{}` | {} | {}{repeats} |\n", definition.example, targets.join(", "), definition.summary)
    });
    format!("| Marker | On | Meaning |\n|---|---|---|\n{}", rows.collect::<String>())
}
