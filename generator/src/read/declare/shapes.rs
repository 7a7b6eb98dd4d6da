//! From a resolved type to a declared one.

use std::collections::HashSet;

use crdsmith_schemas::Origin;
use serde_json::{Value, json};

use super::Declarer;
use crate::declared::{Described, Description, Pointer, Sequence, Shape, Type};
use crate::diagnostics::Diagnostic;
use crate::model::Scalar;
use crate::read::limits::{self, MAX_GENERIC_USES};
use crate::read::names::LibraryPath;
use crate::read::types::{Ty, give_schema};

impl Declarer<'_> {
    pub(super) fn ty(&mut self, ty: &Ty, origin: Origin) -> Type {
        let shape = self.shape(ty, origin).unwrap_or_else(|error| {
            self.report(if error.origin.is_known() { error } else { error.at(origin) });
            Shape::Opaque
        });
        Type { shape, origin }
    }

    /// A type that the program holds as `rust`, and that has another schema.
    pub(super) fn described(&mut self, rust: &Ty, wire: Description, origin: Origin) -> Type {
        let rust = self.held_if(true, |this| this.ty(rust, origin));
        Type { shape: Shape::Described(Box::new(Described { rust, wire })), origin }
    }

    fn shape(&mut self, ty: &Ty, origin: Origin) -> Result<Shape, Diagnostic> {
        let mut boxed = |inner: &Ty| Box::new(self.ty(inner, origin));
        Ok(match ty {
            Ty::Scalar(scalar) => Shape::Scalar(*scalar),
            Ty::Option(inner) => Shape::Option(boxed(inner)),
            Ty::Pointer(pointer, inner) => Shape::Pointer(*pointer, boxed(inner)),
            Ty::Sequence(sequence, item) => Shape::Sequence(*sequence, boxed(item)),
            Ty::Map(key, value) => Shape::Map { key: boxed(key), value: boxed(value) },
            Ty::Tuple(parts) => Shape::Tuple(parts.iter().map(|part| self.ty(part, origin)).collect()),
            Ty::AnyValue => Shape::AnyValue,
            Ty::AnyObject => Shape::AnyObject,
            Ty::Named(_, _, meaning) => self.shape(&meaning.0, origin)?,
            Ty::Adt(def, _) if let Some(leaf) = self.types.core_leaf(def) => self.shape(&leaf, origin)?,
            Ty::Adt(def, arguments) => {
                self.generic_uses += usize::from(!arguments.is_empty() && !self.ids.contains(ty));
                if !arguments.is_empty() && self.generic_uses > MAX_GENERIC_USES {
                    let message = format!("generic types are used with more than {MAX_GENERIC_USES} sets of arguments");
                    return Err(limits::exceeded(message).at(self.program.origin(def)));
                }
                let is_serde = || self.types.adt(def).is_ok_and(|adt| adt.derives_any(&["Serialize", "Deserialize"]));
                if self.cause.is_merely_held && !is_serde() { Shape::Opaque } else { Shape::Item(self.id_of(ty)) }
            }
            Ty::Configured(key, rust) => {
                let config = self.types.config;
                let wire =
                    self.description(config.schemas[key].clone(), &[], config.origin(&["schemas", key]).or(origin))?;
                self.described(rust, wire, origin).shape
            }
            Ty::Library(path, arguments) => {
                let wire = match (stands_for(path, arguments), known_schema(path)) {
                    (Some(like), _) => Description::Like(self.ty(&like, origin)),
                    (_, Some(schema)) => self.description(schema, &[], origin)?,
                    _ => {
                        let message = format!("the schema of `{path}` is not known");
                        return Err(Diagnostic::error("unreadable-type", message).help(give_schema(&path.to_string())));
                    }
                };
                self.described(&Ty::Unknown, wire, origin).shape
            }
            Ty::Unreadable(error) => return Err(error.clone()),
            Ty::Const(_) | Ty::Parameter(_) | Ty::Unknown => {
                return Err(Diagnostic::error("unreadable-type", "a generic argument of this type is missing"));
            }
        })
    }

    /// Refuses a type in which a clone would share state that can change.
    pub(super) fn check_sharing(&self, ty: &Ty, origin: Origin) {
        let (mut pending, mut seen) = (vec![(ty.clone(), false)], HashSet::new());
        while let Some((ty, is_shared)) = pending.pop().filter(|_| seen.len() < MAX_GENERIC_USES) {
            let ty = if let Ty::Named(_, _, meaning) = ty { (*meaning.0).clone() } else { ty };
            if let Some((_, name)) = ty.library_name().filter(|(_, name)| is_shared && can_change(name)) {
                let message = format!("a shared `{name}` is mutable state, which a deep copy would still share");
                let help = "hold the value itself, or keep the state outside the API type";
                return self.report(Diagnostic::error("shared-mutable-state", message).at(origin).help(help));
            }
            let is_shared = is_shared || matches!(ty, Ty::Pointer(Pointer::Shared, _));
            let mut inside: Vec<Ty> = ty.parts().into_iter().cloned().collect();
            if let Ty::Adt(def, _) = &ty
                && is_shared
                && self.program.package(def.module).is_member
                && seen.insert(ty.clone())
                && let Ok((adt, scope)) = self.types.open(&ty)
            {
                inside.extend(
                    adt.variants.iter().flat_map(|it| &it.fields).map(|field| self.types.resolve(&field.ty, &scope)),
                );
            }
            pending.extend(inside.into_iter().map(|part| (part, is_shared)));
        }
    }
}

