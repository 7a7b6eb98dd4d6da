//! Reads the types of k8s-openapi, which implement serde's traits without deriving them.

use syn::{Data, DeriveInput, parse_quote};

use super::{Ty, Types};
use crate::input::rust::k8s_openapi::{definition_name, is_core};
use crate::input::rust::names::Def;
use crate::input::rust::syntax::{last_name, name_of};
use crate::model::Scalar;

/// Returns the string between the first two quotes after `marker`.
fn quoted_after<'t>(text: &'t str, marker: &str) -> Option<&'t str> {
    text.split_once(marker)?.1.split('"').nth(1)
}

/// The facts about a core type that are taken from the text of its file.
pub struct CoreFacts {
    /// The type's name in Kubernetes' OpenAPI.
    pub name: String,
    pub constants: Vec<(String, String)>,
}

impl Types<'_> {
    /// Gives a core type the serde attributes that would derive its hand-written impls.
    pub(super) fn add_core_attributes(&self, def: &Def, input: &mut DeriveInput) -> Option<CoreFacts> {
        if !is_core(self.program.package(def.module)) {
            return None;
        }
        input.attrs.push(parse_quote!(#[derive(Serialize, Deserialize)]));
        let source = self.program.files.source_of(&input.ident)?;
        match &mut input.data {
            Data::Struct(data) => {
                for field in &mut data.fields {
                    add_field_attributes(field, &source.text);
                }
            }
            _ => input.attrs.push(parse_quote!(#[serde(untagged)])),
        }
        let constants = [("apiVersion", "const API_VERSION:"), ("kind", "const KIND:")].into_iter();
        let constants =
            constants.filter_map(|(key, marker)| Some((key.into(), quoted_after(&source.text, marker)?.into())));
        Some(CoreFacts { name: definition_name(&source.text)?.to_owned(), constants: constants.collect() })
    }

    /// Returns the serialized type of a core type that has no named fields, such as `Quantity`.
    pub fn core_wire_type(&self, def: &Def) -> Option<Ty> {
        let package = Some(self.program.package(def.module)).filter(|package| is_core(package))?;
        let decodes_numbers =
            || semver::Version::parse(&package.version).is_ok_and(|version| (version.major, version.minor) >= (0, 26));
        Some(match def.name.as_str() {
            "Quantity" => Ty::Scalar(if decodes_numbers() { Scalar::Quantity } else { Scalar::StringQuantity }),
            "IntOrString" => Ty::Scalar(Scalar::IntOrString),
            "Time" | "MicroTime" => Ty::Scalar(Scalar::Timestamp),
            "ByteString" => Ty::Scalar(Scalar::Bytes),
            "RawExtension" | "FieldsV1" | "CustomResourceSubresourceStatus" | "StorageVersionSpec" => Ty::AnyObject,
            "JSON" | "Patch" => Ty::AnyValue,
            name if name.starts_with("JSONSchemaPropsOr") => Ty::AnyValue,
            _ => return None,
        })
    }
}

fn add_field_attributes(field: &mut syn::Field, text: &str) {
    let Some(name) = field.ident.as_ref().map(name_of) else { return };
    let arm = text.split_once(&format!("\" => Field::Key_{name},"));
    field.attrs.push(match arm.and_then(|(before, _)| before.rsplit_once('"')) {
        Some((_, wire)) => parse_quote!(#[serde(rename = #wire)]),
        None => parse_quote!(#[serde(flatten)]),
    });
    if matches!(&field.ty, syn::Type::Path(ty) if last_name(&ty.path) == "Option") {
        field.attrs.push(parse_quote!(#[serde(skip_serializing_if = "Option::is_none")]));
    }
}
