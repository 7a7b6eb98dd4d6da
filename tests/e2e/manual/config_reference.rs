//! Renders the reference of `crdsmith.toml` from its JSON Schema.

use std::fmt::Write;

use serde_json::Value;

const INTRODUCTION: &str = "\
<!-- Generated from the doc comments in generator/src/config. See docs/contributing/testing.md. Do not edit. -->

# Configuration

This page lists every key of `crdsmith.toml`. Paths of files and folders are relative to that file.
[Commands and settings](commands.md) says where the file goes, and how to write
[field paths and kinds](commands.md#field-paths-and-kind-selectors).

## Top-level keys

Write these above the first `[table]` header, or TOML puts them into that table.
";

/// A description may end in a sentence that starts with one of these, for a default that the schema cannot state.
const DEFAULT_SENTENCES: [&str; 2] = ["The default is ", "It defaults to "];

pub fn render(root: &Value) -> String {
    let mut reference = Reference { root, page: INTRODUCTION.to_owned() };
    reference.write_keys("", root);
    reference.page
}

struct Reference<'a> {
    root: &'a Value,
    page: String,
}

/// A key whose value is a TOML table with keys of its own, or an array of such tables.
struct Section<'a> {
    path: String,
    header: String,
    schema: &'a Value,
}

impl<'a> Reference<'a> {
    /// Writes a row for each key of a table, and then a section for each table inside it.
    fn write_keys(&mut self, prefix: &str, table: &'a Value) {
        self.page += "\n| Key | Type | Default | Description |\n|---|---|---|---|\n";
        let mut sections = Vec::new();
        for (key, property) in table["properties"].as_object().unwrap() {
            let section = self.section(format!("{prefix}{key}"), property);
            let (description, stated_default) = self.describe(property);
            let is_required = table["required"].as_array().is_some_and(|keys| keys.contains(&key.as_str().into()));
            let default = match (is_required, stated_default) {
                (true, _) => "required".to_owned(),
                (false, Some(default)) => default,
                (false, None) => default_of(property),
            };
            let type_name = match &section {
                Some(Section { path, header, .. }) => format!("[`{header}`](#{})", path.replace('.', "")),
                None => self.type_name(property),
            };
            let cells = [format!("`{key}`"), type_name, default, description];
            writeln!(self.page, "| {} |", cells.map(|cell| escape(&cell)).join(" | ")).unwrap();
            sections.extend(section);
        }
        for Section { path, header, schema } in sections {
            writeln!(self.page, "\n## `{header}`\n\n{}", escape(&description_of(schema))).unwrap();
            self.write_keys(&format!("{path}."), schema);
        }
    }

    fn section(&self, path: String, property: &'a Value) -> Option<Section<'a>> {
        let (header, schema) = match property.get("items") {
            Some(items) => (format!("[[{path}]]"), self.resolve(items)),
            None => (format!("[{path}]"), self.resolve(property)),
        };
        schema.get("properties").is_some().then_some(Section { path, header, schema })
    }

    /// Follows a `$ref`, including that of an `Option`, which is an `anyOf` with null.
    fn resolve(&self, schema: &'a Value) -> &'a Value {
        match (schema["$ref"].as_str(), schema["anyOf"].as_array().map(Vec::as_slice)) {
            (Some(reference), _) => self.root.pointer(reference.trim_start_matches('#')).unwrap(),
            (None, Some([inner, null])) if null["type"] == "null" => self.resolve(inner),
            _ => schema,
        }
    }

    /// Returns a key's description with the meanings of its values, and the default if the description states one.
    fn describe(&self, property: &'a Value) -> (String, Option<String>) {
        let resolved = self.resolve(property);
        let mut description = description_of(if property.get("description").is_some() { property } else { resolved });
        let split = DEFAULT_SENTENCES.iter().find_map(|start| description.split_once(start));
        let default = split.map(|(_, default)| default.trim_end_matches('.').to_owned());
        description.truncate(split.map_or(description.len(), |(before, _)| before.trim_end().len()));
        for variant in resolved["oneOf"].as_array().into_iter().flatten() {
            write!(description, " `{}`: {}", variant["const"], description_of(variant)).unwrap();
        }
        (description.trim_start().to_owned(), default)
    }

    fn type_name(&self, schema: &'a Value) -> String {
        let schema = self.resolve(schema);
        if let Some(values) = schema.get("enum").or(schema.get("oneOf")).and_then(Value::as_array) {
            let values = values.iter().map(|value| format!("`{}`", value.get("const").unwrap_or(value)));
            return values.collect::<Vec<_>>().join(" or ");
        }
        // An `Option` has its own type first, and then null, which TOML lacks.
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("array") => format!("array of {}", self.type_name(&schema["items"])),
            Some("object") => format!("table of {}", self.type_name(&schema["additionalProperties"])),
            Some(scalar) => scalar.to_owned(),
            None if schema.get("anyOf").is_some() => panic!("the reference cannot describe the type {schema}"),
            None => "any value".to_owned(),
        }
    }
}

fn description_of(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

fn default_of(property: &Value) -> String {
    match &property["default"] {
        Value::Null if property["type"] == "array" => "`[]`".to_owned(),
        Value::Null => "unset".to_owned(),
        default => format!("`{default}`"),
    }
}

/// Escapes what Markdown would take for the end of a cell or, outside code, for an HTML tag.
fn escape(text: &str) -> String {
    let spans = text.split('`').enumerate();
    let spans = spans.map(|(index, span)| if index % 2 == 0 { span.replace('<', "\\<") } else { span.to_owned() });
    spans.collect::<Vec<_>>().join("`").replace('|', "\\|")
}

#[test]
fn a_key_shows_its_type_default_and_description() {
    let schema = serde_json::json!({
        "properties": {
            "out": {"type": ["string", "null"], "default": null, "description": "A <b> | c. The default is `<d>`."},
            "rules": {"type": "array", "items": {"$ref": "#/$defs/Rule"}, "description": "Rules."},
        },
        "$defs": {"Rule": {
            "description": "One rule.",
            "properties": {"on": {"type": "boolean", "default": false}, "op": {"enum": ["add", "move"]}},
            "required": ["op"],
        }},
    });
    let page = render(&schema);
    for expected in [
        r"| `out` | string | `<d>` | A \<b> \| c. |",
        "| `rules` | [`[[rules]]`](#rules) | `[]` | Rules. |",
        "## `[[rules]]`\n\nOne rule.\n",
        "| `on` | boolean | `false` |",
        r#"| `op` | `"add"` or `"move"` | required |"#,
    ] {
        assert!(page.contains(expected), "{expected}\n{page}");
    }
}
