//! The compile-time checks of markers: each type's outline, and constants that test markers against those outlines.

use crdsmith_markers::{AppliesTo, FieldPath, Marker, Meaning};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Generics, Ident, LitStr, Type, parse_quote};

use crate::transform;
use crate::wire_names::WireField;

/// Returns an expression for the outline of `ty`, for use in [`implement`]. `None` is a type that is not known.
pub fn of_type(ty: Option<&Type>) -> TokenStream {
    match ty {
        Some(ty) => quote!(::crdsmith::__private::OutlineOf::<#ty, __Depth>::OUTLINE),
        None => quote!(::crdsmith::__private::Outline::Unknown),
    }
}

pub fn of_plain_enum() -> TokenStream {
    quote!(::crdsmith::__private::Outline::Scalar(::crdsmith::__private::ValueType::Enum))
}

/// `types` has the type of each field, where the field's schema is that of its type.
pub fn of_struct(name: &Ident, fields: &[WireField], types: &[Option<Type>]) -> TokenStream {
    // The checks split a path at its dots, so they cannot tell where a wire name with a dot ends.
    let is_one_step = |key: &String| FieldPath::parse(key).first_word() == key;
    let are_keys_plain = fields.iter().flat_map(|field| &field.key).all(is_one_step);
    let is_complete = are_keys_plain && !fields.iter().any(|field| field.is_flattened);
    let properties = fields.iter().zip(types).filter(|_| are_keys_plain).filter_map(|(field, ty)| {
        let (key, outline) = (field.key.as_ref()?, of_type(ty.as_ref()));
        Some(quote!((#key, #outline)))
    });
    let name = name.to_string();
    quote! {
        ::crdsmith::__private::Outline::Struct { name: #name, fields: &[#(#properties),*], is_complete: #is_complete }
    }
}

pub fn implement(name: &Ident, generics: &Generics, outline: &TokenStream) -> TokenStream {
    let mut with_depth = generics.clone();
    with_depth.params.push(parse_quote!(__Depth: ::crdsmith::__private::Depth));
    let (parameters, _, _) = with_depth.split_for_impl();
    let (_, arguments, bounds) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #parameters ::crdsmith::__private::Outlined<__Depth> for #name #arguments #bounds {
            const OUTLINE: ::crdsmith::__private::Outline = {
                use ::crdsmith::__private::UnknownOutline as _;
                #outline
            };
        }
    }
}

/// Returns an item that fails to compile if one of `markers` does not fit `ty`, which must not be generic.
pub fn check(markers: &[Marker], ty: &Type) -> Option<TokenStream> {
    let mut checks = Checks::default();
    checks.add(markers, &quote!(__OUTLINE));
    let Checks { constants, follows_path } = checks;
    let depth = if follows_path { quote!(Deep) } else { quote!(Shallow) };
    (!constants.is_empty()).then(|| {
        quote! {
            const _: () = {
                use ::crdsmith::__private::UnknownOutline as _;
                const __OUTLINE: ::crdsmith::__private::Outline =
                    ::crdsmith::__private::OutlineOf::<#ty, ::crdsmith::__private::#depth>::OUTLINE;
                #(#constants)*
            };
        }
    })
}

#[derive(Default)]
struct Checks {
    constants: Vec<TokenStream>,
    follows_path: bool,
}

impl Checks {
    /// `value` is an expression for the outline of what the markers are on.
    fn add(&mut self, markers: &[Marker], value: &TokenStream) {
        for Marker { name, span, meaning } in markers {
            if let Some(applies_to) = meaning.applies_to() {
                self.check_type(*span, value, name, applies_to);
            }
            match meaning {
                Meaning::Each(inner) => self.add(inner, &quote!(#value.elements())),
                Meaning::At(path, inner) => {
                    let field = self.follow(path, value);
                    self.add(inner, &field);
                }
                // These hold no markers for a part of this value.
                Meaning::Variants { .. }
                | Meaning::Values(_)
                | Meaning::Keyword(..)
                | Meaning::Root(_)
                | Meaning::IntOrPercent
                | Meaning::Required
                | Meaning::ListType(_)
                | Meaning::ListKeys(_)
                | Meaning::MapType(_)
                | Meaning::Immutable { .. }
                | Meaning::OneOf(..)
                | Meaning::Rule(_)
                | Meaning::PreserveUnknownFields
                | Meaning::EmbeddedResource
                | Meaning::Schemaless
                | Meaning::Nullable(_)
                | Meaning::Example(_)
                | Meaning::ExternalDocs(_)
                | Meaning::Descriptions(_)
                | Meaning::Default(_)
                | Meaning::Schema(_)
                | Meaning::Keywords(_)
                | Meaning::Mirrors(_)
                | Meaning::ConvertsFrom(_)
                | Meaning::From(_)
                | Meaning::Gate(_)
                | Meaning::Terraform(_)
                | Meaning::Builtin
                | Meaning::OptionalSpec
                | Meaning::ListKind(_)
                | Meaning::MetadataSchema(_)
                | Meaning::StatusSubresource(_)
                | Meaning::ControllerGen
                | Meaning::ConversionWebhook(_) => {}
            }
        }
    }

    /// Checks each step of a path, and returns the outline at its end.
    fn follow(&mut self, written: &LitStr, start: &TokenStream) -> TokenStream {
        self.follows_path = true;
        let path = FieldPath::parse(&written.value());
        let (shown, mut rest, mut value) = (path.as_str(), path.clone(), start.clone());
        while rest.has_field() {
            let (name, after) = match rest.strip_field(rest.first_word()) {
                Some(after) => (rest.first_word(), after),
                None => (rest.as_str(), FieldPath::default()),
            };
            self.fail_on(written.span(), &quote!(#value.check_field(#shown, #name)));
            (value, rest) = (quote!(#value.field(#name)), after);
        }
        while let Some(after) = rest.strip_elements() {
            self.check_type(written.span(), &value, "[*]", AppliesTo::Collections);
            (value, rest) = (quote!(#value.elements()), after);
        }
        value
    }

    fn check_type(&mut self, span: Span, value: &TokenStream, marker: &str, applies_to: AppliesTo) {
        let applies_to = transform::applies_to(applies_to);
        self.fail_on(span, &quote!(#value.check_type(#marker, #applies_to)));
    }

    fn fail_on(&mut self, span: Span, error: &TokenStream) {
        // The error is shown at the user's token, while lints still see the code as that of a macro.
        self.constants.push(quote_spanned! {Span::call_site().located_at(span)=>
            const _: () = if let ::core::option::Option::Some(__message) = #error {
                ::core::panic!("{}", __message.as_str())
            };
        });
    }
}
