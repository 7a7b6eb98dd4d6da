//! The YAML and JSON fences of a Markdown file.

use crdsmith_schemas::Origin;
use crdsmith_schemas::manifest::{Data, Manifest, Node, Quota};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::EXTENSIONS;
use crate::diagnostics::{Code, Diagnostic, Source};

/// The parser of Markdown can take a hundred times the size of its text.
const MAX_BYTES: usize = 8 << 20;

/// A fence's text, without the indentation or the `>` of the list or quote around it.
#[derive(Default)]
pub struct Fence {
    pub text: String,
    source: u32,
    /// Where each piece starts in `text`, and in the file.
    pieces: Vec<(usize, usize)>,
}

/// A fence whose first line has the word `ignore` is left out.
pub fn fences(source: &Source) -> Result<Vec<Fence>, Diagnostic> {
    if source.text.len() > MAX_BYTES {
        let message = format!("{} is over the limit of {} MiB for Markdown", source.path.display(), MAX_BYTES >> 20);
        return Err(Diagnostic::of(Code::FileTooLarge, message).in_file(&source.path).help("split the file"));
    }
    let mut fences = Vec::new();
    let mut open: Option<Fence> = None;
    for (event, bytes) in Parser::new(&source.text).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) if holds_manifests(&info) => {
                open = Some(Fence { source: source.number, ..Fence::default() });
            }
            (Event::Text(text), Some(fence)) => {
                fence.pieces.push((fence.text.len(), bytes.start));
                fence.text.push_str(&text);
            }
            (Event::End(TagEnd::CodeBlock), _) => fences.extend(open.take()),
            _ => {}
        }
    }
    Ok(fences)
}

fn holds_manifests(info: &str) -> bool {
    let mut words = info.split([' ', ',', '{', ':']);
    words.next().is_some_and(|language| EXTENSIONS.contains(&language.to_lowercase().as_str()))
        && !words.any(|word| word == "ignore")
}

impl Fence {
    /// Reads the fence. Origins are those in the Markdown file.
    pub fn parse(&self, quota: &Quota) -> Manifest {
        let mut manifest = Manifest::parse_within(&self.text, Origin::new(self.source, 0..0), quota);
        for document in &mut manifest.documents {
            self.relocate(document);
        }
        for finding in &mut manifest.findings {
            finding.origin = self.in_file(finding.origin);
        }
        manifest
    }

    fn relocate(&self, node: &mut Node) {
        (node.origin, node.key) = (self.in_file(node.origin), self.in_file(node.key));
        match &mut node.data {
            Data::List(items) => items.iter_mut().for_each(|item| self.relocate(item)),
            Data::Map(map) => map.values_mut().for_each(|value| self.relocate(value)),
            _ => {}
        }
    }

    fn in_file(&self, origin: Origin) -> Origin {
        let offset = |local: usize| {
            let before = &self.pieces[..self.pieces.partition_point(|(start, _)| *start <= local)];
            before.last().map_or(0, |(start, in_file)| in_file + local - start)
        };
        Origin::new(origin.source, offset(origin.bytes().start)..offset(origin.bytes().end))
    }
}
