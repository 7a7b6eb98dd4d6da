//! Types whose schema is given and not derived.
//!
//! A hand-written schema is lifted like a CRD file's. The types that are spliced into it stay the objects that they
//! are elsewhere, and only what the schema says beyond them is lifted and laid over them.

use crdsmith_schemas::{AdditionalProperties, JsonType, Schema};
use indexmap::IndexMap;
use json_patch::jsonptr::Token;
use serde_json::Value;

use super::types::is_option;
use super::{Outcome, Wiring, try_all};
use crate::diagnostics::Diagnostic;
use crate::model::declared::{self, Described, Description};
use crate::model::words::type_name;
use crate::model::{Constraints, Object, Property, Scalar, Shape, Size, Type, is_blank, lay_over};
use crate::passes::lift;

type Splices = [(String, declared::Type)];

impl Wiring<'_> {
    pub(super) fn described(&mut self, described: &Described) -> Outcome<Type> {
        match &described.wire {
            Description::Like(other) => {
                let mut ty = self.ty(other)?;
                // schemars has no schema for `ByteString`, so its users say that it is a `String`.
                if let (declared::Shape::Scalar(Scalar::Bytes), Shape::Scalar(text @ Scalar::String)) =
                    (&innermost(&described.rust).shape, &mut ty.innermost_mut().shape)
                {
                    *text = Scalar::Bytes;
                }
                let takes_null =
                    is_option(&described.rust) || matches!(described.rust.shape, declared::Shape::AnyValue);
                ty.optional = takes_null || (ty.optional && !matches!(other.shape, declared::Shape::AnyValue));
                Ok(ty)
            }
            Description::Schema { schema, splices } => {
                let name = match self.known.open.last() {
                    Some((id, _)) if self.declarations[*id].wire_as.is_some() => {
                        type_name(&self.declarations[*id].name)
                    }
                    _ => self.word_for(innermost(&described.rust)),
                };
                self.written(schema, "", None, splices, &name)
            }
        }
    }

    /// The type of the node at `pointer`, which is laid over `under` if a splice above brought a type for it.
    fn written(
        &mut self,
        node: &Schema,
        pointer: &str,
        mut under: Option<Type>,
        splices: &Splices,
        name: &str,
    ) -> Outcome<Type> {
        let mut node = node.clone();
        let below: Vec<_> = splices.iter().filter_map(|(at, ty)| Some((at.strip_prefix(pointer)?, ty))).collect();
        for (rest, ty) in &below {
            if rest.is_empty() || unwrap_junctor(&mut node, rest) {
                under = Some(self.ty(ty)?);
            } else if ["/allOf/", "/anyOf/", "/oneOf/", "/not"].iter().any(|junctor| rest.starts_with(junctor)) {
                let message = "the schema of a type cannot be one of several alternatives in a CRD";
                let help = "declare an untagged enum of these types, or write out the merged schema";
                return self.fail(Diagnostic::error("no-structural-form", message).at(ty.origin).help(help));
            }
        }
        let under = under.filter(|under| node.ty.is_none() || under.json_type() == node.ty);
        if under.is_none() && !below.iter().any(|(rest, _)| rest.starts_with('/')) {
            return Ok(self.lift(&node, name));
        }
        let own = self.own_keywords(&node, under.as_ref(), name);
        let mut ty = match under {
            Some(under) => Type {
                optional: under.optional || node.nullable,
                docs: node.description.clone().unwrap_or(under.docs),
                constraints: under.constraints.merged(&own.constraints),
                ..under
            },
            None => own,
        };
        if let (Shape::Enum(set), Some(values)) = (&mut ty.shape, &node.values) {
            set.keep_only(values);
        }
        self.written_elements(&mut ty, &node, pointer, splices, name)?;
        self.written_properties(&mut ty, &node, pointer, splices, name)?;
        Ok(ty)
    }

    /// schemars writes an optional enum as `nullable` beside `enum`, which the server would not let null pass.
    fn lift(&mut self, node: &Schema, name: &str) -> Type {
        fn keep_nulls(ty: &mut Type) {
            ty.constraints.keeps_null = ty.optional;
            ty.element_mut().into_iter().for_each(keep_nulls);
        }
        let mut ty = lift::add_schema(&mut self.api, node, name);
        keep_nulls(&mut ty);
        for id in self.api.reachable(ty.object()) {
            self.api[id].properties.iter_mut().for_each(|property| keep_nulls(&mut property.ty));
        }
        ty
    }

    /// The node as a type, with a stand-in for what is below it.
    fn own_keywords(&mut self, node: &Schema, under: Option<&Type>, name: &str) -> Type {
        let stand_in = || Box::new(Schema { ty: Some(JsonType::String), ..Schema::default() });
        let mut own = Schema { properties: Default::default(), required: Vec::new(), ..node.clone() };
        own.ty = own.ty.or(under.and_then(Type::json_type));
        own.int_or_string |= under.is_some_and(Type::is_int_or_string);
        own.preserve_unknown_fields |= under.is_some_and(|under| matches!(under.shape, Shape::AnyValue));
        own.items = (own.ty == Some(JsonType::Array)).then(stand_in);
        if node.map_values().is_some() {
            own.additional_properties = Some(AdditionalProperties::Schema(stand_in()));
        }
        let mut ty = self.lift(&own, name);
        ty.constraints.preserve_unknown_fields = node.preserve_unknown_fields;
        if let Some(under) = under {
            let values = node.values.clone().filter(|_| !matches!(&under.shape, Shape::Enum(set) if !set.open));
            ty.constraints = Constraints { exact: false, nullable: None, values, ..ty.constraints };
        } else if !node.properties.is_empty() {
            ty.shape =
                Shape::Object(self.api.add(Object { name: name.into(), origin: node.origin, ..Object::default() }));
        }
        ty
    }

    fn written_elements(
        &mut self,
        ty: &mut Type,
        node: &Schema,
        pointer: &str,
        splices: &Splices,
        name: &str,
    ) -> Outcome<()> {
        let is_spliced = |at: &str| splices.iter().any(|(splice, _)| at.starts_with(&format!("{splice}/")));
        let elements = [("items", node.items.as_deref()), ("additionalProperties", node.map_values())];
        for (keyword, child) in elements {
            if let (Some(child), Some(element)) = (child, ty.element_mut()) {
                let at = format!("{pointer}/{keyword}");
                let under = is_spliced(&at).then(|| element.clone());
                *element = self.written(child, &at, under, splices, name)?;
            }
        }
        Ok(())
    }

    fn written_properties(
        &mut self,
        ty: &mut Type,
        node: &Schema,
        pointer: &str,
        splices: &Splices,
        name: &str,
    ) -> Outcome<()> {
        let Shape::Object(shared) = ty.shape else { return Ok(()) };
        if node.properties.is_empty() && node.required.is_empty() {
            return Ok(());
        }
        self.spend(Size::of_object(&self.api[shared]))?;
        let mut object = self.api[shared].clone();
        let mut properties: IndexMap<_, _> = object.properties.into_iter().map(|it| (it.name.clone(), it)).collect();
        try_all(node.properties.iter().map(|(key, child)| {
            let at = format!("{pointer}/properties/{}", Token::new(key).encoded());
            let under = properties.get(key).map(|property| property.ty.clone());
            let ty = self.written(child, &at, under, splices, &format!("{name}{}", type_name(key)))?;
            let property = properties.entry(key.clone()).or_insert_with(|| Property::new(key, ty.clone()));
            property.ty = ty;
            property.default = take_written_default(&mut property.ty).or(property.default.take());
            property.docs = child.description.clone().unwrap_or(std::mem::take(&mut property.docs));
            Ok(())
        }))?;
        for key in &node.required {
            properties.entry(key.clone()).and_modify(|property| property.required = true);
        }
        object.properties = properties.into_values().collect();
        if object.name != name {
            object.qualifiers.insert(0, name.into());
        }
        ty.shape = Shape::Object(self.api.add(object));
        Ok(())
    }
}

/// Takes the default out of the keywords that a type passes through, so that its property can have it.
pub(super) fn take_written_default(ty: &mut Type) -> Option<Value> {
    let own = ty.constraints.default.take();
    let junctors = &mut ty.constraints.junctors;
    let Some(default) = junctors.iter_mut().filter_map(|junctor| junctor.default.take()).last() else { return own };
    junctors.retain(|junctor| !is_blank(junctor));
    Some(default)
}

/// What a type holds inside its options, pointers and lists.
fn innermost(ty: &declared::Type) -> &declared::Type {
    use declared::Shape::{Option, Pointer, Sequence};
    match &ty.shape {
        Option(inner) | Pointer(_, inner) | Sequence(_, inner) => innermost(inner),
        _ => ty,
    }
}

/// schemars puts a reference that has keywords beside it into an `allOf` of one, which says the same as the node.
fn unwrap_junctor(node: &mut Schema, rest: &str) -> bool {
    let members = match rest {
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
