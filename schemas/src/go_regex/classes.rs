//! Sets of characters, each written as a bracketed class of the `regex` crate.

use super::reader::Reader;
use super::{Error, ErrorKind};

const POSIX: &str = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

/// The scripts of Unicode 15.0 that Go 1.25 finds. It misses those whose names have several words.
const SCRIPTS: &str = "\
    Adlam Ahom Arabic Armenian Avestan Balinese Bamum Batak Bengali Bhaiksuki Bopomofo Brahmi Braille Buginese Buhid \
    Carian Chakma Cham Cherokee Chorasmian Common Coptic Cuneiform Cypriot Cyrillic Deseret Devanagari Dogra \
    Duployan Elbasan Elymaic Ethiopic Georgian Glagolitic Gothic Grantha Greek Gujarati Gurmukhi Han Hangul Hanunoo \
    Hatran Hebrew Hiragana Inherited Javanese Kaithi Kannada Katakana Kawi Kharoshthi Khmer Khojki Khudawadi Lao \
    Latin Lepcha Limbu Lisu Lycian Lydian Mahajani Makasar Malayalam Mandaic Manichaean Marchen Medefaidrin Miao \
    Modi Mongolian Mro Multani Myanmar Nabataean Nandinagari Newa Nko Nushu Ogham Oriya Osage Osmanya Palmyrene \
    Phoenician Rejang Runic Samaritan Saurashtra Sharada Shavian Siddham Sinhala Sogdian Soyombo Sundanese Syriac \
    Tagalog Tagbanwa Takri Tamil Tangsa Tangut Telugu Thaana Thai Tibetan Tifinagh Tirhuta Toto Ugaritic Vai \
    Vithkuqi Wancho Yezidi Yi";

const NOTHING: &str = r"[^\x00-\x{10FFFF}]";

/// Escapes one character for use inside or outside a class.
pub(super) fn literal(code: u32) -> String {
    match char::from_u32(code) {
        Some(plain) if plain.is_ascii_alphanumeric() => plain.to_string(),
        Some(_) => format!(r"\x{{{code:X}}}"),
        None => NOTHING.to_owned(),
    }
}

/// Returns how many plain characters a translated token is worth when its matcher is built.
///
/// The `regex` crate spells a class out in bytes, and to ignore case it visits each member.
pub(super) fn weight(token: &str, ignore_case: bool) -> u64 {
    let wide_members = (token.matches(r"\p{").count() + token.matches(r"-\x{").count()) as u64;
    let spelling = match token {
        _ if token.contains(r"\p{") => 500 + 20 * wide_members,
        _ if token.starts_with("[^") || token.contains('.') => 10,
        _ => 1,
    };
    spelling + token.len() as u64 / 8 + if ignore_case { 5_000 * wide_members } else { 0 }
}

/// Reads `[..]`.
pub(super) fn bracketed(reader: &mut Reader<'_>) -> Result<String, Error> {
    let whole = reader.rest;
    reader.eat("[");
    let negated = reader.eat("^");
    let mut members = String::new();
    // A `]` that comes first is a member.
    while members.is_empty() || !reader.eat("]") {
        if reader.rest.is_empty() {
            return Err(Error::new(ErrorKind::MissingBracket, whole));
        }
        members += &match posix(reader).or_else(|| escaped(reader)) {
            Some(class) => class?,
            None => range(reader)?,
        };
    }
    Ok(class(negated, &members))
}

/// Reads a class such as `\d` or `\pL`, if one comes next.
pub(super) fn escaped(reader: &mut Reader<'_>) -> Option<Result<String, Error>> {
    let start = *reader;
    let letter = reader.rest.strip_prefix('\\')?.chars().next()?;
    let members = match letter.to_ascii_lowercase() {
        'd' => Some("0-9"),
        's' => Some(r"\t\n\f\r\x20"),
        'w' => Some("0-9A-Za-z_"),
        'p' => None,
        _ => return None,
    };
    reader.rest = &reader.rest[2..];
    let negated = letter.is_ascii_uppercase();
    Some(match members {
        Some(members) => Ok(class(negated, members)),
        None => unicode(reader, negated).ok_or_else(|| reader.error_since(start, ErrorKind::ClassRange)),
    })
}

fn unicode(reader: &mut Reader<'_>, negated: bool) -> Option<String> {
    let name = if reader.eat("{") { reader.until("}")?.to_owned() } else { reader.next()?.to_string() };
    let (name, negated) = name.strip_prefix('^').map_or((name.as_str(), negated), |name| (name, !negated));
    if is_script_of_words(name) {
        return Some(class(negated, &format!(r"\p{{sc={name}}}")));
    }
    let name = name.replace(['_', '-', ' '], "").to_ascii_lowercase();
    let members = match name.as_str() {
        // No text holds a surrogate.
        "cs" | "surrogate" => NOTHING.to_owned(),
        _ if SCRIPTS.split(' ').any(|script| script.eq_ignore_ascii_case(&name)) => format!(r"\p{{sc={name}}}"),
        // Both know the general categories by the same names, but the `regex` crate would drop a leading "is".
        _ if name.starts_with("is") || !name.bytes().all(|byte| byte.is_ascii_alphabetic()) => return None,
        _ => Some(format!(r"\p{{gc={name}}}")).filter(|class| regex_syntax::parse(class).is_ok())?,
    };
    Some(class(negated, &members))
}

/// Returns whether a valid name of a Unicode class is spelt as in Go's tables.
pub(super) fn is_exact_class_name(name: &str) -> bool {
    let is_category = name.len() <= 2 && is_capitalised(name) && name != "Cn";
    name == "Any" || is_category || SCRIPTS.split(' ').any(|script| script == name) || is_script_of_words(name)
}

/// Returns whether `name` is that of a script such as `Old_Italic`.
pub(super) fn is_script_of_words(name: &str) -> bool {
    name.contains('_')
        && name.split('_').all(is_capitalised)
        && regex_syntax::parse(&format!(r"\p{{sc={name}}}")).is_ok()
}

fn is_capitalised(word: &str) -> bool {
    let mut letters = word.bytes();
    letters.next().is_some_and(|first| first.is_ascii_uppercase()) && letters.all(|letter| letter.is_ascii_lowercase())
}

fn posix(reader: &mut Reader<'_>) -> Option<Result<String, Error>> {
    let start = *reader;
    let name = reader.posix_name()?;
    let bare = name.strip_prefix('^').unwrap_or(name);
    let known = POSIX.split(' ').any(|known| known == bare).then(|| class(bare != name, &format!("[:{bare}:]")));
    Some(known.ok_or_else(|| reader.error_since(start, ErrorKind::ClassRange)))
}

fn range(reader: &mut Reader<'_>) -> Result<String, Error> {
    let start = *reader;
    let low = reader.code_point()?;
    if reader.rest == "-" || reader.rest.starts_with("-]") || !reader.eat("-") {
        return Ok(literal(low));
    }
    let high = reader.code_point()?;
    if high < low {
        return Err(reader.error_since(start, ErrorKind::ClassRange));
    }
    let outside_surrogates = |code, nearest| char::from_u32(code).map_or(nearest, u32::from);
    let (low, high) = (outside_surrogates(low, 0xE000), outside_surrogates(high, 0xD7FF));
    Ok(if low <= high { format!("{}-{}", literal(low), literal(high)) } else { NOTHING.to_owned() })
}

fn class(negated: bool, members: &str) -> String {
    format!("[{}{members}]", if negated { "^" } else { "" })
}
