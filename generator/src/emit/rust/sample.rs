//! Makes JSON that a declared type decodes, for the generated tests.

use crdsmith_schemas::WorkCounter;
use serde_json::{Map, Value, json};

use crate::model::Scalar;
use crate::model::declared::{
    Body, Declarations, Field, Fields, Item, Missing, Sequence, Shape, Style, Tagging, Type, Variant, Wire,
};

/// After so many values, optional fields stay unset. This bounds recursive types and those that double at every level.
const OPTIONAL_VALUES: usize = 2_000;
const MAX_VALUES: usize = 20_000;
const MAX_DEPTH: u32 = 64;

/// Says which optional fields get a value.
#[derive(Clone)]
pub(super) enum Wanted<'a> {
    All,
    /// The fields of these chains, and all the fields below their ends.
    Along(Vec<&'a [&'a Field]>),
}

impl Wanted<'_> {
    fn inside(&self, field: &Field) -> Self {
        let Self::Along(paths) = self else { return Self::All };
        let rests: Vec<_> = paths.iter().filter(|path| std::ptr::eq(path[0], field)).map(|path| &path[1..]).collect();
        if rests.iter().any(|rest| rest.is_empty()) { Self::All } else { Self::Along(rests) }
    }

    fn is_nothing(&self) -> bool {
        matches!(self, Self::Along(paths) if paths.is_empty())
    }
}

pub(super) struct Sampler<'a> {
    declarations: &'a Declarations,
    values: WorkCounter,
    depth: u32,
}

impl<'a> Sampler<'a> {
    pub fn new(declarations: &'a Declarations) -> Self {
        Self { declarations, values: WorkCounter::new(MAX_VALUES), depth: 0 }
    }

    /// Returns `None` if a required part has an unknown form.
    pub fn item(&mut self, item: &Item, wanted: &Wanted<'_>) -> Option<Value> {
        if item.markers.constraints.example.is_some() || item.wire_as.is_some() {
            return item.markers.constraints.example.clone();
        }
        match &item.body {
            Body::Struct(fields) => self.fields(fields, wanted),
            Body::Enum { tagging, variants } => {
                variants.iter().find_map(|variant| self.variant(tagging, variant, wanted))
            }
        }
    }

    pub fn variant(&mut self, tagging: &Tagging, variant: &Variant, wanted: &Wanted<'_>) -> Option<Value> {
        let name = variant.wire.as_ref().filter(|_| !variant.other)?;
        let mut content = self.fields(&variant.fields, wanted)?;
        Some(match tagging {
            _ if variant.untagged => content,
            Tagging::Untagged => content,
            Tagging::External if variant.fields.style == Style::Unit => json!(name),
            Tagging::External => json!({name: content}),
            Tagging::Adjacent { tag, .. } if variant.fields.style == Style::Unit => json!({tag: name}),
            Tagging::Adjacent { tag, content: key } => json!({tag: name, key: content}),
            Tagging::Internal { tag } if content.is_null() => json!({tag: name}),
            Tagging::Internal { tag } => {
                content.as_object_mut()?.insert(tag.clone(), json!(name));
                content
            }
        })
    }

    fn fields(&mut self, fields: &Fields, wanted: &Wanted<'_>) -> Option<Value> {
        let mut on_wire = fields.fields.iter().filter(|field| field.wire != Wire::Skipped);
        match fields.style {
            Style::Unit => return Some(Value::Null),
            Style::Newtype => return self.field(on_wire.next()?, wanted),
            Style::Tuple => return on_wire.map(|field| self.field(field, wanted)).collect(),
            Style::Named => {}
        }
        let mut object = Map::new();
        for field in on_wire {
            let is_required = matches!(field.missing, Missing::Fails) && field.ty.optional().is_none();
            let has_room = self.values.used() < OPTIONAL_VALUES && self.depth < MAX_DEPTH / 2;
            if !is_required && (!has_room || wanted.inside(field).is_nothing()) {
                continue;
            }
            match (self.field(field, wanted), field.wire_name()) {
                (Some(value), Some(name)) => drop(object.insert(name.to_owned(), value)),
                (Some(Value::Object(flattened)), None) => object.extend(flattened),
                _ if is_required => return None,
                _ => {}
            }
        }
        Some(object.into())
    }

    fn field(&mut self, field: &Field, wanted: &Wanted<'_>) -> Option<Value> {
        let example = field.markers.constraints.example.clone();
        example.or_else(|| self.value(&field.ty, field.wire_name().unwrap_or("value"), &wanted.inside(field)))
    }

    fn value(&mut self, ty: &Type, name: &str, wanted: &Wanted<'_>) -> Option<Value> {
        if !self.values.spend(1) || self.depth > MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let value = self.shape(&ty.shape, name, wanted);
        self.depth -= 1;
        value
    }

    fn shape(&mut self, shape: &Shape, name: &str, wanted: &Wanted<'_>) -> Option<Value> {
        Some(match shape {
            // Values differ, so that a test notices two fields that are swapped.
            Shape::Scalar(kind) => scalar(*kind, name, self.values.used() % 100 + 1),
            Shape::Option(inner) | Shape::Pointer(_, inner) => self.value(inner, name, wanted)?,
            Shape::Sequence(Sequence::Array(length), item) => {
                (0..*length).map(|_| self.value(item, name, wanted)).collect::<Option<_>>()?
            }
            Shape::Sequence(_, item) => {
                self.value(item, name, wanted).filter(|_| !wanted.is_nothing()).into_iter().collect()
            }
            Shape::Map { key, value } => {
                let key = self.value(key, "key", wanted).map(|key| key.as_str().map_or(key.to_string(), str::to_owned));
                key.zip(self.value(value, name, wanted)).filter(|_| !wanted.is_nothing()).into_iter().collect()
            }
            Shape::Item(id) => self.item(&self.declarations[*id], wanted)?,
            Shape::AnyValue | Shape::AnyObject => json!({name: true}),
            Shape::Tuple(_) | Shape::Described(_) | Shape::Opaque => return None,
        })
    }
}

fn scalar(scalar: Scalar, name: &str, number: usize) -> Value {
    match scalar {
        Scalar::Boolean => json!(true),
        Scalar::Integer(_) | Scalar::IntOrString | Scalar::AnyIntOrString | Scalar::Number(_) => json!(number),
        Scalar::String => json!(name),
        Scalar::Char => json!("c"),
        Scalar::Quantity | Scalar::StringQuantity => json!(format!("{number}Mi")),
        Scalar::Timestamp => json!("2030-01-02T03:04:05Z"),
        Scalar::Date => json!("2030-01-02"),
        Scalar::LocalDateTime => json!("2030-01-02T03:04:05"),
        Scalar::TimeOfDay => json!("03:04:05"),
        Scalar::Duration => json!(format!("{number}s")),
        Scalar::Uuid => json!(format!("00000000-0000-4000-8000-{number:012}")),
        Scalar::Url => json!(format!("https://example.com/{number}")),
        Scalar::Ip | Scalar::Ipv4 => json!(format!("192.0.2.{number}")),
        Scalar::Ipv6 => json!(format!("2001:db8::{number}")),
        Scalar::SocketAddress => json!(format!("192.0.2.1:{number}")),
        Scalar::Bytes => json!("Ynl0ZXM="),
    }
}
