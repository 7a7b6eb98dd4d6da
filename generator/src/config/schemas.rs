//! `[schemas]`: the entry of a field, and the entries that messages offer.

use serde_json::Value;

use crate::diagnostics::{Code, Diagnostic};

/// The key of a field's entry that leaves serde's default out of the CRD. TOML has no null to say so.
const NO_DEFAULT: &str = "no-default";

/// The keywords of a schema that refuses no value.
const ANY_VALUE: &str = "x-kubernetes-preserve-unknown-fields = true, nullable = true";
const ANY_OBJECT: &str = "type = \"object\", x-kubernetes-preserve-unknown-fields = true";

/// What an entry says of a field.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct FieldEntry {
    /// `None` if the entry is only about the default, so that the field keeps the schema of its type.
    pub schema: Option<Value>,
    /// The default that replaces serde's; null for none.
    pub default: Option<Value>,
}

impl FieldEntry {
    pub fn parse(entry: &Value) -> Result<Self, Diagnostic> {
        let Value::Object(mut keywords) = entry.clone() else {
            return Ok(Self { schema: Some(entry.clone()), default: None });
        };
        let default = match (keywords.shift_remove("default"), keywords.shift_remove(NO_DEFAULT)) {
            (default, None | Some(Value::Bool(false))) => default,
            (None, Some(Value::Bool(true))) => Some(Value::Null),
            _ => {
                let message =
                    format!("`{NO_DEFAULT}` must be `true` or `false`, and cannot be `true` beside `default`");
                return Err(Diagnostic::of(Code::Config, message).help(format!("remove `{NO_DEFAULT}`")));
            }
        };
        Ok(Self { schema: (!keywords.is_empty()).then_some(keywords.into()), default })
    }
}

/// A type or a field whose schema an entry can give, by its Rust path.
#[derive(Clone, Debug)]
pub(crate) enum SchemaTarget {
    Type(String),
    /// The struct of a whole object, whose schema must have the type `object`.
    Root(String),
    Field(String),
}

impl SchemaTarget {
    /// Returns the help line with an entry that works as it is.
    pub fn offer(&self) -> String {
        let (subject, path, keywords) = match self {
            Self::Type(path) => ("the type's", path, ANY_VALUE),
            Self::Root(path) => ("the kind's", path, ANY_OBJECT),
            Self::Field(path) => ("the field's", path, ANY_VALUE),
        };
        format!(
            "give {subject} schema in crdsmith.toml: `[schemas]`, then `\"{path}\" = {{ {keywords} }}`, or stricter keywords"
        )
    }
}

/// Returns the help line with an entry for a field whose default cannot be evaluated.
pub(crate) fn offer_default(field_path: &str) -> String {
    format!(
        "or say it in crdsmith.toml: `[schemas]`, then `\"{field_path}\" = {{ {NO_DEFAULT} = true }}`, or `default = ..` \
         in those braces"
    )
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_default_is_split_from_the_schema() {
        let parse = |entry| FieldEntry::parse(&entry).map(|entry| (entry.schema, entry.default)).ok();
        assert_eq!(parse(json!({"default": 1})), Some((None, Some(json!(1)))));
        assert_eq!(parse(json!({"no-default": false})), Some((None, None)));
        assert_eq!(
            parse(json!({"type": "string", "no-default": true})),
            Some((Some(json!({"type": "string"})), Some(Value::Null)))
        );
        assert_eq!(parse(json!({"default": 1, "no-default": true})), None);
        assert_eq!(parse(json!({"no-default": "yes"})), None);
    }
}
