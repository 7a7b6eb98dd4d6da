//! From attributes to markers, with every check that needs no knowledge of types.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::spanned::Spanned;
use syn::{Attribute, Meta};

use crate::argument::{Argument, Piece, split};
use crate::compound::wire_path;
use crate::error::{Error, Result};
use crate::table::{Entry, Syntax, TABLE};
use crate::{ListType, Marker, Meaning, Place};

/// How deep brackets can nest inside one `#[crd(..)]`.
pub const MAX_NESTING: usize = 64;

/// Pairs of markers that contradict each other.
const EXCLUSIVE: [[&str; 2]; 5] = [
    ["only", "except"],
    ["only", "values"],
    ["except", "values"],
    ["schema", "schemaless"],
    ["builtin", "conversion_webhook"],
];

/// Options of `terraform(..)` that are easily taken for markers.
const TERRAFORM_FLAGS: [&str; 2] = ["sensitive", "computed"];

/// The markers of every `#[crd]` among `attributes`, in order, and all that is wrong with them.
pub fn parse(attributes: &[Attribute], place: Place) -> (Vec<Marker>, Vec<Error>) {
    let mut errors = Vec::new();
    let mut pieces = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("crd")) {
        match contents(attribute) {
            Ok(tokens) => pieces.extend(split(tokens)),
            Err(error) => errors.push(error),
        }
    }
    (markers(&pieces, place, &mut errors), errors)
}

fn contents(attribute: &Attribute) -> Result<TokenStream> {
    let Meta::List(list) = &attribute.meta else {
        let error = Error::new(attribute.path().span(), "`crd` needs a list of markers in parentheses");
        return Err(error.help("write `#[crd(minimum = 1)]`"));
    };
    match too_deep(list.tokens.clone(), MAX_NESTING) {
        Some(span) => Err(Error::new(span, format!("brackets nest more than {MAX_NESTING} deep in this marker"))
            .help("move the inner part to a type of its own")),
        None => Ok(list.tokens.clone()),
    }
}

fn too_deep(tokens: TokenStream, allowed: usize) -> Option<Span> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Group(group) if allowed == 0 => Some(group.span_open()),
        TokenTree::Group(group) => too_deep(group.stream(), allowed - 1),
        _ => None,
    })
}

fn markers(pieces: &[Piece], place: Place, errors: &mut Vec<Error>) -> Vec<Marker> {
    let mut markers = Vec::new();
    for piece in pieces {
        match marker(piece, place, &markers, errors) {
            Ok(marker) => markers.push(marker),
            Err(error) => errors.push(error),
        }
    }
    errors.extend(keys_without_map(&markers));
    markers
}

fn marker(piece: &Piece, place: Place, earlier: &[Marker], errors: &mut Vec<Error>) -> Result<Marker> {
    let argument = piece.argument().map_err(|error| error.help("a marker is `name`, `name = value` or `name(..)`"))?;
    let entry = TABLE.iter().find(|entry| entry.name == argument.name).ok_or_else(|| unknown(&argument, place))?;
    check_place(&argument, entry, place)?;
    check_conflicts(&argument, entry, earlier)?;
    let meaning =
        meaning(&argument, entry, errors).map_err(|error| error.help(format!("write `{}`", entry.example)))?;
    check_terraform_options(&argument, &meaning, place)?;
    Ok(Marker { name: entry.name, span: argument.span, meaning })
}

fn meaning(argument: &Argument, entry: &Entry, errors: &mut Vec<Error>) -> Result<Meaning> {
    match entry.syntax {
        Syntax::Plain(parse) => parse(argument),
        Syntax::Nested(wrap) => Ok(wrap(markers(argument.list()?, Place::Inside, errors))),
        Syntax::At => {
            let (path, rest) = argument.headed_list()?;
            let path = wire_path(path.parse("a path in quotes")?)?;
            if rest.is_empty() {
                return Err(argument.error("needs markers after the path"));
            }
            Ok(Meaning::At(path, markers(rest, Place::Inside, errors)))
        }
    }
}

fn unknown(argument: &Argument, place: Place) -> Error {
    let name = argument.name.as_str();
    let error = Error::new(argument.span, format!("unknown marker `{name}`"));
    if let Some(entry) = TABLE.iter().find(|entry| entry.known_elsewhere_as.contains(&name)) {
        return error.help(format!("did you mean `{}`?", entry.name));
    }
    if TERRAFORM_FLAGS.contains(&name) {
        return error.help(format!("did you mean `terraform({name})`?"));
    }
    let fitting: Vec<_> = TABLE.iter().filter(|entry| place.is_among(entry.places)).map(|entry| entry.name).collect();
    let choices = format!("the markers that go here are `{}`", fitting.join("`, `"));
    error.suggest(name, TABLE.iter().map(|entry| entry.name)).help(choices)
}

fn check_place(argument: &Argument, entry: &Entry, place: Place) -> Result<()> {
    if place.is_among(entry.places) {
        return Ok(());
    }
    let places: Vec<_> = entry.places.iter().map(|place| place.phrase()).collect();
    Err(argument.error(&format!("cannot go {}", place.phrase())).help(format!("it goes {}", places.join(", or "))))
}

fn check_conflicts(argument: &Argument, entry: &Entry, earlier: &[Marker]) -> Result<()> {
    if entry.repeatable {
        return Ok(());
    }
    for other in earlier {
        if other.name == entry.name {
            return Err(argument.error("is given twice").help("keep one"));
        }
        if EXCLUSIVE.iter().any(|pair| pair.contains(&entry.name) && pair.contains(&other.name)) {
            return Err(argument.error(&format!("cannot go with `{}`", other.name)).help("keep one"));
        }
    }
    Ok(())
}

fn check_terraform_options(argument: &Argument, meaning: &Meaning, place: Place) -> Result<()> {
    match meaning {
        Meaning::Terraform(options)
            if place != Place::Field && (options.sensitive || options.computed || options.json) =>
        {
            let error = argument.error("takes only `name` and `skip` on a kind");
            Err(error.help("put `sensitive`, `computed` and `json` on fields"))
        }
        _ => Ok(()),
    }
}

fn keys_without_map(markers: &[Marker]) -> Option<Error> {
    let keys = markers.iter().find(|marker| matches!(marker.meaning, Meaning::ListKeys(_)))?;
    let is_unkeyed = |marker: &Marker| matches!(marker.meaning, Meaning::ListType(ListType::Atomic | ListType::Set));
    let error = Error::new(keys.span, "only a map list has keys");
    markers.iter().any(is_unkeyed).then(|| error.help("remove `list_type`: `list_keys` implies a map list"))
}
