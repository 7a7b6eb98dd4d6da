use serde_json::Value;

/// Seeded random choices.
pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// True once in `times`.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.usize(..limit)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// A member of a JSON list.
    pub fn member(&mut self, list: &Value) -> Value {
        self.pick(list.as_array().unwrap())
    }

    /// The value itself, or any value inside it.
    pub fn part<'a>(&mut self, value: &'a mut Value) -> &'a mut Value {
        let size = value.as_object().map(serde_json::Map::len).or(value.as_array().map(Vec::len)).unwrap_or(0);
        if size == 0 || self.one_in(5) {
            return value;
        }
        let index = self.below(size);
        match value {
            Value::Object(map) => self.part(map.values_mut().nth(index).unwrap()),
            list => self.part(&mut list[index]),
        }
    }
}
