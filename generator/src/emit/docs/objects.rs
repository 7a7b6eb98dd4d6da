//! The named objects of a page, each with one table of its fields.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde::Serialize;

use super::headings::{Heading, Headings};
use super::words::{self, Fact};
use super::{constraints, unions};
use crate::emit::markdown::{self, BREAK, code};
use crate::model::terraform_names;
use crate::model::{Api, GatedRule, Kind, Object, ObjectId, Property, Shape, Type};

pub struct Objects<'a> {
    api: &'a Api,
    entries: IndexMap<ObjectId, Entry<'a>>,
    /// The objects whose fields are Terraform attributes.
    in_terraform: HashSet<ObjectId>,
    /// The docs of the kinds. In kube-rs they are those of their specs too, and are not said again.
    kind_docs: HashSet<String>,
}

struct Entry<'a> {
    heading: Heading,
    /// Links to the tables that have it, each with the field's name.
    uses: Vec<String>,
    /// Those that hold at every use, so that they are said once, of the object.
    rules: Option<Vec<&'a GatedRule>>,
}

#[derive(Serialize)]
pub struct ObjectSection {
    heading: String,
    pub is_core: bool,
    docs: String,
    uses: String,
    table: Table,
}

#[derive(Default, Serialize)]
pub struct Table {
    rows: Vec<Row>,
    /// What is demanded of the fields together.
    rules: Vec<String>,
}

#[derive(Serialize)]
struct Row {
    field: String,
    ty: String,
    description: String,
}

impl<'a> Objects<'a> {
    /// `kinds` are the versions on the page, each with its heading.
    pub fn new(api: &'a Api, kinds: &[(&Kind, &Heading)], has_terraform: bool, headings: &mut Headings) -> Self {
        let roots: Vec<_> = kinds.iter().filter_map(|&(kind, heading)| Some((kind.root.object()?, heading))).collect();
        let fields = roots.iter().flat_map(|(root, _)| &api[*root].properties);
        let mut entries = with_headings(api, api.reachable(fields.filter_map(|it| it.ty.object())), headings);

        let owners = roots.into_iter().chain(entries.iter().map(|(id, entry)| (*id, &entry.heading)));
        let owners: Vec<_> = owners.map(|(id, heading)| (id, heading.link())).collect();
        for (owner, link) in owners {
            for property in &api[owner].properties {
                if let Some(id) = property.ty.object() {
                    entries[&id].note_use(&link, property);
                }
            }
        }

        let kinds = || kinds.iter().map(|(kind, _)| kind);
        let resources = kinds().filter(|kind| has_terraform && terraform_names::has_resource(&kind.resource));
        let in_terraform = attribute_holders(api, resources.filter_map(|kind| kind.root.object()).collect());
        Self { api, entries, in_terraform, kind_docs: kinds().map(|kind| kind.resource.docs.clone()).collect() }
    }

    pub fn sections(&self) -> impl Iterator<Item = ObjectSection> {
        self.entries.iter().map(|(id, entry)| {
            let Object { core, docs, .. } = &self.api[*id];
            ObjectSection {
                heading: entry.heading.text.clone(),
                is_core: core.is_some(),
                docs: if self.kind_docs.contains(docs) { String::new() } else { markdown::blocks(docs) },
                uses: entry.uses.join(", "),
                table: self.table(*id, entry.rules.iter().flatten().copied()),
            }
        })
    }

    pub fn root_table(&self, kind: &Kind) -> Table {
        let rules = &kind.root.constraints.rules;
        let mut table = kind.root.object().map(|id| self.table(id, rules.iter())).unwrap_or_default();
        table.rules.extend(kind.metadata.iter().flat_map(constraints::metadata));
        if kind.root.constraints.preserve_unknown_fields || kind.root.object().is_none() {
            table.rules.push(constraints::KEEPS_UNKNOWN.to_owned());
        }
        table
    }

