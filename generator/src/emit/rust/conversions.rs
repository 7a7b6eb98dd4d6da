//! Writes `impl ConvertsFrom<Old>`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::TypeNames;
use super::syntax::{any_fields, binding, construct, json_literal, pattern, tokens};
use crate::diagnostics::Diagnostics;
use crate::model::declared::{
    Carry, Conversion, Declarations, Direction, Field, FieldId, FieldLink, Fill, Item, ItemId, Links, Variant,
    VariantLink,
};

/// Returns whether the conversion is this crate's to write, and the crate can see all the fields that it needs.
pub(super) fn can_write(names: &mut TypeNames<'_>, conversion: &Conversion, diagnostics: &Diagnostics) -> bool {
    let declarations = names.declarations();
    let links = if let Links::Fields(links) = &conversion.links { links.as_slice() } else { &[] };
    let parents = links.iter().flat_map(|link| &link.old[..link.old.len() - 1]);
    let parents = parents.filter_map(|id| declarations[*id].ty.item_inside());
    let mut needed = [conversion.old, conversion.new].into_iter().chain(parents);
    names.is_local(conversion.new)
        && needed.all(|id| names.name_with_fields(id, conversion.origin, diagnostics).is_some())
}

pub(super) fn items(names: &mut TypeNames<'_>, conversions: &[&Conversion]) -> TokenStream {
    let (declarations, runtime) = (names.declarations(), names.runtime());
    let mut impls = TokenStream::new();
    for conversion in conversions {
        let (Some(old), Some(new)) = (names.name(conversion.old), names.name(conversion.new)) else { continue };
        let [up, down] = method_bodies(declarations, conversion, &old, &new);
        let converts = quote!(#runtime::ConvertsFrom<#old>);
        let methods = match conversion.functions.as_ref().map(|paths| paths.each_ref().map(|path| tokens(path))) {
            None => quote! {
                fn upgrade(old: &#old) -> Self { #up }
                fn downgrade(&self) -> #old { #down }
            },
            Some([with, back]) => quote! {
                fn upgrade(old: &#old) -> Self {
                    let mut new = <Self as #converts>::upgrade_linked(old);
                    #with(old, &mut new);
                    new
                }
                fn downgrade(&self) -> #old {
                    let mut old = <Self as #converts>::downgrade_linked(self);
                    #back(self, &mut old);
                    old
                }
                fn upgrade_linked(old: &#old) -> Self { #up }
                fn downgrade_linked(&self) -> #old { #down }
            },
        };
        impls.extend(quote!(impl #converts for #new { #methods }));
    }
    impls
}

/// Writes the code that converts the linked fields or variants, up and down.
fn method_bodies(declarations: &Declarations, conversion: &Conversion, old: &Ident, new: &Ident) -> [TokenStream; 2] {
    let (old_item, new_item) = (&declarations[conversion.old], &declarations[conversion.new]);
    let [up, down] = match &conversion.links {
        Links::Fields(links) => [
            upgrade_struct(declarations, conversion.new, new, links),
            downgrade_struct(declarations, conversion.old, old, links),
        ],
        Links::Variants(links) => [
            convert_enum(Direction::Up, [old_item, new_item], [old, new], links),
            convert_enum(Direction::Down, [new_item, old_item], [new, old], links),
        ],
    };
    [up.finish(quote!(new)), down.finish(quote!(old))]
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
        Some(carried(&declarations.fields(&link.old), quote!(old), &declarations[id], &link.carry, Direction::Up))
    });
    Construction { value, edits: Vec::new() }
}

fn downgrade_struct(declarations: &Declarations, item: ItemId, name: &Ident, links: &[FieldLink]) -> Construction {
    let value = literal(declarations, item, name, |id| {
        let link = links.iter().find(|link| link.old == [id])?;
        Some(carried(&[&declarations[link.new]], quote!(self), &declarations[id], &link.carry, Direction::Down))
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
            let json = tokens(&json_literal(&value.to_string()));
            quote!(decoded(#json))
        }
    }
}

/// Writes the value for `target`, which it takes from the end of `path` in `root`.
fn carried(path: &[&Field], root: TokenStream, target: &Field, carry: &Carry, direction: Direction) -> TokenStream {
    let carry = function(carry, direction);
    let (mut access, mut option) = (root, None);
    for field in path {
        let member = tokens(&field.member);
        access = quote!(#access.#member);
        if field.ty.optional().is_some() {
            let inner = quote!(#access.as_ref());
            option = Some(option.map_or(inner.clone(), |outer: TokenStream| quote!(#outer.and_then(|it| #inner))));
            access = quote!(it);
        }
    }
    let ends_in_option = path.last().is_some_and(|field| field.ty.optional().is_some());
    let value = match option {
        None if target.ty.optional().is_some() => return quote!(Some(#carry(&#access))),
        None => return quote!(#carry(&#access)),
        Some(option) if ends_in_option => quote!(#option.map(#carry)),
        Some(option) => quote!(#option.map(|it| #carry(&#access))),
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
    let (member, source, carry) = (tokens(&last.member), tokens(&new.member), function(&link.carry, Direction::Down));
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
    direction: Direction,
    [from, to]: [&Item; 2],
    [from_name, to_name]: [&Ident; 2],
    links: &[VariantLink],
) -> Construction {
    let arm = |(index, variant): (usize, &Variant)| {
        let Some(link) =
            links.iter().find(|link| index == if direction == Direction::Up { link.old } else { link.new })
        else {
            let pattern = any_fields(from_name, variant);
            return quote!(#pattern => #to_name::default(),);
        };
        let to = &to.variants()[if direction == Direction::Up { link.new } else { link.old }];
        let new = if direction == Direction::Up { to } else { variant };
        let position = |variant: &Variant, field: &Field| {
            variant.fields.fields.iter().position(|other| other.member == field.member)
        };
        let parts = to.fields.fields.iter().filter_map(|field| {
            let carry = function(&link.carries[position(new, field)?], direction);
            let value = binding("value", position(variant, field)?);
            Some(quote!(#carry(#value)))
        });
        let (pattern, value) = (pattern(from_name, variant, "value"), construct(to_name, to, parts));
        quote!(#pattern => #value,)
    };
    let (subject, arms) = (
        if direction == Direction::Up { quote!(old) } else { quote!(self) },
        from.variants().iter().enumerate().map(arm),
    );
    Construction { value: quote!(match #subject { #(#arms)* }), edits: Vec::new() }
}

/// Names a function of `crdsmith::conversion::carry`.
fn function(carry: &Carry, direction: Direction) -> TokenStream {
    let (name, parts) = match carry {
        Carry::Same => return quote!(same),
        Carry::Converted => return if direction == Direction::Up { quote!(up) } else { quote!(down) },
        Carry::Optional(inner) => (quote!(optional), vec![inner]),
        Carry::Pointed(inner) => (quote!(pointed), vec![inner]),
        Carry::Items(inner) => (quote!(items), vec![inner]),
        Carry::Entries { key, value } => (quote!(entries), vec![key, value]),
    };
    let parts = parts.into_iter().map(|part| function(part, direction));
    quote!(#name(#(#parts),*))
}
