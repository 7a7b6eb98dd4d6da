//! Strings on both sides of the edge of each format.

use super::dice::Dice;

/// Each format, with valid and nearly valid samples.
pub const FORMATS: &[(&str, &[&str])] = &[
    ("bsonobjectid", &["507f1f77bcf86cd799439011"]),
    ("byte", &["aGk=", "aGVsbG8h", "aA==", ""]),
    ("cidr", &["10.0.0.0/8", "010.1.2.3/032", "2001:db8::/128", "::ffff:1.2.3.4/100"]),
    ("creditcard", &["4111 1111 1111 1111", "378282246310005", "30569309025904", "4222222222222"]),
    ("date", &["2024-02-29", "2023-02-28", "0000-12-31"]),
    ("date-time", &["2024-02-29T23:59:59Z", "2024-01-01t00:00:00.5+01:00", "2024-01-01T00:00:00"]),
    ("datetime", &["2024-01-01T10:00:00,123z"]),
    ("duration", &["1h30m", "0", "-1.5s", "about 3 weeks", "PT1H", "1.s", "2 µs", "5 years"]),
    ("email", &["a.b@example.com", "A B <a@b>", "\"a b\"@c", "a@b (c)", "g: a@b;", "a@[1.2.3.4]"]),
    ("hexcolor", &["#fA0", "00ff00"]),
    ("hostname", &["example.com", "a-b", "ab-c", "a.b-c.de", "bücher.de", "a+b"]),
    ("ipv4", &["1.2.3.4", "001.2.3.255", "::1.2.3.4"]),
    ("ipv6", &["::1", "2001:db8:0:0:0:0:0:1", "::ffff:1.2.3.4", "1:2:3:4:5:6:7::"]),
    ("isbn", &["0-321-75104-3", "978-0321751041"]),
    ("isbn10", &["080442957X"]),
    ("isbn13", &["978 0 321 75104 1"]),
    ("k8s-short-name", &["a-b", "A"]),
    ("mac", &["00:11:22:aa:BB:cc", "00-11-22-33-44-55-66-77", "0011.2233.4455"]),
    ("password", &["x"]),
    ("rgbcolor", &["rgb(0, 25,255)"]),
    ("ssn", &["123-45 6789"]),
    (
        "uri",
        &["https://u:p@example.com:80/a%20b?c#d", "/a", "a/b", "mailto:a", "http://[::1]:1", "//a/b", "*", "a://b#c"],
    ),
    ("url", &["not a url"]),
    ("uuid", &["123e4567-e89b-12d3-a456-426614174000"]),
    ("uuid3", &["123e4567e89b32d3a456426614174000"]),
    ("uuid4", &["123E4567-E89B-42D3-A456-426614174000"]),
    ("uuid5", &["123e4567-e89b-52d3-8456-426614174000"]),
];

const PLAIN: &[&str] = &["", "a", "b", "ab", "abc", "A", "12", "50%", "héé", "a b", "a\n", "<a>"];

pub fn string(dice: &mut Dice, format: Option<&str>) -> String {
    let samples = FORMATS.iter().find(|(name, _)| Some(*name) == format).map_or(PLAIN, |(_, samples)| samples);
    let sample = dice.pick(samples);
    if format.is_some() && dice.one_in(4) { mistyped(dice, sample) } else { sample.to_owned() }
}

/// `text` with one character added, dropped or replaced.
pub fn mistyped(dice: &mut Dice, text: &str) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let at = dice.below(characters.len() + 1);
    if at < characters.len() && !dice.one_in(3) {
        characters.remove(at);
    }
    if !dice.one_in(3) {
        characters.insert(at, dice.pick(&"0019afgtZ.:-/@%+ =_\"[é".chars().collect::<Vec<_>>()));
    }
    characters.into_iter().collect()
}
