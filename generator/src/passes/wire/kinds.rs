//! Whole resources: at the root of a kind, and inside another.

use super::{Outcome, Wiring};
use crate::diagnostics::Diagnostic;
use crate::model::declared::{self, Body, Description, Item, ItemId, Wire};
use crate::model::{ENVELOPE, Kind, ObjectId, Property, Scalar, Shape, Type};

impl Wiring<'_> {
    pub(super) fn kind(&mut self, kind: &declared::Kind) -> Outcome<Kind> {
        let item = &self.declarations[kind.root];
        let start = self.warnings.checkpoint();
        let mut root = self.item(kind.root, item.origin)?;
        self.warnings.give_to_kind(&kind.resource.names.kind, start);
        let id = match root.shape {
            Shape::Object(id) => id,
            Shape::AnyObject => {
                root.constraints.preserve_unknown_fields = true;
                self.api.add(self.empty_object(item))
            }
            _ => return self.not_an_object(item, "the root of a kind"),
        };
        // A hand-written schema of the root may spell out the envelope, which lowering writes.
        let mut object = self.api[id].clone();
        object.properties.retain(|property| !ENVELOPE.contains(&property.name.as_str()));
        let is_trimmed = object.properties.len() < self.api[id].properties.len();
        root.shape = Shape::Object(if is_trimmed { self.api.add(object) } else { id });
        Ok(Kind {
            resource: kind.resource.clone(),
            root,
            metadata: kind.metadata.clone().or_else(|| written_metadata(item)),
        })
    }

    pub(super) fn chosen(&mut self, id: ItemId) -> Outcome<ObjectId> {
        let item = &self.declarations[id];
        match self.item(id, item.origin)?.shape {
            Shape::Object(id) => Ok(id),
            _ => self.not_an_object(item, "a Terraform model"),
        }
    }

    fn not_an_object<T>(&self, item: &Item, role: &str) -> Outcome<T> {
        let message = format!("`{}` is not an object with fields, so it cannot be {role}", item.name);
        self.fail(Diagnostic::error("not-an-object", message).at(item.origin).help("use a struct with named fields"))
    }

    /// Gives a kind that is the type of a field the envelope that serde writes for it.
    pub(super) fn embed(&mut self, item: &Item, ty: &mut Type) {
        let is_kind =
            matches!(&item.body, Body::Struct(it) if it.fields.iter().any(|field| field.wire == Wire::Envelope));
        let Shape::Object(root) = ty.shape else { return };
        if !is_kind {
            return;
        }
        let id = self.api.copy(root, &["Embedded".into()]);
        let text = || Shape::Scalar(Scalar::String);
        let envelope = [("apiVersion", text()), ("kind", text()), ("metadata", Shape::AnyObject)]
            .map(|(name, shape)| Property { required: true, ..Property::new(name, Type::new(shape, item.origin)) });
        let properties = &mut self.api[id].properties;
        properties.retain(|property| envelope.iter().all(|it| it.name != property.name));
        properties.splice(..0, envelope);
        ty.shape = Shape::Object(id);
        ty.constraints.embedded_resource = true;
    }
}

/// What a hand-written schema of the root demands of the object's name.
fn written_metadata(root: &Item) -> Option<crdsmith_schemas::Schema> {
    let declared::Shape::Described(described) = &root.wire_as.as_ref()?.shape else { return None };
    let Description::Schema { schema, .. } = &described.wire else { return None };
    schema.properties.get("metadata").filter(|metadata| !metadata.properties.is_empty()).cloned()
}
