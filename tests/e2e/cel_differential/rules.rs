//! Random expressions, grown from the templates in `templates.txt`.
//!
//! A line there starts with a letter for a type, and lists templates of that type. In a template, `$s` is a hole for
//! an expression of the type `s`, `#s` binds a variable of it, and `~s` is a random text for it (`~r`: a pattern).
//! Those before the empty line have no holes. `m` is a map of one entry, as the server loops over a map in any order.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fastrand::Rng;

use super::texts;

type Templates = BTreeMap<char, Vec<&'static str>>;

static TEMPLATES: LazyLock<[Templates; 2]> = LazyLock::new(|| {
    let read = |part: &'static str| {
        let mut templates = Templates::new();
        for line in part.lines() {
            templates.entry(line.chars().next().unwrap()).or_default().extend(line[2..].split(" ¦ "));
        }
        templates
    };
    let (leaves, branches) = include_str!("templates.txt").split_once("\n\n").unwrap();
    [read(leaves), read(branches)]
});

pub struct Grower<'r> {
    pub rng: &'r mut Rng,
    /// The fields and variables in reach, with their types.
    pub atoms: Vec<(char, String)>,
    /// Of a hundred holes, how many are filled with no regard to their type.
    pub carelessness: u8,
}

impl Grower<'_> {
    pub fn any_type(&mut self) -> char {
        self.rng.choice(TEMPLATES[0].keys().copied()).unwrap()
    }

    pub fn grow(&mut self, ty: char, depth: u32) -> String {
        let ty = if self.rng.u8(..100) < self.carelessness { self.any_type() } else { ty };
        let is_leaf = depth == 0 || self.rng.u8(..8) == 0;
        let atoms: Vec<&String> = self.atoms.iter().filter(|(own, _)| *own == ty).map(|(_, atom)| atom).collect();
        if is_leaf && !atoms.is_empty() && (self.rng.u8(..4) > 0 || ty == 'o') {
            // The last is the innermost variable, if there is one.
            return atoms[self.rng.usize(..atoms.len() * 3 / 2).min(atoms.len() - 1)].clone();
        }
        let template = *self.rng.choice(&TEMPLATES[usize::from(!is_leaf)][&ty]).unwrap();
        self.fill(template, depth.saturating_sub(1))
    }

    fn fill(&mut self, template: &str, depth: u32) -> String {
        let outer = self.atoms.len();
        let (mut filled, mut rest) = (String::new(), template.chars());
        while let Some(next) = rest.next() {
            filled += &match next {
                '$' => {
                    let depth = self.rng.u32(depth / 2..=depth);
                    self.grow(rest.next().unwrap(), depth)
                }
                '~' => match rest.next().unwrap() {
                    'r' => format!("r'{}'", texts::pattern(self.rng)),
                    letter => format!("'{}'", texts::text(self.rng, letter)),
                },
                '#' => {
                    let name = format!("v{}", self.atoms.len());
                    self.atoms.push((rest.next().unwrap(), name.clone()));
                    name
                }
                plain => plain.to_string(),
            };
        }
        self.atoms.truncate(outer);
        filled
    }
}

/// Puts a typo into `rule`.
pub fn mistype(rng: &mut Rng, rule: &str) -> String {
    let mut characters: Vec<String> = rule.chars().map(String::from).collect();
    let place = rng.usize(..characters.len());
    let kept = if rng.bool() { characters[place].as_str() } else { "" };
    characters[place] =
        format!("{kept}{}", texts::pick(rng, "|||.|,|-|!|?|(|)|[|]|{|}|'|\\|u|e|0| in |//|`|=|_|:|r|b"));
    characters.concat()
}
