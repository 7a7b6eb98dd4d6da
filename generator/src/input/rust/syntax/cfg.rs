//! Evaluates `cfg` and `cfg_attr`.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Meta};

use super::{Files, is_punct, is_word, name_of, parse};
use crate::diagnostics::{Code, Diagnostic};

/// The options that only cargo, rustc or another tool sets, and that are off in the build that is read.
const KNOWN_IF_UNSET: &str = "clippy doc docsrs doctest feature miri proc_macro rust_analyzer rustfmt test windows";

/// The attributes that change no type and no value, whether or not a `cfg_attr` yields them.
const INERT_ATTRIBUTES: &str = "allow cold coverage deny expect feature forbid inline must_use no_coverage no_std warn";

/// The options that are set in one crate.
pub struct Cfg {
    options: BTreeSet<(String, Option<String>)>,
    /// The doubts of [`Self::holds`] and of the stripper, which see only what an API uses.
    doubts: RefCell<Vec<Doubt>>,
}

/// Whether a predicate holds, or an item is compiled.
#[derive(Clone)]
pub struct Decision {
    /// The outcome if every unknown option is unset.
    pub holds: bool,
    pub doubt: Option<Doubt>,
}

/// Why a real build may decide otherwise.
#[derive(Clone)]
pub enum Doubt {
    UnknownOption(Ident),
    Malformed(Span),
}

impl Doubt {
    pub fn diagnostic(&self, files: &Files<'_>) -> Diagnostic {
        match self {
            Self::Malformed(span) => files.error(Code::RustSyntax, span, "this is not a valid condition of `cfg`"),
            Self::UnknownOption(option) => files
                .error(
                    Code::UnknownCfg,
                    option,
                    format!("`{option}` is read as not set, because build scripts are not run"),
                )
                .help("use a Cargo feature for anything that changes the API")
                .help(format!(
                    "if it is set in your builds, add `--cfg {option}` to `rustflags` in .cargo/config.toml"
                )),
        }
    }
}

impl Decision {
    fn certain(holds: bool) -> Self {
        Self { holds, doubt: None }
    }

    fn malformed(span: Span) -> Self {
        Self { holds: false, doubt: Some(Doubt::Malformed(span)) }
    }

    fn negated(self) -> Self {
        Self { holds: !self.holds, ..self }
    }

    /// One operand that is false for certain leaves no doubt, whatever the others are.
    fn all(operands: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::certain(true);
        for operand in operands {
            if !operand.holds && operand.doubt.is_none() {
                return operand;
            }
            all = Self { holds: all.holds && operand.holds, doubt: all.doubt.or(operand.doubt) };
        }
        all
    }
}

impl Cfg {
    pub fn new(options: impl IntoIterator<Item = (String, Option<String>)>) -> Self {
        Self { options: options.into_iter().collect(), doubts: RefCell::default() }
    }

    /// Returns whether the predicate of a `cfg!` that an API uses holds. The caller must have checked its nesting depth.
    pub fn holds(&self, predicate: TokenStream) -> bool {
        self.rely_on(self.decide_predicate(predicate))
    }

    /// Expands each `cfg_attr`, and returns whether a part of an API with these attributes is compiled.
    pub fn keeps(&self, attrs: &mut Vec<Attribute>) -> bool {
        self.rely_on(self.decide(attrs))
    }

    fn rely_on(&self, decision: Decision) -> bool {
        self.doubts.borrow_mut().extend(decision.doubt);
        decision.holds
    }

    pub fn doubts(&self) -> Vec<Doubt> {
        self.doubts.borrow().clone()
    }

