//! Shorter descriptions, for CRDs that would not fit.

use crdsmith_schemas::{AdditionalProperties, Crd, Schema};

use super::is_among;
use crate::config::crds::Crds;

const ELLIPSIS: &str = "...";

pub fn trim(crd: &mut Crd, config: &Crds) {
    let subtrees = config.descriptions.iter().filter(|subtree| is_among(&subtree.kinds, crd));
    let subtrees: Vec<_> = subtrees.map(|subtree| (field_path(&subtree.below), subtree.max_length)).collect();
    let subtrees: Vec<_> = subtrees.iter().map(|(path, limit)| (path.as_str(), *limit)).collect();
    for validation in crd.spec.versions.iter_mut().filter_map(|version| version.schema.as_mut()) {
        trim_node(&mut validation.root, config.max_description_length, &subtrees);
    }
}

/// Whether a schema has the field that a `below` names.
pub fn has_field(root: &Schema, below: &str) -> bool {
    fn find(node: &Schema, path: &str) -> bool {
        path.is_empty()
            || node.items.as_deref().or(node.map_values()).is_some_and(|element| find(element, path))
            || node.properties.iter().any(|(name, child)| step(path, name).is_some_and(|rest| find(child, rest)))
    }
    find(root, &field_path(below))
}

/// Lists and maps take no step of their own, so `a[*].b` and `a.b` are one field.
fn field_path(written: &str) -> String {
    written.replace("[*]", "").trim_start_matches('.').to_owned()
}

/// What is left of a path inside the property `name`. Names can hold dots, so the path is not split at them.
fn step<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(name)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

/// `subtrees` are relative to `node`.
fn trim_node(node: &mut Schema, limit: Option<usize>, subtrees: &[(&str, usize)]) {
    node.description = node.description.take().map(|text| shorten(tidy(text), limit)).filter(|text| !text.is_empty());
    let limit = subtrees.iter().rfind(|(path, _)| path.is_empty()).map(|(_, limit)| *limit).or(limit);
    for (name, child) in &mut node.properties {
        let inside: Vec<_> = subtrees.iter().filter_map(|(path, limit)| Some((step(path, name)?, *limit))).collect();
        trim_node(child, limit, &inside);
    }
    if let Some(items) = &mut node.items {
        trim_node(items, limit, subtrees);
    }
    if let Some(AdditionalProperties::Schema(values)) = &mut node.additional_properties {
        trim_node(values, limit, subtrees);
    }
}

/// Without space at the ends of its lines, a text can be written as a YAML block.
fn tidy(text: String) -> String {
    if !text.split('\n').any(|line| line.ends_with(char::is_whitespace)) && !text.ends_with('\n') {
        return text;
    }
    text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// Cuts after the last whole sentence that fits, or else after the last whole word.
fn shorten(mut text: String, limit: Option<usize>) -> String {
    let Some((limit, (end, _))) = limit.and_then(|limit| Some((limit, text.char_indices().nth(limit)?))) else {
        return text;
    };
    let ends_sentence = |at: &usize| {
        text[at + 1..].starts_with(char::is_whitespace)
            && !["e.g", "i.e"].iter().any(|short| text[..*at].ends_with(short))
    };
    if let Some(stop) = text[..end].rmatch_indices(['.', '!', '?']).map(|(at, _)| at).find(ends_sentence) {
        text.truncate(stop + 1);
        return text;
    }
    let room: String = text.chars().take((limit + 1).saturating_sub(ELLIPSIS.len())).collect();
    let words = match room.rsplit_once(char::is_whitespace) {
        Some((words, _)) => words.trim_end(),
        None => room.char_indices().next_back().map_or("", |(last, _)| &room[..last]),
    };
    if words.is_empty() { String::new() } else { format!("{words}{ELLIPSIS}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_at_a_sentence_or_a_word() {
        let cut = |text: &str, limit| shorten(text.to_owned(), Some(limit));
        assert_eq!(cut("One. Two. Three.", 16), "One. Two. Three.");
        assert_eq!(cut("One. Two. Three.", 15), "One. Two.");
        assert_eq!(cut("One. Two. Three.", 9), "One. Two.");
        assert_eq!(cut("Use v1.2, e.g. this one", 20), "Use v1.2, e.g....");
        assert_eq!(cut("日本語の説明文です", 6), "日本語...");
        assert_eq!(cut("Anything", 0), "");
    }

    #[test]
    fn never_passes_the_limit() {
        let text = "Größe of é.  It is,\nsay, 1.5 GiB? Yes! Unbrokenwordwithoutend";
        for limit in 0..70 {
            assert!(shorten(text.to_owned(), Some(limit)).chars().count() <= limit, "{limit}");
        }
    }
}
