//! One conversion between neighbouring versions of a kind, on JSON.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::code::{Code, Failure, Input, TypedConversion, decodes};
use super::engine::Engine;
use super::json::as_object;
use super::partial;
use super::plan::{Mapping, Plan, Via};
use super::traits::ConvertsFrom;

/// A plan, and the Rust that it refers to.
#[must_use]
pub struct KindConversion {
    /// The upgrade and the downgrade.
    pub(super) steps: [ConversionStep; 2],
}

#[derive(Clone, Debug)]
pub struct ConversionStep {
    pub kind: String,
    pub from: String,
    pub to: String,
    forward: Direction,
    back: Direction,
    /// Returns whether the Rust type of the target decodes a value.
    target_decodes: fn(&Value) -> bool,
}

#[derive(Clone, Debug)]
struct Direction {
    mappings: Arc<[Mapping]>,
    code: Code,
}

impl KindConversion {
    /// `old` and `new` are API versions.
    pub fn new(kind: &str, old: &str, new: &str, plan: Plan) -> Self {
        let [up, down] = [plan.upgrade, plan.downgrade]
            .map(|mappings| Direction { mappings: mappings.into(), code: Code::default() });
        let step = |from: &str, to: &str, forward: &Direction, back: &Direction| ConversionStep {
            kind: kind.into(),
            from: from.into(),
            to: to.into(),
            forward: forward.clone(),
            back: back.clone(),
            target_decodes: |_| true,
        };
        Self { steps: [step(old, new, &up, &down), step(new, old, &down, &up)] }
    }

    pub(super) fn typed<Old, New>(kind: &str, old: &str, new: &str) -> Self
    where
        Old: DeserializeOwned + Serialize,
        New: DeserializeOwned + Serialize + ConvertsFrom<Old>,
    {
        let plan = Plan { upgrade: vec![Mapping::Code], downgrade: vec![Mapping::Code] };
        Self::new(kind, old, new, plan).of_types::<Old, New>().with_code::<Old, New>(0, Default::default())
    }

    /// Names the Rust types of the two kinds, which check the values that are restored from an annotation.
    pub fn of_types<Old: DeserializeOwned, New: DeserializeOwned>(mut self) -> Self {
        self.steps[0].target_decodes = decodes::<New>;
        self.steps[1].target_decodes = decodes::<Old>;
        self
    }

    /// Registers the Rust of the mappings at `index`. `samples` has a value of each type, or null.
    pub fn with_code<Old, New>(mut self, index: usize, samples: [Value; 2]) -> Self
    where
        Old: DeserializeOwned + Serialize,
        New: DeserializeOwned + Serialize + ConvertsFrom<Old>,
    {
        let [up, down] = TypedConversion::both_ways::<Old, New>(samples);
        for (step, (forward, back)) in self.steps.iter_mut().zip([(&up, &down), (&down, &up)]) {
            step.forward.code.conversions.insert(index, forward.clone());
            step.back.code.conversions.insert(index, back.clone());
        }
        self
    }

    /// Registers the next `Default` that the plan refers to.
    pub fn with_default<T: Default + Serialize>(mut self) -> Self {
        for direction in self.steps.iter_mut().flat_map(|step| [&mut step.forward, &mut step.back]) {
            direction.code.defaults.push(|| serde_json::to_value(T::default()));
        }
        self
    }
}

impl ConversionStep {
    /// Returns whether converting back can set a field that the source lacked.
    pub fn fills_on_return(&self) -> bool {
        let fills = |mapping: &Mapping| matches!(mapping, Mapping::Struct(mapping) if !mapping.fills.is_empty());
        self.back.mappings.iter().any(fills)
    }
}

/// A step, with what it needs to convert an object there and back.
pub struct Trip<'a> {
    pub step: &'a ConversionStep,
    /// The schemas of the source and the target.
    pub schemas: [&'a Value; 2],
    pub input: Input,
}

impl Trip<'_> {
    pub fn forward(&self, object: &Value) -> Result<Value, Failure> {
        self.convert(&self.step.forward, object, self.schemas[0], &self.step.to)
    }

    pub fn back(&self, object: &Value) -> Result<Value, Failure> {
        self.convert(&self.step.back, object, self.schemas[1], &self.step.from)
    }

    /// Returns whether the Rust type of the target decodes the fields that `object` has.
    pub fn target_decodes(&self, object: &Value) -> bool {
        (self.step.target_decodes)(&partial::with_required_fields(self.schemas[1], object))
    }

    fn convert(&self, direction: &Direction, object: &Value, schema: &Value, to: &str) -> Result<Value, Failure> {
        let engine = Engine { mappings: &direction.mappings, code: &direction.code, input: self.input };
        let mut converted = engine.convert(&Via::Mapping(0), object, schema)?;
        let envelope = [("apiVersion", &to.into()), ("kind", &object["kind"]), ("metadata", &object["metadata"])];
        as_object(&mut converted).extend(envelope.map(|(name, value)| (name.to_owned(), value.clone())));
        Ok(converted)
    }
}
