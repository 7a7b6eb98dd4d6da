//! A rule's `fieldPath`: where below its node a failure is reported.

use crate::Schema;
use crate::suggest::closest;

const SYNTAX: &str = "write steps like `.name` or `['name']`; a list cannot be entered";

/// The path as it appears in a failure, or the way out.
pub(super) fn resolve(text: &str, node: &Schema) -> Result<String, String> {
    let (mut rest, mut node, mut resolved) = (text, Some(node), String::new());
    while !rest.is_empty() {
        let name = step(&mut rest).ok_or(SYNTAX)?;
        let owner = node.ok_or(SYNTAX)?;
        if owner.properties.is_empty() && owner.additional_properties.is_some() {
            resolved += &format!("[{name}]");
            node = owner.map_values();
            continue;
        }
        node = Some(owner.properties.get(&name).ok_or_else(|| unknown(&name, owner))?);
        resolved += &if resolved.is_empty() { name } else { format!(".{name}") };
    }
    Ok(resolved)
}

fn unknown(name: &str, owner: &Schema) -> String {
    match closest(name, owner.properties.keys().map(String::as_str)) {
        Some(meant) => format!("there is no field `{name}`; did you mean `{meant}`?"),
        None if owner.items.is_some() => SYNTAX.into(),
        None => format!("there is no field `{name}`; the path starts at the rule's own node, and uses JSON names"),
    }
}

fn step(rest: &mut &str) -> Option<String> {
    if let Some(after) = rest.strip_prefix('.') {
        let name;
        (name, *rest) = after.split_at(after.find(['.', '[', ']']).unwrap_or(after.len()));
        return (!name.is_empty()).then(|| name.into());
    }
    let (mut name, mut quoted) = (String::new(), rest.strip_prefix("['")?.chars());
    loop {
        name.push(match quoted.next()? {
            '\'' => break,
            '\\' => b"\x07\x08\x0c\n\r\t\x0b'\\"["abfnrtv'\\".find(quoted.next()?)?].into(),
            plain => plain,
        });
    }
    *rest = quoted.as_str().strip_prefix(']')?;
    Some(name)
}
