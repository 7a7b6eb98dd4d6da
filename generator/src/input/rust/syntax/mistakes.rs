//! Checks that what was split off as one item is one. The inside of its braces and parentheses is not looked at: a
//! mistake there cannot reach another item.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Item, Path, Token};

use super::nesting::too_deep;
use super::{ItemKind, RawItem, is_punct, is_word, named, parse, parse_with};

/// Returns why the item is not Rust, if it is not.
pub fn mistake_in(item: &RawItem) -> Option<syn::Error> {
    let mistake = item.attribute_error.clone().or_else(|| in_derives(item)).or_else(|| in_outline(item))?;
    // The limit is reported only if an API needs the item.
    (mistake.to_string() != too_deep()).then_some(mistake)
}

fn in_derives(item: &RawItem) -> Option<syn::Error> {
    named(&item.attrs, "derive").find_map(|attr| {
        let list = attr.meta.require_list();
        list.and_then(|list| parse_with(Punctuated::<Path, Token![,]>::parse_terminated, list.tokens.clone())).err()
    })
}

fn in_outline(item: &RawItem) -> Option<syn::Error> {
    let head = match item.head() {
        // `lazy_static!` has a syntax of its own.
        [first, second, rest @ ..] if is_word(Some(first), "static") && is_word(Some(second), "ref") => {
            &[std::slice::from_ref(first), rest].concat()
        }
        [only] if is_punct(Some(only), ';') && !item.is_annotated() && item.visibility().is_empty() => return None,
        head => head,
    };
    let visibility = TokenStream::from_iter(item.visibility().iter().cloned());
    let error = parse::<Item>(TokenStream::from_iter([visibility.clone(), hollow(head)])).err()?;
    if error.to_string() == too_deep() || parse::<Item>(quote!(#visibility #(#head)*)).is_ok() {
        return None;
    }
    let Some(last) = head.last() else {
        return Some(syn::Error::new(item.tokens().into_iter().last()?.span(), "expected an item after this"));
    };
    let is_cut_short = error.to_string().starts_with("unexpected end of input");
    let is_at_fault = |token: &TokenTree| token.span().byte_range().start == error.span().byte_range().start;
    let failed_at = head.iter().position(is_at_fault).filter(|_| !is_cut_short);
    Some(if let Some(marker) = conflict_marker(head) {
        syn::Error::new(marker.span(), "this is a marker of a merge conflict")
    } else if let Some(end) = end_without_semicolon(head, failed_at.unwrap_or(head.len())) {
        syn::Error::new(end.span(), "expected `;` after this")
    } else if item.kind == ItemKind::Other {
        syn::Error::new(head[0].span(), "expected an item, such as `struct`, `fn` or `use`")
    } else if error.span().byte_range().is_empty() {
        syn::Error::new(last.span(), error)
    } else {
        error
    })
}

/// Empties the braces and the parentheses.
fn hollow(tokens: &[TokenTree]) -> TokenStream {
    let emptied = |token: &TokenTree| match token {
        TokenTree::Group(group) if matches!(group.delimiter(), Delimiter::Brace | Delimiter::Parenthesis) => {
            let mut empty = Group::new(group.delimiter(), TokenStream::new());
            empty.set_span(group.span());
            empty.into()
        }
        other => other.clone(),
    };
    tokens.iter().map(emptied).collect()
}

fn conflict_marker(tokens: &[TokenTree]) -> Option<&TokenTree> {
    let is_marker = |run: &&[TokenTree]| {
        "<=>|".chars().any(|mark| run.iter().all(|token| is_punct(Some(token), mark)))
            && run[0].span().start().column == 0
    };
    tokens.windows("<<<<<<<".len()).find(is_marker).map(|run| &run[0])
}

/// Returns the token before `failed_at`, if a `;` after it would complete an item.
fn end_without_semicolon(tokens: &[TokenTree], failed_at: usize) -> Option<&TokenTree> {
    let before = hollow(&tokens[..failed_at]);
    parse::<Item>(quote!(#before;)).ok().and(tokens[..failed_at].last())
}

#[cfg(test)]
mod tests {
    use super::super::split;
    use super::*;

    /// Returns the first mistake, after the text that it points to.
    fn first_mistake(source: &str) -> Option<String> {
        let mistake = split(source.parse().unwrap()).1.iter().find_map(mistake_in)?;
        Some(format!("{}: {mistake}", &source[mistake.span().byte_range()]))
    }

    #[test]
    fn rare_items_and_broken_bodies_pass() {
        let source = r#"
            unsafe extern "C" { fn f(); } pub(crate) const unsafe fn g<const N: usize>() -> [u8; N] where (): Sized {}
            impl<T> A<{ 1 }> for &(dyn (B) + Send) {} const _: () = if A { } else { }; static ref S: u8 = 1;
            m! {}; a::b!(); extern crate self as me; fn broken(a: ) { let = ; } struct S { not even a field }
            #[unsafe(no_mangle)] static mut X: [u8; 1] = [0; 1]; macro_rules! m (() => {});"#;
        assert_eq!(first_mistake(source), None);
    }

    #[test]
    fn a_mistake_is_named_at_its_token() {
        for (source, expected) in [
            ("const A: u8 = 3\n/// Docs.\nstruct S;", "3: expected `;` after this"),
            ("pub mod a\npub mod b;", "a: expected `;` after this"),
            ("struct S(u8)", "(u8): expected `;` after this"),
            ("pub strcut S {}", "strcut: expected an item"),
            ("pub #[derive(Clone)] struct S;", "#: expected an item"),
            ("<<<<<<< HEAD\nstruct S;", "<: this is a marker of a merge conflict"),
            ("struct S; #[derive(Clone)]", "[derive(Clone)]: expected an item after this"),
            ("#[derive(Clone Debug)] struct S;", "Debug: expected `,`"),
            ("type A =", "=: unexpected end of input"),
        ] {
            let found = first_mistake(source).unwrap_or_default();
            assert!(found.starts_with(expected), "{source}: {found}");
        }
    }
}
