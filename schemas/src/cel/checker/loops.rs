//! Type-checks the macros that bind variables.

use super::Checker;
use crate::cel::library;
use crate::cel::problem::Problem;
use crate::cel::syntax::{Expr, Loop, Yield};
use crate::cel::types::{Generic, Type};
use crate::finding_names::CEL_TYPE;

impl Checker<'_> {
    pub(super) fn each(&mut self, each: &mut Loop) -> Type {
        self.check(&mut each.range);
        let bound = self.variable_types(each);
        let outer = self.variables.len();
        self.variables.extend(each.variables.iter().cloned().zip(bound.iter().cloned()));
        if let Some(filter) = &mut each.filter {
            self.condition(filter);
        }
        self.check(&mut each.body);
        self.variables.truncate(outer);
        let result = self.result(each, &bound[0]);
        self.unifier.resolve(&result)
    }

    fn variable_types(&mut self, each: &Loop) -> Vec<Type> {
        if matches!(each.yields, Yield::Optional | Yield::FlatOptional) {
            let inside = self.unifier.unknown();
            self.expect(&each.range, &Type::optional(inside.clone()));
            return vec![self.unifier.resolve(&inside)];
        }
        match self.unifier.resolve(&each.range.ty) {
            Type::Generic(Generic::List, item) if each.variables.len() == 2 => vec![Type::Int, item[0].clone()],
            Type::Generic(Generic::List | Generic::Map, parameters) => parameters.to_vec(),
            open if open.is_open() => vec![self.assume_dyn(&open); 2],
            other => {
                let help = other.is(Generic::Optional).then_some("give it a value first, as in `.orValue([])`");
                let message = format!("expected a list or a map, found {}", self.unifier.settle(&other));
                vec![self.report(Problem::new(CEL_TYPE, &each.range.span, message).help(help)); 2]
            }
        }
    }

    fn result(&mut self, each: &Loop, first_variable: &Type) -> Type {
        let body = each.body.ty.clone();
        let mut expect_type = |expr: &Expr, wanted: fn(Type, Type) -> Type| {
            let wanted = wanted(self.unifier.unknown(), self.unifier.unknown());
            self.expect(expr, &wanted);
            wanted
        };
        match each.yields {
            Yield::All | Yield::Exists | Yield::ExistsOne => expect_type(&each.body, |_, _| Type::Bool),
            Yield::List => Type::list(body),
            Yield::MapValues => Type::map(first_variable.clone(), body),
            Yield::MapEntries => expect_type(&each.body, Type::map),
            Yield::Optional => Type::optional(body),
            Yield::FlatOptional => {
                expect_type(&each.body, |inside, _| Type::optional(inside));
                body
            }
            Yield::Sorted => {
                let list = expect_type(&each.range, |item, _| Type::list(item));
                let keys = [Type::list(body)];
                if !library::overloads("sort").iter().any(|sort| self.unifier.fit(&keys, &sort.parameters)) {
                    let message = format!("values of type {} have no order", self.unifier.settle(&each.body.ty));
                    self.report(Problem::new(CEL_TYPE, &each.body.span, message));
                }
                list
            }
        }
    }
}
