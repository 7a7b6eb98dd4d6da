//! Random texts that are nearly, or just, what one of the libraries reads.

use fastrand::Rng;

/// One choice from each group. `|` separates the choices and a space the groups.
fn assemble(rng: &mut Rng, groups: &str) -> String {
    groups.split(' ').map(|group| pick(rng, group).replace('␣', " ")).collect()
}

pub fn pick<'a>(rng: &mut Rng, choices: &'a str) -> &'a str {
    rng.choice(choices.split('|').collect::<Vec<_>>()).unwrap()
}

/// The first of each pair is well formed, and the second often is not.
fn groups(letter: char) -> [&'static str; 2] {
    match letter {
        'q' => [
            "||- 0|1|15|1024|999999999999|1234567890123456789 |||.5|.001|.0000000001 |m|k|M|Ki|Gi|Ei|E|e3|e-2|n",
            "|+|- |0|00|7 |.|.0|.. |K|mi|e|E+2|e1.5|Ti|␣",
        ],
        'a' => [
            "10.0.0.1|127.0.0.1|224.0.0.9|169.254.1.1|0.0.0.0|255.255.255.255|::|::1|fe80::1|ff02::1|2001:DB8::0:1",
            "1.2.3|01.2.3.4|1.2.3.4|::ffff:1.2.3.4|1:2:3:4:5:6:7|::1.2.3.4|fe80:|1:0:0:2:0:0 ||:8|::|%eth0|.256",
        ],
        'c' => [
            "10.0.0.1|10.0.0.0|127.0.0.0|fe80::1|2001:db8:: /0|/8|/24|/32",
            "10.0.0.0|::1|::ffff:1.2.3.4|1.2.3 |/|/08|/+8|/33|/128|/129",
        ],
        'l' => [
            "https://|HTTP://u:p@|a+b:// a.b|[::1]|é.x| |:80|: |/|/a␣b|/a%2Fb|/é|/a(b) |?|?a=1&a=2&b|?a=%20+x;|?%zz |#f",
            "|/|//|mailto:|1a://|://|x://|* |a|a␣b|[x]|[::1|%41|%C3%A9|u@@h|[fe80::1%25e] |:x|:8 |/%|/%4|#%|/<",
        ],
        'v' => [
            "0|1|10 .0|.2 .0|.3 ||-alpha|-alpha.1|-1|-rc.10 ||+b1|+01",
            "|v|V 1|01|00| |.2|.02|. |.3|.03-a|.x ||-|-01|+|-a..b",
        ],
        'p' => [
            "||- 0s|1h|90m|1.5h|1h30m|250ms|.5s|1us|3ns|2562047h",
            "|+|about␣ 0|1|1.|3␣|9999999999 |d|w|µs|hr|h|weeks|␣Min|x |5|2s",
        ],
        't' => [
            "2024-02-29|1970-01-01|1969-12-31|2030-07-04 T00:00:00|T23:59:59|T12:30:45 ||.5|.123456789 Z|+02:00|-08:30",
            "2023-02-29|0001-01-01|9999-12-31|0000-01-01|2024-1-01 T1:00:00|t10:00:00|T24:00:00|T23:59:60|T23:00:00 \
             |,5|. Z|z||+24:00|-0100",
        ],
        _ => ["|a|ab|A-b|é|a.b|␣x␣|1|-7 ||a|,b,|-|/c|ba|5", "|true|T|1e3|+1|0x1|1_0|NaN|inf|1.5|18446744073709551615"],
    }
}

/// A text for the type that `letter` stands for in the templates.
pub fn text(rng: &mut Rng, letter: char) -> String {
    let groups = groups(letter)[usize::from(rng.u8(..5) == 0)];
    assemble(rng, groups)
}

pub fn valid_text(rng: &mut Rng, letter: char) -> String {
    assemble(rng, groups(letter)[0])
}

pub fn pattern(rng: &mut Rng) -> String {
    const COMMON: &str =
        r"a b a b é 1 - . ^ $ | \d \w \s \W \b \B [a-c] [^a] (a|ab) (b*) (?i) (?U) * + ? *? {2} {1,} {0,2}";
    const RARE: &str = r"( ) [ ] { } (?: (?i: (?-i) (?s-) (?x) (?= (?<n> (?P<n> (?P<> (?m) \ \1 \01 \8 \x41 \x{e9} \x{} \u0041 \Q \E \A \z
        \Z \C \pL \PL \p{Lu} \p{^Ll} \p{Latin} \p{latin} \p{Letter} \p{Old_Italic} \p{Any} \p{ASCII} \p{Cn} \p{LC} \p{Alphabetic} \p{IsL} \p
        [:alpha:] [[:upper:]] [[:^digit:]] [[:foo:]] [a-\d] [\d-a] [b-a] []a] [^]] [a&&b] [\b] {,2} {1001} {3,2} {40} \- \_ \< \é";
    let length = rng.usize(1..6);
    let mut part = || {
        let parts = if rng.u8(..5) == 0 { RARE } else { COMMON };
        rng.choice(parts.split_whitespace().collect::<Vec<_>>()).unwrap()
    };
    (0..length).map(|_| part()).collect()
}