    fn table<'r>(&self, id: ObjectId, rules: impl Iterator<Item = &'r GatedRule>) -> Table {
        let object = &self.api[id];
        let rows = object.properties.iter().map(|property| self.row(property, self.in_terraform.contains(&id)));
        let unions = object.unions.iter().flat_map(|union| unions::sentences(&union.demand));
        let rules = rules.map(|rule| markdown::paragraph(&constraints::rule(rule)));
        Table { rows: rows.collect(), rules: unions.chain(rules).collect() }
    }

    fn row(&self, property: &Property, in_terraform: bool) -> Row {
        let ty = &property.ty;
        let mut lines = vec![self.docs(property)];
        lines.extend(words::stated([
            words::gate(property.gate.as_ref()),
            Fact("Default", property.default.as_ref().map(words::literal).unwrap_or_default()),
        ]));
        let said_of_object = ty.object().and_then(|id| self.entries[&id].rules.as_deref()).unwrap_or_default();
        lines.extend(constraints::lines(ty, said_of_object));
        lines.extend(words::stated(in_terraform.then(|| Fact("Terraform", attribute(property)))));
        lines.retain(|line| !line.is_empty());

        // The server fills in a default before it looks for required fields.
        let need = if property.required && property.default.is_none() { "**required**" } else { "optional" };
        Row {
            field: format!("{}{BREAK}{need}", code(&property.name)),
            ty: self.type_name(ty),
            description: lines.join(BREAK),
        }
    }

    /// The field's own docs, or else those of its type. An object's are in full in its section.
    fn docs(&self, property: &Property) -> String {
        let (ty, title) = (&property.ty, property.ty.constraints.title.as_deref().unwrap_or_default());
        let own = [&property.docs, &ty.docs, &ty.innermost().docs].into_iter().find(|docs| !docs.is_empty());
        let of_object = ty.object().map_or("", |id| &self.api[id].docs);
        match own.filter(|own| *own != of_object) {
            Some(docs) => markdown::line(docs),
            None if title.is_empty() => markdown::summary(of_object),
            None => markdown::text(title),
        }
    }

    fn type_name(&self, ty: &Type) -> String {
        match &ty.shape {
            Shape::Scalar(scalar) => words::scalar(*scalar, &ty.constraints).to_owned(),
            Shape::Enum(_) => "string".to_owned(),
            Shape::List(item) => format!("list of {}", self.type_name(item)),
            Shape::Map(value) => format!("map of {}", self.type_name(value)),
            Shape::Object(id) => self.entries[id].heading.link(),
            Shape::AnyValue => "any value".to_owned(),
            Shape::AnyObject => "any object".to_owned(),
        }
    }
}

impl<'a> Entry<'a> {
    fn note_use(&mut self, owner: &str, property: &'a Property) {
        self.uses.push(format!("{} in {owner}", code(&property.name)));
        let here = &property.ty.innermost().constraints.rules;
        let rules = self.rules.get_or_insert_with(|| here.iter().collect());
        rules.retain(|rule| here.iter().any(|other| other.rule.rule == rule.rule.rule));
    }
}

/// Where objects share a name, each of them is qualified, and not just the later ones.
fn with_headings<'a>(api: &Api, ids: Vec<ObjectId>, headings: &mut Headings) -> IndexMap<ObjectId, Entry<'a>> {
    let mut namesakes = HashMap::<&str, usize>::new();
    ids.iter().for_each(|id| *namesakes.entry(&api[*id].name).or_default() += 1);
    let entry = |id: ObjectId| {
        let Object { name, qualifiers, .. } = &api[id];
        let heading = match qualifiers.split_first() {
            Some((first, rest)) if namesakes[name.as_str()] > 1 => {
                headings.claim(&format!("{name} ({})", as_written(first)), rest)
            }
            _ => headings.claim(name, qualifiers),
        };
        (id, Entry { heading, uses: Vec::new(), rules: None })
    };
    ids.into_iter().map(entry).collect()
}

/// A qualifier is in PascalCase, but readers know a version as `v1alpha1`.
fn as_written(qualifier: &str) -> String {
    let is_version = qualifier.strip_prefix('V').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if is_version { qualifier.to_lowercase() } else { qualifier.to_owned() }
}

fn attribute(property: &Property) -> String {
    let options = &property.terraform;
    let notes =
        [(options.json, ", as a JSON string"), (options.sensitive, ", sensitive"), (options.computed, ", computed")];
    let notes: String = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
    terraform_names::attribute_name(property).map_or("not available".to_owned(), |name| code(&name) + &notes)
}

/// What is only below skipped and JSON attributes has no attributes of its own.
fn attribute_holders(api: &Api, mut pending: Vec<ObjectId>) -> HashSet<ObjectId> {
    let mut holders = HashSet::new();
    while let Some(id) = pending.pop() {
        if holders.insert(id) {
            let typed =
                api[id].properties.iter().filter(|property| !property.terraform.skip && !property.terraform.json);
            pending.extend(typed.filter_map(|property| property.ty.object()));
        }
    }
    holders
}
