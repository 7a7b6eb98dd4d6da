//! The one list of the keywords that a CRD's schema can have, and access to a [`Schema`]'s fields by keyword.

use std::{fmt, mem};

use indexmap::IndexMap;
use serde_json::{Number, Value};

use crate::{AdditionalProperties, ExternalDocs, JsonType, ListType, MapType, Origin, Rule, Schema};

const ANY: &[JsonType] = &JsonType::ALL;
const SCALARS: &[JsonType] = &[JsonType::Boolean, JsonType::Integer, JsonType::Number, JsonType::String];
const NUMBERS: &[JsonType] = &[JsonType::Integer, JsonType::Number];
const STRINGS: &[JsonType] = &[JsonType::String];
const ARRAYS: &[JsonType] = &[JsonType::Array];
const OBJECTS: &[JsonType] = &[JsonType::Object];

/// Each line has a variant, its JSON name, its field in [`Schema`] and the types on which it has an effect.
macro_rules! keywords {
    ($($variant:ident $name:literal $field:ident $types:ident,)*) => {
        /// A keyword of a CRD's schema. There is one for each field of [`Schema`], in the same order.
        #[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
        pub enum Keyword {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Keyword {
            /// Every keyword, in the order in which a schema is written.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// Returns the name in JSON, such as `maxLength`, which is also the key in `KeywordOrigins`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// Looks a keyword up by its name in JSON.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Returns the name of the field in [`Schema`], such as `max_length` or `list_type`.
            pub const fn field_name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($field),)*
                }
            }

            /// Returns the types on which the keyword has an effect.
            pub const fn types(self) -> &'static [JsonType] {
                match self {
                    $(Self::$variant => $types,)*
                }
            }
        }

        #[doc(hidden)]
        impl Schema {
            /// Returns whether the node sets `keyword`, so that its JSON has that key.
            #[inline]
            pub fn has(&self, keyword: Keyword) -> bool {
                match keyword {
                    $(Keyword::$variant => self.$field.is_set(),)*
                }
            }

            /// Returns the value of `keyword` as JSON, if the node sets it.
            pub fn keyword_json(&self, keyword: Keyword) -> Option<Value> {
                self.has(keyword).then(|| match keyword {
                    $(Keyword::$variant => serde_json::json!(self.$field),)*
                })
            }

            /// Moves `keyword` and its origin to `target`, where it replaces any value. An unset keyword does nothing.
            pub fn move_keyword(&mut self, keyword: Keyword, target: &mut Self) {
                if !self.has(keyword) {
                    return;
                }
                match keyword {
                    $(Keyword::$variant => target.$field = mem::take(&mut self.$field),)*
                }
                if let Some(origin) = self.keyword_origins.remove(keyword.name()) {
                    target.keyword_origins.insert(keyword.name(), origin);
                }
            }

            /// Returns whether both schemas have the same JSON, whatever their origins and the order of their keys.
            pub fn same_as(&self, other: &Self) -> bool {
                // This pattern has no `..`, so a new field of `Schema` does not compile until it is in the list.
                let Self { origin: _, keyword_origins: _, $($field,)* } = self;
                $(SameJson::same_json($field, &other.$field))&&*
            }
        }
    };
}

keywords! {
    Title "title" title ANY,
    Description "description" description ANY,
    Type "type" ty ANY,
    Format "format" format SCALARS,
    Nullable "nullable" nullable ANY,
    Default "default" default ANY,
    Enum "enum" values ANY,
    Example "example" example ANY,
    ExternalDocs "externalDocs" external_docs ANY,
    Minimum "minimum" minimum NUMBERS,
    ExclusiveMinimum "exclusiveMinimum" exclusive_minimum NUMBERS,
    Maximum "maximum" maximum NUMBERS,
    ExclusiveMaximum "exclusiveMaximum" exclusive_maximum NUMBERS,
    MultipleOf "multipleOf" multiple_of NUMBERS,
    MinLength "minLength" min_length STRINGS,
    MaxLength "maxLength" max_length STRINGS,
    Pattern "pattern" pattern STRINGS,
    MinItems "minItems" min_items ARRAYS,
    MaxItems "maxItems" max_items ARRAYS,
    MinProperties "minProperties" min_properties OBJECTS,
    MaxProperties "maxProperties" max_properties OBJECTS,
    Required "required" required OBJECTS,
    Properties "properties" properties OBJECTS,
    AdditionalProperties "additionalProperties" additional_properties OBJECTS,
    Items "items" items ARRAYS,
    AllOf "allOf" all_of ANY,
    AnyOf "anyOf" any_of ANY,
    OneOf "oneOf" one_of ANY,
    Not "not" not ANY,
    IntOrString "x-kubernetes-int-or-string" int_or_string ANY,
    PreserveUnknownFields "x-kubernetes-preserve-unknown-fields" preserve_unknown_fields ANY,
    EmbeddedResource "x-kubernetes-embedded-resource" embedded_resource OBJECTS,
    ListType "x-kubernetes-list-type" list_type ARRAYS,
    ListMapKeys "x-kubernetes-list-map-keys" list_keys ARRAYS,
    MapType "x-kubernetes-map-type" map_type OBJECTS,
    Validations "x-kubernetes-validations" rules ANY,
}

