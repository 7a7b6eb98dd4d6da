//! Types whose schema is given and not derived.
//!
//! A hand-written schema is lifted like a CRD file's. The types that are spliced into it stay the objects that they
//! are elsewhere, and only what the schema adds to them is lifted and merged in.

use crdsmith_schemas::{AdditionalProperties, JsonType, Keyword, Origin, Schema};
use indexmap::IndexMap;
use json_patch::jsonptr::Token;

use super::alternatives;
use super::objects::{Decoding, Member, Objects};
use super::report::{Report, no_structural_form, try_all};
use crate::diagnostics::Failed;
use crate::model::declared::{self, Shape as Rust};
use crate::model::words::type_name;
use crate::model::{Object, Property, Scalar, Shape, Size, Type, lay_over};

/// A converted Rust type whose schema goes into a hand-written one.
pub(super) struct Splice<'a> {
    /// The JSON pointer to the node that the type belongs at.
    pub pointer: &'a str,
    pub ty: Type,
    pub origin: Origin,
}

/// Adapts `converted`, the type of `stand_in`, to a value that the program holds as `held`.
pub(super) fn like(held: &declared::Type, stand_in: &declared::Type, mut converted: Type) -> Type {
    // schemars has no schema for `ByteString`, so its users say that it is a `String`.
    if let (Rust::Scalar(Scalar::Bytes), Shape::Scalar(text @ Scalar::String)) =
        (&held.innermost().shape, &mut converted.innermost_mut().shape)
    {
        *text = Scalar::Bytes;
    }
    let takes_null = held.is_option() || matches!(held.shape, Rust::AnyValue);
    converted.optional = takes_null || (converted.optional && !matches!(stand_in.shape, Rust::AnyValue));
    converted
}

/// Takes `required` or `enum` out of a type that is spliced into the schema called `name`.
pub(super) fn remove_keyword(objects: &mut Objects, ty: &mut Type, keyword: Keyword, name: &str) {
    match (keyword, &ty.shape) {
        (Keyword::Required, &Shape::Object(shared)) => {
            let copy = objects.copy(shared, &[name.into()]);
            for property in objects.properties_mut(copy) {
                property.required = false;
            }
            ty.shape = Shape::Object(copy);
        }
        (Keyword::Enum, Shape::Enum(_)) => (ty.shape, ty.constraints.values) = (Shape::Scalar(Scalar::String), None),
        (Keyword::Enum, _) => ty.constraints.values = None,
        _ => {}
    }
}

/// Converts a hand-written schema. Its outermost object gets the PascalCase `name`.
pub(super) fn schema(
    objects: &mut Objects,
    report: &mut Report<'_>,
    schema: &Schema,
    splices: &[Splice<'_>],
    name: &str,
) -> Result<Type, Failed> {
    Splicer { objects, report, splices }.node(schema, "", None, name)
}

struct Splicer<'a, 'd> {
    objects: &'a mut Objects,
    report: &'a mut Report<'d>,
    splices: &'a [Splice<'a>],
}

impl Splicer<'_, '_> {
    /// Converts the node at `pointer`. `base` is its type so far, if a splice further up brought one.
    fn node(&mut self, node: &Schema, pointer: &str, mut base: Option<Type>, name: &str) -> Result<Type, Failed> {
        let mut node = node.clone();
        let splices = self.splices;
        let below = || splices.iter().filter_map(|splice| Some((splice.pointer.strip_prefix(pointer)?, splice)));
        let mut merged = None;
        for (rest, splice) in below() {
            match junctor_at(rest) {
                junctor if junctor.is_some() && junctor == merged => {}
                _ if rest.is_empty() || unwrap_junctor(&mut node, rest) => base = Some(splice.ty.clone()),
                Some(junctor @ (Keyword::OneOf | Keyword::AnyOf)) if base.is_none() => {
                    base = Some(self.take_alternatives(&mut node, junctor, pointer, name)?);
                    merged = Some(junctor);
                }
                Some(junctor) => {
                    let reason = format!("this `{junctor}` lays the schema of a type over another");
                    let help = "flatten these types into one struct, or write out the merged schema";
                    return self.report.fail(no_structural_form(splice.origin, reason, help));
                }
                None => {}
            }
        }
        let base = base.filter(|base| node.ty.is_none() || base.json_type() == node.ty);
        if base.is_none() && !below().any(|(rest, _)| rest.starts_with('/')) {
            return Ok(self.objects.add_schema(&node, name));
        }
        let own = self.own_keywords(&node, base.as_ref(), name);
        let mut ty = match base {
            Some(base) => Type {
                optional: base.optional || node.nullable,
                docs: node.description.clone().unwrap_or(base.docs),
                constraints: base.constraints.merged(&own.constraints),
                ..base
            },
            None => own,
        };
        if let (Shape::Enum(set), Some(values)) = (&mut ty.shape, &node.values) {
            set.keep_only(values);
        }
        self.add_elements(&mut ty, &node, pointer, name)?;
        self.add_properties(&mut ty, &node, pointer, name)?;
        Ok(ty)
    }

