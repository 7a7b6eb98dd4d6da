//! Recognises the adapters of `#[serde_as]` and `#[serde(with)]`, which give a field another form than its type has.

use std::rc::Rc;

use crdsmith_schemas::Origin;

use super::{Scope, SerdeField, Ty, Types, primitive};
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::names::{Def, LibraryPath, ModuleId, Resolved, SimplePath};
use crate::input::rust::syntax::{AttributeEntry, entry};
use crate::model::Scalar;
use crate::model::declared::Sequence;

/// What an adapter makes of a value.
pub enum Adapter {
    /// The value has the form of its own type.
    Same,
    Option(Box<Adapter>),
    Items(Sequence, Box<Adapter>),
    Entries(Box<Adapter>, Box<Adapter>),
    /// Null is read as the default of the type.
    DefaultOnNull(Box<Adapter>),
    /// The first of these writes the value, and any of them reads it.
    PickFirst(Box<Adapter>, Vec<Adapter>),
    /// The value is the text of `Display`.
    Display,
    NoneAsEmptyString,
    /// An `Option` has the form of its content, and null is not read.
    Unwrapped,
    /// A duration or a time is text in the words of humantime.
    Humantime,
    /// An `Either` has the form of this untagged enum.
    Untagged(Def),
    /// The value is converted, and then has the form of this type.
    Converted(Ty),
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Direction {
    Read,
    Write,
}

impl Types<'_> {
    /// Returns the adapter that reads or writes a field; `None` if its type does, or a function of the user's.
    pub fn adapter(
        &self,
        field: &SerdeField,
        direction: Direction,
        scope: &Scope,
    ) -> Option<Result<Adapter, Diagnostic>> {
        let (as_key, with_key, function) = match direction {
            Direction::Read => ("deserialize_as", "deserialize_with", "deserialize"),
            Direction::Write => ("serialize_as", "serialize_with", "serialize"),
        };
        let files = &self.program.files;
        let finder =
            |entry: &AttributeEntry| AdapterFinder { types: self, scope, direction, origin: files.value_origin(entry) };
        if let Some(entry) = entry(&field.attrs, "serde_as", "as").or_else(|| entry(&field.attrs, "serde_as", as_key)) {
            return Some(files.parsed(entry.code()).and_then(|ty| finder(&entry).of_type(&self.resolve(&ty, scope))));
        }
        if let Some(entry) = entry(&field.attrs, "serde", "with") {
            return Some(files.parsed(entry.code()).and_then(|path| finder(&entry).of_with(&path)));
        }
        let entry = entry(&field.attrs, "serde", with_key)?;
        let path = entry.code::<syn::ExprPath>().ok()?.path;
        let count =
            path.segments.len().checked_sub(1).filter(|&last| last > 0 && path.segments[last].ident == function)?;
        let module = syn::Path { segments: path.segments.into_iter().take(count).collect(), ..path };
        finder(&entry).of_library(&module)
    }

    /// Returns a type with the form that schemars gives `ty`. To schemars an `Either` is untagged, and to serde it is not.
    pub fn as_schemars_has_it(&self, ty: &Ty) -> Ty {
        let inner = |ty: &Rc<Ty>| Rc::new(self.as_schemars_has_it(ty));
        match ty {
            Ty::Option(ty) => Ty::Option(inner(ty)),
            Ty::Sequence(sequence, item) => Ty::Sequence(*sequence, inner(item)),
            Ty::Map(key, value) => Ty::Map(key.clone(), inner(value)),
            Ty::Adt(def, arguments) if def.name == "Either" && self.program.package(def.module).name == "either" => {
                self.untagged_either(def.module)
                    .map_or_else(|| ty.clone(), |untagged| Ty::Adt(untagged, arguments.clone()))
            }
            _ => ty.clone(),
        }
    }

    /// Returns the enum through which `either::serde_untagged` reads and writes.
    fn untagged_either(&self, from: ModuleId) -> Option<Def> {
        let Ok(Resolved::Module(module)) = self.program.resolve_anywhere(from, "either::serde_untagged") else {
            return None;
        };
        self.program.table(module).items.iter().find(|item| item.name == "Either").cloned()
    }
}

struct AdapterFinder<'f> {
    types: &'f Types<'f>,
    scope: &'f Scope,
    direction: Direction,
    origin: Origin,
}

