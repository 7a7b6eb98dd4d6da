//! The list and map types in the generated Rust, compared with those in the CRDs of the same types.

use std::collections::{BTreeMap, HashMap};

use crdsmith_generator::cargo::Flags;
use crdsmith_generator::declared::{Body, Declarations, Fields, ItemId, Sequence, Shape, Style, Tagging, Type, Wire};
use crdsmith_generator::diagnostics::{Diagnostics, Sources};
use crdsmith_generator::project;
use crdsmith_tests::{Project, Run};
use quote::ToTokens;
use serde_json::{Value, json};
use syn::visit::Visit;
use syn::{Expr, ExprMethodCall, ItemImpl, ItemType};

use crate::crdsmith;

fn fixtures() -> impl Iterator<Item = Project> {
    let names = ["rust/shapes", "shapes", "docs/markers", "terraform/awkward"];
    names.into_iter().map(Project::fixture).chain([Project::examples()])
}

/// Sets `conventions`, and returns the Rust that is then generated.
fn generated_rust(project: &Project, conventions: bool) -> String {
    let settings = std::fs::read_to_string(project.path("crdsmith.toml")).unwrap_or_default();
    let (wanted, other) = (format!("conventions = {conventions}"), format!("conventions = {}", !conventions));
    let settings = settings.replace(&other, &wanted);
    let addition = if settings.contains(&wanted) { String::new() } else { format!("\n[crds]\n{wanted}\n") };
    project.write("crdsmith.toml", settings + &addition);
    crdsmith(project.root()).args(["generate", "--only", "rust"]).run().succeeds();
    String::from_utf8(project.files("generated/rust").pop_first().unwrap().1).unwrap()
}

#[test]
fn generated_rust_has_the_list_and_map_types_of_the_crds() {
    let (mut faults, mut seen) = (Vec::new(), BTreeMap::new());
    for fixture in fixtures() {
        let mut module = GeneratedModule::default();
        module.visit_file(&syn::parse_file(&generated_rust(&fixture, true)).unwrap());
        let (sources, diagnostics) = (Sources::default(), Diagnostics::default());
        let flags = Flags { offline: true, ..Flags::default() };
        let project = project::Project::open(&[fixture.root().into()], &flags, &sources, &diagnostics).unwrap();
        let build = project.build(&sources, &diagnostics).unwrap();

        let mut walk =
            Walk { declarations: &build.declarations, module: &module, faults: &mut faults, seen: &mut seen };
        for kind in &build.declarations.kinds {
            let (group, name) = (&kind.resource.group, &kind.resource.names.kind);
            let crds = build.crds.iter().filter(|crd| crd.spec.group == *group && crd.spec.names.kind == *name);
            for version in
                crds.flat_map(|crd| &crd.spec.versions).filter(|version| version.name == kind.resource.version)
            {
                let code = Code { compare: "Types", write: Some("Types"), is_atomic: false };
                walk.item(kind.root, code, &json!(version.root()), name);
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    for topology in ["atomic list", "set list", "map list", "atomic map", "granular map"] {
        assert!(seen.get(topology).is_some_and(|count| *count >= 20), "{seen:?}");
    }
}

#[test]
fn generated_rust_has_conventions_whether_or_not_the_crds_do() {
    for fixture in fixtures() {
        // The constants at the end hold the CRDs.
        let code = |conventions| generated_rust(&fixture, conventions).split("\nconst CRD_").next().unwrap().to_owned();
        snapbox::assert_data_eq!(code(false), snapbox::Data::text(code(true)).raw());
    }
}

/// The parts of a generated file that say how each field is compared and written.
#[derive(Default)]
struct GeneratedModule {
    /// By the full path of the type, without spaces.
    aliases: HashMap<String, String>,
    /// By the head of the impl, such as `Write<Tls>forTypes`.
    impls: HashMap<String, GeneratedImpl>,
}

#[derive(Default)]
struct GeneratedImpl {
    /// The shape of each field in order, such as `Optional(Set(Plain))`.
    shapes: Vec<String>,
    replaces_whole: bool,
}

fn text(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(' ', "").replace(",)", ")").replace(",]", "]").replace(",>", ">")
}

impl Visit<'_> for GeneratedModule {
    fn visit_item_type(&mut self, alias: &ItemType) {
        self.aliases.insert(text(&alias.ty), alias.ident.to_string());
    }

    fn visit_item_impl(&mut self, block: &ItemImpl) {
        let source = text(block);
        let head = source.trim_start_matches("impl").split('{').next().unwrap();
        let mut generated =
            GeneratedImpl { shapes: Vec::new(), replaces_whole: source.contains("letmode=Mode::Copy;") };
        generated.visit_item_impl(block);
        self.impls.insert(head.into(), generated);
    }
}

impl Visit<'_> for GeneratedImpl {
    fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
        let shape: &Expr = match call.method.to_string().as_str() {
            "field" => &call.args[1],
            "compare" | "write" => &call.receiver,
            _ => return syn::visit::visit_expr_method_call(self, call),
        };
        self.shapes.push(text(shape));
    }
}

