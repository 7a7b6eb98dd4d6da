//! Infers what follows from traits, such as the items of a collection or the result of an operator.
//!
//! An obligation is written as a type, so that the signatures of the library can state theirs:
//!
//! | Obligation | Means |
//! |---|---|
//! | `Item<C, T>` | `C: IntoIterator<Item = T>` |
//! | `Collect<T, C>`, `Extend<T, C>` | `C: FromIterator<T>`, `C: Extend<T>` |
//! | `From<S, T>`, `TryFrom<S, T, E>` | `T: From<S>`, `T: TryFrom<S, Error = E>` |
//! | `FromStr<T, E>` | `T: FromStr<Err = E>` |
//! | `Compare<L, R>` | `L: PartialEq<R>` or `L: PartialOrd<R>` |
//! | `Borrow<L, R>` | The same or `L: Borrow<R>`, where an argument has yet to say what `R` is |
//! | `Owned<T, O>` | `T: ToOwned<Owned = O>` |
//! | `Deref<P, T>` | `P: Deref<Target = T>`, for a type of std |
//! | `Element<L, I, O>` | `L: Index<I, Output = O>`, for a list |
//! | `Pair<T, A, B>` | `T` is `(A, B)` |
//! | `Pattern<P>` | `P` is a pattern of strings |
//! | `Root<S, R>` | `R` is the root schema in the version of schemars whose schema is `S` |
//! | `Sum<T, S>` | `S: Sum<T>` |
//! | `Joined<T, J>` | `[T]: Join<_, Output = J>` |
//! | `Add<L, R, O>`, and so for each operator | `L: Add<R, Output = O>` |

mod solver;

use self::solver::Solver;
use super::inference::Inference;
use super::resolver::Resolver;
use super::ty::Type;
use crate::input::rust::eval::error::cannot;

const OPERATORS: [(&str, &str); 10] = [
    ("+", "Add"),
    ("-", "Sub"),
    ("*", "Mul"),
    ("/", "Div"),
    ("%", "Rem"),
    ("&", "BitAnd"),
    ("|", "BitOr"),
    ("^", "BitXor"),
    ("<<", "Shl"),
    (">>", "Shr"),
];

/// Returns the trait of a binary operator that is not a comparison.
pub fn operator_trait(symbol: &str) -> Option<&'static str> {
    OPERATORS.iter().find(|(operator, _)| *operator == symbol).map(|(_, name)| *name)
}

/// The obligations of one function that are not solved yet.
#[derive(Default)]
pub struct Obligations {
    pending: Vec<Type>,
    /// The conversions that the function's own bounds promise, as `(source, target)`.
    promised: Vec<(Type, Type)>,
}

impl Obligations {
    pub fn add(&mut self, obligation: Type) {
        self.pending.push(obligation);
    }

    pub fn promise(&mut self, source: Type, target: Type) {
        self.promised.push((source, target));
    }

    /// Solves what can be solved with the types that are known so far.
    pub fn solve(&mut self, resolver: &Resolver<'_>, inference: &mut Inference) {
        while resolver.budget.charge(self.pending.len() / 8).is_ok() {
            let before = self.pending.len();
            let mut solver = Solver { resolver, inference };
            self.pending.retain(|obligation| !solver.solve(obligation));
            if self.pending.len() == before {
                break;
            }
        }
    }

    /// Takes the target of each conversion that is still open from the bound that promises it.
    pub fn use_promises(&mut self, resolver: &Resolver<'_>, inference: &mut Inference) {
        for obligation in self.pending.iter().filter(|obligation| obligation.name() == "From") {
            let source = inference.resolve(&obligation.argument(0));
            let targets: Vec<_> = self.promised.iter().filter(|(promised, _)| *promised == source).collect();
            if let [(_, target), rest @ ..] = targets.as_slice()
                && rest.iter().all(|(_, other)| other == target)
            {
                inference.unify(&obligation.argument(1), target);
            }
        }
        self.solve(resolver, inference);
    }

    /// Ends inference. In an attribute of ours, nothing says what type is wanted: there an integer is as wide as it
    /// can be, and a conversion to no particular type changes nothing.
    pub fn finish(&mut self, resolver: &Resolver<'_>, inference: &mut Inference, is_untyped: bool) {
        self.solve(resolver, inference);
        self.use_promises(resolver, inference);
        for obligation in self.pending.clone() {
            let (source, target) = (obligation.argument(0), obligation.argument(1));
            match obligation.name() {
                "From" if is_untyped && inference.is_open(&target) => drop(inference.unify(&source, &target)),
                "Borrow" if inference.is_open(&target) => drop(inference.unify(&source, &target)),
                "Collect" if is_untyped => drop(inference.unify(&source.inside("Vec"), &target)),
                _ => {}
            }
        }
        self.solve(resolver, inference);
        // rustc may know more about an obligation whose types are open, or which converts to a bare number.
        let cause = cannot("this, because its type is not inferred");
        for obligation in self.pending.iter().map(|it| inference.resolve(it)).collect::<Vec<_>>() {
            let mut inputs = obligation.arguments.iter().take(2);
            let converts = obligation.is_any(&["From", "TryFrom"]);
            if inputs.any(|ty| inference.is_open(ty.without_references())) {
                inference.doubt(&obligation, &cause);
            } else if converts && obligation.argument(1).is_variable() {
                inference.doubt(&obligation.argument(1), &cause);
            }
        }
        inference.fall_back(if is_untyped { "i128" } else { "i32" });
        self.solve(resolver, inference);
    }
}
