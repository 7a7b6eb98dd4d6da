//! "Did you mean".

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |text: &str| text.to_lowercase().replace(['_', '-'], "");
    let word = fold(word);
    let length = word.chars().count();
    // One letter is no misspelling of another.
    let tolerance = if length > 1 { length.div_ceil(3) } else { 0 };
    candidates
        .into_iter()
        .map(|candidate| (strsim::osa_distance(&word, &fold(candidate)), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

/// The help line for a misspelt `word`, if a candidate is close.
pub fn did_you_mean<'a, S: AsRef<str> + ?Sized + 'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a S>,
) -> Option<String> {
    closest(word, candidates.into_iter().map(S::as_ref)).map(|candidate| format!("did you mean `{candidate}`?"))
}
