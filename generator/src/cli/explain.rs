use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use serde_json::{Value, json};

use super::session::{Format, Session};
use crate::diagnostics::{Code, Diagnostic, Failed, Level};

/// Say what a finding means and how to fix it, or list all findings
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  crdsmith explain column-path    One finding, by the name that its message shows in brackets
  crdsmith explain                All of them")]
pub struct Args {
    /// The finding's name [default: list all]
    #[arg(value_parser = FindingNameParser, hide_possible_values = true)]
    name: Option<String>,
}

/// Offers the names to shell completion. It accepts any text, so that an unknown name is reported like other errors.
#[derive(Clone)]
struct FindingNameParser;

impl TypedValueParser for FindingNameParser {
    type Value = String;

    fn parse_ref(&self, command: &clap::Command, arg: Option<&clap::Arg>, text: &OsStr) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Code::all_names().map(PossibleValue::new)))
    }
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let code = args.name.as_deref().map(find).transpose().map_err(|error| session.diagnostics.fail(error))?;
    if session.format == Format::Json {
        let codes = if code.is_some() { code.as_slice() } else { Code::ALL };
        session.record("findings", Vec::from_iter(codes.iter().copied().map(to_json)));
        return Ok(());
    }
    session.print(&code.map_or_else(list, describe))
}

fn find(name: &str) -> Result<Code, Diagnostic> {
    Code::named(name).ok_or_else(|| {
        Diagnostic::of(Code::Usage, format!("there is no finding `{name}`"))
            .suggest(name, Code::all_names())
            .help("`crdsmith explain` lists the names")
    })
}

fn describe(code: Code) -> String {
    let row = code.row();
    let mut text = format!("{}: {}\n\n{}\n", row.name, row.level.name(), row.explanation);
    for (level, when) in row.other_levels {
        let article = if *level == Level::Error { "an" } else { "a" };
        text += &format!("It is {article} {} {when}.\n", level.name());
    }
    text += &format!("\nhelp: {}\n", row.help);
    if row.level != Level::Error {
        text += &format!("help: to silence it, add `[[allow]]` with `name = {:?}` to crdsmith.toml\n", row.name);
    }
    text
}

fn list() -> String {
    let width = Code::all_names().map(str::len).max().unwrap_or_default();
    let areas = Code::ALL.chunk_by(|code, next| code.area() == next.area()).map(|codes| {
        let rows = codes.iter().map(|code| code.row());
        let lines = rows.map(|row| format!("  {:width$}  {:7}  {}\n", row.name, row.level.name(), row.explanation));
        format!("{}:\n{}", codes[0].area().title(), lines.collect::<String>())
    });
    areas.collect::<Vec<_>>().join("\n")
}

fn to_json(code: Code) -> Value {
    let row = code.row();
    let other_levels = row.other_levels.iter().map(|(level, when)| json!({"level": level.name(), "when": when}));
    json!({
        "name": row.name,
        "area": code.area().title(),
        "level": row.level.name(),
        "other_levels": other_levels.collect::<Vec<_>>(),
        "explanation": row.explanation,
        "help": row.help,
    })
}
