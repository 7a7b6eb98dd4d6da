//! Fits descriptions to their outputs: shorter for CRDs that would be too large, and as Markdown for the docs.

use std::collections::HashSet;

use crdsmith_schemas::{Crd, Schema, SchemaStep};

use crate::config::crds::Crds;
use crate::model::plain_text::markdown_of;
use crate::model::{Api, FieldPath, Kind, KindSelector, Shape, Type, tidy_description};

const ELLIPSIS: &str = "...";

/// Turns the descriptions that are plain text into Markdown. The CRDs keep the plain text, so lowering comes first.
///
/// They are those of the kinds in `crd_files`, and of the kinds that follow controller-gen, as imported ones do. No
/// other kind shares an object with these.
pub fn to_markdown(api: &mut Api, crd_files: &[Crd]) {
    let of_files: HashSet<_> = (crd_files.iter().map(|crd| &crd.spec))
        .flat_map(|spec| spec.versions.iter().map(|version| (&spec.group, &spec.names.kind, &version.name)))
        .collect();
    let mut roots = Vec::new();
    for Kind { resource, root, .. } in &mut api.kinds {
        if resource.controller_gen || of_files.contains(&(&resource.group, &resource.names.kind, &resource.version)) {
            // A raw description stands for a doc comment that is already escaped.
            let raw = root.constraints.junctors.iter().find_map(|raw| raw.description.as_ref());
            resource.docs = markdown_of(raw.unwrap_or(&resource.docs));
            roots.extend(root.object().map(|id| (id, resource.docs.clone())));
        }
    }
    for id in api.reachable(roots.iter().map(|(id, _)| *id)) {
        api[id].docs = markdown_of(&api[id].docs);
        for property in &mut api[id].properties {
            property.docs = markdown_of(&property.docs);
            type_to_markdown(&mut property.ty);
        }
    }
    for (id, docs) in roots {
        api[id].docs = docs;
    }
}

fn type_to_markdown(ty: &mut Type) {
    ty.docs = markdown_of(&ty.docs);
    if let Shape::Enum(set) = &mut ty.shape {
        for choice in &mut set.choices {
            choice.docs = markdown_of(&choice.docs);
        }
    }
    if let Some(element) = ty.element_mut() {
        type_to_markdown(element);
    }
}

/// Shortens descriptions as `[crds]` asks.
pub fn trim(crds: &mut [Crd], table: &Crds) {
    for crd in crds {
        let limits = table.descriptions.iter().filter(|limit| KindSelector::list_includes_crd(&limit.kinds, crd));
        let limits: Vec<_> = limits.map(|limit| (FieldPath::parse(&limit.below), limit.max_length)).collect();
        for validation in crd.spec.versions.iter_mut().filter_map(|version| version.schema.as_mut()) {
            trim_node(&mut validation.root, table.max_description_length, &limits);
        }
    }
}

/// The paths in `limits` start at `node`.
fn trim_node(node: &mut Schema, limit: Option<usize>, limits: &[(FieldPath, usize)]) {
    node.description =
        node.description.take().map(|text| shorten(tidy_description(text), limit)).filter(|text| !text.is_empty());
    let limit = limits.iter().rfind(|(path, _)| !path.has_field()).map(|(_, limit)| *limit).or(limit);
    for (step, child) in node.children_mut() {
        match step {
            SchemaStep::Property(name) => {
                let inside = limits.iter().filter_map(|(path, limit)| Some((path.strip_field(name)?, *limit)));
                trim_node(child, limit, &Vec::from_iter(inside));
            }
            SchemaStep::Items | SchemaStep::Values => trim_node(child, limit, limits),
        }
    }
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
