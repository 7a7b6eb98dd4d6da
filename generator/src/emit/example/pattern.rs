//! Generates strings that a regular expression is likely to match. The caller checks them with Go's semantics.

use crdsmith_schemas::WorkCounter;
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

/// The characters to pick from a character class, in order of preference.
const PREFERRED: &str = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-._";
const MAX_BYTES: usize = 8192;

/// Returns the shortest samples first, then some of at least `min_length` characters.
pub fn samples(pattern: &str, min_length: usize) -> impl Iterator<Item = String> + use<> {
    let hir = regex_syntax::parse(pattern).ok();
    [(0, 0), (1, 0), (2, 0), (0, min_length), (1, min_length)].into_iter().filter_map(move |(variant, length)| {
        let hir = hir.as_ref()?;
        let write = |padding: usize| {
            let mut sampler = PatternSampler { text: String::new(), variant, padding: WorkCounter::new(padding) };
            sampler.write(hir);
            sampler.text
        };
        let shortest = write(0);
        Some(if shortest.len() >= length { shortest } else { write(length - shortest.len()) })
    })
}

struct PatternSampler {
    text: String,
    /// Which alternative to take, and which character of a class.
    variant: usize,
    /// Counts the bytes that repetitions add beyond their minimum, up to the wanted length.
    padding: WorkCounter,
}

impl PatternSampler {
    fn write(&mut self, hir: &Hir) {
        if self.text.len() > MAX_BYTES {
            return;
        }
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
            HirKind::Literal(literal) => self.text += &String::from_utf8_lossy(&literal.0),
            HirKind::Class(Class::Unicode(class)) => {
                let holds =
                    |character: &char| class.iter().any(|range| (range.start()..=range.end()).contains(character));
                let fitting: Vec<char> =
                    PREFERRED.chars().filter(holds).chain(class.iter().map(|range| range.end())).collect();
                self.text.extend(fitting.get(self.variant).or(fitting.first()));
            }
            HirKind::Capture(capture) => self.write(&capture.sub),
            HirKind::Concat(parts) => {
                for part in parts {
                    self.write(part);
                }
            }
            HirKind::Alternation(choices) => self.write(&choices[self.variant % choices.len()]),
            HirKind::Repetition(repetition) => self.repeat(repetition),
        }
    }

    fn repeat(&mut self, Repetition { min, max, sub, .. }: &Repetition) {
        for round in 0..max.unwrap_or(u32::MAX) {
            if round >= *min {
                if self.padding.remaining() == 0 {
                    return;
                }
                self.padding.spend(sub.properties().minimum_len().unwrap_or(0));
            }
            let length = self.text.len();
            self.write(sub);
            // If one repetition adds nothing, so do all the others.
            if self.text.len() == length {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crdsmith_schemas::go_regex::GoRegex;

    use super::*;

    #[test]
    fn a_sample_matches_and_is_long_enough() {
        for (pattern, length) in [
            (r"^\d+\.\d+\.\d+$", 0),
            (r"^sha256:[a-f0-9]{64}$", 71),
            (r"^[A-Z][a-z]*(-[0-9]+)?$", 12),
            (r"^(arn:aws|arn:aws-cn):kms:[^:]+:\d{12}:key/.+$", 40),
            (r"^(\p{Greek}|)*!$", 0),
        ] {
            let regex = GoRegex::new(pattern).unwrap();
            assert!(samples(pattern, length).any(|text| regex.is_match(&text) && text.len() >= length), "{pattern}");
        }
    }

    #[test]
    fn huge_repetitions_end() {
        assert_eq!(samples("^((a?){4000000000}){4000000000}", 0).next().unwrap(), "");
        assert!(samples("^(a{4000000000}){4000000000}", 0).all(|text| text.len() <= MAX_BYTES + 1));
    }
}
