//! Parses the common form of attributes: `#[name(flag, key = value, key(..))]`.

use proc_macro2::{Group, Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Meta, Token};

use super::{name_of, nesting, parse_literal, parse_with};

#[derive(Clone)]
pub struct AttributeEntry {
    pub key: String,
    pub ident: Ident,
    pub value: EntryValue,
}

#[derive(Clone)]
pub enum EntryValue {
    Flag,
    /// `!key`, with which schemars cancels a key of serde.
    Unset,
    Expr(Box<Expr>),
    List(Group),
}

pub fn named<'a>(attrs: &'a [Attribute], name: &'a str) -> impl Iterator<Item = &'a Attribute> {
    attrs.iter().filter(move |attr| attr.path().is_ident(name))
}

/// Returns the entries of all attributes called `name`.
pub fn entries(attrs: &[Attribute], name: &str) -> syn::Result<Vec<AttributeEntry>> {
    let mut all = Vec::new();
    for attr in named(attrs, name) {
        if let Meta::List(list) = &attr.meta {
            all.extend(parse_with(Punctuated::<AttributeEntry, Token![,]>::parse_terminated, list.tokens.clone())?);
        }
    }
    Ok(all)
}

/// Returns the first entry with this key in the attributes called `name`, if they parse.
pub fn entry(attrs: &[Attribute], name: &str, key: &str) -> Option<AttributeEntry> {
    entries(attrs, name).ok()?.into_iter().find(|entry| entry.key == key)
}

impl Parse for AttributeEntry {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let unset = input.parse::<Option<Token![!]>>()?.is_some();
        let ident = Ident::parse_any(input)?;
        let value = if unset {
            EntryValue::Unset
        } else if input.is_empty() || input.peek(Token![,]) {
            EntryValue::Flag
        } else if input.parse::<Option<Token![=]>>()?.is_some() {
            EntryValue::Expr(input.parse()?)
        } else {
            EntryValue::List(input.parse()?)
        };
        Ok(Self { key: name_of(&ident), ident, value })
    }
}

impl ToTokens for AttributeEntry {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let key = &self.ident;
        tokens.extend(match &self.value {
            EntryValue::Flag | EntryValue::Unset => quote!(#key),
            EntryValue::Expr(value) => quote!(#key = #value),
            EntryValue::List(list) => quote!(#key #list),
        });
    }
}

impl AttributeEntry {
    fn expected(&self, form: &str) -> syn::Error {
        syn::Error::new(self.ident.span(), format!("expected `{}{form}`", self.key))
    }

    pub fn expr(&self) -> syn::Result<&Expr> {
        match &self.value {
            EntryValue::Expr(expr) => Ok(expr),
            _ => Err(self.expected(" = ..")),
        }
    }

    fn literal(&self) -> Option<&Lit> {
        let mut expr = self.expr().ok()?;
        while let Expr::Group(group) = expr {
            expr = &group.expr;
        }
        if let Expr::Lit(ExprLit { lit, .. }) = expr { Some(lit) } else { None }
    }

    pub fn string(&self) -> syn::Result<&LitStr> {
        match self.literal() {
            Some(Lit::Str(string)) => Ok(string),
            _ => Err(self.expected(" = \"..\"")),
        }
    }

    pub fn flag(&self) -> syn::Result<bool> {
        match (&self.value, self.literal()) {
            (EntryValue::Flag, _) => Ok(true),
            (_, Some(Lit::Bool(flag))) => Ok(flag.value),
            (_, Some(Lit::Str(flag))) => flag.value().parse().map_err(|_| self.expected(" = true")),
            _ => Err(self.expected(" = true")),
        }
    }

    /// Parses the value as Rust code, which may be written in quotes.
    pub fn code<T: Parse>(&self) -> syn::Result<T> {
        match self.string() {
            Ok(string) => parse_literal(string),
            Err(_) => super::parse(self.expr()?.to_token_stream()),
        }
    }

    /// Parses the comma-separated arguments of `key(..)`.
    pub fn list<T: Parse>(&self) -> syn::Result<Vec<T>> {
        self.list_with(T::parse)
    }

    pub fn list_with<T>(&self, element: fn(ParseStream<'_>) -> syn::Result<T>) -> syn::Result<Vec<T>> {
        let EntryValue::List(list) = &self.value else { return Err(self.expected("(..)")) };
        let elements = |input: ParseStream<'_>| input.parse_terminated(element, Token![,]);
        Ok(parse_with(elements, list.stream())?.into_iter().collect())
    }

    /// Checks the nesting depth of the code in the entry's strings, before serde's parser reads them.
    pub fn check_strings(&self) -> syn::Result<()> {
        super::all_tokens(self.to_token_stream()).try_for_each(|token| match token {
            proc_macro2::TokenTree::Literal(literal) => match Lit::new(literal) {
                Lit::Str(string) => nesting::check_literal(&string),
                _ => Ok(()),
            },
            _ => Ok(()),
        })
    }
}
