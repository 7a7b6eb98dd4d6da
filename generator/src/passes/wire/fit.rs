//! Markers that the server would ignore or refuse on their type.

use crdsmith_schemas::{JsonType, Origin};
use serde_json::Value;

use super::{Outcome, Wiring, try_all};
use crate::diagnostics::Diagnostic;
use crate::model::{Constraints, Scalar, Shape, Type};

/// The types that a marker means something on.
#[derive(Clone, Copy)]
enum Needs {
    Number,
    String,
    Scalar,
    List,
    Object,
    IntOrString,
}

impl Needs {
    fn is_met_by(self, ty: &Type) -> bool {
        let Some(json_type) = ty.json_type() else {
            return match self {
                Self::IntOrString => matches!(ty.shape, Shape::Scalar(Scalar::IntOrString | Scalar::AnyIntOrString)),
                Self::List | Self::Object => !ty.is_int_or_string(),
                Self::Number | Self::String | Self::Scalar => true,
            };
        };
        match self {
            Self::Number => matches!(json_type, JsonType::Integer | JsonType::Number),
            Self::String => json_type == JsonType::String,
            Self::Scalar => !matches!(json_type, JsonType::Array | JsonType::Object),
            Self::List => json_type == JsonType::Array,
            Self::Object => json_type == JsonType::Object,
            Self::IntOrString => false,
        }
    }

    fn plural(self) -> &'static str {
        match self {
            Self::Number => "numbers",
            Self::String => "strings",
            Self::Scalar => "strings and numbers",
            Self::List => "lists",
            Self::Object => "maps and objects",
            Self::IntOrString => "an `IntOrString`",
        }
    }
}

impl Wiring<'_> {
    pub(super) fn check_fit(&mut self, ty: &Type, it: &Constraints) -> Outcome<()> {
        let markers = [
            ("minimum", "minimum", it.minimum.is_some(), Needs::Number),
            ("maximum", "maximum", it.maximum.is_some(), Needs::Number),
            ("multiple_of", "multipleOf", it.multiple_of.is_some(), Needs::Number),
            ("min_length", "minLength", it.min_length.is_some(), Needs::String),
            ("max_length", "maxLength", it.max_length.is_some(), Needs::String),
            ("pattern", "pattern", !it.patterns.is_empty(), Needs::String),
            ("format", "format", it.format.is_some(), Needs::Scalar),
            ("values", "enum", it.values.is_some(), Needs::Scalar),
            ("min_items", "minItems", it.min_items.is_some(), Needs::List),
            ("max_items", "maxItems", it.max_items.is_some(), Needs::List),
            ("list_type", "x-kubernetes-list-type", it.list_type.is_some(), Needs::List),
            ("min_properties", "minProperties", it.min_properties.is_some(), Needs::Object),
            ("max_properties", "maxProperties", it.max_properties.is_some(), Needs::Object),
            ("map_type", "x-kubernetes-map-type", it.map_type.is_some(), Needs::Object),
            ("embedded_resource", "x-kubernetes-embedded-resource", it.embedded_resource, Needs::Object),
            ("int_or_percent", "x-kubernetes-int-or-string", it.int_or_percent, Needs::IntOrString),
        ];
        let misfits = markers.into_iter().filter(|(_, _, is_set, needs)| *is_set && !needs.is_met_by(ty));
        try_all(misfits.map(|(marker, keyword, _, needs)| {
            self.misfit::<()>(marker, needs.plural(), ty, it.origin_of(keyword, ty.origin))
        }))?;
        if matches!(ty.shape, Shape::Scalar(Scalar::Quantity)) && (it.minimum.is_some() || it.maximum.is_some()) {
            let origin = it.origin_of("minimum", it.origin_of("maximum", ty.origin));
            let message = "a bound holds only for a quantity that is written as an integer, not for `\"2Gi\"`";
            let help = "compare in a rule: `quantity(string(self)).isLessThan(quantity('2Gi'))`";
            self.warnings.push(Diagnostic::warning("marker-without-effect", message).at(origin).help(help));
        }
        match it.values.iter().flatten().find(|value| !can_hold(ty, value)) {
            None => Ok(()),
            Some(value) => {
                let error = Diagnostic::error("marker-does-not-fit", format!("{value} is not a value of this type"));
                self.fail(error.at(it.origin_of("enum", ty.origin)).help(format!("the field is {}", noun(ty))))
            }
        }
    }

    pub(super) fn misfit<T>(&self, marker: &str, fits: &str, ty: &Type, origin: Origin) -> Outcome<T> {
        let message = format!("`{marker}` is for {fits}, and this is {}", noun(ty));
        let help = match (marker, &ty.shape) {
            ("min_length" | "max_length", Shape::List(_)) => {
                format!("`{}items` counts the items, and `each({marker} = ..)` limits each of them", &marker[..4])
            }
            ("only" | "except", Shape::Scalar(_)) => "list the allowed values with `values(..)`".into(),
            ("only" | "except" | "list_keys", _) => "remove the marker, or change the type".into(),
            (_, Shape::List(_) | Shape::Map(_)) => format!("for what is inside it, write `each({marker} ..)`"),
            (_, Shape::Object(_)) => format!("for one of its fields, write `at(\"field\", {marker} ..)`"),
            _ => "remove the marker, or change the type".into(),
        };
        self.fail(Diagnostic::error("marker-does-not-fit", message).at(origin).help(help))
    }
}

fn can_hold(ty: &Type, value: &Value) -> bool {
    let is_integer = value.is_i64() || value.is_u64();
    match (&ty.shape, ty.json_type()) {
        _ if value.is_null() => true,
        (Shape::Enum(set), _) if !set.open => set.choices.iter().any(|choice| *value == *choice.value),
        (_, Some(JsonType::String)) => value.is_string(),
        (_, Some(JsonType::Integer)) => is_integer,
        (_, Some(JsonType::Number)) => value.is_number(),
        (_, Some(JsonType::Boolean)) => value.is_boolean(),
        _ => !ty.is_int_or_string() || is_integer || value.is_string(),
    }
}

/// What a type is on the wire, for a message.
pub(super) fn noun(ty: &Type) -> &'static str {
    match (&ty.shape, ty.json_type()) {
        (Shape::Enum(_), _) => "an enum",
        (Shape::Map(_), _) => "a map",
        (Shape::AnyValue, _) => "a value of any type",
        (_, Some(JsonType::Array)) => "a list",
        (_, Some(JsonType::Boolean)) => "a boolean",
        (_, Some(JsonType::Integer)) => "an integer",
        (_, Some(JsonType::Number)) => "a number",
        (_, Some(JsonType::Object)) => "an object",
        (_, Some(JsonType::String)) => "a string",
        (_, None) => "an integer or a string",
    }
}
