//! Parses attributes into markers, and makes every check that needs no knowledge of types.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::spanned::Spanned;
use syn::{Attribute, Meta};

use crate::argument::{Argument, Segment, split};
use crate::compound::field_path;
use crate::error::{Error, Result};
use crate::marker::{ListType, Marker, Meaning};
use crate::table::{MarkerDefinition, Syntax, TABLE};
use crate::target::MarkerTarget;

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

/// Options of `terraform(..)` that are easily mistaken for markers.
const TERRAFORM_FLAGS: [&str; 2] = ["sensitive", "computed"];

/// Returns the markers of every `#[crd]` among `attributes`, in order, and every error in them.
///
/// ```
/// use crdsmith_markers::{MarkerTarget, Meaning};
///
/// let attribute = syn::parse_quote!(#[crd(except(External), max_lenght = 63)]);
/// let (markers, errors) = crdsmith_markers::parse(&[attribute], MarkerTarget::Field);
/// assert!(matches!(markers[0].meaning, Meaning::Variants { keep_listed: false, .. }));
/// assert_eq!(errors[0].help.as_deref(), Some("did you mean `max_length`?"));
/// ```
pub fn parse(attributes: &[Attribute], target: MarkerTarget) -> (Vec<Marker>, Vec<Error>) {
    let mut errors = Vec::new();
    let mut segments = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("crd")) {
        match contents(attribute) {
            Ok(tokens) => segments.extend(split(tokens)),
            Err(error) => errors.push(error),
        }
    }
    (markers(&segments, target, &mut errors), errors)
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
        TokenTree::Ident(_) | TokenTree::Punct(_) | TokenTree::Literal(_) => None,
    })
}

fn markers(segments: &[Segment], target: MarkerTarget, errors: &mut Vec<Error>) -> Vec<Marker> {
    let mut markers = Vec::new();
    for segment in segments {
        match marker(segment, target, &markers, errors) {
            Ok(marker) => markers.push(marker),
            Err(error) => errors.push(error),
        }
    }
    errors.extend(keys_without_map(&markers));
    markers
}

fn marker(segment: &Segment, target: MarkerTarget, earlier: &[Marker], errors: &mut Vec<Error>) -> Result<Marker> {
    let argument =
        segment.argument().map_err(|error| error.help("a marker is `name`, `name = value` or `name(..)`"))?;
    let definition =
        TABLE.iter().find(|definition| definition.name == argument.name).ok_or_else(|| unknown(&argument, target))?;
    check_target(&argument, definition, target)?;
    check_conflicts(&argument, definition, earlier)?;
    let meaning = meaning(&argument, definition, errors)
        .map_err(|error| error.help(format!("write `{}`", definition.example)))?;
    check_terraform_options(&argument, &meaning, target)?;
    Ok(Marker { name: definition.name, span: argument.span, meaning })
}

fn meaning(argument: &Argument, definition: &MarkerDefinition, errors: &mut Vec<Error>) -> Result<Meaning> {
    match definition.syntax {
        Syntax::Plain(parse) => parse(argument),
        Syntax::Nested(wrap) => Ok(wrap(markers(argument.list()?, MarkerTarget::Inside, errors))),
        Syntax::At => {
            let (path, rest) = argument.split_first()?;
            let path = field_path(path.parse("a path in quotes")?)?;
            if rest.is_empty() {
                return Err(argument.error("needs markers after the path"));
            }
            Ok(Meaning::At(path, markers(rest, MarkerTarget::Inside, errors)))
        }
    }
}

fn unknown(argument: &Argument, target: MarkerTarget) -> Error {
    let name = argument.name.as_str();
    let error = Error::new(argument.span, format!("unknown marker `{name}`"));
    if let Some(definition) = TABLE.iter().find(|definition| definition.other_names.contains(&name)) {
        return error.help(format!("did you mean `{}`?", definition.name));
    }
    if TERRAFORM_FLAGS.contains(&name) {
        return error.help(format!("did you mean `terraform({name})`?"));
    }
    let fitting: Vec<_> = TABLE
        .iter()
        .filter(|definition| target.is_among(definition.places))
        .map(|definition| definition.name)
        .collect();
    let choices = format!("the markers that go here are `{}`", fitting.join("`, `"));
    error.suggest(name, TABLE.iter().map(|definition| definition.name)).help(choices)
}

fn check_target(argument: &Argument, definition: &MarkerDefinition, target: MarkerTarget) -> Result<()> {
    if target.is_among(definition.places) {
        return Ok(());
    }
    let targets: Vec<_> = definition.places.iter().map(|target| target.phrase()).collect();
    Err(argument.error(&format!("cannot go {}", target.phrase())).help(format!("it goes {}", targets.join(", or "))))
}

fn check_conflicts(argument: &Argument, definition: &MarkerDefinition, earlier: &[Marker]) -> Result<()> {
    if definition.repeatable {
        return Ok(());
    }
    for other in earlier {
        if other.name == definition.name {
            return Err(argument.error("is given twice").help("keep one"));
        }
        if EXCLUSIVE.iter().any(|pair| pair.contains(&definition.name) && pair.contains(&other.name)) {
            return Err(argument.error(&format!("cannot go with `{}`", other.name)).help("keep one"));
        }
    }
    Ok(())
}

fn check_terraform_options(argument: &Argument, meaning: &Meaning, target: MarkerTarget) -> Result<()> {
    if let Meaning::Terraform(options) = meaning
        && target != MarkerTarget::Field
        && (options.sensitive || options.computed || options.json)
    {
        let error = argument.error("takes only `name` and `skip` on a kind");
        return Err(error.help("put `sensitive`, `computed` and `json` on fields"));
    }
    Ok(())
}

fn keys_without_map(markers: &[Marker]) -> Option<Error> {
    let keys = markers.iter().find(|marker| matches!(marker.meaning, Meaning::ListKeys(_)))?;
    let is_unkeyed = |marker: &Marker| matches!(marker.meaning, Meaning::ListType(ListType::Atomic | ListType::Set));
    let error = Error::new(keys.span, "only a map list has keys");
    markers.iter().any(is_unkeyed).then(|| error.help("remove `list_type`: `list_keys` implies a map list"))
}