impl Keyword {
    /// The lower and the upper bound on the characters of a string, the items of a list and the fields of an object.
    pub const COUNT_BOUNDS: [(Self, Self); 3] = [
        (Self::MinLength, Self::MaxLength),
        (Self::MinItems, Self::MaxItems),
        (Self::MinProperties, Self::MaxProperties),
    ];

    /// Returns whether the keyword has an effect on a value of type `ty`.
    pub fn fits(self, ty: JsonType) -> bool {
        self.types().contains(&ty)
    }

    /// Returns whether this is `allOf`, `anyOf`, `oneOf` or `not`.
    pub fn is_junctor(self) -> bool {
        matches!(self, Self::AllOf | Self::AnyOf | Self::OneOf | Self::Not)
    }

    /// Returns whether this is one of Kubernetes' extensions to OpenAPI.
    pub fn is_extension(self) -> bool {
        self.name().starts_with("x-kubernetes-")
    }
}

impl fmt::Display for Keyword {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[doc(hidden)]
impl Schema {
    /// Returns the keywords that the node sets.
    pub fn keywords(&self) -> impl Iterator<Item = Keyword> {
        Keyword::ALL.into_iter().filter(|keyword| self.has(*keyword))
    }

    /// Returns whether the node sets no keyword, so that its JSON is `{}`.
    pub fn is_empty(&self) -> bool {
        self.keywords().next().is_none()
    }

    /// Returns where `keyword` was written, or else where the node was.
    pub fn keyword_origin(&self, keyword: Keyword) -> Origin {
        self.origin_of(keyword.name())
    }

    /// Returns the value of one of [`Keyword::COUNT_BOUNDS`]; `None` if it is unset, and for any other keyword.
    pub fn count_bound(&self, keyword: Keyword) -> Option<i64> {
        match keyword {
            Keyword::MinLength => self.min_length,
            Keyword::MaxLength => self.max_length,
            Keyword::MinItems => self.min_items,
            Keyword::MaxItems => self.max_items,
            Keyword::MinProperties => self.min_properties,
            Keyword::MaxProperties => self.max_properties,
            _ => None,
        }
    }

    /// Returns the field of one of [`Keyword::COUNT_BOUNDS`]; `None` for any other keyword.
    pub fn count_bound_mut(&mut self, keyword: Keyword) -> Option<&mut Option<i64>> {
        match keyword {
            Keyword::MinLength => Some(&mut self.min_length),
            Keyword::MaxLength => Some(&mut self.max_length),
            Keyword::MinItems => Some(&mut self.min_items),
            Keyword::MaxItems => Some(&mut self.max_items),
            Keyword::MinProperties => Some(&mut self.min_properties),
            Keyword::MaxProperties => Some(&mut self.max_properties),
            _ => None,
        }
    }

    /// Returns the keywords that count in the server's structural checks.
    ///
    /// Go cannot tell an empty value from an absent one, and `example` and `externalDocs` are allowed anywhere.
    pub(crate) fn structural_keywords(&self) -> impl Iterator<Item = Keyword> {
        self.keywords().filter(|keyword| match keyword {
            Keyword::Example | Keyword::ExternalDocs => false,
            Keyword::Title => self.title.as_deref() != Some(""),
            Keyword::Description => self.description.as_deref() != Some(""),
            Keyword::Format => self.format.as_deref() != Some(""),
            Keyword::Pattern => self.pattern.as_deref() != Some(""),
            Keyword::Default => self.default != Some(Value::Null),
            Keyword::Enum => self.values.as_deref() != Some(&[]),
            _ => true,
        })
    }
}

/// A type of field in [`Schema`], which has one value that stands for an absent keyword.
trait KeywordField {
    fn is_set(&self) -> bool;
}

impl KeywordField for bool {
    fn is_set(&self) -> bool {
        *self
    }
}

impl<T> KeywordField for Option<T> {
    fn is_set(&self) -> bool {
        self.is_some()
    }
}

impl<T> KeywordField for Vec<T> {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }
}

impl<T> KeywordField for IndexMap<String, T> {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }
}

/// Equality that ignores origins, which the derived `PartialEq` compares.
trait SameJson {
    fn same_json(&self, other: &Self) -> bool;
}

