//! Resolves a call to its overloads.

use super::unify::instantiate;
use super::{Checker, advice};
use crate::cel::library::{self, Overload};
use crate::cel::problem::{Problem, Span};
use crate::cel::syntax::Call;
use crate::cel::types::{Type, listed};
use crate::finding_names::CEL_TYPE;

/// Methods of the authorizer. A CRD's rule has none, but calling them on a `dyn` compiles.
const AUTHORIZER: &str = "allowed check error errored fieldSelector group labelSelector name namespace path reason \
                          resource serviceAccount subresource";

impl Checker<'_> {
    pub(super) fn call(&mut self, call: &mut Call, span: &Span) -> Type {
        // `sets.contains(a, b)` reads like a method of `sets`.
        if call.is_method
            && let Some(name) = call.args[0].dotted_name().map(|prefix| format!("{prefix}.{}", call.name))
            && !library::overloads(&name).is_empty()
        {
            (call.name, call.is_method) = (name, false);
            call.args.remove(0);
        }
        let (receiver, rest) = call.args.split_at_mut(call.is_method.into());
        for arg in rest.iter_mut().chain(receiver) {
            self.check(arg);
        }
        self.choose_overloads(call, span)
    }

    fn choose_overloads(&mut self, call: &mut Call, span: &Span) -> Type {
        let args: Vec<Type> = call.args.iter().map(|arg| arg.ty.clone()).collect();
        let mut result = None;
        for overload in library::overloads(&call.name) {
            if overload.since <= self.library
                && overload.removed.is_none_or(|release| args != overload.parameters || !self.server.has(release))
                && let Some(ty) = self.apply(overload, call.is_method, &args)
            {
                call.overloads.push(overload);
                result = Some(if result.is_none_or(|earlier| earlier == ty) { ty } else { Type::Dyn });
            }
        }
        match result {
            _ if args.contains(&Type::Error) => Type::Error,
            Some(result) => result,
            None => {
                let problem = self.no_overload(call, &args, span);
                self.report(problem)
            }
        }
    }

    /// Returns the type of the result, if the arguments fit.
    fn apply(&mut self, overload: &Overload, is_method: bool, args: &[Type]) -> Option<Type> {
        if overload.is_method != is_method || overload.parameters.len() != args.len() {
            return None;
        }
        let unknowns = [self.unifier.unknown(), self.unifier.unknown()];
        let parameters: Vec<Type> = overload.parameters.iter().map(|ty| instantiate(ty, &unknowns)).collect();
        self.unifier.fit(args, &parameters).then(|| self.unifier.resolve(&instantiate(&overload.result, &unknowns)))
    }

    fn no_overload(&mut self, call: &Call, args: &[Type], span: &Span) -> Problem {
        let name = &call.name;
        let overloads = library::overloads(name);
        if let Some(newer) = overloads.iter().find(|overload| self.apply(overload, call.is_method, args).is_some())
            && let Err(problem) =
                Problem::unless_available(&format!("`{}`", newer.signature), newer.since, self.library, span)
        {
            return problem;
        }
        if call.is_method && args[0].is_open() && AUTHORIZER.split(' ').any(|known| known == name) {
            return Problem::not_modelled(span, "the authorizer's methods");
        }
        if overloads.is_empty() {
            return advice::unknown_function(name, span, self.budget);
        }
        let args: Vec<Type> = args.iter().map(|arg| self.unifier.settle(arg)).collect();
        let message = match args.as_slice() {
            [receiver, rest @ ..] if call.is_method => format!("{receiver} has no method `{name}({})`", listed(rest)),
            _ => format!("`{name}` does not take ({})", listed(&args)),
        };
        Problem::new(CEL_TYPE, span, message).help(self.call_advice(call, &args))
    }
}