impl AdapterFinder<'_> {
    /// Reads the path of `with`. As in schemars, a path that leads to a type stands for the form of that type.
    fn of_with(&self, path: &syn::Path) -> Result<Adapter, Diagnostic> {
        self.of_library(path).unwrap_or_else(|| match self.types.resolve_path(path, self.scope) {
            ty @ (Ty::Adt(..) | Ty::Configured(..)) => Ok(Adapter::Converted(ty)),
            _ => Err(self.unknown()),
        })
    }

    /// Returns the adapter of a well-known module with the functions `serialize` and `deserialize`.
    fn of_library(&self, path: &syn::Path) -> Option<Result<Adapter, Diagnostic>> {
        let mut segments = SimplePath::of(path).segments;
        if let Some(import) = self.types.program.import_of(self.scope.module, segments.first()?) {
            segments.splice(..1, import);
        }
        let segments: Vec<_> = segments.iter().map(String::as_str).collect();
        let integer = || primitive("i64");
        let (ty, is_optional) = match segments[..] {
            [.., "As"] => return Some(self.of_type(&self.types.resolve_path(path, self.scope))),
            [.., "double_option"] | ["serde_bytes"] => return Some(Ok(Adapter::Same)),
            [.., "unwrap_or_skip"] => return Some(Ok(Adapter::Unwrapped)),
            [.., "humantime_serde"] | [.., "humantime_serde", "option"] => return Some(Ok(Adapter::Humantime)),
            ["either", name @ ("serde_untagged" | "serde_untagged_optional")] => {
                let adapter = Adapter::Untagged(self.types.untagged_either(self.scope.module)?);
                return Some(Ok(if name == "serde_untagged" { adapter } else { Adapter::Option(adapter.into()) }));
            }
            ["hex"] | ["hex", "serde"] => (encoding("Hex", []), false),
            ["time", "serde", "rfc3339", ref rest @ ..] => (Ty::Scalar(Scalar::Timestamp), rest == ["option"]),
            ["chrono", .., "serde", name] if name.starts_with("ts_") => (integer()?, name.ends_with("_option")),
            ["jiff", "fmt", "serde", "timestamp", _, presence] => (integer()?, presence == "optional"),
            ["rust_decimal", "serde", name] => match name.trim_end_matches("_option") {
                "float" | "arbitrary_precision" => (primitive("f64")?, name.ends_with("_option")),
                "str" => (encoding("DecimalString", []), name.ends_with("_option")),
                _ => return None,
            },
            _ => return None,
        };
        let adapter = Adapter::Converted(ty);
        Some(Ok(if is_optional { Adapter::Option(adapter.into()) } else { adapter }))
    }

    /// Reads a type of `serde_as`, in which `_` stands for the type that the field has there.
    fn of_type(&self, adapter: &Ty) -> Result<Adapter, Diagnostic> {
        let boxed = |inner: &Ty| self.of_type(inner).map(Box::new);
        Ok(match adapter {
            Ty::Unknown => Adapter::Same,
            Ty::Pointer(_, inner) => self.of_type(inner)?,
            Ty::Named(_, _, implied) => self.of_type(&implied.0)?,
            Ty::Option(inner) => Adapter::Option(boxed(inner)?),
            Ty::Sequence(sequence, item) => Adapter::Items(*sequence, boxed(item)?),
            Ty::Map(key, value) => Adapter::Entries(boxed(key)?, boxed(value)?),
            Ty::Scalar(Scalar::Timestamp) | Ty::Configured(..) => Adapter::Converted(adapter.clone()),
            // A tuple has no schema, whatever is in it.
            Ty::Tuple(members) => Adapter::Converted(Ty::Tuple(members.iter().map(|_| Ty::AnyValue).collect())),
            Ty::Adt(_, arguments) if let Some(name) = self.name_in_serde_with(adapter) => {
                self.of_serde_with(name, arguments)?
            }
            Ty::Unreadable(error) => return Err(error.clone()),
            _ => return Err(self.unknown()),
        })
    }

    fn of_serde_with(&self, name: &str, arguments: &[Ty]) -> Result<Adapter, Diagnostic> {
        let boxed = |inner: &Ty| self.of_type(inner).map(Box::new);
        let is = |option: &Ty, name| self.name_in_serde_with(option) == Some(name);
        let counts_time = name.contains("Seconds") && (name.starts_with("Duration") || name.starts_with("Timestamp"));
        Ok(match (name, arguments) {
            ("Same" | "Bytes" | "BytesOrString" | "BorrowCow", _) => Adapter::Same,
            ("As" | "DefaultOnError" | "IfIsHumanReadable", [inner, ..]) => self.of_type(inner)?,
            ("DefaultOnNull", [inner]) => Adapter::DefaultOnNull(boxed(inner)?),
            ("DisplayFromStr", _) => Adapter::Display,
            ("NoneAsEmptyString", _) => Adapter::NoneAsEmptyString,
            ("JsonString" | "StringWithSeparator", _) => Adapter::Converted(Ty::Scalar(Scalar::String)),
            ("FromInto" | "FromIntoRef" | "TryFromInto" | "TryFromIntoRef", [ty]) => {
                Adapter::Converted(ty.without_names())
            }
            (_, [format, ..]) if counts_time => Adapter::Converted(format.without_names()),
            ("Hex", _) => Adapter::Converted(encoding("Hex", [])),
            ("Base64", [alphabet, ..]) if is(alphabet, "Standard") => Adapter::Converted(encoding("Base64", [])),
            ("Base64", [alphabet, ..]) if is(alphabet, "UrlSafe") => Adapter::Converted(encoding("Base64Url", [])),
            ("BoolFromInt", [strictness]) if is(strictness, "Strict") => Adapter::Converted(encoding("Bit", [])),
            ("BoolFromInt", _) => Adapter::Converted(primitive("i64").ok_or_else(|| self.unknown())?),
            ("OneOrMany", [_, format]) if self.direction == Direction::Write && is(format, "PreferOne") => {
                let message = "`OneOrMany` writes one item without its list, which a CRD's schema cannot describe";
                let help = "write `OneOrMany<_, PreferMany>`, and the field is always a list";
                return Err(Diagnostic::of(Code::NoStructuralForm, message).at(self.origin).help(help));
            }
            ("OneOrMany" | "VecSkipError", [item, ..]) => Adapter::Items(Sequence::Vec, boxed(item)?),
            ("SetLastValueWins" | "SetPreventDuplicates", [item]) => Adapter::Items(Sequence::Set, boxed(item)?),
            ("Map" | "MapFirstKeyWins" | "MapPreventDuplicates" | "MapSkipError", [key, value, ..]) => {
                Adapter::Entries(boxed(key)?, boxed(value)?)
            }
            ("PickFirst", [Ty::Tuple(choices)]) if let [first, others @ ..] = &choices[..] => {
                // A form that is only read need not be in the schema, so it need not be known.
                Adapter::PickFirst(boxed(first)?, others.iter().filter_map(|other| self.of_type(other).ok()).collect())
            }
            _ => return Err(self.unknown()),
        })
    }

    fn name_in_serde_with<'t>(&self, ty: &'t Ty) -> Option<&'t str> {
        let Ty::Adt(def, _) = ty else { return None };
        (self.types.program.package(def.module).name == "serde_with").then_some(def.name.as_str())
    }

    fn unknown(&self) -> Diagnostic {
        Diagnostic::of(Code::UnreadableType, "this adapter gives the field a form that is not known")
            .at(self.origin)
            .help("say what it is with `#[schemars(with = \"String\")]`, `#[crd(schema = ..)]` or `#[crd(schemaless)]`")
    }
}