/// The shapes that the generated code has for one value.
#[derive(Clone, Copy)]
struct Code<'a> {
    compare: &'a str,
    /// `None` inside a list that is replaced or united whole.
    write: Option<&'a str>,
    /// An outer shape of the same value replaces it whole.
    is_atomic: bool,
}

/// Returns the arguments of `shape`, if it calls `name`.
fn inside<'a>(shape: &'a str, name: &str) -> Option<&'a str> {
    shape.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')
}

/// Takes off the shapes that do not change the value on the wire, and says whether `Atomic` was one.
fn unwrapped(shape: &str) -> (&str, bool) {
    match ["Optional", "Pointer", "AsVec", "Atomic"].iter().find_map(|name| inside(shape, name)) {
        Some(inner) => (unwrapped(inner).0, unwrapped(inner).1 || shape.starts_with("Atomic(")),
        None => (shape, false),
    }
}

/// Splits the shape of a list into its list type with any keys, and the shape of its items.
fn list_parts(shape: &str) -> (String, Option<&str>) {
    if let Some((keys, items)) = inside(shape, "Keyed").and_then(|arguments| arguments.split_once("],")) {
        return (format!("map {}", keys.trim_start_matches("&[")), Some(items));
    }
    inside(shape, "Set").map_or(("atomic".into(), inside(shape, "List")), |items| ("set".into(), Some(items)))
}

/// Walks a Rust type, its generated code and its schema together.
struct Walk<'a> {
    declarations: &'a Declarations,
    module: &'a GeneratedModule,
    faults: &'a mut Vec<String>,
    /// How often each list and map type was compared.
    seen: &'a mut BTreeMap<String, usize>,
}

impl<'a> Walk<'a> {
    fn value(&mut self, ty: &Type, code: Code<'a>, schema: &Value, path: &str) {
        let (compare, write) = (unwrapped(code.compare).0, code.write.map(unwrapped));
        let is_atomic = code.is_atomic || write.is_some_and(|(_, is_atomic)| is_atomic);
        let code = Code { compare, write: write.map(|(shape, _)| shape), is_atomic };
        match (ty.held(), schema["type"].as_str()) {
            (Shape::Option(inner) | Shape::Pointer(_, inner), _) => self.value(inner, code, schema, path),
            _ if compare.starts_with("opaque!") => {}
            (Shape::Sequence(sequence, item), Some("array")) => self.list(*sequence, item, code, schema, path),
            (Shape::Map { value, .. }, Some("object")) => {
                self.check_map_type(code, schema, path);
                let write = code.write.and_then(|shape| inside(shape, "Map"));
                let code = Code { compare: inside(compare, "Map").unwrap(), write, is_atomic: false };
                let by_key = schema["properties"].as_object().into_iter().flat_map(|properties| properties.values());
                for values in by_key.chain([&schema["additionalProperties"]]) {
                    self.value(value, code, values, &format!("{path}[*]"));
                }
            }
            (Shape::AnyValue | Shape::AnyObject, Some("object")) => self.check_map_type(code, schema, path),
            (Shape::Item(id), Some("object" | "array")) => self.item(*id, code, schema, path),
            _ => {}
        }
    }

