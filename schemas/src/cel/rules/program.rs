//! Compiled rules, in a tree that has only the branches of the schema that lead to one.

use std::sync::OnceLock;

use crate::cel::checker::{Scope, compile};
use crate::cel::field_path;
use crate::cel::problem::Problem;
use crate::cel::rule_fields::given;
use crate::cel::shape::Shape;
use crate::cel::syntax::Expr;
use crate::cel::types::Type;
use crate::{Release, Rule, Schema};

pub(super) struct Node {
    programs: OnceLock<Vec<Result<Program, Problem>>>,
    pub properties: Vec<(String, Node)>,
    /// A list's items or a map's values.
    pub elements: Option<Box<Node>>,
}

pub(super) struct Program {
    pub test: Expr,
    pub is_transition: bool,
    pub message: Option<Expr>,
    pub field_path: Option<String>,
}

impl Node {
    pub fn new(schema: &Schema) -> Self {
        let properties = schema.properties.iter().filter(|(_, property)| property.has_rules());
        let elements = schema.items.as_deref().or(schema.map_values()).filter(|elements| elements.has_rules());
        Self {
            programs: OnceLock::new(),
            properties: properties.map(|(name, property)| (name.clone(), Self::new(property))).collect(),
            elements: elements.map(|elements| Box::new(Self::new(elements))),
        }
    }

    /// One for each rule of `schema`, typed by `shape`.
    pub fn programs(&self, schema: &Schema, shape: Shape<'_>, release: Release) -> &[Result<Program, Problem>] {
        // A rule that is already stored has the library of the release itself, not that of the one before.
        let release = Release(release.0.saturating_add(1));
        self.programs
            .get_or_init(|| schema.rules.iter().map(|rule| Program::new(rule, schema, shape, release)).collect())
    }
}

impl Program {
    fn new(rule: &Rule, schema: &Schema, shape: Shape<'_>, release: Release) -> Result<Self, Problem> {
        let scope = Scope { shape, optional_old_self: rule.optional_old_self == Some(true), release };
        let test = compile(&rule.rule, scope, &Type::Bool).map_err(|mut problems| problems.remove(0))?.expr;
        Ok(Self {
            is_transition: test.uses_old_self(),
            test,
            message: given(&rule.message_expression)
                .and_then(|source| Some(compile(source, scope, &Type::String).ok()?.expr)),
            field_path: given(&rule.field_path).and_then(|path| field_path::resolve(path, schema).ok()),
        })
    }
}
