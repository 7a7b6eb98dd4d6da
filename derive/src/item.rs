//! The copy of an item that schemars gets to see.

use crdsmith_markers::{Error, Marker, MarkerTarget, Meaning, Word};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, Data, DataEnum, DeriveInput, Field, Fields, Generics, Type, parse_quote};

use crate::transform::{self, Subject};
use crate::x_kube::XKube;
use crate::{attributes, leaf, wire_names};

pub fn expand(mut item: DeriveInput) -> TokenStream {
    let x_kube = XKube::of_item(&item.attrs);
    let mut expansion = Expansion { generics: item.generics.clone(), x_kube, errors: Vec::new() };
    let own = match &mut item.data {
        Data::Struct(data) => expansion.structure(&item.attrs, &mut data.fields),
        Data::Enum(data) => expansion.enumeration(&item.attrs, data),
        Data::Union(data) => {
            let error = Error::new(data.union_token.span, "a union has no schema").help("use an enum");
            return syn::Error::from(error).into_compile_error();
        }
    };
    let extras = [wire_names::of_fields(&item), wire_names::of_variants(&item), expansion.x_kube.validate_cel(&item)];
    expansion.annotate(&mut item.attrs, own, false);
    if !attributes::has(&item.attrs, "schemars", "crate") {
        item.attrs.push(parse_quote!(#[schemars(crate = "::crdsmith::__private::schemars")]));
    }
    if is_plain_enum(&item.data) && !attributes::has(&item.attrs, "schemars", "inline") {
        // A field can only narrow values that stand in its own schema.
        item.attrs.push(parse_quote!(#[schemars(inline)]));
    }
    let errors = expansion.errors.into_iter().map(syn::Error::into_compile_error);
    quote! {
        #(#errors)*
        #[derive(::crdsmith::__private::schemars::JsonSchema)]
        #[::crdsmith::__private::erase]
        #item
        #(#extras)*
    }
}

struct Expansion {
    generics: Generics,
    x_kube: XKube,
    errors: Vec<syn::Error>,
}

/// The markers of a field or type, and the steps that they become.
struct Marked {
    markers: Vec<Marker>,
    steps: Vec<TokenStream>,
}

impl Expansion {
    fn parse(&mut self, attributes: &[Attribute], target: MarkerTarget) -> Vec<Marker> {
        let (markers, errors) = crdsmith_markers::parse(attributes, target);
        self.errors.extend(errors.into_iter().map(syn::Error::from));
        markers
    }

    fn structure(&mut self, attributes: &[Attribute], fields: &mut Fields) -> Marked {
        let markers = self.parse(attributes, MarkerTarget::of_struct(attributes));
        for marker in &markers {
            if let Meaning::OneOf(_, members) = &marker.meaning {
                self.errors.extend(members.iter().filter_map(|member| unknown_field(member, fields)).map(Into::into));
            }
        }
        let is_newtype = fields.len() == 1
            && (matches!(fields, Fields::Unnamed(_)) || attributes::has(attributes, "serde", "transparent"));
        let leaf = fields.iter().next().filter(|_| is_newtype).and_then(|field| self.leaf(field));
        let mut steps = transform::steps(&markers, &Subject { leaf, fields: Some(fields) });
        for field in fields {
            let is_required = self.field(field);
            if is_required && let Some(name) = transform::wire_name(field) {
                steps.push(quote!(__Step::Required(#name)));
            }
        }
        Marked { markers, steps }
    }

    fn enumeration(&mut self, attributes: &[Attribute], data: &mut DataEnum) -> Marked {
        for variant in &mut data.variants {
            self.parse(&variant.attrs, MarkerTarget::Variant);
            attributes::keep_for_schemars(&mut variant.attrs);
            for field in &mut variant.fields {
                self.field(field);
            }
        }
        let markers = self.parse(attributes, MarkerTarget::of_enum(attributes));
        let mut steps = transform::steps(&markers, &Subject::default());
        if ["tag", "untagged"].iter().any(|key| attributes::has(attributes, "serde", key)) {
            steps.insert(0, quote!(__Step::MergeVariants));
        }
        Marked { markers, steps }
    }

    /// Returns whether the field is marked `required`, which only its parent can say.
    fn field(&mut self, field: &mut Field) -> bool {
        let markers = self.parse(&field.attrs, MarkerTarget::Field);
        let required = markers.iter().any(|marker| matches!(marker.meaning, Meaning::Required));
        let leaf = if markers.is_empty() { None } else { self.leaf(field) };
        let steps = transform::steps(&markers, &Subject { leaf, fields: None });
        self.annotate(&mut field.attrs, Marked { markers, steps }, is_option(&field.ty));
        required
    }

    fn leaf(&self, field: &Field) -> Option<TokenStream> {
        leaf::declare(&field.ty, &self.generics).filter(|_| !attributes::is_described_elsewhere(&field.attrs))
    }

    /// Replaces our attributes with the ones that make schemars do what they say.
    fn annotate(&mut self, attributes: &mut Vec<Attribute>, Marked { markers, mut steps }: Marked, optional: bool) {
        steps.extend(self.x_kube.steps(attributes, &mut self.errors));
        attributes::keep_for_schemars(attributes);
        if markers.iter().any(|marker| matches!(marker.meaning, Meaning::Schemaless | Meaning::Schema(_))) {
            let blank = "::crdsmith::__private::Blank";
            let stand_in = if optional { format!("::core::option::Option<{blank}>") } else { blank.to_owned() };
            attributes.push(parse_quote!(#[schemars(with = #stand_in)]));
            if optional {
                steps.insert(0, quote!(__Step::Nullable(true)));
            }
        }
        if !steps.is_empty() {
            attributes.push(parse_quote!(#[schemars(transform = {
                use ::crdsmith::__private::Step as __Step;
                ::crdsmith::__private::Steps(::std::vec![#(#steps),*])
            })]));
        }
    }
}

fn unknown_field(member: &Word, fields: &Fields) -> Option<Error> {
    let names: Vec<_> = fields.iter().flat_map(|field| &field.ident).map(|name| name.unraw().to_string()).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    (!names.contains(&member.text.as_str())).then(|| Error::unknown(member.span, "field", &member.text, &names))
}

fn is_plain_enum(data: &Data) -> bool {
    matches!(data, Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()))
}

fn is_option(ty: &Type) -> bool {
    match ty {
        Type::Path(ty) => ty.path.segments.last().is_some_and(|segment| segment.ident == "Option"),
        // What `macro_rules!` puts around a `$ty`.
        Type::Group(group) => is_option(&group.elem),
        _ => false,
    }
}