    /// Expands each `cfg_attr`, and decides whether the item with these attributes is compiled. The decision also has a
    /// doubt if the item's attributes are uncertain.
    pub fn decide(&self, attrs: &mut Vec<Attribute>) -> Decision {
        let mut pending = std::mem::take(attrs);
        pending.reverse();
        let mut conditions = Vec::new();
        while let Some(attr) = pending.pop() {
            match &attr.meta {
                Meta::List(list) if list.path.is_ident("cfg") => {
                    conditions.push(self.decide_predicate(list.tokens.clone()))
                }
                Meta::List(list) if list.path.is_ident("cfg_attr") => {
                    let parts = comma_separated(list.tokens.clone());
                    let Some((predicate, yielded)) = parts.split_first() else { continue };
                    let Decision { holds, mut doubt } = self.decide_one(predicate);
                    for tokens in yielded.iter().rev().filter(|_| holds) {
                        match parse(tokens.iter().cloned().collect()) {
                            Ok(meta) => pending.push(Attribute { meta, ..attr.clone() }),
                            Err(_) => doubt = Some(Doubt::Malformed(tokens[0].span())),
                        }
                    }
                    if !yielded.iter().all(|tokens| is_inert(tokens)) {
                        conditions.push(Decision { holds: true, doubt });
                    }
                }
                _ => attrs.push(attr),
            }
        }
        Decision::all(conditions)
    }

    pub fn decide_predicate(&self, tokens: TokenStream) -> Decision {
        match comma_separated(tokens.clone()).as_slice() {
            [predicate] => self.decide_one(predicate),
            _ => Decision::malformed(tokens.span()),
        }
    }

    /// `predicate` is not empty.
    fn decide_one(&self, predicate: &[TokenTree]) -> Decision {
        let operands = |list: TokenStream| comma_separated(list).into_iter().map(|operand| self.decide_one(&operand));
        match predicate {
            [TokenTree::Ident(word)] if word == "true" || word == "false" => Decision::certain(word == "true"),
            [TokenTree::Ident(key)] => self.decide_option(key, None),
            [TokenTree::Ident(key), equals, value]
                if is_punct(Some(equals), '=')
                    && let Ok(value) = parse::<syn::LitStr>(value.clone().into()) =>
            {
                self.decide_option(key, Some(value.value()))
            }
            [TokenTree::Ident(operator), TokenTree::Group(list)] => match operator.to_string().as_str() {
                "all" => Decision::all(operands(list.stream())),
                "any" => Decision::all(operands(list.stream()).map(Decision::negated)).negated(),
                "not" => self.decide_predicate(list.stream()).negated(),
                _ => Decision::malformed(operator.span()),
            },
            // A macro has passed the predicate on as an expression.
            [TokenTree::Group(inner)] if inner.delimiter() == Delimiter::None => self.decide_predicate(inner.stream()),
            _ => Decision::malformed(predicate[0].span()),
        }
    }

    fn decide_option(&self, key: &Ident, value: Option<String>) -> Decision {
        let name = name_of(key);
        let is_known =
            self.options.iter().any(|(set, _)| *set == name) || KNOWN_IF_UNSET.split(' ').any(|known| known == name);
        Decision {
            holds: self.options.contains(&(name, value)),
            doubt: (!is_known).then(|| Doubt::UnknownOption(key.clone())),
        }
    }

    /// Returns a visitor that removes the fields, variants, statements and match arms that are not compiled.
    pub fn stripper(&self) -> impl VisitMut {
        Stripper(self)
    }
}

fn is_inert(attribute: &[TokenTree]) -> bool {
    let is_for_rustdoc = is_word(attribute.first(), "doc") && !is_punct(attribute.get(1), '=');
    is_for_rustdoc || INERT_ATTRIBUTES.split(' ').any(|name| is_word(attribute.first(), name))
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
        let options = [("unix", None), ("target_os", Some("linux")), ("feature", Some("tls"))];
        Cfg::new(options.map(|(key, value)| (key.to_owned(), value.map(str::to_owned))))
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
    fn an_unknown_option_is_a_doubt_only_where_it_decides() {
        let is_doubted = |attr: Attribute| with_feature().decide(&mut vec![attr]).doubt.is_some();
        assert!(is_doubted(parse_quote!(#[cfg(all(unix, has_tls))])));
        assert!(is_doubted(parse_quote!(#[cfg(not(target_oss = "linux"))])));
        assert!(is_doubted(parse_quote!(#[cfg_attr(has_tls, serde(default))])));
        assert!(is_doubted(parse_quote!(#[cfg(feature "tls")])));
        assert!(!is_doubted(parse_quote!(#[cfg(any(has_tls, unix))])));
        assert!(!is_doubted(parse_quote!(#[cfg(all(has_tls, test))])));
        assert!(!is_doubted(parse_quote!(#[cfg_attr(nightly, coverage(off), doc(cfg(unix)))])));
    }
}
