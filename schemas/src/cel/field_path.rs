//! A rule's `fieldPath`: where below its node a failure is reported.

use crate::budget::Budget;
use crate::scan::{eat, take_while};
use crate::{Schema, go_text};

const SYNTAX: &str = "write steps like `.name` or `['name']`; the path cannot index a list";

/// Returns the path as a failure shows it. The error is a help text.
pub(super) fn resolve(text: &str, node: &Schema, budget: &Budget) -> Result<String, String> {
    let (mut rest, mut node, mut resolved) = (text, Some(node), String::new());
    while !rest.is_empty() {
        let name = step(&mut rest).ok_or(SYNTAX)?;
        let owner = node.ok_or(SYNTAX)?;
        if owner.properties.is_empty() && owner.additional_properties.is_some() {
            resolved += &format!("[{name}]");
            node = owner.map_values();
            continue;
        }
        node = Some(owner.properties.get(&name).ok_or_else(|| unknown(&name, owner, budget))?);
        resolved += &if resolved.is_empty() { name } else { format!(".{name}") };
    }
    Ok(resolved)
}

fn unknown(name: &str, owner: &Schema, budget: &Budget) -> String {
    match budget.did_you_mean(name, owner.properties.keys()) {
        Some(guess) => format!("there is no field `{name}`; {guess}"),
        None if owner.items.is_some() => SYNTAX.into(),
        None => format!("there is no field `{name}`; the path starts at the rule's own node, and uses JSON names"),
    }
}

fn step(rest: &mut &str) -> Option<String> {
    if eat(rest, ".") {
        let name = take_while(rest, |next| !".[]".contains(next));
        return (!name.is_empty()).then(|| name.into());
    }
    let (mut name, mut quoted) = (String::new(), rest.strip_prefix("['")?.chars());
    loop {
        name.push(match quoted.next()? {
            '\'' => break,
            '\\' => match quoted.next()? {
                same @ ('\'' | '\\') => same,
                letter => go_text::control_of(letter)?,
            },
            plain => plain,
        });
    }
    *rest = quoted.as_str().strip_prefix(']')?;
    Some(name)
}
