//! Evaluates `cfg` and `cfg_attr`.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Meta};

use super::{all_tokens, is_punct, is_word, parse};

/// The options that are assumed on every machine: a debug build for 64-bit Linux, without tests.
const BUILD: [(&str, &str); 12] = [
    ("true", ""),
    ("unix", ""),
    ("debug_assertions", ""),
    ("panic", "unwind"),
    ("target_arch", "x86_64"),
    ("target_endian", "little"),
    ("target_env", "gnu"),
    ("target_family", "unix"),
    ("target_has_atomic", "64"),
    ("target_has_atomic", "ptr"),
    ("target_os", "linux"),
    ("target_pointer_width", "64"),
];

/// The options that are set in one crate.
pub struct Cfg {
    options: BTreeSet<(String, String)>,
}

impl Cfg {
    pub fn new(options: impl IntoIterator<Item = (&'static str, String)>) -> Self {
        let build = BUILD.into_iter().map(|(key, value)| (key, value.to_owned()));
        Self { options: build.chain(options).map(|(key, value)| (key.to_owned(), value)).collect() }
    }

    /// Returns whether the predicate of a `cfg(..)` holds. The caller must have checked its nesting depth.
    pub fn holds(&self, predicate: TokenStream) -> bool {
        comma_separated(predicate).iter().all(|predicate| self.holds_one(predicate))
    }

    fn holds_one(&self, predicate: &[TokenTree]) -> bool {
        match predicate {
            [TokenTree::Ident(key)] => self.options.contains(&(key.to_string(), String::new())),
            [TokenTree::Ident(key), _, TokenTree::Literal(value)] => match syn::Lit::new(value.clone()) {
                syn::Lit::Str(value) => self.options.contains(&(key.to_string(), value.value())),
                _ => false,
            },
            [TokenTree::Ident(operator), TokenTree::Group(operands)] => match operator.to_string().as_str() {
                "all" => self.holds(operands.stream()),
                "not" => !self.holds(operands.stream()),
                "any" => comma_separated(operands.stream()).iter().any(|operand| self.holds_one(operand)),
                _ => false,
            },
            _ => false,
        }
    }

    /// Expands each `cfg_attr`, and returns whether the item with these attributes is compiled.
    pub fn keeps(&self, attrs: &mut Vec<Attribute>) -> bool {
        let mut pending = std::mem::take(attrs);
        pending.reverse();
        while let Some(attr) = pending.pop() {
            match &attr.meta {
                Meta::List(list) if list.path.is_ident("cfg") && !self.holds(list.tokens.clone()) => return false,
                Meta::List(list) if list.path.is_ident("cfg_attr") => {
                    if let [predicate, yielded @ ..] = comma_separated(list.tokens.clone()).as_slice()
                        && self.holds_one(predicate)
                    {
                        let metas = yielded.iter().filter_map(|meta| parse(meta.iter().cloned().collect()).ok());
                        pending.extend(metas.rev().map(|meta| Attribute { meta, ..attr.clone() }));
                    }
                }
                _ => attrs.push(attr),
            }
        }
        true
    }

    /// Returns a visitor that removes the fields, variants, statements and match arms that are not compiled.
    pub fn stripper(&self) -> impl VisitMut {
        Stripper(self)
    }
}

/// Finds the first option in a `cfg` or `cfg_attr` that neither rustc nor cargo sets.
pub fn custom_option(tokens: TokenStream) -> Option<Ident> {
    const WORDS: &str = "all any not true false feature test doc docsrs doctest miri clippy unix windows panic \
                         debug_assertions";
    let is_custom = |word: &str| !word.starts_with("target_") && !WORDS.split(' ').any(|known| known == word);
    let mut tokens = all_tokens(tokens);
    std::iter::from_fn(|| {
        tokens.find(|token| is_word(Some(token), "cfg") || is_word(Some(token), "cfg_attr")).and(tokens.next())
    })
    .filter_map(|token| {
        if let TokenTree::Group(list) = token { comma_separated(list.stream()).into_iter().next() } else { None }
    })
    .flat_map(|predicate| all_tokens(predicate.into_iter().collect()))
    .find_map(|token| match token {
        TokenTree::Ident(word) if is_custom(&word.to_string()) => Some(word),
        _ => None,
    })
}

fn comma_separated(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    tokens.split(|token| is_punct(Some(token), ',')).filter(|part| !part.is_empty()).map(<[_]>::to_vec).collect()
}

struct Stripper<'a>(&'a Cfg);

