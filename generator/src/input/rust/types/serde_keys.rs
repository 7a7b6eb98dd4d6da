//! Gathers the serde keys that hold for the schema into one `#[serde]` attribute, which serde's own code then reads.

use syn::{Attribute, Data, DeriveInput, Field, Ident, parse_quote};

use crate::input::rust::syntax::{AttributeEntry, EntryValue, entries, entry, last_name, name_of, named};

/// The keys of serde that `#[schemars]` also takes. There they override serde's.
pub const SHARED_KEYS: [&str; 19] = [
    "rename",
    "rename_all",
    "rename_all_fields",
    "deny_unknown_fields",
    "tag",
    "content",
    "untagged",
    "default",
    "skip",
    "skip_serializing",
    "skip_serializing_if",
    "skip_deserializing",
    "flatten",
    "remote",
    "transparent",
    "into",
    "from",
    "try_from",
    "bound",
];

pub fn gather(input: &mut DeriveInput) -> syn::Result<()> {
    let has = |name: &str| input.attrs.iter().any(|attr| last_name(attr.path()) == name);
    let omits_none = has("skip_serializing_none");
    let variants = if let Data::Enum(data) = &input.data { Some(&data.variants) } else { None };
    let of_variants = variants.into_iter().flatten().flat_map(|variant| &variant.attrs);
    let is_camel = input.attrs.iter().chain(of_variants).any(mentions_camel_case);
    let gather_field = |field: &mut Field| {
        let mut implied = Vec::new();
        if is_option(&field.ty) && omits_none && named(&field.attrs, "serialize_always").next().is_none() {
            implied.push(parse_quote!(skip_serializing_if = "Option::is_none"));
        }
        // `serde_as` keeps an `Option` optional only under an adapter that is an `Option` too.
        if is_option(&field.ty)
            && read_as(field).is_some_and(|adapter| is_option(&adapter))
            && entry(&field.attrs, "serde_as", "no_default").is_none()
        {
            implied.push(parse_quote!(default));
        }
        gather_attrs(&mut field.attrs, field.ident.as_ref().filter(|_| is_camel), implied)
    };
    gather_attrs(&mut input.attrs, None, Vec::new())?;
    match &mut input.data {
        Data::Struct(data) => data.fields.iter_mut().try_for_each(gather_field),
        Data::Enum(data) => data.variants.iter_mut().try_for_each(|variant| {
            gather_attrs(&mut variant.attrs, is_camel.then_some(&variant.ident), Vec::new())?;
            variant.fields.iter_mut().try_for_each(gather_field)
        }),
        Data::Union(_) => Ok(()),
    }
}

/// Returns the adapter through which `serde_as` reads a field.
pub fn read_as(field: &Field) -> Option<syn::Type> {
    ["as", "deserialize_as"].into_iter().find_map(|key| entry(&field.attrs, "serde_as", key))?.code().ok()
}

fn is_option(ty: &syn::Type) -> bool {
    match ty {
        syn::Type::Group(group) => is_option(&group.elem),
        ty => matches!(ty, syn::Type::Path(ty) if last_name(&ty.path) == "Option"),
    }
}

fn mentions_camel_case(attr: &Attribute) -> bool {
    attr.meta.require_list().is_ok_and(|list| list.tokens.to_string().contains("\"camelCase\""))
}

/// `camel_cased` is the name that a `camelCase` rule may be applied to.
fn gather_attrs(
    attrs: &mut Vec<Attribute>,
    camel_cased: Option<&Ident>,
    mut implied: Vec<AttributeEntry>,
) -> syn::Result<()> {
    let mut keys = entries(attrs, "schemars")?;
    keys.retain(|entry| SHARED_KEYS.contains(&entry.key.as_str()) || matches!(entry.value, EntryValue::Unset));
    let mut of_serde = entries(attrs, "serde")?;
    implied.retain(|implied| of_serde.iter().all(|entry| entry.key != implied.key));
    of_serde.extend(implied);
    let is_replaced =
        |key: &str| keys.iter().any(|own| own.key == key || own.key == "skip" && key.starts_with("skip_"));
    of_serde.retain(|entry| !is_replaced(&entry.key));
    keys.extend(of_serde);
    keys.retain(|entry| entry.key != "bound" && !matches!(entry.value, EntryValue::Unset));
    keys.iter().try_for_each(AttributeEntry::check_strings)?;
    if let Some(ident) = camel_cased
        && !name_of(ident).trim_start_matches('_').starts_with(|first: char| first.is_ascii())
        && !keys.iter().any(|entry| entry.key == "rename" && entry.string().is_ok())
    {
        // serde panics when it converts such a name to camelCase, so a program that compiles never asks it to.
        let name = name_of(ident);
        keys.retain(|entry| entry.key != "rename");
        keys.push(parse_quote!(rename = #name));
    }
    attrs.retain(|attr| !attr.path().is_ident("serde"));
    if !keys.is_empty() {
        attrs.push(parse_quote!(#[serde(#(#keys),*)]));
    }
    Ok(())
}
