//! Objects, their properties, and the unions over those.

use crdsmith_schemas::Origin;
use serde_json::Value;

use super::{Gate, Type};

/// A named object type. A type that is used twice is one `Object`, so Go code and docs describe it once.
#[derive(Clone, Debug, Default)]
pub struct Object {
    /// PascalCase, such as `Affinity`. Two objects can share a name.
    pub name: String,
    /// PascalCase words that tell it from a namesake, the most telling first: its modules, or the place of its use.
    pub qualifiers: Vec<String>,
    /// The Kubernetes type that this is, or is a narrowed copy of, such as `io.k8s.api.core.v1.Affinity`.
    pub core: Option<String>,
    /// Markdown.
    pub docs: String,
    pub properties: Vec<Property>,
    pub unions: Vec<Union>,
    pub origin: Origin,
}

impl Object {
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name)
    }
}

#[derive(Clone, Debug)]
pub struct Property {
    /// The wire name.
    pub name: String,
    /// Markdown: what is said of this use, without the docs of the type.
    pub docs: String,
    pub ty: Type,
    pub required: bool,
    /// As it stands in the CRD: its children's defaults are not filled in.
    pub default: Option<Value>,
    pub gate: Option<Gate>,
    pub terraform: TerraformOptions,
    pub origin: Origin,
}

impl Property {
    /// An optional property with no docs, written where its type was.
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self {
            name: name.into(),
            docs: String::new(),
            origin: ty.origin,
            ty,
            required: false,
            default: None,
            gate: None,
            terraform: TerraformOptions::default(),
        }
    }

    /// Whether the server keeps a null here. The null of an optional enum is dropped where that means the same.
    pub fn is_nullable(&self) -> bool {
        let Type { optional, constraints, .. } = &self.ty;
        let must_keep = self.required || self.default.is_some() || constraints.keeps_null;
        constraints.nullable.unwrap_or(*optional && (must_keep || !self.ty.lists_its_values()))
    }
}

/// The `terraform(..)` marker.
#[derive(Clone, Debug, Default)]
pub struct TerraformOptions {
    pub name: Option<String>,
    pub sensitive: bool,
    pub computed: bool,
    pub json: bool,
    pub skip: bool,
    pub origin: Origin,
}

impl TerraformOptions {
    pub fn is_set(&self) -> bool {
        self.name.is_some() || self.sensitive || self.computed || self.json || self.skip
    }
}

/// A demand on which properties of an object are set. Null counts as unset.
#[derive(Clone, Debug)]
pub struct Union {
    pub demand: Demand,
    /// A rule or junctor among the constraints already says this, so lowering adds nothing.
    pub stated: bool,
    /// The decoder looks at keys, so a null is not as good as an absent member: as in an externally tagged enum.
    pub strict: bool,
    pub origin: Origin,
}

impl Union {
    pub fn new(demand: Demand, origin: Origin) -> Self {
        Self { demand, stated: false, strict: false, origin }
    }
}

/// Properties go by their wire names.
#[derive(Clone, Debug)]
pub enum Demand {
    /// So many of the members are set.
    Count { count: Count, members: Vec<String> },
    /// The case whose `tag` is the value of the tag property holds.
    Tagged { tag: String, cases: Vec<Case> },
    /// Some case holds.
    Untagged { cases: Vec<Case> },
}

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Count {
    ExactlyOne,
    AtMostOne,
    AtLeastOne,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// `None` stands for an unset tag, and in an untagged union.
    pub tag: Option<String>,
    /// It is also the case of every tag that has none of its own.
    pub otherwise: bool,
    pub required: Vec<String>,
    pub forbidden: Vec<String>,
    /// Unions that hold in this case only.
    pub unions: Vec<Union>,
    /// What holds inside properties that are set, where the cases share an object that they fill differently.
    pub inside: Vec<(String, Case)>,
    pub gate: Option<Gate>,
}

impl Case {
    pub fn demands_nothing(&self) -> bool {
        self.required.is_empty()
            && self.forbidden.is_empty()
            && self.unions.is_empty()
            && self.inside.iter().all(|(_, case)| case.demands_nothing())
    }
}
