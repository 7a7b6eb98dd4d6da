//! The wire names of a type's fields and variants, and the code through which markers on other types learn them.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use serde_derive_internals::attr::TagType;
use serde_derive_internals::{Ctxt, Derive, ast};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Ident};

use crate::attributes;

/// How serde lays a type out on the wire.
#[derive(Default)]
pub struct WireLayout {
    /// The fields of a struct, or those of all variants in order.
    pub fields: Vec<WireField>,
    /// Each variant with its wire name.
    variants: Vec<(Ident, String)>,
    /// The index of the field that stands for the whole of a newtype or transparent struct.
    pub inner_field: Option<usize>,
    /// Whether the type is an enum that is a string on the wire.
    pub is_string_enum: bool,
    /// Whether the type is an enum with `tag` or `untagged`.
    pub needs_merging: bool,
}

pub struct WireField {
    /// The name without `r#`; `None` in a tuple.
    pub rust_name: Option<String>,
    /// The field's key in its object; `None` if it is unnamed, flattened, skipped or transparent.
    pub key: Option<String>,
    pub is_flattened: bool,
    pub is_skipped: bool,
}

impl WireField {
    pub fn find<'a>(fields: &'a [Self], rust_name: &str) -> Option<&'a Self> {
        fields.iter().find(|field| field.rust_name.as_deref() == Some(rust_name))
    }

    fn new(field: &ast::Field<'_>) -> Self {
        let rust_name = field.original.ident.as_ref().map(|name| name.unraw().to_string());
        let (is_flattened, is_skipped) =
            (field.attrs.flatten(), field.attrs.skip_deserializing() && field.attrs.skip_serializing());
        let has_key = rust_name.is_some() && !is_flattened && !is_skipped && !field.attrs.transparent();
        let key = has_key.then(|| field.attrs.name().deserialize_name().value.clone());
        Self { rust_name, key, is_flattened, is_skipped }
    }
}

impl WireLayout {
    pub fn of(item: &DeriveInput) -> Self {
        let item = with_layout_attributes(item.clone());
        let errors = Ctxt::new();
        let container =
            ast::Container::from_ast(&errors, &item, Derive::Deserialize, &Ident::new("__private", Span::call_site()));
        // schemars finds and reports the same errors.
        let _ = errors.check();
        let Some(container) = container else { return Self::default() };
        let layout = Self { fields: container.data.all_fields().map(WireField::new).collect(), ..Self::default() };
        match &container.data {
            ast::Data::Struct(style, fields) => {
                let is_newtype = matches!(style, ast::Style::Newtype);
                Self { inner_field: fields.iter().position(|field| is_newtype || field.attrs.transparent()), ..layout }
            }
            ast::Data::Enum(variants) => {
                let needs_merging = !matches!(container.attrs.tag(), TagType::External);
                let is_string =
                    |variant: &ast::Variant<'_>| matches!(variant.style, ast::Style::Unit) && !variant.attrs.untagged();
                let names = |variant: &ast::Variant<'_>| {
                    (variant.ident.clone(), variant.attrs.name().deserialize_name().value.clone())
                };
                Self {
                    variants: variants.iter().map(names).collect(),
                    is_string_enum: !needs_merging && variants.iter().all(is_string),
                    needs_merging,
                    ..layout
                }
            }
        }
    }

    /// Returns a `RenameTable` of the names that do not follow from a `rename_all`; `None` if there are none.
    pub fn renames(&self) -> Option<TokenStream> {
        let fields = self.fields.iter().filter_map(|field| field.rust_name.clone().zip(field.key.as_ref()));
        let variants = self.variants.iter().map(|(name, wire)| (name.unraw().to_string(), wire));
        let letters = |name: &str| name.to_lowercase().replace(['_', '-'], "");
        let renamed = fields.chain(variants).filter(|(rust, wire)| letters(rust) != letters(wire));
        let pairs: Vec<_> = renamed.map(|(rust, wire)| quote!((#rust, #wire))).collect();
        (!pairs.is_empty()).then(|| quote!(&[#(#pairs),*]))
    }

    /// Returns the impl through which `list_keys`, or `only` and `except`, resolve the names of `item`.
    pub fn implement(&self, item: &DeriveInput) -> Option<TokenStream> {
        let name = &item.ident;
        let (parameters, arguments, bounds) = item.generics.split_for_impl();
        let implement = |trait_name: TokenStream, body: TokenStream| {
            quote! {
                #[automatically_derived]
                impl #parameters ::crdsmith::__private::#trait_name for #name #arguments #bounds { #body }
            }
        };
        let Data::Enum(data) = &item.data else {
            let renames = self.renames()?;
            return Some(implement(
                quote!(Renames),
                quote!(const RENAMES: ::crdsmith::__private::RenameTable = #renames;),
            ));
        };
        if !self.needs_merging && data.variants.iter().all(|variant| matches!(variant.fields, Fields::Unit)) {
            return Some(implement(
                quote!(NamedVariants),
                quote!(
                    type Names = Self;
                ),
            ));
        }
        // A variant's wire name is found by serialising it, so any other enum gets a copy that has only the names.
        let variants = self.variants.iter().map(|(name, wire)| quote!(#[serde(rename = #wire)] #name));
        let named_by_copy = implement(quote!(NamedVariants), quote!(type Names = __variants::#name;));
        Some(quote! {
            const _: () = {
                #[allow(warnings, clippy::all, unnameable_types)]
                mod __variants {
                    #[derive(::crdsmith::__private::serde::Serialize)]
                    #[serde(crate = "::crdsmith::__private::serde")]
                    pub enum #name { #(#variants),* }
                }
                #named_by_copy
            };
        })
    }
}

fn with_layout_attributes(mut item: DeriveInput) -> DeriveInput {
    attributes::keep_layout(&mut item.attrs);
    let mut all_fields = Vec::new();
    match &mut item.data {
        Data::Struct(data) => all_fields.push(&mut data.fields),
        Data::Enum(data) => {
            for variant in &mut data.variants {
                attributes::keep_layout(&mut variant.attrs);
                all_fields.push(&mut variant.fields);
            }
        }
        Data::Union(_) => {}
    }
    for field in all_fields.into_iter().flatten() {
        attributes::keep_layout(&mut field.attrs);
    }
    item
}
