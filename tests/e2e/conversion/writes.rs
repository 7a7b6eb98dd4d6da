//! Random writes of a `Store`, each spelt for v1 and for v2 without the converter's help.

use fastrand::Rng;
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Verb {
    Create,
    /// Gets the object, changes some fields and puts it back.
    Replace,
    Patch,
    Apply {
        force: bool,
    },
}

#[derive(Debug)]
pub struct Write {
    pub verb: Verb,
    pub manager: &'static str,
    pub version: &'static str,
    /// The fields that are written, as a merge patch in `version`.
    pub fields: Value,
    /// The same in v2, without what v2 has dropped.
    pub fields_in_v2: Value,
}

/// A field's JSON pointer and values, in v1 and in v2. The pointer is empty in a version that cannot write them.
type Field = [(&'static str, Value); 2];

fn fields() -> Vec<Field> {
    let moved = |old, new, values: Value| [(old, values.clone()), (new, values)];
    let same = |path, values| moved(path, path, values);
    let ports = |key: &str| json!([[{"name": "a", key: 1}], [{"name": "b", key: 2}], [{"name": "a", key: 3}, {"name": "c", key: 4}]]);
    vec![
        same("/metadata/labels/tier", json!(["a", "b"])),
        same("/metadata/annotations/note", json!(["a", "b"])),
        same("/spec/replicas", json!([1, 3, 5])),
        same("/spec/cpu", json!([1, "500m", "1024Mi"])),
        same("/spec/expires", json!(["2030-01-02T03:04:05+02:00", "2031-01-02T03:04:05.25Z"])),
        same("/spec/tls", json!([{"secret": {"name": "a"}}, {"secret": {"name": "b"}}, {"selfSigned": {}}])),
        same("/spec/level", json!(["High"])),
        moved("/spec/size", "/spec/capacity", json!([10, 20])),
        moved("/spec/pod/nodeSelector/disk", "/spec/nodeSelector/disk", json!(["ssd", "hdd"])),
        [("/spec/ports", ports("number")), ("/spec/ports", ports("port"))],
        [("/spec/address", json!(["a:1", "b:2"])), ("/spec/url", json!(["tcp://a:1", "tcp://b:2"]))],
        [
            ("/spec/backend", json!([{"type": "Disk", "path": "/a"}, {"type": "Bucket", "url": "b"}])),
            ("/spec/backend", json!([{"driver": "Volume", "mountPath": "/a"}, {"driver": "Bucket", "url": "b"}])),
        ],
        moved("/spec/pod/priority", "", json!([1, 2])),
        moved("", "/spec/level", json!(["Urgent"])),
        moved("", "/spec/retention", json!([7, 30])),
        moved("", "/spec/zone", json!(["east", "west"])),
        moved("", "/spec/aliases", json!([["a"], ["b"], ["a", "c"]])),
    ]
}

impl Write {
    pub fn random(rng: &mut Rng, is_first: bool) -> Self {
        let apply = Verb::Apply { force: rng.u8(..4) > 0 };
        let verbs =
            if is_first { &[Verb::Create, apply][..] } else { &[Verb::Replace, Verb::Patch, apply, apply, apply] };
        let (verb, side) = (*rng.choice(verbs).unwrap(), rng.usize(..2));
        let mut written = [json!({"spec": {}}), json!({"spec": {}})];
        for field in fields().iter().filter(|field| !field[side].0.is_empty()) {
            if rng.u8(..3) > 0 {
                continue;
            }
            let choice = rng.usize(..field[side].1.as_array().unwrap().len());
            let deletes = matches!(verb, Verb::Replace | Verb::Patch) && rng.u8(..4) == 0;
            for (object, (pointer, values)) in written.iter_mut().zip([&field[side], &field[1]]) {
                if !pointer.is_empty() {
                    let place = pointer.split('/').skip(1).fold(object, |value, name| &mut value[name]);
                    *place = if deletes { Value::Null } else { values[choice].clone() };
                }
            }
        }
        let [fields, fields_in_v2] = written;
        let manager = rng.choice(["one", "two"]).unwrap();
        Self { verb, manager, version: ["v1", "v2"][side], fields, fields_in_v2 }
    }
}