fn can_change(name: &str) -> bool {
    matches!(name, "Mutex" | "RwLock" | "RefCell" | "Cell" | "UnsafeCell") || name.starts_with("Atomic")
}

/// The type that a library type is on the wire.
pub(super) fn stands_for(path: &LibraryPath, arguments: &[Ty]) -> Option<Ty> {
    let list_of = |item: &Ty| Ty::Sequence(Sequence::Vec, item.clone().into());
    Some(match (path.library, path.name(), arguments.first().map(Ty::unnamed)) {
        ("std", "Cell" | "RefCell" | "Mutex" | "RwLock" | "Wrapping" | "Saturating" | "Reverse", Some(inner))
        | ("ordered_float" | "parking_lot", _, Some(inner)) => inner,
        ("std", "BinaryHeap", Some(item)) | ("arrayvec", "ArrayVec", Some(item)) => list_of(&item),
        ("smallvec", "SmallVec", Some(Ty::Sequence(_, item))) => list_of(&item),
        ("bytes", "Bytes" | "BytesMut", _) => list_of(&crate::read::types::primitive("u8")?),
        ("std", name, _) => crate::read::types::primitive(&name.strip_prefix("Atomic")?.to_lowercase())?,
        ("serde_json", "Number", _) => Ty::Scalar(Scalar::Number(crate::model::Float::Unsized)),
        ("arrayvec", "ArrayString", _)
        | ("semver", "VersionReq", _)
        | ("ipnet", ..)
        | ("jiff", "Zoned" | "Span" | "SignedDuration", _) => Ty::Scalar(Scalar::String),
        _ => return None,
    })
}

fn known_schema(path: &LibraryPath) -> Option<Value> {
    let span_of_time = |seconds: &str, nanoseconds: &str| {
        json!({
            "type": "object",
            "required": [seconds, nanoseconds],
            "properties": {
                seconds: {"type": "integer", "format": "int64", "minimum": 0},
                nanoseconds: {"type": "integer", "format": "int64", "minimum": 0, "maximum": u32::MAX},
            },
        })
    };
    Some(match (path.library, path.name()) {
        ("std", "Duration") => span_of_time("secs", "nanos"),
        ("std", "SystemTime") => span_of_time("secs_since_epoch", "nanos_since_epoch"),
        ("chrono", "Weekday") => json!({"type": "string", "enum": ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]}),
        ("rust_decimal", "Decimal") | ("bigdecimal", "BigDecimal") => {
            json!({"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]+)?$"})
        }
        ("semver", "Version") => {
            let (number, word) = ("(0|[1-9][0-9]*)", "[0-9A-Za-z-]+");
            let early = format!("({number}|[0-9]*[A-Za-z-][0-9A-Za-z-]*)");
            let pattern = format!(r"^{number}\.{number}\.{number}(-{early}(\.{early})*)?(\+{word}(\.{word})*)?$");
            json!({"type": "string", "pattern": pattern})
        }
        ("schemars", "Schema" | "RootSchema" | "SchemaObject") | ("kube", "DynamicObject") => {
            json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
        }
        _ => return None,
    })
}
