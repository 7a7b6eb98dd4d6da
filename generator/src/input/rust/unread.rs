//! Reports the source that was not read for certain, once it is known what the APIs need.

use std::collections::HashSet;
use std::rc::Rc;

use super::names::{Program, UnreadPart};
use crate::config::Config;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Level};

/// An unread part of a crate that was searched for kinds.
pub struct SearchedPart {
    pub part: Rc<UnreadPart>,
    pub may_hide_kinds: bool,
}

/// Reports `findings`, and with them each unread part: as an error if it may hide a kind or what an API uses.
pub fn report(
    program: &Program<'_>,
    config: &Config,
    searched: &[SearchedPart],
    findings: Vec<Diagnostic>,
    diagnostics: &Diagnostics,
) {
    let hiding = searched.iter().filter(|searched| searched.may_hide_kinds).map(|searched| Rc::clone(&searched.part));
    let needed: Vec<Rc<UnreadPart>> = hiding.chain(program.needed_parts()).collect();
    diagnostics.extend(needed.iter().map(|part| part.error.clone()));
    diagnostics.extend(findings.into_iter().filter(|finding| !needed.iter().any(|part| follows_from(finding, part))));
    diagnostics.extend(program.cfg_doubts());

    let reported: HashSet<_> = needed.iter().map(|part| (part.error.origin, part.error.message.as_str())).collect();
    for SearchedPart { part, may_hide_kinds } in searched {
        let error = part.error.clone();
        match Code::named(error.name) {
            Some(Code::UnknownCfg) if !may_hide_kinds => continue,
            Some(Code::UnreadInclude)
                if config.ignore_macros.iter().any(|name| name.trim_end_matches('!') == "include") =>
            {
                continue;
            }
            Some(Code::UnreadInclude) => diagnostics.push(error.help(
                "if it declares kinds, take their CRDs from `crd-files` or `crd-command`; \
                 `ignore-macros = [\"include\"]` in crdsmith.toml silences this",
            )),
            _ if reported.contains(&(part.error.origin, part.error.message.as_str())) => {}
            _ => diagnostics.push(error.level(Level::Warning)),
        }
        diagnostics.record_unread_input();
    }
}

/// Returns whether a finding only repeats the error of an unread part.
fn follows_from(finding: &Diagnostic, part: &UnreadPart) -> bool {
    let is_inside = finding.origin.is_known()
        && finding.origin.source == part.extent.source
        && part.extent.bytes().contains(&finding.origin.bytes().start);
    let points_to_it = || finding.related.iter().any(|(origin, _)| *origin == part.error.origin);
    part.error.level == Level::Error && (is_inside || finding.is(Code::UnresolvedName) && points_to_it())
}
