//! Writes random well-typed programs from `templates.txt`.

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use fastrand::Rng;
use regex::{Captures, Regex};

const SIGNED: [&str; 4] = ["i8", "i16", "i32", "i64"];
const UNSIGNED: [&str; 5] = ["u8", "u16", "u32", "u64", "usize"];
const TEXTS: [&str; 14] =
    ["", "a", "b", "ab", "a,b", " a b\n", "Ab,é,ß", "12", "-7", "+300", "0.1", "1e3", "10.0.0.1", "\"\\/"];

/// How many templates may be inside each other, besides the leaves.
const MAX_DEPTH: usize = 3;

#[derive(Clone, PartialEq)]
struct Type {
    name: String,
    arguments: Vec<Type>,
}

struct Template {
    ty: Type,
    sign: &'static str,
    text: &'static str,
}

pub struct Program {
    pub ty: String,
    pub expr: String,
    pub may_be_refused: bool,
}

/// The types that the capitals of a template stand for.
type Bindings = HashMap<String, Type>;

static TEMPLATES: LazyLock<Vec<Template>> = LazyLock::new(|| {
    let line = Regex::new(r"(?m)^(\w.*?) ([=:!]) (.*)$").unwrap();
    let template = |(_, [ty, sign, text]): (_, [&'static str; 3])| Template { ty: Type::parse(ty), sign, text };
    line.captures_iter(include_str!("templates.txt")).map(|captures| template(captures.extract())).collect()
});
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"([$#])\(([^()]*)\)|%([A-Z])|@(\w+)").unwrap());

pub fn template_count() -> usize {
    TEMPLATES.len()
}

/// Writes the program `index` of a run. Its outermost expression takes the templates in turn.
pub fn program(seed: u64, index: usize) -> Program {
    let mut writer = Writer { rng: Rng::with_seed(seed << 32 | index as u64), expansions: 0 };
    let (template, mut bindings) = (&TEMPLATES[index % TEMPLATES.len()], Bindings::new());
    let ty = writer.instantiate(&template.ty, &mut bindings).to_string();
    Program { ty, expr: writer.expand(template, bindings, &[], MAX_DEPTH), may_be_refused: template.sign == "!" }
}

struct Writer {
    rng: Rng,
    /// Counts the expansions, so that each has variables of its own.
    expansions: usize,
}

impl Writer {
    fn expr(&mut self, ty: &Type, variables: &[(String, Type)], depth: usize) -> String {
        let of_type: Vec<_> = variables.iter().filter(|(_, other)| other == ty).collect();
        if let Some((name, _)) = self.rng.choice(of_type).filter(|_| self.rng.u8(..3) > 0) {
            return format!("{name}.clone()");
        }
        let sign = if depth > 0 && self.rng.usize(..=MAX_DEPTH + 1) <= depth { ":" } else { "=" };
        let fitting = TEMPLATES.iter().filter(|template| template.sign == sign).filter_map(|template| {
            let mut bindings = Bindings::new();
            template.ty.bind(ty, &mut bindings).then_some((template, bindings))
        });
        let fitting: Vec<_> = fitting.collect();
        let (template, bindings) = self.rng.choice(fitting).unwrap_or_else(|| panic!("no template gives a `{ty}`"));
        let expr = self.expand(template, bindings, variables, depth);
        // The expression may need its context to have a type, and the receiver of a method has none.
        if sign == ":" { format!("std::convert::identity::<{ty}>({expr})") } else { expr }
    }

