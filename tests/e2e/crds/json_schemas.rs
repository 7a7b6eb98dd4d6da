//! A JSON Schema validator gives the verdict of the real server.

use crdsmith_tests::{Run, Server, repository, tool, yaml};
use serde_json::json;

use super::{crd, generate, project_of};

const SPEC: &str = "
    type: object
    required: [name, size]
    properties:
      name: {type: string, pattern: '^[a-z]+$', maxLength: 5}
      size: {type: integer, default: 1, minimum: 0, exclusiveMinimum: true}
      note: {type: string, nullable: true}
      port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
      wait: {type: string, format: duration}
      tags: {type: array, x-kubernetes-list-type: set, items: {type: string, enum: [a, b]}}
      byName: {type: object, additionalProperties: {type: object, properties: {a: {type: boolean}}}}
      free: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {closed: {type: object}}}
      child: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
      either:
        type: object
        nullable: true
        properties: {a: {type: string}, b: {type: string}, c: {type: string}}
        oneOf: [{required: [a], properties: {a: {minLength: 2}}}, {required: [b]}]
";

const CASES: [(&str, bool); 25] = [
    ("{}", true),
    ("{name: A}", false),
    ("{name: abcdef}", false),
    ("{nme: a}", false),
    ("{size: 0}", false),
    ("{size: 1.5}", false),
    ("{note: null}", true),
    ("{port: 80}", true),
    ("{port: http}", true),
    ("{port: true}", false),
    ("{wait: 1h30m}", true),
    ("{tags: [a, b]}", true),
    ("{tags: [a, a]}", false),
    ("{tags: [c]}", false),
    ("{byName: {x: {a: true}}}", true),
    ("{byName: {x: {b: true}}}", false),
    ("{free: {x: {y: 1}}}", true),
    ("{free: {closed: {y: 1}}}", false),
    ("{child: {apiVersion: v1, kind: Pod, metadata: {labels: {a: b}}, spec: {}}}", true),
    ("{child: {kind: Pod}}", false),
    ("{child: {apiVersion: v1, kind: Pod, metadata: {lables: {}}}}", false),
    ("{either: null}", true),
    ("{either: {a: xx, c: y}}", true),
    ("{either: {a: x}}", false),
    ("{either: {a: xx, b: y}}", false),
];

#[test]
fn the_schema_agrees_with_the_server() {
    let crd = crd("json.crds.test", "BigCat", yaml(SPEC));
    Server::shared().install(&crd);
    let project = project_of(&[crd], "[[crds.destinations]]\ndir = 'schemas'\nformat = 'json-schema'");
    generate(&project).succeeds();

    let whole_objects = [
        ("{metadata: {creationTimestamp: null, labels: {a: b}}}", true),
        ("{metadata: {labels: {a: 1}}}", false),
        ("{metadata: {lables: {}}}", false),
        ("{kind: Dog}", false),
        ("{status: {}}", false),
    ];
    let cases = CASES.map(|(spec, is_valid)| (json!({"spec": yaml(spec)}), is_valid)).into_iter();
    let (mut objects, mut expected) = (String::new(), Vec::new());
    for (changes, is_valid) in cases.chain(whole_objects.map(|(object, is_valid)| (yaml(object), is_valid))) {
        let mut object = yaml("{apiVersion: json.crds.test/v1, kind: BigCat, metadata: {name: a}, spec: {name: a}}");
        for (key, change) in changes.as_object().unwrap() {
            match change.as_object().filter(|_| object.get(key).is_some()) {
                Some(members) => members.iter().for_each(|(name, member)| object[key][name] = member.clone()),
                None => object[key] = change.clone(),
            }
        }
        let answer = Server::shared().post("/apis/json.crds.test/v1/namespaces/default/bigcats?dryRun=All", &object);
        assert_eq!(answer.is_success(), is_valid, "the server on {changes}: {}", answer.message());
        objects += &format!("{object}\n");
        expected.push((changes, is_valid));
    }

    let mut validator = tool("go");
    validator.current_dir(repository().join("tests/fixtures/docs/jsonschema")).args(["run", "."]);
    let verdicts =
        validator.arg(project.path("schemas/json.crds.test/bigcat_v1.json")).run_with_input(&objects).succeeds();
    assert_eq!(verdicts.stdout.lines().count(), expected.len());
    for (verdict, (changes, is_valid)) in verdicts.stdout.lines().zip(expected) {
        assert_eq!(verdict, is_valid.to_string(), "the schema on {changes}");
    }
}
