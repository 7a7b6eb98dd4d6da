//! What each top-level module of the generator may use.

/// The module of old paths. It may use anything, and nothing may use it. Every crate may have one.
pub const COMPAT: &str = "compat";

/// Small utilities. They sit below all layers, so any module may use them and they use no layer.
const UTILITIES: &[&str] = &["paths", "progress"];

/// Each layer with the layers that it may use, apart from `diagnostics`, which all of them may.
const LAYERS: &[(&str, &[&str])] = &[
    ("cli", &["commands", "pipeline", "output", "emit", "passes", "input", "config", "model"]),
    ("commands", &["pipeline", "output", "emit", "passes", "input", "config", "model"]),
    ("pipeline", &["output", "emit", "passes", "input", "config", "model"]),
    ("output", &["model", "config"]),
    ("emit", &["model", "config"]),
    ("passes", &["model", "config"]),
    ("input", &["model", "config"]),
    ("config", &["model"]),
    ("model", &[]),
    ("diagnostics", &[]),
];

/// Within `model`, the declared form comes before the resolved one and does not know it.
const EARLIER_AND_LATER_FORM: [[&str; 2]; 2] = [["model", "declared"], ["model", "api"]];

/// The modules that write Rust.
const PRINTERS: &[&[&str]] = &[&["emit"], &["commands", "import"]];

/// All that they may use of syn: enough to format their own tokens, and to tell an identifier from a keyword.
const SYN_FOR_PRINTING: &[&str] = &["File", "parse2", "Ident", "parse_str"];

pub fn is_listed(module: &str) -> bool {
    module == COMPAT || UTILITIES.contains(&module) || is_layer(module)
}

pub fn may_use(user: &str, used: &str) -> bool {
    user == COMPAT
        || UTILITIES.contains(&used)
        || (used == "diagnostics" && is_layer(user))
        || LAYERS.iter().any(|(layer, below)| *layer == user && below.contains(&used))
}

pub fn uses_a_later_form(user: &[String], used: &[String]) -> bool {
    user == EARLIER_AND_LATER_FORM[0] && used == EARLIER_AND_LATER_FORM[1]
}

/// Tells whether `module` may name `syn::<item>`. Only `input` parses Rust.
pub fn may_use_syn(module: &[String], item: &str) -> bool {
    let is_within = |outer: &[&str]| module.get(..outer.len()).is_some_and(|start| start == outer);
    is_within(&["input"])
        || is_within(&[COMPAT])
        || (PRINTERS.iter().any(|printer| is_within(printer)) && SYN_FOR_PRINTING.contains(&item))
}

fn is_layer(module: &str) -> bool {
    LAYERS.iter().any(|(layer, _)| *layer == module)
}
