//! Finds the name that a misspelt word was meant to be, for "did you mean" in any message.

/// A longer word is data rather than a name, and the time to compare two grows with the square of their length.
const MAX_WORD_BYTES: usize = 128;

/// Returns the candidate that `word` most likely misspells. Case, `_` and `-` do not count as differences.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > MAX_WORD_BYTES {
        return None;
    }
    let fold = |text: &str| text.to_lowercase().replace(['_', '-'], "");
    let word = fold(word);
    let length = word.chars().count();
    // One letter is no misspelling of another.
    let tolerance = if length > 1 { length.div_ceil(3) } else { 0 };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= 2 * MAX_WORD_BYTES)
        .map(|candidate| (fold(candidate), candidate))
        .filter(|(folded, _)| folded.chars().count().abs_diff(length) <= tolerance)
        .map(|(folded, candidate)| (strsim::osa_distance(&word, &folded), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Estimates the work of comparing `word` with one candidate, for a caller that limits its work.
pub fn comparison_steps(word: &str) -> usize {
    20 + word.len().min(MAX_WORD_BYTES).pow(2) / 2
}

/// Returns the help line for a misspelt `word`, if a candidate is close.
pub fn did_you_mean<'a, S: AsRef<str> + ?Sized + 'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a S>,
) -> Option<String> {
    closest(word, candidates.into_iter().map(S::as_ref)).map(|candidate| format!("did you mean `{candidate}`?"))
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn a_third_of_the_letters_can_be_wrong() {
        let suggestion = |word| closest(word, ["a", "max_length", "minimum", "maximum"]);
        assert_eq!(["maxLength", "minimun", "mxaimum"].map(suggestion), ["max_length", "minimum", "maximum"].map(Some));
        assert_eq!(["b", "medium", ""].map(suggestion), [None; 3]);
        assert_eq!(suggestion("A"), Some("a"));
    }
}
