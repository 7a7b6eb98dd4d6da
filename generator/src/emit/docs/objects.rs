//! The named objects of a page, each with one table of its fields.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde::Serialize;

use super::headings::{Heading, Headings};
use crate::emit::text::markdown::{self, BREAK, code};
use crate::emit::text::words::{self, Fact};
use crate::emit::text::{constraints, unions};
use crate::model::{Api, GatedRule, Kind, Object, ObjectId, Property, Shape, TerraformOptions, Type, terraform_names};

pub struct Objects<'a> {
    api: &'a Api,
    objects: IndexMap<ObjectId, DocumentedObject<'a>>,
    /// The objects whose fields are Terraform attributes.
    in_terraform: HashSet<ObjectId>,
    /// The descriptions of the kinds. In kube-rs a kind shares its description with its spec, which does not repeat it.
    kind_docs: HashSet<String>,
}

struct DocumentedObject<'a> {
    heading: Heading,
    /// The fields of this type, each as its name and a link to its table.
    uses: Vec<String>,
    /// The rules that apply at every use. They are listed once, under the object's table.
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
    /// The unions and rules that constrain several fields together.
    rules: Vec<String>,
}

#[derive(Serialize)]
struct Row {
    field: String,
    ty: String,
    description: String,
}

impl<'a> Objects<'a> {
    /// Collects the objects below `kinds`, which are the versions on the page, each with its heading.
    pub fn new(api: &'a Api, kinds: &[(&Kind, &Heading)], has_terraform: bool, headings: &mut Headings) -> Self {
        let roots: Vec<_> = kinds.iter().filter_map(|&(kind, heading)| Some((kind.root.object()?, heading))).collect();
        let fields = roots.iter().flat_map(|(root, _)| &api[*root].properties);
        let mut objects = with_headings(api, api.reachable(fields.filter_map(|field| field.ty.object())), headings);

        let owners = roots.into_iter().chain(objects.iter().map(|(id, object)| (*id, &object.heading)));
        let owners: Vec<_> = owners.map(|(id, heading)| (id, heading.link())).collect();
        for (owner, link) in owners {
            for property in &api[owner].properties {
                if let Some(id) = property.ty.object() {
                    objects[&id].record_use(&link, property);
                }
            }
        }

        let kinds = || kinds.iter().map(|(kind, _)| kind);
        let resources = kinds().filter(|kind| has_terraform && terraform_names::has_resource(&kind.resource));
        let in_terraform = objects_with_attributes(api, resources.filter_map(|kind| kind.root.object()).collect());
        Self { api, objects, in_terraform, kind_docs: kinds().map(|kind| kind.resource.docs.clone()).collect() }
    }

    pub fn sections(&self) -> impl Iterator<Item = ObjectSection> {
        self.objects.iter().map(|(id, object)| {
            let Object { core, docs, .. } = &self.api[*id];
            ObjectSection {
                heading: object.heading.text.clone(),
                is_core: core.is_some(),
                docs: if self.kind_docs.contains(docs) { String::new() } else { markdown::blocks(docs) },
                uses: object.uses.join(", "),
                table: self.table(*id, object.rules.iter().flatten().copied()),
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
        lines.extend(words::fact_lines([
            words::gate(property.gate.as_ref()),
            Fact("Default", property.default.as_ref().map(words::literal).unwrap_or_default()),
        ]));
        let object_rules = ty.object().and_then(|id| self.objects[&id].rules.as_deref()).unwrap_or_default();
        lines.extend(constraints::lines(ty, object_rules));
        if in_terraform {
            lines.extend(words::fact_lines([Fact("Terraform", terraform_attribute(property))]));
        }
        lines.retain(|line| !line.is_empty());

        // The server fills in a default before it looks for required fields.
        let presence = if property.required && property.default.is_none() { "**required**" } else { "optional" };
        Row {
            field: format!("{}{BREAK}{presence}", code(&property.name)),
            ty: self.type_name(ty),
            description: lines.join(BREAK),
        }
    }

    /// Returns the field's description, or else its type's. An object's is summarized, as its section has it in full.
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
            Shape::Object(id) => self.objects[id].heading.link(),
            Shape::AnyValue => "any value".to_owned(),
            Shape::AnyObject => "any object".to_owned(),
        }
    }
}

impl<'a> DocumentedObject<'a> {
    fn record_use(&mut self, owner: &str, property: &'a Property) {
        self.uses.push(format!("{} in {owner}", code(&property.name)));
        let rules_at_use = &property.ty.innermost().constraints.rules;
        let rules = self.rules.get_or_insert_with(|| rules_at_use.iter().collect());
        rules.retain(|rule| rules_at_use.iter().any(|other| other.rule.rule == rule.rule.rule));
    }
}

/// Gives each object a heading. If several objects share a name, all of them are qualified, even the first.
fn with_headings<'a>(
    api: &Api,
    ids: Vec<ObjectId>,
    headings: &mut Headings,
) -> IndexMap<ObjectId, DocumentedObject<'a>> {
    let mut name_counts = HashMap::<&str, usize>::new();
    for id in &ids {
        *name_counts.entry(&api[*id].name).or_default() += 1;
    }
    let documented = |id: ObjectId| {
        let Object { name, qualifiers, .. } = &api[id];
        let heading = match qualifiers.split_first() {
            Some((first, rest)) if name_counts[name.as_str()] > 1 => {
                headings.claim(&format!("{name} ({})", display_qualifier(first)), rest)
            }
            _ => headings.claim(name, qualifiers),
        };
        (id, DocumentedObject { heading, uses: Vec::new(), rules: None })
    };
    ids.into_iter().map(documented).collect()
}

/// Lower-cases a qualifier that is an API version: qualifiers are in PascalCase, but readers expect `v1alpha1`.
fn display_qualifier(qualifier: &str) -> String {
    let is_version = qualifier.strip_prefix('V').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if is_version { qualifier.to_lowercase() } else { qualifier.to_owned() }
}

/// Describes the Terraform attribute of a property.
fn terraform_attribute(property: &Property) -> String {
    // `attribute_name` applies `name` and `skip`.
    let TerraformOptions { json, sensitive, computed, name: _, skip: _, origin: _ } = property.terraform;
    let notes = [(json, ", as a JSON string"), (sensitive, ", sensitive"), (computed, ", computed")];
    let notes: String = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
    terraform_names::attribute_name(property).map_or("not available".to_owned(), |name| code(&name) + &notes)
}

/// Finds the objects whose fields are Terraform attributes. The walk stops at skipped and JSON fields.
fn objects_with_attributes(api: &Api, mut pending: Vec<ObjectId>) -> HashSet<ObjectId> {
    let mut found = HashSet::new();
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            let typed =
                api[id].properties.iter().filter(|property| !property.terraform.skip && !property.terraform.json);
            pending.extend(typed.filter_map(|property| property.ty.object()));
        }
    }
    found
}