impl Stripper<'_> {
    fn retain<T, P: Default>(&self, nodes: &mut Punctuated<T, P>, attrs: impl Fn(&mut T) -> &mut Vec<Attribute>) {
        let kept = |mut node: T| self.0.keeps(attrs(&mut node)).then_some(node);
        *nodes = std::mem::take(nodes).into_iter().filter_map(kept).collect();
    }

    /// Returns whether a statement or an expression is compiled. syn has no common accessor for their attributes.
    fn keeps_node(&self, node: &impl ToTokens) -> bool {
        let leading = |input: syn::parse::ParseStream<'_>| {
            let attrs = input.call(Attribute::parse_outer);
            input.parse::<TokenStream>().and(attrs)
        };
        super::parse_with(leading, node.to_token_stream()).map_or(true, |mut attrs| self.0.keeps(&mut attrs))
    }
}

impl VisitMut for Stripper<'_> {
    fn visit_derive_input_mut(&mut self, node: &mut syn::DeriveInput) {
        self.0.keeps(&mut node.attrs);
        visit_mut::visit_derive_input_mut(self, node);
    }

    fn visit_data_enum_mut(&mut self, node: &mut syn::DataEnum) {
        self.retain(&mut node.variants, |variant| &mut variant.attrs);
        visit_mut::visit_data_enum_mut(self, node);
    }

    fn visit_fields_named_mut(&mut self, node: &mut syn::FieldsNamed) {
        self.retain(&mut node.named, |field| &mut field.attrs);
    }

    fn visit_fields_unnamed_mut(&mut self, node: &mut syn::FieldsUnnamed) {
        self.retain(&mut node.unnamed, |field| &mut field.attrs);
    }

    fn visit_block_mut(&mut self, node: &mut syn::Block) {
        node.stmts.retain(|statement| self.keeps_node(statement));
        visit_mut::visit_block_mut(self, node);
    }

    fn visit_expr_array_mut(&mut self, node: &mut syn::ExprArray) {
        node.elems = std::mem::take(&mut node.elems).into_iter().filter(|element| self.keeps_node(element)).collect();
        visit_mut::visit_expr_array_mut(self, node);
    }

    fn visit_expr_struct_mut(&mut self, node: &mut syn::ExprStruct) {
        self.retain(&mut node.fields, |field| &mut field.attrs);
        visit_mut::visit_expr_struct_mut(self, node);
    }

    fn visit_expr_match_mut(&mut self, node: &mut syn::ExprMatch) {
        node.arms.retain_mut(|arm| self.0.keeps(&mut arm.attrs));
        visit_mut::visit_expr_match_mut(self, node);
    }
}

#[cfg(test)]
mod tests {
    use quote::quote;
    use syn::parse_quote;

    use super::*;

    fn with_feature() -> Cfg {
        Cfg::new([("feature", "tls".to_owned())])
    }

    #[test]
    fn predicates_combine_as_in_rustc() {
        let holds = |predicate| with_feature().holds(predicate);
        assert!(holds(quote!(all(unix, feature = "tls", not(test)))) && holds(quote!(all())));
        assert!(holds(quote!(any(windows, target_os = "linux",))));
        assert!(!holds(quote!(feature = "gzip")) && !holds(quote!(feature)) && !holds(quote!(any())));
    }

    #[test]
    fn cfg_attr_yields_its_attributes_in_order() {
        let mut attrs: Vec<Attribute> = vec![
            parse_quote!(#[cfg_attr(unix, first, cfg_attr(feature = "tls", second))]),
            parse_quote!(#[cfg_attr(windows, never)]),
            parse_quote!(#[third]),
        ];
        assert!(with_feature().keeps(&mut attrs));
        assert_eq!(quote!(#(#attrs)*).to_string(), quote!(#[first] #[second] #[third]).to_string());
        assert!(!with_feature().keeps(&mut vec![parse_quote!(#[cfg_attr(unix, cfg(test))])]));
    }

    #[test]
    fn only_an_option_that_a_build_script_can_set_is_custom() {
        assert_eq!(
            custom_option(quote!(
                #[cfg(all(unix, has_tls))]
                struct S;
            ))
            .unwrap(),
            "has_tls"
        );
        assert_eq!(
            custom_option(quote!(
                #[cfg_attr(target_os = "linux", derive(Debug))]
                struct S;
            )),
            None
        );
    }
}
