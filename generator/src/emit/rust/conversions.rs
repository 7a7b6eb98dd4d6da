//! `impl ConvertsFrom<Old>`, and the converter of the crate's kinds.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Module;
use super::crds::Embedded;
use super::enums::{any_fields, binding, construct, pattern};
use super::names::tokens;
use crate::model::declared::{
    Carry, Conversion, Declarations, Field, FieldId, FieldLink, Fill, Item, ItemId, Links, Variant, VariantLink,
};

#[derive(Clone, Copy, Eq, PartialEq)]
enum Way {
    Up,
    Down,
}

impl Module<'_> {
    /// Whether the conversion is this crate's to write, and it can see all that it needs.
    pub(super) fn can_convert(&mut self, conversion: &Conversion) -> bool {
        let declarations = self.declarations;
        let links = if let Links::Fields(links) = &conversion.links { links.as_slice() } else { &[] };
        let parents = links.iter().flat_map(|link| &link.old[..link.old.len() - 1]);
        let mut needed = [conversion.old, conversion.new]
            .into_iter()
            .chain(parents.filter_map(|id| declarations[*id].ty.item_inside()));
        self.defines(conversion.new) && needed.all(|id| self.open(id, conversion.origin).is_some())
    }

    pub(super) fn conversions(&mut self, conversions: &[&Conversion], crds: &Embedded<'_>) -> TokenStream {
        let (mut impls, mut steps) = (TokenStream::new(), Vec::new());
        let mut described = HashSet::new();
        for conversion in conversions {
            let (Some(old), Some(new)) = (self.name(conversion.old), self.name(conversion.new)) else { continue };
            impls.extend(self.conversion(conversion, &old, &new));
            if let Some([from, to]) =
                conversion.kinds.map(|indexes| indexes.map(|index| &self.declarations.kinds[index]))
            {
                let (kind, from, to) =
                    (&to.resource.names.kind, from.resource.api_version(), to.resource.api_version());
                steps.push(quote!(.between::<#old, #new>(#kind, #from, #to)));
                if crds.name_of(&new).is_some_and(|crd| described.insert(crd)) {
                    let runtime = &self.runtime;
                    steps.push(quote!(.described_by(<#new as #runtime::ExactCrd>::CRD)));
                }
            }
        }
        let runtime = &self.runtime;
        let converter = (!steps.is_empty()).then(|| {
            quote! {
                /// Converts this crate's kinds between their versions, and answers a `ConversionReview`.
                pub fn converter() -> #runtime::Converter { #runtime::Converter::default() #(#steps)* }
            }
        });
        quote!(#converter #impls)
    }

    fn conversion(&self, conversion: &Conversion, old: &Ident, new: &Ident) -> TokenStream {
        let (old_item, new_item) = (&self.declarations[conversion.old], &self.declarations[conversion.new]);
        let [mut up, mut down] = match &conversion.links {
            Links::Fields(links) => [
                upgrade_struct(self.declarations, conversion.new, new, links),
                downgrade_struct(self.declarations, conversion.old, old, links),
            ],
            Links::Variants(links) => [
                convert_enum(Way::Up, [old_item, new_item], [old, new], links),
                convert_enum(Way::Down, [new_item, old_item], [new, old], links),
            ],
        };
        if let Some([with, back]) = conversion.functions.as_ref().map(|paths| paths.each_ref().map(|path| tokens(path)))
        {
            up.edits.push(quote!(#with(old, &mut new);));
            down.edits.push(quote!(#back(self, &mut old);));
        }
        let (up, down, runtime) = (up.finish(quote!(new)), down.finish(quote!(old)), &self.runtime);
        quote! {
            impl #runtime::ConvertsFrom<#old> for #new {
                fn upgrade(old: &#old) -> Self { #up }
                fn downgrade(&self) -> #old { #down }
            }
        }
    }
}

/// An expression, and statements that go on to change its value.
struct Construction {
    value: TokenStream,
    edits: Vec<TokenStream>,
}

impl Construction {
    fn finish(self, variable: TokenStream) -> TokenStream {
        let Self { value, edits } = self;
        if edits.is_empty() { value } else { quote!(let mut #variable = #value; #(#edits)* #variable) }
    }
}

fn upgrade_struct(declarations: &Declarations, item: ItemId, name: &Ident, links: &[FieldLink]) -> Construction {
    let value = literal(declarations, item, name, |id| {
        let link = links.iter().find(|link| link.new == id)?;
        Some(carried(&declarations.fields(&link.old), quote!(old), &declarations[id], &link.carry, Way::Up))
    });
    Construction { value, edits: Vec::new() }
}

fn downgrade_struct(declarations: &Declarations, item: ItemId, name: &Ident, links: &[FieldLink]) -> Construction {
    let value = literal(declarations, item, name, |id| {
        let link = links.iter().find(|link| link.old == [id])?;
        Some(carried(&[&declarations[link.new]], quote!(self), &declarations[id], &link.carry, Way::Down))
    });
    let moved = links.iter().filter(|link| link.old.len() > 1);
    Construction { value, edits: moved.map(|link| move_back(declarations, link)).collect() }
}

fn literal(
    declarations: &Declarations,
    item: ItemId,
    name: &Ident,
    value: impl Fn(FieldId) -> Option<TokenStream>,
) -> TokenStream {
    let fields = declarations.struct_fields(item).map(|(id, field)| {
        let (member, value) = (tokens(&field.member), value(id).unwrap_or_else(|| fill(field)));
        quote!(#member: #value)
    });
    quote!(#name { #(#fields),* })
}

fn fill(field: &Field) -> TokenStream {
    match Fill::of(field) {
        Fill::None => quote!(None),
        Fill::Default => quote!(Default::default()),
        Fill::Json(value) => {
            let json = super::crds::string(&value.to_string());
            quote!(decoded(#json))
        }
    }
}

/// The value for `target`, from the end of `path` in `root`.
fn carried(path: &[&Field], root: TokenStream, target: &Field, carry: &Carry, way: Way) -> TokenStream {
    let carry = function(carry, way);
    let (mut place, mut maybe) = (root, None);
    for field in path {
        let member = tokens(&field.member);
        place = quote!(#place.#member);
        if field.ty.optional().is_some() {
            let inner = quote!(#place.as_ref());
            maybe = Some(maybe.map_or(inner.clone(), |outer: TokenStream| quote!(#outer.and_then(|it| #inner))));
            place = quote!(it);
        }
    }
    let ends_in_option = path.last().is_some_and(|field| field.ty.optional().is_some());
    let value = match maybe {
        None if target.ty.optional().is_some() => return quote!(Some(#carry(&#place))),
        None => return quote!(#carry(&#place)),
        Some(maybe) if ends_in_option => quote!(#maybe.map(#carry)),
        Some(maybe) => quote!(#maybe.map(|it| #carry(&#place))),
    };
    match Fill::of(target) {
        Fill::None => value,
        Fill::Default => quote!(#value.unwrap_or_default()),
        Fill::Json(_) => {
            let default = fill(target);
            quote!(#value.unwrap_or_else(|| #default))
        }
    }
}

/// Puts a moved field back where the old version has it, making the objects around it.
fn move_back(declarations: &Declarations, link: &FieldLink) -> TokenStream {
    let (chain, new) = (declarations.fields(&link.old), &declarations[link.new]);
    let (last, parents) = chain.split_last().expect("a link has a path");
    let parents = parents.iter().map(|field| {
        let (member, make) = (tokens(&field.member), field.ty.optional().map(|_| quote!(.get_or_insert_default())));
        quote!(.#member #make)
    });
    let (member, source, carry) = (tokens(&last.member), tokens(&new.member), function(&link.carry, Way::Down));
    let assign = |value: TokenStream| {
        let value = if last.ty.optional().is_some() { quote!(Some(#carry(#value))) } else { quote!(#carry(#value)) };
        quote!(old #(#parents)*.#member = #value;)
    };
    if new.ty.optional().is_none() {
        return assign(quote!(&self.#source));
    }
    let assignment = assign(quote!(value));
    quote!(if let Some(value) = &self.#source { #assignment })
}

fn convert_enum(
    way: Way,
    [from, to]: [&Item; 2],
    [from_name, to_name]: [&Ident; 2],
    links: &[VariantLink],
) -> Construction {
    let arm = |(index, variant): (usize, &Variant)| {
        let Some(link) = links.iter().find(|link| index == if way == Way::Up { link.old } else { link.new }) else {
            let pattern = any_fields(from_name, variant);
            return quote!(#pattern => #to_name::default(),);
        };
        let to = &to.variants()[if way == Way::Up { link.new } else { link.old }];
        let new = if way == Way::Up { to } else { variant };
        let position =
            |variant: &Variant, field: &Field| variant.fields.fields.iter().position(|it| it.member == field.member);
        let parts = to.fields.fields.iter().filter_map(|field| {
            let carry = function(&link.carries[position(new, field)?], way);
            let value = binding("value", position(variant, field)?);
            Some(quote!(#carry(#value)))
        });
        let (pattern, value) = (pattern(from_name, variant, "value"), construct(to_name, to, parts));
        quote!(#pattern => #value,)
    };
    let (subject, arms) =
        (if way == Way::Up { quote!(old) } else { quote!(self) }, from.variants().iter().enumerate().map(arm));
    Construction { value: quote!(match #subject { #(#arms)* }), edits: Vec::new() }
}

/// A function of `crdsmith::conversion::carry`.
fn function(carry: &Carry, way: Way) -> TokenStream {
    let (name, parts) = match carry {
        Carry::Same => return quote!(same),
        Carry::Converted => return if way == Way::Up { quote!(up) } else { quote!(down) },
        Carry::Optional(inner) => (quote!(optional), vec![inner]),
        Carry::Pointed(inner) => (quote!(pointed), vec![inner]),
        Carry::Items(inner) => (quote!(items), vec![inner]),
        Carry::Entries { key, value } => (quote!(entries), vec![key, value]),
    };
    let parts = parts.into_iter().map(|part| function(part, way));
    quote!(#name(#(#parts),*))
}
