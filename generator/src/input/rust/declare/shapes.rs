//! Converts resolved types to declared ones.

use crdsmith_schemas::Origin;
use serde_json::Value as Json;

use super::library::{equivalent_type, known_schema};
use super::queue::ItemQueue;
use super::reporter::Reporter;
use super::schema;
use crate::config::schemas::SchemaTarget;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::eval::WrittenSchema;
use crate::input::rust::limits::{self, MAX_GENERIC_USES};
use crate::input::rust::types::{Ty, Types};
use crate::model::declared::{Described, Description, Shape, Type};

/// Declares types where they are used, and queues the structs and enums in them.
pub struct Shapes<'s> {
    types: &'s Types<'s>,
    reporter: &'s Reporter<'s>,
    queue: &'s mut ItemQueue,
}

impl<'s> Shapes<'s> {
    pub fn new(types: &'s Types<'s>, reporter: &'s Reporter<'s>, queue: &'s mut ItemQueue) -> Self {
        Self { types, reporter, queue }
    }

    /// Declares a type. One that cannot be read is reported, and becomes [`Shape::Opaque`].
    pub fn declare(&mut self, ty: &Ty, origin: Origin) -> Type {
        let shape = self.shape(ty, origin).unwrap_or_else(|error| {
            self.reporter.report(error.or_at(origin));
            Shape::Opaque
        });
        Type { shape, origin }
    }

    /// Declares a type that only generated Rust needs.
    pub fn declare_outside_schema(&mut self, ty: &Ty, origin: Origin) -> Type {
        self.reporter.outside_schema_if(true, || self.declare(ty, origin))
    }

    /// Declares the type `rust` with the schema `wire` in place of its own.
    pub fn described(&mut self, rust: &Ty, wire: Description, origin: Origin) -> Type {
        let rust = self.declare_outside_schema(rust, origin);
        Type { shape: Shape::Described(Box::new(Described { rust, wire })), origin }
    }

    /// Declares a schema that is given as JSON.
    pub fn written_schema(&mut self, json: Json, origin: Origin) -> Result<Description, Diagnostic> {
        self.schema_with_splices(json, &[], origin)
    }

    /// Declares the result of a schema function.
    pub fn schema_function(
        &mut self,
        origin: Origin,
        result: Result<WrittenSchema, Diagnostic>,
    ) -> Result<Description, Diagnostic> {
        let (mut json, spliced) = result.map_err(|error| {
            let help = "write the schema beside it: `#[crd(schema = ..)]`, or `#[crd(schemaless)]`";
            error.needed_at(origin, "it is needed for this schema").help(help)
        })?;
        schema::make_structural(&mut json);
        self.schema_with_splices(json, &spliced, origin)
    }

    /// `spliced` holds the types whose schemas `json` refers to by index.
    fn schema_with_splices(&mut self, json: Json, spliced: &[Ty], origin: Origin) -> Result<Description, Diagnostic> {
        let (schema, splices) = schema::decode_with_splices(json, origin, self.reporter)?;
        let splices = splices.into_iter().filter_map(|(pointer, index)| match index {
            Some(index) => Some((pointer, self.declare(spliced.get(index)?, origin))),
            None => Some((pointer, Type { shape: Shape::Opaque, origin })),
        });
        Ok(Description::Schema { schema: Box::new(schema), splices: splices.collect() })
    }

    fn shape(&mut self, ty: &Ty, origin: Origin) -> Result<Shape, Diagnostic> {
        let mut boxed = |inner: &Ty| Box::new(self.declare(inner, origin));
        Ok(match ty {
            Ty::Scalar(scalar) => Shape::Scalar(*scalar),
            Ty::Option(inner) => Shape::Option(boxed(inner)),
            Ty::Pointer(pointer, inner) => Shape::Pointer(*pointer, boxed(inner)),
            Ty::Sequence(sequence, item) => Shape::Sequence(*sequence, boxed(item)),
            Ty::Map(key, value) => Shape::Map { key: boxed(key), value: boxed(value) },
            Ty::Tuple(parts) => Shape::Tuple(parts.iter().map(|part| self.declare(part, origin)).collect()),
            Ty::AnyValue => Shape::AnyValue,
            Ty::AnyObject => Shape::AnyObject,
            Ty::Named(_, _, implied) => self.shape(&implied.0, origin)?,
            Ty::Adt(def, _) if let Some(leaf) = self.types.core_wire_type(def) => self.shape(&leaf, origin)?,
            Ty::Adt(def, arguments) => {
                if !arguments.is_empty() && !self.queue.count_generic_use(ty) {
                    let message = format!("generic types are used with more than {MAX_GENERIC_USES} sets of arguments");
                    return Err(limits::exceeded(message).at(self.types.program.origin(def)));
                }
                let is_serde = || self.types.adt(def).is_ok_and(|adt| adt.derives_any(&["Serialize", "Deserialize"]));
                let site = self.reporter.site();
                if site.is_outside_schema() && !is_serde() {
                    Shape::Opaque
                } else {
                    Shape::Item(self.queue.id_of(ty, &site))
                }
            }
            Ty::Configured(key, rust) => {
                let config = self.types.config;
                let wire =
                    self.written_schema(config.schemas[key].clone(), config.origin(&["schemas", key]).or(origin))?;
                self.described(rust, wire, origin).shape
            }
            Ty::Library(path, arguments) => {
                let wire = match (known_schema(path, arguments, self.types), equivalent_type(path, arguments)) {
                    (Some(schema), _) => self.schema_with_splices(schema, arguments, origin)?,
                    (_, Some(like)) => Description::Like(self.declare(&like, origin)),
                    _ => {
                        let message = format!("the schema of `{path}` is not known");
                        return Err(Diagnostic::of(Code::UnreadableType, message)
                            .help(SchemaTarget::Type(path.to_string()).offer()));
                    }
                };
                self.described(&Ty::Unknown, wire, origin).shape
            }
            Ty::Unreadable(error) => return Err(error.clone()),
            Ty::Const(_) | Ty::Parameter(_) | Ty::Unknown => {
                return Err(Diagnostic::of(Code::UnreadableType, "a generic argument of this type is missing"));
            }
        })
    }
}
