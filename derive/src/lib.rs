//! The derive macro of crdsmith. Use it through the `crdsmith` crate.
//!
//! The macro writes no schema itself. It emits the item again with `#[derive(JsonSchema)]` and each marker as a
//! schemars `transform`, followed by an attribute that erases the copy once schemars has seen it.

mod attributes;
mod item;
mod leaf;
mod transform;
mod wire_names;
mod x_kube;

use proc_macro::TokenStream;

/// Checks a type's `#[crd]` markers and implements `JsonSchema` with them.
///
/// It stands in place of `JsonSchema` or `KubeSchema`, and takes their attributes too.
#[proc_macro_derive(Api, attributes(crd, schemars, serde, validate, garde, x_kube))]
pub fn derive_api(input: TokenStream) -> TokenStream {
    item::expand(syn::parse_macro_input!(input)).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn erase(_arguments: TokenStream, _item: TokenStream) -> TokenStream {
    TokenStream::new()
}
