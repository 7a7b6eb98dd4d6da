use super::*;

#[test]
fn matches_with_the_meaning_of_go() {
    for (pattern, text, expected) in [
        (r"^\d$", "٣", false),
        (r"^\w$", "é", false),
        (r"^\s$", "\x0b", false),
        (r"^[[:space:]]$", "\x0b", true),
        (r"\bx", "éx", true),
        (r"a$", "a\n", false),
        (r"(?m)a$", "a\nb", true),
        (r"^(?i)k$", "\u{212a}", true),
        (r"^(?i)[^k]$", "K", false),
        (r"(a(?i)b)c", "aBC", false),
        (r"^a{,2}$", "a{,2}", true),
        (r"^a{01}$", "a{01}", true),
        (r"^[a&&b]$", "&", true),
        (r"^[[a]]$", "[]", true),
        (r"^[]a-]+$", "]-a", true),
        (r"^[\d-x]+$", "1-x", true),
        (r"^\Qa.\E+$", "a..", true),
        (r"^\101\x42\x{43}\<$", "ABC<", true),
        (r"^\p{Greek}\P{^Lu}\pN$", "αA1", true),
        (r"^\p{Letter}\p{ascii}\p{Any}$", "αA1", true),
        (r"[\x{D800}-\x{DFFF}]|\p{Cs}", "a", false),
        (r"(?P<a>x)(?P<a>y)^*()|", "", true),
    ] {
        assert_eq!(GoRegex::new(pattern).unwrap().is_match(text), expected, "{pattern} on {text:?}");
    }
}

#[test]
fn refuses_in_the_words_of_go() {
    for (pattern, expected) in [
        (r"a(?=b)", "invalid or unsupported Perl syntax: `(?=`"),
        (r"(?x)a", "invalid or unsupported Perl syntax: `(?x`"),
        (r"(?<!a)b", "invalid named capture: `(?<!a)b`"),
        (r"(a)\1", r"invalid escape sequence: `\1`"),
        (r"\u0041", r"invalid escape sequence: `\u`"),
        (r"\p{Alphabetic}", r"invalid character class range: `\p{Alphabetic}`"),
        (r"[z-a]", "invalid character class range: `z-a`"),
        (r"a{1001}", "invalid repeat count: `{1001}`"),
        (r"(a{100}){11}", "invalid repeat count: `{11}`"),
        (r"a*+", "invalid nested repetition operator: `*+`"),
        (r"(|*)", "missing argument to repetition operator: `*`"),
        (r"x[a", "missing closing ]: `[a`"),
        (r"(a", "missing closing ): `(a`"),
        (r"a)", "unexpected ): `a)`"),
    ] {
        assert_eq!(check(pattern).unwrap_err().to_string(), format!("error parsing regexp: {expected}"));
    }
}

#[test]
fn depth_is_limited() {
    let nested = |depth| format!("{}a{}", "(".repeat(depth), ")".repeat(depth));
    assert!(GoRegex::new(&nested(999)).unwrap().is_match("a"));
    assert_eq!(check(&nested(100_000)).unwrap_err().kind, ErrorKind::TooDeep);
}
