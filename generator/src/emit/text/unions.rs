//! The sentences that describe a union in the reference docs and the provider's pages.

use super::markdown::code;
use super::words::{and_list, gate_note, literal};
use crate::model::union_words::{DescribedCase, UnionWording, describe_union, quantifier};
use crate::model::{Count, UnionKind};

/// Returns one sentence for each case of a tagged union, and one for any other union.
pub fn sentences(union: &UnionKind) -> impl Iterator<Item = String> {
    // Every clause starts with an ASCII word from this file.
    let sentence = |clause: String| format!("{}{}.", clause[..1].to_uppercase(), &clause[1..]);
    describe_union::<Instructions>(union).into_iter().map(sentence)
}

/// Tells the reader what to write, in Markdown.
struct Instructions;

impl UnionWording for Instructions {
    const AND: &str = ", and ";

    fn count(count: Count, fields: &[String]) -> String {
        format!("set {} of {}", quantifier(count), and_list(fields))
    }

    fn required(fields: &[String]) -> String {
        format!("set {}", and_list(fields))
    }

    fn forbidden(fields: &[String]) -> String {
        format!("leave out {}", and_list(fields))
    }

    fn tagged(tag: &str, cases: &[DescribedCase<'_>]) -> Vec<String> {
        let clause = |(case, requirements): &DescribedCase<'_>| {
            let value = case.tag.as_deref().map_or("not set".to_owned(), |value| literal(&value.into()));
            let others = if case.otherwise { " or has no case of its own" } else { "" };
            let gate = gate_note(case.gate.as_ref());
            Some(format!("when {} is {value}{others}{gate}, {}", code(tag), requirements.as_ref()?))
        };
        cases.iter().filter_map(clause).collect()
    }

    fn untagged(cases: &[DescribedCase<'_>]) -> Option<String> {
        let alternative =
            |(case, requirements): &DescribedCase<'_>| Some(requirements.clone()? + &gate_note(case.gate.as_ref()));
        let alternatives: Vec<String> = cases.iter().map(alternative).collect::<Option<_>>()?;
        Some(format!("either {}", alternatives.join("; or ")))
    }
}
