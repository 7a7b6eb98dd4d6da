//! The templates and the fixed Go runtime that crdsmith writes.

pub mod terraform;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

/// The template of the Markdown reference, by name.
pub const DOCS: &[(&str, &str)] = &[("page.md.j2", include_str!("../docs/page.md.j2"))];

/// Returns an environment with these templates, each called by its name without `.j2`. A line that holds only a tag
/// leaves nothing behind, and an undefined variable is an error.
pub fn environment(templates: &[(&'static str, &'static str)]) -> Environment<'static> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
    environment.set_syntax(syntax.expect("the delimiters are the usual ones"));
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    for (name, text) in templates {
        environment.add_template(name.trim_end_matches(".j2"), text).expect("the template is well-formed");
    }
    environment
}

/// Renders the template `name` of an [`environment`].
pub fn render(environment: &Environment<'_>, name: &str, context: impl Serialize) -> String {
    let template = environment.get_template(name).expect("the template is embedded");
    template.render(Serde(context)).expect("the template fits its context")
}
