//! Runs the nodes of a body.

use std::cell::RefCell;
use std::rc::Rc;

use syn::Lit;

use super::{Exit, Flow, Frame};
use crate::diagnostics::Code;
use crate::input::rust::eval::error::{Evaluated, cannot, panics};
use crate::input::rust::eval::integer::IntegerType;
use crate::input::rust::eval::runtime::Purpose;
use crate::input::rust::eval::template::{Count, Piece};
use crate::input::rust::eval::tree::{Callee, ClosureCode, Kind, Node};
use crate::input::rust::eval::typing::{Head, Item, Type};
use crate::input::rust::eval::value::{Closure, Function, OPEN_KEY, Order, Place, Range, SPLICE_KEY, Table, Value};

impl Frame<'_> {
    pub(super) fn run(&mut self, node: &Node) -> Flow {
        let flow = match &node.kind {
            // A chain of methods has several of these for each call, and they should not count as depth.
            Kind::Retyped(inner) => self.run(inner),
            _ => self.machine.resolver.budget.descend().map_err(Exit::Error).and_then(|_depth| self.run_by_kind(node)),
        };
        located(flow, node)
    }

    pub(super) fn run_all(&mut self, nodes: &[Node]) -> Flow<Vec<Value>> {
        nodes.iter().map(|node| self.run(node)).collect()
    }

    fn run_by_kind(&mut self, node: &Node) -> Flow {
        let runtime = self.runtime;
        Ok(match &node.kind {
            Kind::Refused(error) => return Err(error.clone().into()),
            Kind::Panic => return Err(panics().into()),
            Kind::Literal(literal) => self.literal(literal, "", node)?,
            Kind::NegativeLiteral(literal) => self.literal(literal, "-", node)?,
            Kind::Parameter(argument) => match self.body.inference.finish(argument) {
                Type { head: Head::Const(value), .. } => integer(Some(value), &self.type_of(node))?,
                other => {
                    return Err(other.error().unwrap_or_else(|| cannot(format_args!("`{other}` as a value"))).into());
                }
            },
            Kind::Null => Value::Null,
            Kind::Uninitialized => Value::Unknown(cannot("a variable that has no value yet")),
            Kind::Local(_) | Kind::Deref(_) => self.place(node)?.read()?,
            Kind::Constant(item) => self.machine.constant(&self.finished(item))?,
            Kind::Function(callee) => self.function(callee, node),
            Kind::Closure(code) => self.closure(code)?,
            Kind::Call(callee, arguments) => runtime.interpreter.call(&self.run(callee)?, self.run_all(arguments)?)?,
            Kind::Tuple(parts) => Value::Tuple(self.run_all(parts)?.into()),
            Kind::List(items) => self.run_all(items)?.into(),
            Kind::Repeat(item, count) => {
                let (value, count) = (self.run(item)?, self.run(count)?.index()?);
                runtime.charge(count)?;
                runtime.clone_value(&vec![value; count].into(), &self.type_of(item).inside("Vec"))?
            }
            Kind::Range { start, end, is_closed } => {
                let mut bound = |bound: &Option<Box<Node>>| bound.as_ref().map(|bound| self.run(bound)).transpose();
                Value::Range(Rc::new(Range { start: bound(start)?, end: bound(end)?, is_closed: *is_closed }))
            }
            Kind::Record { variant, fields, rest } => {
                self.record(self.type_of(node), *variant, fields, rest.as_deref())?
            }
            Kind::Field(owner, index) => self.run(owner)?.child(*index)?,
            Kind::Index(owner, index) => runtime.element(&self.run(owner)?, &self.run(index)?, &self.type_of(owner))?,
            Kind::OverloadedDeref(owner) => {
                runtime.call_required("Deref", "deref", &self.type_of(owner), &[self.run(owner)?])?
            }
            Kind::BorrowMut(operand) => self.place(operand)?.into(),
            Kind::Retyped(inner) => self.run(inner)?,
            Kind::Assign(target, value) => {
                let value = self.run(value)?;
                runtime.write(&self.place(target)?, value).map(drop)?.into()
            }
            Kind::Update(name, target, operand) => {
                let (types, operand) = ([self.type_of(target), self.type_of(operand)], self.run(operand)?);
                runtime.update_with(name, &self.place(target)?, operand, &types)?.into()
            }
            Kind::Operator(name, operands) => {
                let types: Vec<_> = operands.iter().map(|operand| self.type_of(operand)).collect();
                runtime.operator(name, self.run_all(operands)?, &types)?
            }
            Kind::Compare(operator, left, right) => {
                let operands = [(self.run(left)?, &self.type_of(left)), (self.run(right)?, &self.type_of(right))];
                runtime.comparison(operator, operands)?.into()
            }
            Kind::Cast(operand) => runtime.cast(self.run(operand)?, &self.type_of(node))?,
            Kind::Block(nodes) => nodes.iter().try_fold(Value::Null, |_, node| self.run(node))?,
            Kind::Let(pattern, value) => {
                let subject = self.subject(value, pattern.borrows_mutably())?;
                self.matches(pattern, subject)?.into()
            }
            Kind::If(condition, taken, otherwise) => {
                let holds = self.run(condition)?.boolean()?;
                self.run(if holds { taken } else { otherwise })?
            }
            Kind::Match(value, arms) => self.match_arms(value, arms)?,
            Kind::Labelled(label, body) => match self.run(body) {
                Err(Exit::Break(target, value)) if target == *label => value,
                flow => flow?,
            },
            Kind::Loop(label, body) => loop {
                if let Some(value) = self.iteration(*label, body)? {
                    break value;
                }
            },
            Kind::For(label, pattern, source, body) => self.for_loop(*label, pattern, source, body)?.into(),
            Kind::Break(label, value) => return Err(Exit::Break(*label, self.run(value)?)),
            Kind::Continue(label) => return Err(Exit::Continue(*label)),
            Kind::Return(value) => return Err(Exit::Return(self.run(value)?)),
            Kind::Try(operand, returned) => self.try_operator(operand, returned)?,
            Kind::Format(template, arguments) => self.format(template, arguments)?.into(),
            Kind::ToJson(value) => Value::of_json(&runtime.serialize(&self.run(value)?, Purpose::Program)?),
            Kind::JsonObject(members) => self.json_object(members)?.into(),
        })
    }

    /// Returns the place that a node names, or else a temporary that holds its value.
    pub(super) fn place(&mut self, node: &Node) -> Flow<Place> {
        let runtime = self.runtime;
        let mut find = || {
            Ok(match &node.kind {
                Kind::Local(slot) => {
                    self.variables.get(slot).cloned().ok_or_else(|| cannot("a variable that is not bound"))?
                }
                Kind::Retyped(inner) => self.place(inner)?,
                Kind::Deref(reference) => self.run(reference)?.place()?.clone(),
                Kind::Field(owner, index) => self.place(owner)?.child(*index),
                Kind::Index(owner, index) => {
                    runtime.element_mut(&self.place(owner)?, &self.run(index)?, &self.type_of(owner))?
                }
                Kind::OverloadedDeref(owner) => {
                    let reference = Value::from(self.place(owner)?);
                    runtime.call_required("DerefMut", "deref_mut", &self.type_of(owner), &[reference])?.place()?.clone()
                }
                _ => runtime.memory.allocate(self.run(node)?),
            })
        };
        located(find(), node)
    }

    fn literal(&self, literal: &Lit, sign: &str, node: &Node) -> Evaluated<Value> {
        let digits = match literal {
            Lit::Str(text) => {
                let text = text.value();
                return self.runtime.charge(text.len() / 64).map(|()| text.into());
            }
            Lit::Char(character) => return Ok(character.value().into()),
            Lit::Bool(flag) => return Ok(flag.value.into()),
            Lit::ByteStr(bytes) => {
                return self.runtime.charge(bytes.value().len()).map(|()| Value::bytes(&bytes.value()));
            }
            Lit::Byte(byte) => byte.value().to_string(),
            Lit::Int(integer) => format!("{sign}{}", integer.base10_digits()),
            Lit::Float(float) => format!("{sign}{}", float.base10_digits()),
            _ => return Err(cannot("this kind of literal")),
        };
        let ty = self.type_of(node);
        if ty.is_any(&["f32", "f64"]) {
            self.runtime.parse(&digits, &ty)?.child(0)
        } else {
            integer(digits.parse().ok(), &ty)
        }
    }

    fn finished(&self, item: &Item) -> Item {
        Item { def: item.def.clone(), env: item.env.map(|ty| self.body.inference.finish(ty)) }
    }

    fn function(&self, callee: &Callee, node: &Node) -> Value {
        let callee = match callee {
            Callee::Item(item) => Callee::Item(self.finished(item)),
            Callee::Constructor(_) => callee.clone(),
            Callee::Library { index, name, owner, target } => {
                let [owner, target] = [owner, target].map(|ty| self.body.inference.finish(ty));
                Callee::Library { index: *index, name: Rc::clone(name), owner, target }
            }
        };
        Value::Function(Function::Named(callee, self.type_of(node)).into())
    }

    fn closure(&self, code: &Rc<ClosureCode>) -> Evaluated<Value> {
        self.runtime.charge(code.captures.len())?;
        let (mut captured, mut values) = (Vec::new(), Vec::new());
        for slot in &code.captures {
            let place = self.variables.get(slot).ok_or_else(|| cannot("a variable that is not bound"))?;
            captured.push(if code.is_move { self.runtime.memory.allocate(place.read()?) } else { place.clone() });
            values.push(place.read()?);
        }
        let closure =
            Closure { code: Rc::clone(code), body: Rc::clone(&self.body), captured, expected: RefCell::new(values) };
        Ok(Value::Function(Function::Closure(closure).into()))
    }

    fn record(&mut self, ty: Type, variant: usize, fields: &[(usize, Node)], rest: Option<&Node>) -> Flow {
        let mut values = vec![None; self.runtime.resolver.definition(&ty)?.0.variants[variant].fields.len()];
        self.runtime.charge(values.len() / 8)?;
        for (index, node) in fields {
            values[*index] = Some(self.run(node)?);
        }
        let rest = rest.map(|rest| self.run(rest)).transpose()?;
        let rest = |index| rest.as_ref().ok_or_else(|| cannot("a struct that lacks a field"))?.child(index);
        let values = values.into_iter().enumerate().map(|(index, value)| value.map_or_else(|| rest(index), Ok));
        Ok(Value::record(ty, variant, values.collect::<Evaluated<_>>()?))
    }

    fn try_operator(&mut self, operand: &Node, returned: &Type) -> Flow {
        let result = self.run(operand)?;
        let Value::Err(error) = &result else { return result.optional()?.ok_or(Exit::Return(Value::None)) };
        let (source, target) = (self.type_of(operand).argument(1), self.body.inference.finish(returned).argument(1));
        // Most code only asks whether there is an error, so it need not be known.
        let converted =
            self.runtime.memory.without_side_effects(|| self.runtime.convert((**error).clone(), &source, &target));
        let converted =
            converted.or_else(|error| if error.is(Code::RustLimit) { Err(error) } else { Ok(Value::Unknown(error)) });
        Err(Exit::Return(Value::Err(converted?.into())))
    }

    fn format(&mut self, template: &[Piece], arguments: &[Node]) -> Flow<String> {
        let (values, mut text) = (self.run_all(arguments)?, String::new());
        let count = |count| {
            let count = match count {
                Count::Fixed(count) => count,
                Count::Argument(position) => values[position].index()?,
            };
            u16::try_from(count).map(usize::from).map_err(|_| panics())
        };
        for piece in template {
            match piece {
                Piece::Text(literal) => text += literal,
                Piece::Argument { position, options } => {
                    let ty = self.type_of(&arguments[*position]);
                    text += &self.runtime.format(&values[*position], &ty, options.with_counts(count)?)?;
                }
            }
        }
        self.runtime.charge(text.len() / 64)?;
        Ok(text)
    }

    fn json_object(&mut self, members: &[(Node, Node)]) -> Flow<Table> {
        let (mut object, runtime) = (Table::new(Order::Json), self.runtime);
        for (key, value) in members {
            let name = runtime.convert(self.run(key)?, &self.type_of(key), &Type::named("String"))?;
            if [OPEN_KEY, SPLICE_KEY].contains(&name.text()?) {
                return Err(cannot("a key that crdsmith reserves").into());
            }
            runtime.insert(&mut object, name, self.run(value)?)?;
        }
        Ok(object)
    }
}

fn located<T>(flow: Flow<T>, node: &Node) -> Flow<T> {
    flow.map_err(|exit| match exit {
        Exit::Error(error) => Exit::Error(error.or_at(node.origin)),
        other => other,
    })
}

fn integer(value: Option<i128>, ty: &Type) -> Evaluated<Value> {
    let integer = IntegerType::named(ty.name()).zip(value).and_then(|(ty, value)| ty.holding(value));
    integer.map(Value::Int).ok_or_else(|| ty.error().unwrap_or_else(|| cannot(format_args!("this number as a `{ty}`"))))
}
