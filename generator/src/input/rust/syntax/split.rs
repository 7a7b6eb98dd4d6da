//! Splits tokens into items without parsing them. Only the items that an API uses are ever parsed, so the rest of a
//! program costs little, and the errors inside its items do no harm.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::Attribute;

use super::{is_punct, is_word, parse_with};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ItemKind {
    Struct,
    Enum,
    Union,
    Type,
    Trait,
    Fn,
    /// A `const` or a `static`.
    Const,
    Mod,
    Use,
    ExternCrate,
    Impl,
    MacroRules,
    MacroCall,
    /// The root struct that `#[derive(CustomResource)]` generates. Its tokens are those of the spec.
    Root,
    /// A statement, or an item that defines no name.
    Other,
}

#[derive(Clone)]
pub struct RawItem {
    pub kind: ItemKind,
    /// The name that the item defines, or the last segment of the macro that it calls.
    pub name: Option<Ident>,
    /// The attributes, without doc comments.
    pub attrs: Vec<Attribute>,
    /// Why an attribute that is not among `attrs` does not parse.
    pub(super) attribute_error: Option<syn::Error>,
    tokens: Vec<TokenTree>,
    /// Indices into `tokens`: after the attributes, after the visibility, and after the name or keyword.
    visibility: usize,
    head: usize,
    tail: usize,
}

/// Returns the inner attributes and the items of a file, a module, an `impl` or a block.
pub fn split(tokens: TokenStream) -> (Vec<Attribute>, Vec<RawItem>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut rest = tokens.as_slice();
    let mut inner_attrs = Vec::new();
    while is_punct(rest.first(), '#') && is_punct(rest.get(1), '!') && group(rest.get(2), Delimiter::Bracket).is_some()
    {
        // The first item takes an attribute that does not parse, and is then reported.
        let Ok(attr) = attribute(&rest[0], &rest[2]) else { break };
        inner_attrs.extend(attr);
        rest = &rest[3..];
    }
    let mut items = Vec::new();
    while !rest.is_empty() {
        let item = RawItem::first_of(rest);
        rest = &rest[item.tokens.len()..];
        items.push(item);
    }
    (inner_attrs, items)
}

/// Parses one attribute; `None` for a doc comment.
fn attribute(hash: &TokenTree, brackets: &TokenTree) -> syn::Result<Option<Attribute>> {
    if matches!(brackets, TokenTree::Group(group) if is_word(group.stream().into_iter().next().as_ref(), "doc")) {
        return Ok(None);
    }
    Ok(parse_with(Attribute::parse_outer, [hash.clone(), brackets.clone()].into_iter().collect())?.pop())
}

