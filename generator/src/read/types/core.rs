//! What sets k8s-openapi apart: a build script picks its release, and its serde impls are written out by hand.

use crdsmith_schemas::Release;
use syn::{Data, DeriveInput, parse_quote};

use super::{Ty, Types};
use crate::cargo::{Package, Workspace};
use crate::model::Scalar;
use crate::read::names::Def;
use crate::read::syntax::{last_name, name_of};

pub fn is_core(package: &Package) -> bool {
    package.name == "k8s-openapi"
}

/// The release that the user builds with, chosen as the crate's build script does.
pub fn chosen_release(package: &Package) -> Option<Release> {
    let of_features = package.features.iter().filter_map(|feature| release_of_module(feature)).max();
    of_features.or_else(|| std::env::var("K8S_OPENAPI_ENABLED_VERSION").ok()?.parse().ok())
}

/// The release that is read: the newest one, if none is chosen.
pub fn release(package: &Package) -> Option<Release> {
    is_core(package).then_some(())?;
    chosen_release(package).or_else(|| {
        let folders = std::fs::read_dir(package.dir.join("src")).ok()?.flatten();
        folders.filter_map(|folder| release_of_module(folder.file_name().to_str()?)).max()
    })
}

fn release_of_module(name: &str) -> Option<Release> {
    name.strip_prefix("v1_")?.parse().ok().map(Release)
}

pub fn build_script_option(package: &Package) -> Option<(&'static str, String)> {
    Some(("k8s_openapi_enabled_version", release(package)?.to_string()))
}

/// Whether a macro such as `k8s_if_ge_1_30!` keeps its contents.
pub fn version_macro_holds(workspace: &Workspace, name: &str) -> Option<bool> {
    let (relation, minor) = name.strip_prefix("k8s_if_")?.rsplit_once("1_")?;
    let (built, named) = (workspace.packages.iter().find_map(release)?, Release(minor.parse().ok()?));
    match relation {
        "ge_" => Some(built >= named),
        "le_" => Some(built <= named),
        _ => Some(built == named),
    }
}

/// How much of a file must be lexed. Nine tenths of a core type's file are impls that [`Types::restate_core`] scans.
pub fn declarations_length(package: &Package, text: &str) -> usize {
    let is_definition = is_core(package) && definition_name(text).is_some();
    is_definition.then(|| text.find("\nimpl")).flatten().unwrap_or(text.len())
}

fn definition_name(text: &str) -> Option<&str> {
    text.lines().next()?.strip_prefix("// Generated from definition ")
}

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
