//! Expands the derive: the copy of the item that schemars sees, and the items that go with it.

use crdsmith_markers::{Error, Marker, MarkerTarget, Meaning, Word};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Data, DataEnum, DeriveInput, ExprPath, Field, Fields, Generics, Ident, Type, parse_quote};

use crate::transform::{self, SchemaAccess, Subject};
use crate::wire_names::{WireField, WireLayout};
use crate::x_kube::XKube;
use crate::{attributes, leaf, outline};

/// Options that take a schema from elsewhere than the Rust type.
const REPLACING_OPTIONS: [&str; 5] = ["with", "schema_with", "from", "try_from", "into"];
/// Options that can change a schema in any way.
const EDITING_OPTIONS: [&str; 2] = ["transform", "extend"];

pub fn expand(mut item: DeriveInput) -> TokenStream {
    let layout = WireLayout::of(&item);
    let x_kube = XKube::of_item(&item.attrs);
    let items = [layout.implement(&item), x_kube.validate_cel(&item)].into_iter().flatten().collect();
    let (name, generics) = (item.ident.clone(), item.generics.clone());
    let mut expansion = Expansion { name, generics, x_kube, items, errors: Vec::new(), flattened_fields: 0 };
    match &mut item.data {
        Data::Struct(data) => expansion.structure(&mut item.attrs, &mut data.fields, &layout),
        Data::Enum(data) => expansion.enumeration(&mut item.attrs, data, &layout),
        Data::Union(data) => {
            let error = Error::new(data.union_token.span, "a union has no schema").help("use an enum");
            return syn::Error::from(error).into_compile_error();
        }
    }
    if let Some(renames) = layout.renames() {
        item.attrs.insert(0, transform_attribute(&quote!(::crdsmith::__private::RustNames(#renames))));
    }
    if !attributes::has(&item.attrs, "schemars", "crate") {
        item.attrs.push(parse_quote!(#[schemars(crate = "::crdsmith::__private::schemars")]));
    }
    if has_only_unit_variants(&item.data) && !attributes::has(&item.attrs, "schemars", "inline") {
        // A field then has the values in its own schema, where a marker can narrow them.
        item.attrs.push(parse_quote!(#[schemars(inline)]));
    }
    let Expansion { errors, items, .. } = expansion;
    let errors = errors.into_iter().map(syn::Error::into_compile_error);
    quote! {
        #(#errors)*
        const _: () = {
            #[derive(::crdsmith::__private::schemars::JsonSchema)]
            #[::crdsmith::__private::erase]
            #item
            #(#items)*
        };
    }
}

struct Expansion {
    name: Ident,
    generics: Generics,
    x_kube: XKube,
    /// The impls and compile-time checks to emit beside the copy.
    items: Vec<TokenStream>,
    errors: Vec<syn::Error>,
    flattened_fields: usize,
}

/// What a struct or variant needs to know of a field that has been expanded.
struct ExpandedField {
    /// The field's type, if the field has that type's schema.
    known_type: Option<Type>,
    /// Whether the field leaves something in its schema for the parent to collect.
    needs_parent: bool,
}

impl Expansion {
    fn parse(&mut self, attributes: &[Attribute], target: MarkerTarget) -> Vec<Marker> {
        let (markers, errors) = crdsmith_markers::parse(attributes, target);
        self.errors.extend(errors.into_iter().map(syn::Error::from));
        markers
    }

    fn structure(&mut self, attributes: &mut Vec<Attribute>, fields: &mut Fields, layout: &WireLayout) {
        let markers = self.parse(attributes, MarkerTarget::of_struct(attributes));
        for marker in &markers {
            if let Meaning::OneOf(_, members) = &marker.meaning {
                self.errors.extend(members.iter().filter_map(|member| invalid_member(member, layout)).map(Into::into));
            }
        }
        let leaf = layout.inner_field.and_then(|index| self.leaf(fields.iter().nth(index)?));
        let owner = self.name.unraw().to_string();
        let expanded = self.fields(fields, &mut layout.fields.iter(), &owner);
        if expanded.iter().any(|field| field.needs_parent) {
            attributes.insert(0, transform_attribute(&quote!(::crdsmith::__private::finish_struct)));
        }
        let types: Vec<_> = expanded.into_iter().map(|field| field.known_type).collect();
        let outline = match (layout.inner_field, fields) {
            (Some(index), _) => Some(outline::of_type(types[index].as_ref())),
            // A struct with `tag` has one more key than it has fields.
            (None, Fields::Named(_)) if !attributes::has_any(attributes, &["tag"]) => {
                Some(outline::of_struct(&self.name, &layout.fields, &types))
            }
            (None, _) => None,
        };
        self.finish_type(attributes, &markers, &Subject { leaf, fields: &layout.fields, is_property: false }, outline);
    }

    fn enumeration(&mut self, attributes: &mut Vec<Attribute>, data: &mut DataEnum, layout: &WireLayout) {
        let mut wire_fields = layout.fields.iter();
        for variant in &mut data.variants {
            // Only the generator acts on the markers of a variant.
            self.parse(&variant.attrs, MarkerTarget::Variant);
            attributes::keep_for_schemars(&mut variant.attrs);
            let owner = format!("{}::{}", self.name.unraw(), variant.ident.unraw());
            if self.fields(&mut variant.fields, &mut wire_fields, &owner).iter().any(|field| field.needs_parent) {
                variant.attrs.insert(0, transform_attribute(&quote!(::crdsmith::__private::finish_variant)));
            }
        }
        let markers = self.parse(attributes, MarkerTarget::of_enum(attributes));
        let is_string = layout.is_string_enum && data.variants.iter().all(|variant| has_own_schema(&variant.attrs));
        if layout.needs_merging {
            attributes.push(transform_attribute(&quote!(::crdsmith::__private::merge_variants)));
        }
        self.finish_type(attributes, &markers, &Subject::default(), is_string.then(outline::of_plain_enum));
    }

    /// Adds the type's own markers and its outline.
    fn finish_type(
        &mut self,
        attributes: &mut Vec<Attribute>,
        markers: &[Marker],
        subject: &Subject<'_>,
        outline: Option<TokenStream>,
    ) {
        let is_replaced = SchemaAccess::Replaces.is_among(markers);
        if let Some(outline) = outline.filter(|_| !is_replaced && has_own_schema(attributes)) {
            let name = &self.name;
            self.items.push(outline::implement(name, &self.generics, &outline));
            if self.generics.params.is_empty() {
                self.items.extend(outline::check(markers, &parse_quote!(#name)));
            }
        }
        let mut expressions = transform::markers(markers, subject);
        expressions.extend(self.x_kube.markers(attributes, &mut self.errors));
        attributes::keep_for_schemars(attributes);
        if is_replaced {
            attributes::set_with(attributes, &quote!(::crdsmith::__private::Blank));
        }
        if !expressions.is_empty() {
            let rebuild = quote!(<Self as ::crdsmith::__private::schemars::JsonSchema>::json_schema);
            let rebuild = SchemaAccess::ReadsInside.is_among(markers).then_some(rebuild);
            let description = format!("the type `{}`", self.name.unraw());
            attributes.push(transform_attribute(&marker_list(&description, &expressions, rebuild)));
        }
    }

    fn fields<'a>(
        &mut self,
        fields: &mut Fields,
        wire_fields: &mut impl Iterator<Item = &'a WireField>,
        owner: &str,
    ) -> Vec<ExpandedField> {
        let expand = |(index, (field, wire)): (usize, (&mut Field, &WireField))| {
            let name = wire.rust_name.clone().unwrap_or_else(|| index.to_string());
            self.field(field, wire, &format!("the field `{name}` of `{owner}`"))
        };
        fields.iter_mut().zip(wire_fields).enumerate().map(expand).collect()
    }

    /// Replaces the field's markers with the attributes that make schemars apply them.
    fn field(&mut self, field: &mut Field, wire: &WireField, description: &str) -> ExpandedField {
        let markers = self.parse(&field.attrs, MarkerTarget::Field);
        let is_replaced = SchemaAccess::Replaces.is_among(&markers);
        let known_type = (!is_replaced && !wire.is_skipped && has_own_schema(&field.attrs)).then(|| field.ty.clone());
        if let Some(ty) = known_type.as_ref().filter(|ty| !leaf::is_generic(ty, &self.generics)) {
            self.items.extend(outline::check(&markers, ty));
        }
        let leaf = if markers.is_empty() { None } else { self.leaf(field) };
        let subject = Subject { leaf, fields: &[], is_property: wire.key.is_some() };
        let mut expressions = transform::markers(&markers, &subject);
        expressions.extend(self.x_kube.markers(&field.attrs, &mut self.errors));
        attributes::keep_for_schemars(&mut field.attrs);
        if is_replaced {
            let mut blank = quote!(::crdsmith::__private::Blank);
            if is_option(&field.ty) {
                blank = quote!(::core::option::Option<#blank>);
                expressions.insert(0, transform::marker("nullable", None, &quote!(__Step::Nullable(true))));
            }
            attributes::set_with(&mut field.attrs, &blank);
        }
        if wire.is_flattened {
            self.flatten(field, &marker_list(description, &expressions, None));
        } else if !expressions.is_empty() {
            let rebuild = SchemaAccess::ReadsInside.is_among(&markers).then(|| schema_fn(field));
            field.attrs.push(transform_attribute(&marker_list(description, &expressions, rebuild)));
        }
        let is_required = markers.iter().any(|marker| matches!(marker.meaning, Meaning::Required));
        ExpandedField { known_type, needs_parent: wire.is_flattened || is_required }
    }

    /// schemars ignores a flattened field's transforms, so the markers go into a type that replaces the field's.
    fn flatten(&mut self, field: &mut Field, markers: &TokenStream) {
        let (name, index) = (&self.name, Literal::usize_unsuffixed(self.flattened_fields));
        let (parameters, arguments, bounds) = self.generics.split_for_impl();
        let schema_with = attributes::value::<ExprPath>(&field.attrs, "schema_with");
        let mut ty = if schema_with.is_some() { parse_quote!(()) } else { schema_type(field) };
        if !leaf::is_generic(&ty, &self.generics) {
            // schemars takes the type as a string, in which `$crate` would not parse.
            let alias = format_ident!("__Flattened{}", self.flattened_fields);
            self.items.push(quote!(type #alias = #ty;));
            ty = parse_quote!(#alias);
        }
        let schema_with = transform::optional(schema_with.map(ToTokens::into_token_stream));
        let is_required =
            ["schemars", "validate", "garde"].iter().any(|owner| attributes::has(&field.attrs, owner, "required"));
        self.items.push(quote! {
            #[automatically_derived]
            impl #parameters ::crdsmith::__private::FlattenedField<#index> for #name #arguments #bounds {
                const SCHEMA_WITH: ::core::option::Option<::crdsmith::__private::SchemaFn> = #schema_with;
                const IS_REQUIRED: bool = #is_required;

                fn markers() -> ::crdsmith::__private::Markers {
                    #markers
                }
            }
        });
        let parent = quote!(::core::marker::PhantomData<#name #arguments>);
        attributes::set_with(&mut field.attrs, &quote!(::crdsmith::__private::Flattened<#ty, #parent, #index>));
        self.flattened_fields += 1;
    }

    fn leaf(&self, field: &Field) -> Option<TokenStream> {
        leaf::declare(&field.ty, &self.generics).filter(|_| !attributes::has_any(&field.attrs, &REPLACING_OPTIONS))
    }
}

/// Returns an expression of the runtime's type `Markers`.
fn marker_list(description: &str, markers: &[TokenStream], rebuild: Option<TokenStream>) -> TokenStream {
    let rebuild = transform::optional(rebuild);
    quote!({
        use ::crdsmith::__private::Step as __Step;
        ::crdsmith::__private::Markers {
            subject: ::core::concat!(#description, " in `", ::core::module_path!(), "`"),
            markers: ::std::vec![#(#markers),*],
            rebuild: #rebuild,
        }
    })
}

fn transform_attribute(transform: &TokenStream) -> Attribute {
    parse_quote!(#[schemars(transform = #transform)])
}

/// Returns a function that builds the schema of a field's value, as schemars does.
fn schema_fn(field: &Field) -> TokenStream {
    if let Some(function) = attributes::value::<ExprPath>(&field.attrs, "schema_with") {
        return quote!(|__generator| #function(__generator));
    }
    let ty = schema_type(field);
    quote!(::crdsmith::__private::schemars::SchemaGenerator::subschema_for::<#ty>)
}

fn schema_type(field: &Field) -> Type {
    attributes::value(&field.attrs, "with").unwrap_or_else(|| field.ty.clone())
}

/// Returns whether the schema follows from the Rust type alone.
fn has_own_schema(attributes: &[Attribute]) -> bool {
    !attributes::has_any(attributes, &REPLACING_OPTIONS) && !attributes::has_any(attributes, &EDITING_OPTIONS)
}

fn invalid_member(member: &Word, layout: &WireLayout) -> Option<Error> {
    match WireField::find(&layout.fields, &member.text) {
        Some(WireField { key: Some(_), .. }) => None,
        Some(WireField { key: None, .. }) => {
            let message = format!("`{}` cannot be a member of a one-of: it is skipped or flattened", member.text);
            Some(Error::new(member.span, message).help("name only fields that have a key on the wire"))
        }
        None => {
            let names: Vec<_> = layout.fields.iter().filter_map(|field| field.rust_name.as_deref()).collect();
            Some(Error::unknown(member.span, "field", &member.text, &names))
        }
    }
}

fn has_only_unit_variants(data: &Data) -> bool {
    matches!(data, Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()))
}

#[expect(clippy::wildcard_enum_match_arm, reason = "no other form of type can name `Option`")]
fn is_option(ty: &Type) -> bool {
    match ty {
        Type::Path(ty) => ty.path.segments.last().is_some_and(|segment| segment.ident == "Option"),
        // `macro_rules!` puts an invisible group around a `$ty`.
        Type::Group(group) => is_option(&group.elem),
        _ => false,
    }
}
