//! "Did you mean".

/// Longer words are data and not names, and comparing two takes the square of their length.
const MAX_WORD_BYTES: usize = 128;

/// The candidate that `word` is most likely a misspelling of.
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

/// What it takes of a budget to compare `word` with one candidate.
pub(crate) fn comparison_steps(word: &str) -> usize {
    20 + word.len().min(MAX_WORD_BYTES).pow(2) / 2
}

/// The help line for a misspelt `word`, if a candidate is close.
pub fn did_you_mean<'a, S: AsRef<str> + ?Sized + 'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a S>,
) -> Option<String> {
    closest(word, candidates.into_iter().map(S::as_ref)).map(|candidate| format!("did you mean `{candidate}`?"))
}
