//! One conversion between neighbouring versions of a kind, on JSON.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{ConvertsFrom, carry};

#[derive(Clone, Copy, Debug)]
pub struct ConversionStep {
    pub kind: &'static str,
    pub from: &'static str,
    pub to: &'static str,
    pub forward: Convert,
    pub back: Convert,
}

pub type Convert = fn(&Value) -> serde_json::Result<RoundTrip>;

pub struct RoundTrip {
    /// The object as its Rust type encodes it.
    pub original: Value,
    pub converted: Value,
    /// What `converted` converts back to.
    pub returned: Value,
}

impl ConversionStep {
    /// Returns the upgrade and the downgrade. `old` and `new` are API versions.
    pub fn both_ways<Old, New>(kind: &'static str, old: &'static str, new: &'static str) -> [Self; 2]
    where
        Old: DeserializeOwned + Serialize,
        New: DeserializeOwned + Serialize + ConvertsFrom<Old>,
    {
        let up: Convert = |object| round_trip::<Old, New>(object, carry::up, carry::down);
        let down: Convert = |object| round_trip::<New, Old>(object, carry::down, carry::up);
        [
            Self { kind, from: old, to: new, forward: up, back: down },
            Self { kind, from: new, to: old, forward: down, back: up },
        ]
    }
}

fn round_trip<A, B>(object: &Value, forward: fn(&A) -> B, back: fn(&B) -> A) -> serde_json::Result<RoundTrip>
where
    A: DeserializeOwned + Serialize,
    B: Serialize,
{
    let original = A::deserialize(object)?;
    let converted = forward(&original);
    Ok(RoundTrip {
        original: serde_json::to_value(&original)?,
        converted: serde_json::to_value(&converted)?,
        returned: serde_json::to_value(back(&converted))?,
    })
}
