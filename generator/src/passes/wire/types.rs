//! Types as they are written: options, pointers and newtypes are peeled, and each item is converted once.

use crdsmith_schemas::Origin;

use super::part::Part;
use super::size::MAX_DEPTH;
use super::{Converted, Outcome, Wiring};
use crate::diagnostics::Diagnostic;
use crate::model::declared::{self, Body, Fields, Item, ItemId, Sequence, Shape as Rust, Style, Wire};
use crate::model::words::type_name;
use crate::model::{Object, Property, Scalar, Shape, Size, Type};

impl Wiring<'_> {
    pub(super) fn ty(&mut self, ty: &declared::Type) -> Outcome<Type> {
        let origin = ty.origin;
        let mut converted = match &ty.shape {
            Rust::Scalar(scalar) => Type::new(Shape::Scalar(*scalar), origin),
            Rust::Option(inner) => Type { optional: true, ..self.ty(inner)? },
            Rust::Pointer(_, inner) => self.ty(inner)?,
            Rust::Sequence(sequence, item) => {
                let mut list = Type::new(Shape::List(Box::new(self.ty(item)?)), origin);
                if let Sequence::Array(length) = *sequence {
                    (list.constraints.min_items, list.constraints.max_items) = (Some(length), Some(length));
                }
                list
            }
            Rust::Map { key, value } => self.map(key, value, origin)?,
            Rust::Tuple(members) if members.is_empty() => {
                return self.no_form(origin, "this type is always null", "leave the field out with `#[serde(skip)]`");
            }
            Rust::Tuple(_) => return self.tuple(origin),
            Rust::Item(id) => {
                self.check_budget()?;
                let mut converted = self.item(*id, origin)?;
                self.spend(Size::of_type(&converted))?;
                self.embed(&self.declarations[*id], &mut converted);
                converted
            }
            Rust::AnyValue => Type { optional: true, ..Type::new(Shape::AnyValue, origin) },
            Rust::AnyObject => Type::new(Shape::AnyObject, origin),
            Rust::Described(described) => self.described(described)?,
            Rust::Opaque => {
                return self.no_form(origin, "this type could not be read", "give it `#[crd(schema = ..)]`");
            }
        };
        converted.origin = origin.or(converted.origin);
        Ok(converted)
    }

    pub(super) fn item(&mut self, id: ItemId, used_at: Origin) -> Outcome<Type> {
        if let Some(known) = self.known.items.get(&id) {
            self.warnings.repeat(&known.warnings);
            return known.ty.clone();
        }
        if let Some(start) = self.known.open.iter().position(|(open, _)| *open == id) {
            return self.fail(self.cycle(start, used_at));
        }
        if self.known.open.len() > MAX_DEPTH {
            return self.too_deep(&self.declarations[id]);
        }
        self.known.open.push((id, used_at));
        let start = self.warnings.checkpoint();
        let ty = self.convert(id);
        let warnings = self.warnings.take(start);
        self.warnings.repeat(&warnings);
        self.known.open.pop();
        self.known.items.insert(id, Converted { ty: ty.clone(), warnings });
        ty
    }

    fn convert(&mut self, id: ItemId) -> Outcome<Type> {
        let item = &self.declarations[id];
        let mut ty = match (&item.wire_as, &item.body) {
            (Some(stand_in), _) => self.ty(stand_in)?,
            (None, Body::Struct(fields)) => self.payload(item, fields, self.empty_object(item))?,
            (None, Body::Enum { variants, .. }) => {
                let on_the_wire = (0..variants.len()).filter(|index| variants[*index].wire.is_some());
                self.enumeration(id, on_the_wire.collect())?
            }
        };
        self.mark(&mut ty, &item.markers, &type_name(&item.name))?;
        self.add_one_ofs(item, &mut ty)?;
        let is_documented = matches!(ty.shape, Shape::Object(id) if self.api[id].docs == item.docs);
        if !item.docs.is_empty() && !is_documented {
            ty.docs.clone_from(&item.docs);
        }
        self.check_size(item, &ty)?;
        Ok(ty)
    }

    /// What the fields of a struct or a variant are on the wire. Named ones fill `object`.
    pub(super) fn payload(&mut self, item: &Item, fields: &Fields, object: Object) -> Outcome<Type> {
        let origin = object.origin;
        let written: Vec<_> = fields.fields.iter().filter(|field| field.wire != Wire::Skipped).collect();
        match (fields.style, written.as_slice()) {
            (Style::Newtype, [only]) => self.only_field(only, &object.name),
            (Style::Named, [only]) if only.wire == Wire::Flattened && is_map(&only.ty) => {
                self.only_field(only, &object.name)
            }
            (Style::Named, _) => {
                let mut part = constants(item).and(self.fields(fields, &object.name)?);
                part.closed = item.denies_unknown_fields;
                if item.core.is_some() {
                    // k8s-openapi never writes null, and Kubernetes' own schemas have no place for it.
                    part.properties.iter_mut().for_each(|property| property.ty.optional = false);
                }
                Ok(self.finish(part, object))
            }
            (Style::Tuple, _) => self.tuple(origin),
            (Style::Unit | Style::Newtype, _) => {
                let reshape = format!("write `{} {{}}`, which is an empty object", item.name);
                self.no_form(origin, format!("`{}` is always null", object.name), &reshape)
            }
        }
    }

    fn tuple<T>(&self, origin: Origin) -> Outcome<T> {
        let reshape = "give the members names, in a struct, or use an array if they are of one type";
        self.no_form(origin, "a tuple is a list with a type for each position", reshape)
    }

    /// The error for an item that is met again while the items from `start` on are being converted.
    fn cycle(&self, start: usize, closed_at: Origin) -> Diagnostic {
        let ring = &self.known.open[start..];
        let name = |id: ItemId| self.declarations[id].name.as_str();
        let first = name(ring[0].0);
        let names: Vec<_> = ring.iter().map(|(id, _)| name(*id)).chain([first]).collect();
        let error = Diagnostic::error("recursive-type", format!("`{first}` contains itself: {}", names.join(" → ")))
            .at(closed_at)
            .help("a CRD's schema has no references, so it cannot be recursive")
            .help("put `#[crd(schemaless)]` on one field of the cycle, and the server keeps its value unchecked");
        ring.windows(2).fold(error, |error, pair| {
            error.related(pair[1].1, format!("`{}` contains `{}` here", name(pair[0].0), name(pair[1].0)))
        })
    }
}

/// The properties that serde writes for a struct beside its fields.
fn constants(item: &Item) -> Part {
    let constant = |(name, value): &(String, String)| {
        let mut ty = Type::new(Shape::Scalar(Scalar::String), item.origin);
        ty.constraints.values = Some(vec![value.as_str().into()]);
        Property::new(name, ty)
    };
    Part { properties: item.constants.iter().map(constant).collect(), ..Part::default() }
}

fn is_map(ty: &declared::Type) -> bool {
    matches!(ty.shape, Rust::Map { .. } | Rust::AnyObject)
}

/// Whether the type is an `Option`, behind any pointers.
pub(super) fn is_option(ty: &declared::Type) -> bool {
    match &ty.shape {
        Rust::Option(_) => true,
        Rust::Pointer(_, inner) => is_option(inner),
        Rust::Described(described) => is_option(&described.rust),
        _ => false,
    }
}