    fn expand(
        &mut self,
        template: &Template,
        mut bindings: Bindings,
        outer: &[(String, Type)],
        depth: usize,
    ) -> String {
        self.expansions += 1;
        let number = self.expansions;
        let fill = |captures: &Captures<'_>| match [1, 2, 3, 4].map(|group| Some(captures.get(group)?.as_str())) {
            [Some("$"), Some(hole), ..] => {
                let (ty, declared) = hole.split_once("; ").unwrap_or((hole, ""));
                let mut variables = outer.to_vec();
                for (name, ty) in declared.split('@').filter_map(|variable| variable.split_once(": ")) {
                    variables.push((format!("{name}_{number}"), self.instantiate(&Type::parse(ty), &mut bindings)));
                }
                let ty = self.instantiate(&Type::parse(ty), &mut bindings);
                format!("({})", self.expr(&ty, &variables, depth.saturating_sub(1)))
            }
            [_, Some(kind), ..] => {
                let ty = self.instantiate(&Type::parse(kind), &mut bindings);
                self.literal(&ty.name)
            }
            [.., Some(capital), _] => self.instantiate(&Type::parse(capital), &mut bindings).to_string(),
            [.., name] => format!("{}_{number}", name.unwrap()),
        };
        PLACEHOLDER.replace_all(template.text, fill).into_owned()
    }

    /// Replaces the capitals in a type, and picks a type for each that has none yet.
    fn instantiate(&mut self, ty: &Type, bindings: &mut Bindings) -> Type {
        if ty.name.len() == 1 {
            return bindings.entry(ty.name.clone()).or_insert_with(|| self.type_in(&ty.name)).clone();
        }
        Type {
            name: ty.name.clone(),
            arguments: ty.arguments.iter().map(|it| self.instantiate(it, bindings)).collect(),
        }
    }

    fn type_in(&mut self, class: &str) -> Type {
        loop {
            let form = match self.rng.u8(..8) {
                0 => self.pick(&[
                    "Option<_>",
                    "Vec<_>",
                    "Pair<_, _>",
                    "Three<_>",
                    "Box<_>",
                    "BTreeSet<_>",
                    "BTreeMap<_, _>",
                ]),
                _ => "_",
            };
            let ty = Type::parse(
                &form.split('_').map(str::to_owned).reduce(|left, right| left + self.simple() + &right).unwrap(),
            );
            if ty.is_in(class) && (!ty.name.starts_with("BTree") || ty.arguments[0].is_in("K")) {
                return ty;
            }
        }
    }

    fn simple(&mut self) -> &'static str {
        let others =
            ["f32", "f64", "bool", "char", "String", "Str", "Duration", "Level", "Point", "Config", "Shape", "Value"];
        self.pick(&[&SIGNED[..], &UNSIGNED, &others].concat())
    }

    fn literal(&mut self, kind: &str) -> String {
        match kind {
            "small" => self.rng.u8(..5).to_string(),
            "byte" => self.rng.u8(..128).to_string(),
            "char" => format!("{:?}", self.pick(&['a', 'b', 'Z', '1', ',', ' ', 'é', '\n', '\''])),
            "Str" => format!("{:?}", self.pick(&TEXTS)),
            "f32" | "f64" => {
                let digits =
                    self.pick(&["0.0", "0.1", "1.0", "-2.5", "0.3", "3", "1e-7", "16777217.0", "-1e20", "255.5"]);
                format!("{digits}{kind}")
            }
            "options" => {
                let parts: [&[&str]; 5] = [
                    &["", "", "<", "*^", "0>"],
                    &["", "", "+"],
                    &["", "", "0"],
                    &["", "3", "9"],
                    &["", "", ".0", ".2"],
                ];
                parts.map(|choices| self.pick(choices)).concat()
            }
            integer => {
                let (bits, is_signed) = (integer[1..].parse().unwrap_or(64), integer.starts_with('i'));
                let (min, max) =
                    if is_signed { (-1_i128 << (bits - 1), !(-1 << (bits - 1))) } else { (0, !(-1 << bits)) };
                let value = match self.rng.u8(..12) {
                    0 => self.pick(&[min, max, max - 1, max / 2 + 1]),
                    1 => self.rng.i128(min..=max),
                    _ => self.rng.i128(min.max(-4)..12),
                };
                format!("{value}{integer}")
            }
        }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.rng.choice(choices).unwrap()
    }
}

impl Type {
    fn parse(text: &str) -> Self {
        Self::of(
            &syn::parse_str(text.trim_end_matches([',', ' '])).unwrap_or_else(|_| panic!("`{text}` is not a type")),
        )
    }

    fn of(ty: &syn::Type) -> Self {
        let syn::Type::Path(path) = ty else { panic!("a type in a template must have a name") };
        let segment = &path.path.segments[0];
        let mut arguments = Vec::new();
        if let syn::PathArguments::AngleBracketed(list) = &segment.arguments {
            for argument in &list.args {
                let syn::GenericArgument::Type(argument) = argument else { panic!("an argument must be a type") };
                arguments.push(Self::of(argument));
            }
        }
        Self { name: segment.ident.to_string(), arguments }
    }

    /// Returns whether the capital `class` can stand for this type.
    fn is_in(&self, class: &str) -> bool {
        let name = self.name.as_str();
        match class {
            "S" => SIGNED.contains(&name),
            "U" => UNSIGNED.contains(&name),
            "I" | "J" => self.is_in("S") || self.is_in("U"),
            "F" => ["f32", "f64"].contains(&name),
            "K" => self.is_in("I") || ["bool", "char", "String", "Str", "Level"].contains(&name),
            "D" => self.is_in("K") || self.is_in("F") || name == "Point",
            "O" if self.arguments.is_empty() => self.is_in("K") || ["Point", "Duration"].contains(&name),
            // A `Result` has no default.
            _ => name != "Fallible" && self.arguments.iter().all(|argument| argument.is_in(class)),
        }
    }

    /// Matches this type of a template against `wanted`.
    fn bind(&self, wanted: &Self, bindings: &mut Bindings) -> bool {
        if self.name.len() == 1 {
            return wanted.is_in(&self.name)
                && bindings.entry(self.name.clone()).or_insert_with(|| wanted.clone()) == wanted;
        }
        self.name == wanted.name && self.arguments.iter().zip(&wanted.arguments).all(|(own, it)| own.bind(it, bindings))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<_> = self.arguments.iter().map(Self::to_string).collect();
        if arguments.is_empty() {
            f.write_str(&self.name)
        } else {
            write!(f, "{}<{}>", self.name, arguments.join(", "))
        }
    }
}
