//! Strings that a regular expression is likely to match. The caller checks them by Go's rules.

use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

/// What a class of characters gives, if it can.
const PREFERRED: &str = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-._";
const MAX_BYTES: usize = 8192;

/// Short ones first, then some of at least `min_length` characters.
pub fn samples(pattern: &str, min_length: usize) -> impl Iterator<Item = String> + use<> {
    let hir = regex_syntax::parse(pattern).ok();
    [(0, 0), (1, 0), (2, 0), (0, min_length), (1, min_length)].into_iter().filter_map(move |(variant, length)| {
        let hir = hir.as_ref()?;
        let write = |spare: usize| {
            let mut sample = Sample { text: String::new(), variant, spare };
            sample.write(hir);
            sample.text
        };
        let shortest = write(0);
        Some(if shortest.len() >= length { shortest } else { write(length - shortest.len()) })
    })
}

struct Sample {
    text: String,
    /// Which alternative to take, and which character of a class.
    variant: usize,
    /// How many more characters the repetitions are to give than they must.
    spare: usize,
}

impl Sample {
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
                let fitting: Vec<char> = PREFERRED.chars().filter(holds).chain(class.iter().map(|r| r.end())).collect();
                self.text.extend(fitting.get(self.variant).or(fitting.first()));
            }
            HirKind::Capture(capture) => self.write(&capture.sub),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.write(part)),
            HirKind::Alternation(choices) => self.write(&choices[self.variant % choices.len()]),
            HirKind::Repetition(repetition) => self.repeat(repetition),
        }
    }

    fn repeat(&mut self, Repetition { min, max, sub, .. }: &Repetition) {
        for round in 0..max.unwrap_or(u32::MAX) {
            if round >= *min {
                if self.spare == 0 {
                    return;
                }
                self.spare = self.spare.saturating_sub(sub.properties().minimum_len().unwrap_or(0));
            }
            let length = self.text.len();
            self.write(sub);
            // What gave nothing once gives nothing the next time.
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
