//! Semantic versions.

use std::cmp::Ordering;

use semver::Version;

use super::FunctionTable;
use crate::cel::call_cost::CallCost;
use crate::cel::value::{EvalError, Value};
use crate::release::changes::VERSIONS;

pub(super) fn declare(table: &mut FunctionTable) {
    table.since = VERSIONS;
    for more in ["", ", bool"] {
        table.function(&format!("semver(string{more}) -> Semver"), CallCost::Scan, |args| {
            Ok(Value::Semver(parse(args)?.into()))
        });
        table.function(&format!("isSemver(string{more}) -> bool"), CallCost::Scan, |args| {
            Ok(parse(args).is_ok().into())
        });
    }
    table.method("Semver.isGreaterThan(Semver) -> bool", CallCost::Unit, |args| Ok(compare(args)?.is_gt().into()));
    table.method("Semver.isLessThan(Semver) -> bool", CallCost::Unit, |args| Ok(compare(args)?.is_lt().into()));
    table.method("Semver.compareTo(Semver) -> int", CallCost::Unit, |args| Ok(Value::Int(compare(args)? as i64)));
    table.method("Semver.major() -> int", CallCost::Unit, |args| Ok(Value::Int(args[0].semver()?.major.cast_signed())));
    table.method("Semver.minor() -> int", CallCost::Unit, |args| Ok(Value::Int(args[0].semver()?.minor.cast_signed())));
    table.method("Semver.patch() -> int", CallCost::Unit, |args| Ok(Value::Int(args[0].semver()?.patch.cast_signed())));
}

fn compare(args: &[Value<'_>]) -> Result<Ordering, EvalError> {
    Ok(args[0].semver()?.cmp_precedence(args[1].semver()?))
}

fn parse(args: &[Value<'_>]) -> Result<Version, EvalError> {
    let text = args[0].text()?;
    let parsed =
        if matches!(args.get(1), Some(Value::Bool(true))) { normalise(text).parse() } else { Version::parse(text) };
    parsed.map_err(|error| EvalError::new(format!("invalid semantic version: {error}")))
}

/// Drops a `v` and leading zeros, and fills in missing numbers.
fn normalise(text: &str) -> String {
    let trim = |part: &str| match part.trim_start_matches('0') {
        _ if part.len() < 2 => part.to_owned(),
        rest if rest.starts_with(|first: char| first.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<String> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(trim).collect();
    parts.resize(3, "0".into());
    parts.join(".")
}
