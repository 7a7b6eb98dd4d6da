//! The types of k8s-openapi, whose serde impls are written out and not derived.

use syn::{Data, DeriveInput, parse_quote};

use super::{Ty, Types};
use crate::input::rust::k8s_openapi::{definition_name, is_core};
use crate::input::rust::names::Def;
use crate::input::rust::syntax::{last_name, name_of};
use crate::model::Scalar;

/// The string between the first two quotes after `marker`.
fn quoted_after<'t>(text: &'t str, marker: &str) -> Option<&'t str> {
    text.split_once(marker)?.1.split('"').nth(1)
}

/// What the file of a core type says of it.
pub struct Core {
    /// Its name in Kubernetes' OpenAPI.
    pub name: String,
    pub constants: Vec<(String, String)>,
}

impl Types<'_> {
    /// Gives a core type the serde attributes that would derive its hand-written impls.
    pub(super) fn restate_core(&self, def: &Def, input: &mut DeriveInput) -> Option<Core> {
        is_core(self.program.package(def.module)).then_some(())?;
        input.attrs.push(parse_quote!(#[derive(Serialize, Deserialize)]));
        let source = self.program.files.source_of(&input.ident)?;
        match &mut input.data {
            Data::Struct(data) => data.fields.iter_mut().for_each(|field| restate_field(field, &source.text)),
            _ => input.attrs.push(parse_quote!(#[serde(untagged)])),
        }
        let constants = [("apiVersion", "const API_VERSION:"), ("kind", "const KIND:")].into_iter();
        let constants =
            constants.filter_map(|(key, marker)| Some((key.into(), quoted_after(&source.text, marker)?.into())));
        Some(Core { name: definition_name(&source.text)?.to_owned(), constants: constants.collect() })
    }

    /// What a core type without named fields is on the wire.
    pub fn core_leaf(&self, def: &Def) -> Option<Ty> {
        let package = Some(self.program.package(def.module)).filter(|package| is_core(package))?;
        let decodes_numbers =
            || semver::Version::parse(&package.version).is_ok_and(|it| (it.major, it.minor) >= (0, 26));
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

fn restate_field(field: &mut syn::Field, text: &str) {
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