    /// Takes the members of a `oneOf` or an `anyOf` out of the node, and merges them into one type.
    fn take_alternatives(
        &mut self,
        node: &mut Schema,
        junctor: Keyword,
        pointer: &str,
        name: &str,
    ) -> Result<Type, Failed> {
        let members = std::mem::take(if junctor == Keyword::OneOf { &mut node.one_of } else { &mut node.any_of });
        let members = members.iter().enumerate();
        let members = try_all(
            members.map(|(index, member)| self.node(member, &format!("{pointer}/{junctor}/{index}"), None, name)),
        )?;
        let object = Object { name: name.into(), origin: node.origin, ..Object::default() };
        alternatives::convert(self.objects, self.report, junctor, members, object)
    }

    /// Converts the node alone, with a stand-in for its children.
    fn own_keywords(&mut self, node: &Schema, base: Option<&Type>, name: &str) -> Type {
        let stand_in = || Box::new(Schema { ty: Some(JsonType::String), ..Schema::default() });
        let mut own = Schema { properties: Default::default(), required: Vec::new(), ..node.clone() };
        own.ty = own.ty.or(base.and_then(Type::json_type));
        own.int_or_string |= base.is_some_and(Type::is_int_or_string);
        own.preserve_unknown_fields |= base.is_some_and(|base| matches!(base.shape, Shape::AnyValue));
        own.items = (own.ty == Some(JsonType::Array)).then(stand_in);
        if node.map_values().is_some() {
            own.additional_properties = Some(AdditionalProperties::Schema(stand_in()));
        }
        let mut ty = self.objects.add_schema(&own, name);
        ty.constraints.preserve_unknown_fields = node.preserve_unknown_fields;
        if let Some(base) = base {
            // The base type still implies its keywords, decides on null, and lists the values of a closed enum.
            (ty.constraints.exact, ty.constraints.nullable) = (false, None);
            ty.constraints.values =
                node.values.clone().filter(|_| !matches!(&base.shape, Shape::Enum(set) if !set.open));
        } else if !node.properties.is_empty() {
            let object = Object { name: name.into(), origin: node.origin, ..Object::default() };
            ty.shape = Shape::Object(self.objects.add(object, Vec::new(), Decoding::default()));
        }
        ty
    }

    fn add_elements(&mut self, ty: &mut Type, node: &Schema, pointer: &str, name: &str) -> Result<(), Failed> {
        let children = [(Keyword::Items, node.items.as_deref()), (Keyword::AdditionalProperties, node.map_values())];
        for (keyword, child) in children {
            if let (Some(child), Some(element)) = (child, ty.element_mut()) {
                let pointer = format!("{pointer}/{keyword}");
                let is_in_splice =
                    self.splices.iter().any(|splice| pointer.starts_with(&format!("{}/", splice.pointer)));
                *element = self.node(child, &pointer, is_in_splice.then(|| element.clone()), name)?;
            }
        }
        Ok(())
    }

    fn add_properties(&mut self, ty: &mut Type, node: &Schema, pointer: &str, name: &str) -> Result<(), Failed> {
        let Shape::Object(shared) = ty.shape else { return Ok(()) };
        if node.properties.is_empty() && node.required.is_empty() {
            return Ok(());
        }
        self.objects.spend(Size::of_object(&self.objects[shared]))?;
        let members = self.objects.members(shared).into_iter();
        let mut members: IndexMap<_, _> = members.map(|member| (member.property.name.clone(), member)).collect();
        try_all(node.properties.iter().map(|(key, child)| {
            let pointer = format!("{pointer}/{}/{}", Keyword::Properties, Token::new(key).encoded());
            let base = members.get(key).map(|member| member.property.ty.clone());
            let ty = self.node(child, &pointer, base, &format!("{name}{}", type_name(key)))?;
            let Member { property, .. } =
                members.entry(key.clone()).or_insert_with(|| Property::new(key, ty.clone()).into());
            property.ty = ty;
            property.default = property.ty.constraints.default.take().or(property.default.take());
            if let Some(description) = &child.description {
                property.docs.clone_from(description);
            }
            Ok(())
        }))?;
        for key in &node.required {
            if let Some(member) = members.get_mut(key) {
                member.property.required = true;
            }
        }
        let mut object = self.objects[shared].clone();
        if object.name != name {
            object.qualifiers.insert(0, name.into());
        }
        ty.shape = Shape::Object(self.objects.add(object, members.into_values().collect(), Decoding::default()));
        Ok(())
    }
}

/// Returns the junctor that a relative pointer leads into first.
fn junctor_at(pointer: &str) -> Option<Keyword> {
    let first = pointer.strip_prefix('/').and_then(|rest| rest.split('/').next());
    first.and_then(Keyword::named).filter(|keyword| keyword.is_junctor())
}

/// schemars puts a reference that has keywords beside it into an `allOf` of one, which says the same as the node.
/// If `pointer` leads to such a member, this moves its keywords to the node and returns true.
fn unwrap_junctor(node: &mut Schema, pointer: &str) -> bool {
    let members = match pointer {
        "/allOf/0" => &mut node.all_of,
        "/anyOf/0" if node.any_of.len() == 1 => &mut node.any_of,
        "/oneOf/0" if node.one_of.len() == 1 => &mut node.one_of,
        _ => return false,
    };
    if !members.is_empty() {
        let member = members.remove(0);
        lay_over(node, member);
    }
    true
}
