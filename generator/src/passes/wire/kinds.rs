//! Whole resources: at the root of a kind, and embedded in another.

use crdsmith_schemas::{RESOURCE_FIELDS, Schema};

use super::names::empty_object;
use super::objects::{Decoding, Member, Objects};
use crate::diagnostics::{Code, Diagnostic};
use crate::model::declared::{self, Declarations, Description, Item, Wire};
use crate::model::{Kind, ObjectId, Property, Scalar, Shape, Type};

/// Makes a kind of its converted `root` type.
pub(super) fn kind(
    declarations: &Declarations,
    objects: &mut Objects,
    kind: &declared::Kind,
    mut root: Type,
) -> Result<Kind, Diagnostic> {
    let item = &declarations[kind.root];
    let mut id = match root.shape {
        Shape::Object(id) => id,
        Shape::AnyObject => {
            root.constraints.preserve_unknown_fields = true;
            objects.add(empty_object(declarations, item), Vec::new(), Decoding::default())
        }
        _ => return Err(not_an_object(item, "the root of a kind")),
    };
    // A hand-written schema of the root may have `apiVersion`, `kind` and `metadata`, which lowering writes.
    if objects[id].properties.iter().any(is_resource_field) {
        let members = own_members(objects, id);
        id = objects.copy(id, &[]);
        objects.set_members(id, members);
    }
    root.shape = Shape::Object(id);
    let metadata = kind.metadata.clone().or_else(|| hand_written_metadata(item));
    Ok(Kind { resource: kind.resource.clone(), root, metadata })
}

/// Returns the object of a type that was asked for by name.
pub(super) fn extra_root(item: &Item, ty: &Type) -> Result<ObjectId, Diagnostic> {
    match ty.shape {
        Shape::Object(id) => Ok(id),
        _ => Err(not_an_object(item, "a Terraform model")),
    }
}

/// If a field's type is a kind, adds the `apiVersion`, `kind` and `metadata` that serde writes for it.
pub(super) fn embed(objects: &mut Objects, item: &Item, ty: &mut Type) {
    let Shape::Object(root) = ty.shape else { return };
    if !item.struct_fields().iter().any(|field| field.wire == Wire::Envelope) {
        return;
    }
    let resource_fields = RESOURCE_FIELDS.map(|name| {
        let shape = if name == "metadata" { Shape::AnyObject } else { Shape::Scalar(Scalar::String) };
        Member::from(Property { required: true, ..Property::new(name, Type::new(shape, item.origin)) })
    });
    let members = resource_fields.into_iter().chain(own_members(objects, root)).collect();
    let id = objects.copy(root, &["Embedded".into()]);
    objects.set_members(id, members);
    ty.shape = Shape::Object(id);
    ty.constraints.embedded_resource = true;
}

fn own_members(objects: &Objects, id: ObjectId) -> Vec<Member> {
    objects.members(id).into_iter().filter(|member| !is_resource_field(&member.property)).collect()
}

fn is_resource_field(property: &Property) -> bool {
    RESOURCE_FIELDS.contains(&property.name.as_str())
}

fn not_an_object(item: &Item, role: &str) -> Diagnostic {
    let message = format!("`{}` is not an object with fields, so it cannot be {role}", item.name);
    Diagnostic::of(Code::NotAnObject, message).at(item.origin).help("use a struct with named fields")
}

/// Returns the constraints that a hand-written schema of the root puts on the object's name.
fn hand_written_metadata(root: &Item) -> Option<Schema> {
    let declared::Shape::Described(described) = &root.wire_as.as_ref()?.shape else { return None };
    let Description::Schema { schema, .. } = &described.wire else { return None };
    schema.properties.get("metadata").filter(|metadata| !metadata.properties.is_empty()).cloned()
}
