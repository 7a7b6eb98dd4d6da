//! The derive macro of crdsmith. Use it through the `crdsmith` crate.
//!
//! The macro writes no schema itself. It emits the item again with `#[derive(JsonSchema)]` and each marker as a
//! schemars `transform`, followed by an attribute that erases the copy once schemars has seen it.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod attributes;
mod item;
mod leaf;
mod outline;
mod transform;
mod wire_names;
mod x_kube;

use proc_macro::TokenStream;

/// Checks a type's `#[crd]` markers and implements `JsonSchema` with them.
///
/// Derive it instead of `JsonSchema` or `KubeSchema`. It reads their attributes too.
///
/// # Panics
///
/// A marker that does not fit its value, such as `at` with a path that names no field, is a compile error where the
/// value's types derive `Api` or come from the standard library. Elsewhere, building the schema panics with a message
/// that names the type, the field and the marker.
#[proc_macro_derive(Api, attributes(crd, schemars, serde, validate, garde, x_kube))]
pub fn derive_api(input: TokenStream) -> TokenStream {
    item::expand(syn::parse_macro_input!(input)).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn erase(_arguments: TokenStream, _item: TokenStream) -> TokenStream {
    TokenStream::new()
}
