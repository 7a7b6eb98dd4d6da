//! One address as Go's `net/mail` takes it: `a@b`, `Name <a@b>`, or a group of one, with comments after it.

use std::sync::LazyLock;

use regex::Regex;

use crate::release::{Server, changes};

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let letter = r#"[^\x00-\x20\x7f()<>\[\]:;@\\,."]"#;
    let dotted = format!(r"{letter}+(\.{letter}+)*");
    let quoted_letter = r#"([^\x00-\x08\x0a-\x1f\x7f"\\]|\\[^\x00-\x08\x0a-\x1f\x7f])"#;
    let space = r"[ \t]*";
    let comments = format!(r"{space}(\(([^()\\]|\\.|\([^()]*\))*\){space})*");
    let plain = format!(r#"{space}({dotted}|"{quoted_letter}+")@{space}({dotted}|\[[0-9a-fA-F.:]+\])"#);
    let name = format!(r#"({space}({letter}|\.|"{quoted_letter}*"))"#);
    let mailbox = format!("({plain}|{name}*{space}<{plain}>){comments}");
    Regex::new(&format!("^({mailbox}|{name}+{space}:{mailbox};{comments})$")).expect("the pattern is constant")
});

pub fn is_email(text: &str, server: &Server) -> bool {
    let literal = text.rsplit_once("@[").and_then(|(_, rest)| rest.split_once(']'));
    let is_address = |text: &str| text.parse::<std::net::IpAddr>().is_ok() && server.has(changes::DOMAIN_LITERALS);
    ADDRESS.is_match(text) && literal.is_none_or(|(address, _)| is_address(address))
}