fn group(token: Option<&TokenTree>, delimiter: Delimiter) -> Option<&Group> {
    match token {
        Some(TokenTree::Group(group)) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

impl RawItem {
    fn first_of(tokens: &[TokenTree]) -> Self {
        let (mut attrs, mut attribute_error, mut visibility) = (Vec::new(), None, 0);
        while is_punct(tokens.get(visibility), '#') && group(tokens.get(visibility + 1), Delimiter::Bracket).is_some() {
            match attribute(&tokens[visibility], &tokens[visibility + 1]) {
                Ok(attr) => attrs.extend(attr),
                Err(error) => attribute_error = attribute_error.or(Some(error)),
            }
            visibility += 2;
        }
        let head = match is_word(tokens.get(visibility), "pub") {
            true => visibility + 1 + usize::from(group(tokens.get(visibility + 1), Delimiter::Parenthesis).is_some()),
            false => visibility,
        };
        let (kind, name_at) = classify(&tokens[head..]);
        let name = match (kind, tokens.get(head + name_at)) {
            (ItemKind::Use | ItemKind::Impl | ItemKind::Other, _) => None,
            (_, Some(TokenTree::Ident(name))) => Some(name.clone()),
            _ => None,
        };
        let end = end_of(kind, tokens, head);
        let tail = end.min(head + name_at + usize::from(name.is_some()));
        Self { kind, name, attrs, attribute_error, tokens: tokens[..end].to_vec(), visibility, head, tail }
    }

    pub fn tokens(&self) -> TokenStream {
        self.tokens.iter().cloned().collect()
    }

    /// Returns whether an attribute or a doc comment stands before the item.
    pub fn is_annotated(&self) -> bool {
        self.visibility > 0
    }

    pub fn visibility(&self) -> &[TokenTree] {
        &self.tokens[self.visibility..self.head]
    }

    /// Returns the tokens after the visibility.
    pub fn head(&self) -> &[TokenTree] {
        &self.tokens[self.head..]
    }

    /// Returns the tokens after the name, or after the keyword of an item without a name.
    pub fn tail(&self) -> &[TokenTree] {
        &self.tokens[self.tail..]
    }

    /// Returns the braces that end the item, or the brackets of a macro call.
    pub fn body(&self) -> Option<&Group> {
        match self.tail() {
            [.., TokenTree::Group(body)] | [.., TokenTree::Group(body), TokenTree::Punct(_)] => Some(body),
            _ => None,
        }
    }

    pub fn span(&self) -> Span {
        let first = self.head().first().or(self.tokens.first()).map_or_else(Span::call_site, TokenTree::span);
        self.name.as_ref().map_or(first, Ident::span)
    }
}

/// Returns the kind of item, and the index of its name.
fn classify(tokens: &[TokenTree]) -> (ItemKind, usize) {
    let is_any = |at: usize, words: &[&str]| words.iter().any(|word| is_word(tokens.get(at), word));
    for (at, token) in tokens.iter().enumerate() {
        let word = match token {
            TokenTree::Ident(ident) => ident.to_string(),
            TokenTree::Literal(_) if at > 0 => continue,
            _ => break,
        };
        let kind = match word.as_str() {
            "extern" if is_any(at + 1, &["crate"]) => return (ItemKind::ExternCrate, at + 2),
            "macro_rules" if is_punct(tokens.get(at + 1), '!') => return (ItemKind::MacroRules, at + 2),
            "static" if is_any(at + 1, &["mut", "ref"]) => return (ItemKind::Const, at + 2),
            "const" if is_any(at + 1, &["fn", "unsafe", "async", "extern"]) => continue,
            "unsafe" | "async" | "extern" => continue,
            "const" | "static" if matches!(tokens.get(at + 1), Some(TokenTree::Ident(_))) => ItemKind::Const,
            "union" if matches!(tokens.get(at + 1), Some(TokenTree::Ident(_))) => ItemKind::Union,
            "struct" => ItemKind::Struct,
            "enum" => ItemKind::Enum,
            "type" => ItemKind::Type,
            "trait" => ItemKind::Trait,
            "fn" => ItemKind::Fn,
            "mod" => ItemKind::Mod,
            "use" => ItemKind::Use,
            "impl" => ItemKind::Impl,
            _ => break,
        };
        return (kind, at + 1);
    }
    let in_path = |token: &&TokenTree| matches!(token, TokenTree::Ident(_)) || is_punct(Some(token), ':');
    let path = tokens.iter().take_while(in_path).count();
    match (path > 0 && is_punct(tokens.get(path), '!'), tokens.get(path + 1)) {
        (true, Some(TokenTree::Group(_))) => (ItemKind::MacroCall, path - 1),
        _ => (ItemKind::Other, 0),
    }
}

fn end_of(kind: ItemKind, tokens: &[TokenTree], head: usize) -> usize {
    let ends_at_braces = !matches!(kind, ItemKind::Const | ItemKind::Use | ItemKind::Type);
    let is_last = |&at: &usize| {
        // Braces can also hold a generic argument, as in `Buffer<{ N + 1 }>`.
        let is_argument = is_punct(tokens.get(at + 1), '>') || is_punct(tokens.get(at + 1), ',');
        is_punct(tokens.get(at), ';')
            || ends_at_braces && group(tokens.get(at), Delimiter::Brace).is_some() && !is_argument
    };
    (head..tokens.len()).find(is_last).map_or(tokens.len(), |last| last + 1)
}