    fn list(&mut self, sequence: Sequence, item: &Type, code: Code<'a>, schema: &Value, path: &str) {
        let list_type = schema["x-kubernetes-list-type"].as_str().unwrap_or("atomic");
        let keys = schema["x-kubernetes-list-map-keys"].as_array().into_iter().flatten().map(|key| {
            let default = &schema["items"]["properties"][key.as_str().unwrap()]["default"];
            let default = if default.is_null() { String::new() } else { default.to_string().replace('"', "") };
            format!("({key},{default:?})")
        });
        let expected = format!("{list_type} {}", Vec::from_iter(keys).join(",")).trim().to_owned();
        let (compared, items) = list_parts(code.compare);
        let written = code.write.map(list_parts);
        // A Rust set has no order to compare, and an array cannot grow.
        if sequence != Sequence::Set {
            self.check(&compared, &expected, path);
        }
        if let Some((written, _)) = written.as_ref().filter(|_| !matches!(sequence, Sequence::Array(_))) {
            self.check(written, &expected, path);
        }
        *self.seen.entry(format!("{list_type} list")).or_default() += 1;
        let write = written.filter(|(list_type, _)| list_type != "set").and_then(|(_, items)| items);
        let code = Code { compare: items.unwrap(), write, is_atomic: false };
        self.value(item, code, &schema["items"], &format!("{path}[*]"));
    }

    fn item(&mut self, id: ItemId, code: Code<'a>, schema: &Value, path: &str) {
        let item = &self.declarations[id];
        let spelling = item.spellings.values().next().unwrap();
        let alias = &self.module.aliases[&format!("{}{}", spelling.path, spelling.arguments).replace(' ', "")];
        let compare = &self.module.impls[&format!("Compare<{alias}>for{}", code.compare)];
        let write = code.write.and_then(|shape| self.module.impls.get(&format!("Write<{alias}>for{shape}")));
        let is_described = schema["properties"].is_object() || schema["x-kubernetes-preserve-unknown-fields"].is_null();
        if !is_described
            || !spelling.transparent
            || item.wire_as.as_ref().is_some_and(|ty| !matches!(ty.shape, Shape::Described(_)))
        {
            return;
        }
        let is_atomic = code.is_atomic || write.is_some_and(|write| write.replaces_whole);
        if schema["type"] == "object" {
            self.check_map_type(Code { is_atomic, write: write.and(code.write), ..code }, schema, path);
        }
        let bodies: Vec<(&Fields, Option<&String>)> = match &item.body {
            Body::Struct(fields) => vec![(fields, None)],
            Body::Enum { tagging, variants } => Vec::from_iter(variants.iter().map(|variant| match tagging {
                Tagging::External if !variant.untagged => (&variant.fields, variant.wire.as_ref()),
                Tagging::Adjacent { content, .. } if !variant.untagged => (&variant.fields, Some(content)),
                _ => (&variant.fields, None),
            })),
        };
        let (mut compares, mut writes) = (compare.shapes.iter(), write.into_iter().flat_map(|write| &write.shapes));
        for (fields, property) in bodies {
            let parent = property.map_or(schema, |name| &schema["properties"][name]);
            for field in &fields.fields {
                let write = writes.next().map(String::as_str);
                let (schema, is_same_value) = match &field.wire {
                    Wire::Skipped => continue,
                    Wire::Envelope => (&Value::Null, false),
                    Wire::Named(name) if fields.style == Style::Named => (&parent["properties"][name], false),
                    // The entries of a map beside other fields are not in the schema.
                    _ if matches!(field.ty.on_wire(), Shape::Map { .. })
                        && parent["properties"].is_object()
                        && field.wire == Wire::Flattened =>
                    {
                        (&Value::Null, false)
                    }
                    Wire::Named(_) | Wire::Flattened => (parent, property.is_none()),
                };
                let code = Code { compare: compares.next().unwrap(), write, is_atomic: is_atomic && is_same_value };
                self.value(&field.ty, code, schema, &format!("{path}.{}", field.member));
            }
        }
    }

    fn check_map_type(&mut self, code: Code<'_>, schema: &Value, path: &str) {
        if code.write.is_some() {
            let expected = schema["x-kubernetes-map-type"].as_str().unwrap_or("granular");
            self.check(if code.is_atomic { "atomic" } else { "granular" }, expected, path);
            *self.seen.entry(format!("{expected} map")).or_default() += 1;
        }
    }

    fn check(&mut self, in_rust: &str, in_crd: &str, path: &str) {
        if in_rust != in_crd {
            self.faults.push(format!("{path} is `{in_rust}` in Rust, and `{in_crd}` in the CRD"));
        }
    }
}