impl Adapter {
    /// Returns a type that has the form which this adapter gives a value of the type `held`.
    pub fn wire_type(&self, held: &Ty) -> Ty {
        let text = || Ty::Scalar(Scalar::String);
        let part = |ty: &Ty, index: usize| ty.underlying().parts().get(index).map_or(Ty::Unknown, |&part| part.clone());
        let inner = |adapter: &Self, ty: &Ty, index| Rc::new(adapter.wire_type(&part(ty, index)));
        match self {
            Self::Same => held.clone(),
            Self::Option(adapter) => Ty::Option(inner(adapter, held, 0)),
            Self::Items(sequence, adapter) => Ty::Sequence(*sequence, inner(adapter, held, 0)),
            Self::Entries(key, value) => {
                // A list of pairs can be written as a map too.
                let entry = if let Ty::Map(..) = held.underlying() { held.clone() } else { part(held, 0) };
                Ty::Map(inner(key, &entry, 0), inner(value, &entry, 1))
            }
            Self::DefaultOnNull(adapter) => Ty::Option(adapter.wire_type(held).into()),
            Self::PickFirst(first, others) => {
                let forms: Vec<_> = [&**first].into_iter().chain(others).map(|one| one.wire_type(held)).collect();
                let is_integer = |ty: &Ty| matches!(ty, Ty::Scalar(Scalar::Integer(_)));
                match forms.iter().find(|ty| is_integer(ty)) {
                    Some(integer) if forms.contains(&text()) && (forms[0] == text() || forms[0] == *integer) => {
                        encoding("IntegerOrText", [integer.clone()])
                    }
                    _ => forms[0].clone(),
                }
            }
            Self::Humantime if matches!(held.underlying(), Ty::Option(_)) => Ty::Option(text().into()),
            Self::Display | Self::NoneAsEmptyString | Self::Humantime => text(),
            Self::Unwrapped => part(held, 0),
            Self::Untagged(untagged) => match held.underlying() {
                Ty::Adt(_, arguments) => Ty::Adt(untagged.clone(), arguments.clone()),
                other => other.clone(),
            },
            Self::Converted(ty) => ty.clone(),
        }
    }
}

/// The library of the forms that only adapters have. Its types have schemas as those of the known libraries do.
pub const ENCODINGS: &str = "encodings";

fn encoding<const N: usize>(name: &str, arguments: [Ty; N]) -> Ty {
    Ty::Library(LibraryPath::new(ENCODINGS, &[name]), arguments.into())
}
