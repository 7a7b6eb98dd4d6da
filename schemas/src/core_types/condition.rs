//! The constraints on `Condition`.

use crate::Schema;

const TYPE_PATTERN: &str =
    r"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$";
const REASON_PATTERN: &str = r"^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$";

/// Returns the constraints on a property of `Condition`. The server enforces them in code and does not publish them.
pub fn condition_constraints(property: &str) -> Schema {
    let none = Schema::default();
    match property {
        "type" => Schema { max_length: Some(316), pattern: Some(TYPE_PATTERN.into()), ..none },
        "status" => Schema { values: Some(vec!["True".into(), "False".into(), "Unknown".into()]), ..none },
        "reason" => {
            Schema { min_length: Some(1), max_length: Some(1024), pattern: Some(REASON_PATTERN.into()), ..none }
        }
        "message" => Schema { max_length: Some(32768), ..none },
        "observedGeneration" => Schema { minimum: Some(0.into()), ..none },
        _ => none,
    }
}
