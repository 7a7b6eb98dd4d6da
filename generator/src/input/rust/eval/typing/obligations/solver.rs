//! Solves one obligation.

use crate::input::rust::eval::error::cannot;
use crate::input::rust::eval::typing::inference::{Class, Inference};
use crate::input::rust::eval::typing::resolver::Resolver;
use crate::input::rust::eval::typing::ty::{Head, LISTS, MAPS, POINTERS, SETS, Type};

/// The types that are compared with other types than their own.
const TEXTS: [&str; 7] = ["String", "str", "Cow", "PathBuf", "Path", "Json", "schemars::Schema"];

pub struct Solver<'s> {
    pub resolver: &'s Resolver<'s>,
    pub inference: &'s mut Inference,
}

impl Solver<'_> {
    /// Returns false if the obligation has to wait for more types.
    pub fn solve(&mut self, obligation: &Type) -> bool {
        let obligation = self.inference.resolve(obligation);
        let [first, second, third] = [0, 1, 2].map(|index| obligation.argument(index));
        match obligation.name() {
            "Item" => self.item(&first, &second),
            "Collect" => self.collect(&first, &second, false),
            "Extend" => self.collect(&first, &second, true),
            "From" => self.convert(&first, &second),
            "TryFrom" if second.name() == "NonZero" && self.inference.class(&first) == Class::Integer => {
                self.equal(&first, &second.argument(0)) && self.equal(&third, &Type::named("Error"))
            }
            "TryFrom" => match self.select("TryFrom", &second, &first, Some(("Error", &third))) {
                Some(is_solved) => is_solved,
                None => !first.is_variable() && !second.is_variable() && self.equal(&third, &Type::named("Error")),
            },
            "FromStr" => {
                let error = || self.resolver.associated(&first, "Err").unwrap_or_else(Type::unknown);
                !first.is_variable() && self.equal(&second, &error())
            }
            "Borrow" if self.inference.is_open(&second) => false,
            "Compare" | "Borrow" => self.compare(&first, &second),
            "Owned" => match first.name() {
                _ if self.inference.is_open(&first) => false,
                "str" => self.equal(&second, &Type::named("String")),
                "Path" => self.equal(&second, &Type::named("PathBuf")),
                "slice" => self.equal(&second, &first.argument(0).inside("Vec")),
                _ => self.equal(&second, &first),
            },
            "Deref" if self.inference.is_open(&first) => false,
            "Deref" => match first.dereferenced() {
                Some(target) => self.equal(&second, &target),
                None => self.equal(&second, &Type::unknown(cannot(format_args!("the target of `{first}`")))),
            },
            "Element" if second.name() == "Iterator" => {
                self.equal(&second.argument(0), &Type::named("usize"))
                    && self.equal(&third, &first.argument(0).inside("slice"))
            }
            "Element" if self.inference.is_open(&second) => false,
            "Element" => self.equal(&second, &Type::named("usize")) && self.equal(&third, &first.argument(0)),
            "Pair" => self.equal(&first, &Type::generic("tuple", [second, third])),
            "Pattern" if first.name() == "fn" => {
                self.equal(&first, &Type::function([Type::named("char")], Type::named("bool")))
            }
            "Pattern" => !first.is_variable(),
            "Root" if first.def().is_some() => self.equal(&second, &self.resolver.stand_in("RootSchema", Vec::new())),
            "Root" => self.equal(&second, &first),
            "Sum" if self.inference.is_open(first.without_references()) => false,
            "Sum" => self.equal(first.without_references(), &second),
            "Joined" => match first.pointee() {
                part if part.is_variable() => false,
                part if part.is_any(&LISTS) => self.equal(&second, &part.argument(0).inside("Vec")),
                _ => self.equal(&second, &Type::named("String")),
            },
            name => self.operator(name, &first, &second, &third),
        }
    }

    /// Unifies two types. A mismatch shows that an `impl` is not modelled, and it may decide their variables.
    fn equal(&mut self, left: &Type, right: &Type) -> bool {
        if !self.inference.unify(left, right) {
            self.not_modelled(&Type::generic("tuple", [left.clone(), right.clone()]));
        }
        true
    }

    fn not_modelled(&mut self, ty: &Type) -> bool {
        self.inference.doubt(ty, &cannot("this, because its type is not inferred"));
        true
    }

    /// Applies the user's `impl name<argument> for ty` if only one fits. The result is `None` if none does.
    fn select(&mut self, name: &str, ty: &Type, argument: &Type, output: Option<(&str, &Type)>) -> Option<bool> {
        if self.inference.is_open(ty) {
            return None;
        }
        let blocks = self.resolver.candidates(name, ty, Some(argument), self.inference);
        let [block] = blocks.as_slice() else { return (!blocks.is_empty()).then_some(false) };
        let env = self.resolver.apply(block, ty, Some(argument), self.inference)?;
        if let Some((member, output)) = output {
            self.equal(output, &self.resolver.member_type(block, member, &env).unwrap_or_else(Type::unknown));
        }
        Some(true)
    }

    fn item(&mut self, collection: &Type, item: &Type) -> bool {
        let reference = collection.is_reference().then(|| collection.name());
        let borrow = |ty: Type, kind: Option<&str>| kind.map_or(ty.clone(), |kind| ty.inside(kind));
        let owner = collection.pointee();
        let yielded = match owner.name() {
            _ if owner.is_variable() => return false,
            "Iterator" if reference.is_none() => owner.argument(0),
            _ if owner.is_any(&MAPS) => Type::generic(
                "tuple",
                [borrow(owner.argument(0), reference.and(Some("&"))), borrow(owner.argument(1), reference)],
            ),
            name if owner.is_any(&LISTS) || owner.is_any(&SETS) || name == "Option" || name == "Result" => {
                borrow(owner.argument(0), reference)
            }
            _ => return self.not_modelled(collection) && self.not_modelled(item),
        };
        self.equal(item, &yielded)
    }

    fn collect(&mut self, item: &Type, collection: &Type, may_copy: bool) -> bool {
        let element = match collection.name() {
            _ if collection.is_variable() => return false,
            "String" | "PathBuf" | "Json" => return true,
            "Option" | "Result" => {
                let inner = self.inference.fresh();
                let wrapped = [inner.clone()].into_iter().chain(collection.arguments.get(1).cloned());
                self.equal(item, &Type::generic(collection.name(), wrapped));
                return self.collect(&self.inference.resolve(&inner), &collection.argument(0), false);
            }
            _ if collection.is_any(&POINTERS) => return self.collect(item, &collection.argument(0), false),
            _ if collection.is_any(&MAPS) => Type::generic("tuple", collection.arguments.iter().cloned()),
            _ if collection.is_any(&LISTS) || collection.is_any(&SETS) => collection.argument(0),
            _ => return self.not_modelled(item),
        };
        if may_copy && self.inference.is_open(item) {
            return false;
        }
        // A collection of `Copy` values can also be extended with references to them.
        let copied = match item.name() {
            "tuple" => item.map_arguments(|part| part.without_references().clone()),
            _ => item.without_references().clone(),
        };
        if may_copy && copied != *item && self.inference.is_open(&element) {
            return false;
        }
        self.inference.unify(item, &element) || self.equal(&copied, &element)
    }

    fn convert(&mut self, source: &Type, target: &Type) -> bool {
        if target.is_variable() || self.inference.is_open(source) {
            return false;
        }
        let by_impl = self.select("From", target, source, None).or_else(|| self.select("Into", source, target, None));
        if let Some(is_solved) = by_impl {
            return is_solved;
        }
        let (from, element) = (source.pointee(), target.argument(0));
        let is_literal = source.is_variable();
        match target.name() {
            // A literal converts to the other numbers in several ways, so it falls back.
            "u8" | "i8" | "f32" if is_literal => self.equal(source, target),
            _ if is_literal && self.inference.class(target) != Class::Any => false,
            "char" if is_literal => self.equal(source, &Type::named("u8")),
            _ if self.inference.unify(source, target) => true,
            "Option" | "Cell" | "OrderedFloat" => self.equal(source, &element),
            "SocketAddr" if from.name() == "tuple" => {
                self.equal(&from.argument(1), &Type::named("u16"))
                    && self.convert(&from.argument(0), &Type::named("IpAddr"))
            }
            "IpAddr" | "Ipv4Addr" if from.name() == "array" && from.argument(1).head == Head::Const(4) => {
                self.equal(&from.argument(0), &Type::named("u8"))
            }
            _ if target.is_any(&POINTERS) && element.name() == "slice" => {
                self.equal(&from.argument(0), &element.argument(0))
            }
            "Cow" => self.inference.unify(from, &element) || from.is_any(&TEXTS),
            _ if target.is_any(&POINTERS) => self.inference.unify(source, &element) || from.is_any(&TEXTS),
            _ if from.is_any(&LISTS) && target.is_any(&MAPS) => self.collect(&from.argument(0), target, false),
            _ if from.is_any(&LISTS) && (target.is_any(&LISTS) || target.is_any(&SETS)) => {
                self.equal(&from.argument(0), &element)
            }
            _ if self.resolver.derives(target, &["From"]) => self.wrap(source, target),
            _ => true,
        }
    }

    /// Infers the source of derive_more's `From`, which wraps a value in the variant that holds its type.
    fn wrap(&mut self, source: &Type, target: &Type) -> bool {
        let count = self.resolver.definition(target).map_or(0, |(adt, _)| adt.variants.len());
        let mut fields: Vec<_> = (0..count).filter_map(|at| self.resolver.field_types(target, at).ok()).collect();
        fields.retain(|fields| fields.len() == 1 && self.inference.would(|it| it.unify(source, &fields[0])));
        matches!(fields.as_slice(), [only] if self.equal(source, &only[0]))
    }

    fn compare(&mut self, left: &Type, right: &Type) -> bool {
        if self.inference.is_open(left) {
            return false;
        }
        if left.is_reference() && right.is_reference() {
            return self.compare(&left.argument(0), &right.argument(0));
        }
        let (one, other) = (left.pointee(), right.pointee());
        if self.inference.is_open(right) && !self.resolver.derives(left, &["PartialEq"]) {
            return self.select("PartialEq", left, right, None).unwrap_or_else(|| self.equal(left, right));
        }
        if one.is_any(&TEXTS) && !other.is_variable() || one.name() == "Json" || other.is_any(&TEXTS) {
            return true;
        }
        if one.is_any(&LISTS) && other.is_any(&LISTS) {
            return self.compare(&one.argument(0), &other.argument(0));
        }
        self.inference.unify(left, right)
            || self.select("PartialEq", left, right, None).unwrap_or_else(|| self.equal(one, other))
    }

    fn operator(&mut self, name: &str, left: &Type, right: &Type, output: &Type) -> bool {
        let (one, other) = (left.without_references(), right.without_references());
        if self.inference.is_open(one) {
            return false;
        }
        let member = (!name.ends_with("Assign")).then_some(("Output", output));
        if let Some(is_solved) = self.select(name, left, right, member) {
            return is_solved;
        }
        let is_primitive = |ty: &Type| self.inference.class(ty) != Class::Any || ty.name() == "bool";
        match (one.name(), other.name()) {
            ("String", _) => self.equal(output, one),
            _ if self.inference.is_open(other) => false,
            _ if is_primitive(one) && is_primitive(other) => {
                (name.starts_with("Sh") || self.equal(one, other)) && self.equal(output, one)
            }
            ("Duration", "Duration") => self.equal(output, one),
            ("Duration", _) => self.equal(other, &Type::named("u32")) && self.equal(output, one),
            (_, "Duration") => self.equal(one, &Type::named("u32")) && self.equal(output, other),
            _ => [left, right, output].into_iter().all(|ty| self.not_modelled(ty)),
        }
    }
}
