//! Reads the `#[kube]` attribute as kube-derive does, and builds the root struct that the derive generates.

mod scan;

use proc_macro2::{Ident, Span};
pub use scan::*;
use syn::{Attribute, DeriveInput, LitStr, Meta, Path, parse_quote_spanned};

use super::syntax::{self, AttributeEntry, entries, named};

/// The keys of every version of kube-derive. `struct` became `root`, and `rule` became `validation`.
pub const KEYS: [&str; 29] = [
    "group",
    "version",
    "kind",
    "doc",
    "root",
    "struct",
    "plural",
    "singular",
    "namespaced",
    "no_spec",
    "derive",
    "attr",
    "schema",
    "status",
    "category",
    "shortname",
    "printcolumn",
    "selectable",
    "scale",
    "crates",
    "annotation",
    "label",
    "validation",
    "rule",
    "cel",
    "storage",
    "served",
    "deprecated",
    "apiextensions",
];

/// The entries of all the `#[kube]` attributes of one type.
pub struct KubeOptions(pub Vec<AttributeEntry>);

impl KubeOptions {
    pub fn parse(attrs: &[Attribute]) -> syn::Result<Self> {
        entries(attrs, "kube").map(Self)
    }

    pub fn all<'o>(&'o self, key: &'o str) -> impl Iterator<Item = &'o AttributeEntry> {
        self.0.iter().filter(move |entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&AttributeEntry> {
        self.0.iter().find(|entry| entry.key == key)
    }

    pub fn string(&self, key: &str) -> syn::Result<Option<&LitStr>> {
        self.get(key).map(AttributeEntry::string).transpose()
    }

    pub fn flag(&self, key: &str) -> syn::Result<Option<bool>> {
        self.get(key).map(AttributeEntry::flag).transpose()
    }

    /// Returns the value of a key, if it is present and is a string.
    pub fn text(&self, key: &str) -> Option<String> {
        self.string(key).ok().flatten().map(LitStr::value)
    }
}

/// Returns the name of the root struct, which holds a whole object.
pub fn root_name(attrs: &[Attribute]) -> Option<Ident> {
    let options = KubeOptions::parse(attrs).ok()?;
    syntax::parse_literal(["root", "struct", "kind"].into_iter().find_map(|key| options.string(key).ok()?)?).ok()
}

/// Builds the root struct, which holds a whole object, from the spec's definition.
pub fn root_struct(spec: &DeriveInput) -> syn::Result<DeriveInput> {
    let options = KubeOptions::parse(&spec.attrs)?;
    let name =
        root_name(&spec.attrs).ok_or_else(|| syn::Error::new(spec.ident.span(), "`kind` is not an identifier"))?;
    let (span, visibility, spec_name) = (name.span(), &spec.vis, &spec.ident);

    let docs: Vec<Attribute> = match options.string("doc")? {
        Some(doc) => vec![parse_quote_spanned!(span=> #[doc = #doc])],
        None => named(&spec.attrs, "doc").cloned().collect(),
    };
    let mut derives = options.all("derive").map(AttributeEntry::code).collect::<syn::Result<Vec<Path>>>()?;
    if options.text("schema").is_none_or(|mode| mode == "derived") {
        derives.push(parse_quote_spanned!(span=> JsonSchema));
    }
    let attrs = options.all("attr").map(AttributeEntry::code).collect::<syn::Result<Vec<Meta>>>()?;
    let rules = options
        .all("validation")
        .chain(options.all("rule"))
        .map(AttributeEntry::expr)
        .collect::<syn::Result<Vec<_>>>()?;
    let k8s_openapi = core_crate(&options, span)?;
    let flatten = options.flag("no_spec")?.unwrap_or(false).then(|| quote::quote!(#[serde(flatten)]));
    let status = options.get("status").map(AttributeEntry::code::<Path>).transpose()?.into_iter();
    let spec_field = Ident::new("spec", spec_name.span());

    Ok(parse_quote_spanned! {span=>
        #(#docs)*
        #[derive(Clone, Debug, Deserialize, Serialize #(, #derives)*)]
        #(#[#attrs])*
        #(#[x_kube(validation = #rules)])*
        #visibility struct #name {
            #visibility metadata: #k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta,
            #flatten
            #visibility #spec_field: #spec_name,
            #(
                #[serde(skip_serializing_if = "::std::option::Option::is_none")]
                #visibility status: ::std::option::Option<#status>,
            )*
        }
    })
}

fn core_crate(options: &KubeOptions, span: Span) -> syn::Result<Path> {
    let crates = KubeOptions(options.get("crates").map(AttributeEntry::list).transpose()?.unwrap_or_default());
    crates.get("k8s_openapi").map_or_else(|| Ok(parse_quote_spanned!(span=> ::k8s_openapi)), AttributeEntry::code)
}
