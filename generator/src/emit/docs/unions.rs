//! Unions in plain words.

use super::words::{gate_note, literal, series};
use crate::emit::markdown::code;
use crate::model::{Case, Count, Demand};

/// One sentence for each case of a tagged union, and one for any other.
pub fn sentences(demand: &Demand) -> impl Iterator<Item = String> {
    // Every clause starts with a word of ours.
    clauses(demand, "").into_iter().map(|clause| format!("{}{}.", clause[..1].to_uppercase(), &clause[1..]))
}

/// `within` goes before the name of each field.
fn clauses(demand: &Demand, within: &str) -> Vec<String> {
    match demand {
        Demand::Count { count, members } => {
            let how_many = match count {
                Count::ExactlyOne => "exactly one",
                Count::AtMostOne => "at most one",
                Count::AtLeastOne => "at least one",
            };
            vec![format!("set {how_many} of {}", fields(members, within))]
        }
        Demand::Tagged { tag, cases } => {
            let clause = |case: &Case| {
                let value = case.tag.as_deref().map_or("not set".to_owned(), |value| literal(&value.into()));
                let others = if case.otherwise { " or has no case of its own" } else { "" };
                let (tag, gate) = (code(&format!("{within}{tag}")), gate_note(case.gate.as_ref()));
                Some(format!("when {tag} is {value}{others}{gate}, {}", demands(case, within)?))
            };
            cases.iter().filter_map(clause).collect()
        }
        Demand::Untagged { cases } => {
            let way = |case: &Case| Some(demands(case, within)? + &gate_note(case.gate.as_ref()));
            let ways: Option<Vec<String>> = cases.iter().map(way).collect();
            Vec::from_iter(ways.map(|ways| format!("either {}", ways.join("; or "))))
        }
    }
}

/// `None` if the case demands nothing.
fn demands(case: &Case, within: &str) -> Option<String> {
    let named = [("set", &case.required), ("leave out", &case.forbidden)].into_iter();
    let parts: Vec<String> = (named.filter(|(_, names)| !names.is_empty()))
        .map(|(verb, names)| format!("{verb} {}", fields(names, within)))
        .chain(case.unions.iter().flat_map(|union| clauses(&union.demand, within)))
        .chain(case.inside.iter().filter_map(|(name, case)| demands(case, &format!("{within}{name}."))))
        .collect();
    (!parts.is_empty()).then(|| parts.join(", and "))
}

fn fields(names: &[String], within: &str) -> String {
    series(&names.iter().map(|name| format!("{within}{name}")).collect::<Vec<_>>())
}
