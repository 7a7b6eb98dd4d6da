//! Markers that do not fit a type that rustc cannot see into. The end-to-end tests have those that it can.

use std::collections::BTreeMap;
use std::panic::catch_unwind;

use crdsmith::Api;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Medium, Mode, schema};

#[derive(Deserialize, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
struct Pod {
    host_name: String,
    ports: Vec<Port>,
    medium: Option<Medium>,
    mode: Mode,
    labels: BTreeMap<String, String>,
    anything: serde_json::Value,
}

#[derive(Deserialize, JsonSchema, Serialize)]
struct Port {
    number: u16,
}

#[derive(Deserialize, JsonSchema, Serialize)]
struct Name(String);

#[track_caller]
fn panic_message<T>(build: fn() -> T) -> String {
    *catch_unwind(build).err().expect("the marker was accepted").downcast().unwrap()
}

macro_rules! assert_misfits {
    ($($(#[$attribute:meta])* $ty:ty => $marker:literal, $reason:literal;)*) => {$({
        #[derive(Api, Deserialize, Serialize)]
        struct Spec {
            $(#[$attribute])*
            value: $ty,
        }
        let start = concat!("cannot apply the marker `", $marker, "` on the field `value` of `Spec` in `derive::misfits`: ");
        assert_eq!(panic_message(schema::<Spec>), [start, $reason].concat());
    })*};
}

#[test]
fn building_the_schema_fails_and_names_the_type_the_field_and_the_marker() {
    assert_misfits! {
        #[crd(at("host_name", min_length = 1))]
        Pod => "at", "there is no `host_name`: the object has no field `host_name`\nhelp: did you mean `hostName`?";
        #[crd(at("ports[].colour", minimum = 1))]
        Option<Pod> => "at", "there is no `ports[*].colour`: the object has no field `colour`\nhelp: the wire names are `number`";
        #[crd(at("hostName.first", min_length = 1))]
        Vec<Pod> => "at", "there is no `hostName.first`: there is no field `first`, because the value has no fields";
        #[crd(at("hostName[*]", min_length = 1))]
        Pod => "at", "there is no `hostName[*]`: the value is neither a list nor a map";
        #[crd(each(min_length = 1))]
        Name => "each", "`each` is for lists and maps, and this is a string";
        #[crd(each(min_length = 1))]
        Pod => "each", "`each` is for lists and maps, and this is an object";
        #[crd(at("anything", each(min_length = 1)))]
        Pod => "each", "the value is neither a list nor a map";
        #[crd(at("ports", max_length = 1))]
        Pod => "max_length", "`max_length` is for strings, and this is a list";
        #[crd(at("labels", each(int_or_percent)))]
        Pod => "int_or_percent", "`int_or_percent` is for an `IntOrString`, and this is a string";
        #[crd(list_keys("numbre"))]
        Vec<Port> => "list_keys", "the object has no field `numbre`\nhelp: did you mean `number`?";
        #[crd(at("mode", except(Singel)))]
        Pod => "except", "the enum has no variant `Singel`\nhelp: did you mean `single`?";
        #[crd(at("medium", except(Disk)))]
        Pod => "except", "the enum has no variant `Disk`\nhelp: it has ``, `Memory`. To find a renamed variant, derive `Api` on the enum";
        #[crd(only("A"))]
        Vec<Port> => "only", "`only` is for enums, also in options, lists and maps, and this is an object";
        #[crd(except(Disk, Memory))]
        Medium => "except", "this leaves no value that the field could have";
        #[crd(values("tape"))]
        Medium => "values", "this leaves no value that the field could have";
        #[serde(flatten)]
        #[crd(at("name", min_length = 1))]
        Port => "at", "there is no `name`: the object has no field `name`\nhelp: the wire names are `number`";
    }
}

#[test]
fn a_reference_does_not_hide_a_misfit() {
    #[derive(Api)]
    #[expect(dead_code)]
    enum Source {
        Pod(#[crd(at("prots", max_items = 1))] Option<Pod>),
    }

    let message = panic_message(|| schemars::schema_for!(Source));
    assert!(
        message.contains("the field `0` of `Source::Pod`") && message.ends_with("did you mean `ports`?"),
        "{message}"
    );
}

#[test]
fn a_marker_on_a_type_names_the_type() {
    #[derive(Api, Deserialize, Serialize)]
    #[crd(max_items = 1)]
    struct Host(Name);

    let message = panic_message(schema::<Host>);
    assert!(message.starts_with("cannot apply the marker `max_items` on the type `Host` in "), "{message}");
}

#[test]
fn a_path_into_a_recursive_type_fails_instead_of_looping() {
    #[derive(Api, Deserialize, Serialize)]
    struct Chain {
        name: String,
        #[crd(at("name", min_length = 1))]
        next: Option<Box<Chain>>,
    }

    let message = panic_message(schema::<Chain>);
    assert!(message.ends_with("the type is recursive, which a CRD cannot express"), "{message}");
}
