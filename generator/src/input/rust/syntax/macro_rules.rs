//! Expands one call of a `macro_rules!` macro. Hygiene is not kept: it does not apply to items.

use std::collections::HashMap;

use crdsmith_schemas::WorkCounter;
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

use super::{all_tokens, is_punct, is_word, parse_with};

#[derive(Clone)]
enum Capture {
    One(TokenStream),
    Many(Vec<Captures>),
}

/// A variable in a repetition is a key both outside it, where it has all the rounds, and in each round.
type Captures = HashMap<String, std::rc::Rc<Capture>>;

/// Expands the first rule that matches. `own_crate` replaces `$crate`. Each output token is charged to `budget`, and
/// the result is `None` if that runs out.
pub fn expand(
    rules: &Group,
    input: &TokenStream,
    own_crate: &TokenStream,
    budget: &WorkCounter,
) -> Option<TokenStream> {
    parse_with(|input: ParseStream<'_>| input.parse::<TokenStream>(), rules.stream()).ok()?;
    let groups: Vec<Group> = rules
        .stream()
        .into_iter()
        .filter_map(|token| if let TokenTree::Group(group) = token { Some(group) } else { None })
        .collect();
    let (mut captures, body) = groups.chunks_exact(2).find_map(|rule| {
        let mut captures = Captures::new();
        let matcher = |input: ParseStream<'_>| match_parts(&parts(rule[0].stream(), true), input, &mut captures);
        parse_with(matcher, input.clone()).ok()?;
        Some((captures, rule[1].stream()))
    })?;
    captures.insert("crate".into(), Capture::One(own_crate.clone()).into());
    transcribe(&parts(body, false), &[&captures], budget)
}

/// Returns an upper bound on the work of matching in [`expand`], which tries each rule on the whole input.
pub fn steps_of_matching(rules: &Group, input: &TokenStream) -> usize {
    let rule_count = rules.stream().into_iter().filter(|token| is_punct(Some(token), '>')).count();
    all_tokens(rules.stream()).count() + rule_count * all_tokens(input.clone()).count()
}

/// A piece of a rule's pattern or of its body.
enum RulePart {
    Token(TokenTree),
    Group(Group, Vec<RulePart>),
    Variable { dollar: TokenTree, name: Ident, fragment: String },
    Repetition { parts: Vec<RulePart>, separator: Vec<TokenTree>, at_most_once: bool },
}

fn parts(tokens: TokenStream, is_pattern: bool) -> Vec<RulePart> {
    let mut tokens = tokens.into_iter().peekable();
    let mut all = Vec::new();
    while let Some(token) = tokens.next() {
        let is_dollar = is_punct(Some(&token), '$');
        all.push(match (tokens.next_if(|next| is_dollar && !matches!(next, TokenTree::Punct(_))), token) {
            (Some(TokenTree::Ident(name)), dollar) => {
                let fragment = if is_pattern { tokens.nth(1).map(|kind| kind.to_string()) } else { None };
                RulePart::Variable { dollar, name, fragment: fragment.unwrap_or_default() }
            }
            (Some(TokenTree::Group(group)), _) => {
                let is_operator = |token: &TokenTree| "*+?".chars().any(|operator| is_punct(Some(token), operator));
                let separator = std::iter::from_fn(|| tokens.next_if(|token| !is_operator(token))).collect();
                let at_most_once = is_punct(tokens.next().as_ref(), '?');
                RulePart::Repetition { parts: parts(group.stream(), is_pattern), separator, at_most_once }
            }
            (_, TokenTree::Group(group)) => RulePart::Group(group.clone(), parts(group.stream(), is_pattern)),
            (_, token) => RulePart::Token(token),
        });
    }
    all
}

fn variables(parts: &[RulePart]) -> Vec<String> {
    let of_part = |part: &RulePart| match part {
        RulePart::Token(_) => Vec::new(),
        RulePart::Variable { name, .. } => vec![name.to_string()],
        RulePart::Group(_, parts) | RulePart::Repetition { parts, .. } => variables(parts),
    };
    parts.iter().flat_map(of_part).collect()
}

fn match_parts(parts: &[RulePart], input: ParseStream<'_>, captures: &mut Captures) -> syn::Result<()> {
    for part in parts {
        match part {
            RulePart::Token(token) => match_token(token, input)?,
            RulePart::Group(group, parts) => match input.parse()? {
                TokenTree::Group(found) if found.delimiter() == group.delimiter() => {
                    (|input: ParseStream<'_>| match_parts(parts, input, captures)).parse2(found.stream())?;
                }
                _ => return Err(input.error("other brackets")),
            },
            RulePart::Variable { name, fragment, .. } => {
                captures.insert(name.to_string(), Capture::One(match_fragment(fragment, input)?).into());
            }
            RulePart::Repetition { parts, separator, at_most_once } => {
                let rounds = std::rc::Rc::new(Capture::Many(match_rounds(parts, separator, *at_most_once, input)));
                captures.extend(variables(parts).into_iter().map(|name| (name, rounds.clone())));
            }
        }
    }
    Ok(())
}

fn match_rounds(
    parts: &[RulePart],
    separator: &[TokenTree],
    at_most_once: bool,
    input: ParseStream<'_>,
) -> Vec<Captures> {
    let mut rounds = Vec::new();
    while !input.is_empty() && (rounds.is_empty() || !at_most_once) {
        let (ahead, mut round) = (input.fork(), Captures::new());
        let separated = rounds.is_empty() || separator.iter().all(|token| match_token(token, &ahead).is_ok());
        if !separated || match_parts(parts, &ahead, &mut round).is_err() || ahead.cursor() == input.cursor() {
            break;
        }
        input.advance_to(&ahead);
        rounds.push(round);
    }
    rounds
}

fn match_token(wanted: &TokenTree, input: ParseStream<'_>) -> syn::Result<()> {
    match input.parse::<TokenTree>()? {
        TokenTree::Group(_) => Err(input.error("a group")),
        found if found.to_string() == wanted.to_string() => Ok(()),
        _ => Err(input.error("another token")),
    }
}

fn match_fragment(fragment: &str, input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let mut cursor = input.cursor();
    match fragment {
        "ident" => drop(Ident::parse_any(input)?),
        "literal" => drop(input.parse::<syn::Lit>()?),
        "lifetime" => drop(input.parse::<syn::Lifetime>()?),
        "vis" => drop(input.parse::<syn::Visibility>()?),
        "ty" => drop(input.parse::<syn::Type>()?),
        "path" => drop(input.parse::<syn::Path>()?),
        "meta" => drop(input.parse::<syn::Meta>()?),
        "item" => drop(input.parse::<syn::Item>()?),
        "block" => drop(input.parse::<syn::Block>()?),
        "pat" | "pat_param" => drop(syn::Pat::parse_multi_with_leading_vert(input)?),
        "expr" | "expr_2021" | "stmt" => drop(input.parse::<syn::Expr>()?),
        _ => drop(input.parse::<TokenTree>()?),
    }
    let mut tokens = Vec::new();
    while let Some((token, next)) = cursor.token_tree().filter(|_| cursor < input.cursor()) {
        tokens.push(token);
        cursor = next;
    }
    // An expression keeps its precedence wherever it is put.
    let is_compound = fragment.starts_with("expr") && tokens.len() > 1 && !is_word(tokens.first(), "let");
    let tokens: TokenStream = tokens.into_iter().collect();
    Ok(if is_compound { TokenTree::Group(Group::new(Delimiter::None, tokens)).into() } else { tokens })
}

/// `scopes` holds the captures of the rounds that are open, the innermost last.
fn transcribe(parts: &[RulePart], scopes: &[&Captures], budget: &WorkCounter) -> Option<TokenStream> {
    let capture = |name: &str| scopes.iter().rev().find_map(|scope| scope.get(name)).map(|capture| &**capture);
    let mut output = TokenStream::new();
    for part in parts {
        if !budget.spend(1) {
            return None;
        }
        match part {
            RulePart::Token(token) => output.extend([token.clone()]),
            RulePart::Group(group, parts) => {
                let mut filled = Group::new(group.delimiter(), transcribe(parts, scopes, budget)?);
                filled.set_span(group.span());
                output.extend([TokenTree::Group(filled)]);
            }
            RulePart::Variable { dollar, name, .. } => match capture(&name.to_string()) {
                Some(Capture::One(tokens)) => {
                    budget.spend(all_tokens(tokens.clone()).count());
                    output.extend(tokens.clone());
                }
                Some(Capture::Many(_)) => return None,
                None => output.extend([dollar.clone(), name.clone().into()]),
            },
            RulePart::Repetition { parts, separator, .. } => {
                let rounds_of = |name: &String| match capture(name) {
                    Some(Capture::Many(rounds)) => Some(rounds),
                    _ => None,
                };
                let repeated: Vec<_> = variables(parts).iter().filter_map(rounds_of).collect();
                for index in 0..repeated.iter().map(|rounds| rounds.len()).min()? {
                    if index > 0 {
                        output.extend(separator.iter().cloned());
                    }
                    let inner = scopes.iter().copied().chain(repeated.iter().map(|rounds| &rounds[index]));
                    output.extend(transcribe(parts, &inner.collect::<Vec<_>>(), budget)?);
                }
            }
        }
    }
    Some(output)
}
