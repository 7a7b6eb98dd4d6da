//! Compiled rules, in a tree that has only the branches of the schema that lead to one.

use std::sync::OnceLock;

use crate::budget::Budget;
use crate::cel::checker::{Environment, compile};
use crate::cel::field_path;
use crate::cel::problem::Problem;
use crate::cel::rule_fields::given;
use crate::cel::shape::{Form, Shape};
use crate::cel::syntax::Expr;
use crate::cel::types::Type;
use crate::release::Server;
use crate::release::changes::OPTIONAL_OLD_SELF;
use crate::{ListType, Rule, Schema};

pub(crate) struct RuleTree {
    programs: OnceLock<Vec<Result<Program, Problem>>>,
    /// The rules can see a set whose items are not the same as JSON and as CEL.
    pub(super) has_typed_set: bool,
    pub(super) properties: Vec<(String, RuleTree)>,
    /// A list's items or a map's values.
    pub(super) elements: Option<Box<RuleTree>>,
}

pub(super) struct Program {
    pub test: Expr,
    pub is_transition: bool,
    pub optional_old_self: bool,
    pub message: Option<Expr>,
    pub field_path: Option<String>,
}

impl RuleTree {
    /// Returns `None` if there is no rule on `schema` or below it.
    pub fn new(schema: &Schema) -> Option<Self> {
        let properties: Vec<_> = schema
            .properties
            .iter()
            .filter_map(|(name, field)| Self::new(field).map(|tree| (name.clone(), tree)))
            .collect();
        let elements = Shape::new(schema, false).elements().and_then(|elements| Self::new(elements.schema));
        let has_rules = !schema.rules.is_empty() || !properties.is_empty() || elements.is_some();
        let has_typed_set = !schema.rules.is_empty() && has_typed_set(schema);
        has_rules.then(|| Self {
            programs: OnceLock::new(),
            has_typed_set,
            properties,
            elements: elements.map(Box::new),
        })
    }

    /// Returns a program for each rule of `schema`, typed by `shape`.
    pub(super) fn programs(
        &self,
        schema: &Schema,
        shape: Shape<'_>,
        server: &Server,
        budget: &Budget,
    ) -> &[Result<Program, Problem>] {
        if let Some(programs) = self.programs.get() {
            return programs;
        }
        let programs = schema.rules.iter().map(|rule| Program::new(rule, schema, shape, server, budget)).collect();
        // Programs that were compiled after the budget ran out must not be kept for the next object.
        if budget.is_spent() { &[] } else { self.programs.get_or_init(|| programs) }
    }
}

fn has_typed_set(schema: &Schema) -> bool {
    let is_typed =
        |items: Shape<'_>| !matches!(items.form(), Form::Bool | Form::Int | Form::String | Form::IntOrString);
    (schema.list_type == Some(ListType::Set) && Shape::new(schema, false).elements().is_some_and(is_typed))
        || schema.children_with_steps().any(|(_, child)| has_typed_set(child))
}

impl Program {
    fn new(rule: &Rule, schema: &Schema, shape: Shape<'_>, server: &Server, budget: &Budget) -> Result<Self, Problem> {
        let optional_old_self = rule.optional_old_self == Some(true) && server.release >= OPTIONAL_OLD_SELF;
        let environment = Environment { shape, optional_old_self, is_stored: true, server, budget };
        let test = compile(&rule.rule, environment, &Type::Bool).map_err(|mut problems| problems.remove(0))?;
        Ok(Self {
            is_transition: test.uses_old_self(),
            optional_old_self,
            test,
            message: given(&rule.message_expression)
                .and_then(|source| compile(source, environment, &Type::String).ok()),
            field_path: given(&rule.field_path).and_then(|path| field_path::resolve(path, schema, budget).ok()),
        })
    }
}