macro_rules! same_if_equal {
    ($($ty:ty),*) => {$(
        impl SameJson for $ty {
            fn same_json(&self, other: &Self) -> bool {
                self == other
            }
        }
    )*};
}

same_if_equal!(bool, i64, String, Number, Value, JsonType, ListType, MapType, ExternalDocs);

impl<T: SameJson> SameJson for Option<T> {
    fn same_json(&self, other: &Self) -> bool {
        match (self, other) {
            (Some(left), Some(right)) => left.same_json(right),
            _ => self.is_none() && other.is_none(),
        }
    }
}

impl<T: SameJson> SameJson for Vec<T> {
    fn same_json(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().zip(other).all(|(left, right)| left.same_json(right))
    }
}

impl SameJson for IndexMap<String, Schema> {
    fn same_json(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self.iter().all(|(name, left)| other.get(name).is_some_and(|right| left.same_as(right)))
    }
}

impl SameJson for Schema {
    fn same_json(&self, other: &Self) -> bool {
        self.same_as(other)
    }
}

impl SameJson for Box<Schema> {
    fn same_json(&self, other: &Self) -> bool {
        self.same_as(other)
    }
}

impl SameJson for AdditionalProperties {
    fn same_json(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Schema(left), Self::Schema(right)) => left.same_as(right),
            _ => self == other,
        }
    }
}

impl SameJson for Rule {
    fn same_json(&self, other: &Self) -> bool {
        let Self { origin: _, rule, message, message_expression, reason, field_path, optional_old_self } = self;
        *rule == other.rule
            && *message == other.message
            && *message_expression == other.message_expression
            && *reason == other.reason
            && *field_path == other.field_path
            && *optional_old_self == other.optional_old_self
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::decode;
    use crate::manifest::Node;

    fn every_keyword() -> Value {
        json!({
            "title": "a", "description": "b", "type": "object", "format": "date", "nullable": true, "default": 1,
            "enum": [2], "example": 3, "externalDocs": {"url": "c"}, "minimum": 4, "exclusiveMinimum": true,
            "maximum": 5, "exclusiveMaximum": true, "multipleOf": 6, "minLength": 7, "maxLength": 8, "pattern": "d",
            "minItems": 9, "maxItems": 10, "minProperties": 11, "maxProperties": 12, "required": ["e"],
            "properties": {"f": {}}, "additionalProperties": {"title": "g"}, "items": {"title": "h"},
            "allOf": [{"title": "i"}], "anyOf": [{"title": "j"}], "oneOf": [{"title": "k"}], "not": {"title": "l"},
            "x-kubernetes-int-or-string": true, "x-kubernetes-preserve-unknown-fields": true,
            "x-kubernetes-embedded-resource": true, "x-kubernetes-list-type": "set",
            "x-kubernetes-list-map-keys": ["m"], "x-kubernetes-map-type": "atomic",
            "x-kubernetes-validations": [{"rule": "true"}],
        })
    }

    fn decoded(json: &Value, source: u32) -> Schema {
        decode::schema(&Node::from_json(json, Origin::new(source, 0..1))).value.unwrap()
    }

    #[test]
    fn each_keyword_is_the_field_that_serde_writes_under_its_name() {
        let json = every_keyword();
        let mut full = decoded(&json, 1);
        for keyword in Keyword::ALL {
            let value = &json[keyword.name()];
            assert_eq!(Keyword::named(keyword.name()), Some(keyword));
            assert_eq!(full.keyword_json(keyword).as_ref(), Some(value), "{keyword}");

            let mut single = Schema::default();
            full.move_keyword(keyword, &mut single);
            assert_eq!(json!(single), json!({keyword.name(): value}));
            assert_eq!(Vec::from_iter(single.keywords()), [keyword]);
            assert!(single.keyword_origin(keyword).is_known() && !single.same_as(&Schema::default()), "{keyword}");

            let is_count = Keyword::COUNT_BOUNDS.iter().any(|(min, max)| [min, max].contains(&&keyword));
            let count = value.as_i64().filter(|_| is_count);
            assert_eq!(single.count_bound(keyword), count, "{keyword}");
            assert_eq!(single.count_bound_mut(keyword).and_then(Option::take), count, "{keyword}");
        }
        assert!(full.is_empty());
    }

    #[test]
    fn comparison_ignores_origins_and_nothing_else() {
        let json = every_keyword();
        let schema = decoded(&json, 1);
        assert_ne!(schema, decoded(&json, 2));
        assert!(schema.same_as(&decoded(&json, 2)));
        for pointer in
            ["/additionalProperties/title", "/not/title", "/oneOf/0/title", "/x-kubernetes-validations/0/rule"]
        {
            let mut changed = json.clone();
            *changed.pointer_mut(pointer).unwrap() = json!("other");
            assert!(!schema.same_as(&decoded(&changed, 1)), "{pointer}");
        }
    }
}
