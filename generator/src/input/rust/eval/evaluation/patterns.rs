//! Matches values against patterns.

use syn::punctuated::Punctuated;
use syn::{Pat, Token};

use super::{Evaluation, Flow};
use crate::input::rust::eval::error::cannot;
use crate::input::rust::eval::iteration::items;
use crate::input::rust::eval::operators::compare;
use crate::input::rust::eval::value::{Equality, Frame, Function, Value};
use crate::input::rust::eval::{fields, literals, paths};
use crate::input::rust::syntax::{last_name, name_of};

impl Evaluation<'_> {
    /// Binds the pattern's variables in `frame`, and returns whether the value matches.
    pub(super) fn match_pattern(&self, pattern: &Pat, value: Value, frame: &mut Frame) -> Flow<bool> {
        let _depth = self.budget.descend()?;
        Ok(match pattern {
            Pat::Wild(_) | Pat::Rest(_) => true,
            Pat::Ident(binding) if binding.ident.to_string().starts_with(char::is_uppercase) => {
                let constant = self.expr(&syn::parse_quote!(#binding), frame)?;
                self.converter().equal(&constant, &value)?
            }
            Pat::Ident(binding) => {
                frame.bind(name_of(&binding.ident), value.clone());
                binding.subpat.as_ref().map_or(Ok(true), |(_, inner)| self.match_pattern(inner, value, frame))?
            }
            Pat::Type(annotated) => {
                let typed = self.converter().with_type(value, &self.types.resolve(&annotated.ty, &frame.scope))?;
                self.match_pattern(&annotated.pat, typed, frame)?
            }
            Pat::Paren(syn::PatParen { pat, .. }) | Pat::Reference(syn::PatReference { pat, .. }) => {
                self.match_pattern(pat, value, frame)?
            }
            Pat::Guard(guarded) => {
                self.match_pattern(&guarded.pat, value, frame)? && self.expr(&guarded.guard, frame)?.boolean()?
            }
            Pat::Or(choices) => choices.cases.iter().try_fold(false, |matched, case| {
                Flow::Ok(matched || self.match_pattern(case, value.clone(), frame)?)
            })?,
            Pat::Lit(literal) => {
                let constant = literals::literal(&literal.lit, &self.budget)?;
                self.converter().equal(&constant, &value)?
            }
            Pat::Path(path) => {
                let constant = self.path(path, frame)?;
                self.converter().equal(&constant, &value)?
            }
            Pat::Range(range) => self.in_range(range, &value, frame)?,
            Pat::Tuple(syn::PatTuple { elems, .. }) | Pat::Slice(syn::PatSlice { elems, .. }) => {
                let items = items(&value, &self.budget)?;
                self.all_match(elems, items, frame)?
            }
            Pat::TupleStruct(tuple) => match self.unpack(&tuple.path, value, frame)? {
                Some(fields) => self.all_match(&tuple.elems, fields, frame)?,
                None => false,
            },
            Pat::Struct(fields) => self.fields_match(fields, &value, frame)?,
            _ => return Err(self.locate(cannot("this kind of pattern"), pattern).into()),
        })
    }

    fn in_range(&self, range: &syn::PatRange, value: &Value, frame: &mut Frame) -> Flow<bool> {
        let mut order = |bound: &Option<Box<syn::Expr>>| -> Flow<_> {
            bound.as_ref().map(|bound| Ok(compare(value, &self.expr(bound, frame)?)?)).transpose()
        };
        let is_closed = matches!(range.limits, syn::RangeLimits::Closed(_));
        Ok(order(&range.start)?.is_none_or(|start| start.is_ge())
            && order(&range.end)?.is_none_or(|end| end.is_lt() || is_closed && end.is_eq()))
    }

    fn all_match(
        &self,
        patterns: &Punctuated<Pat, Token![,]>,
        mut values: Vec<Value>,
        frame: &mut Frame,
    ) -> Flow<bool> {
        if let Some(rest) = patterns.iter().position(|pattern| matches!(pattern, Pat::Rest(_)))
            && let Some(skipped) = (values.len() + 1).checked_sub(patterns.len())
        {
            values.splice(rest..rest + skipped, [Value::Null]);
        }
        let same_length = patterns.len() == values.len();
        patterns.iter().zip(values).try_fold(same_length, |matched, (pattern, value)| {
            Ok(matched && self.match_pattern(pattern, value, frame)?)
        })
    }

    /// Returns the fields of `value`, if it was built by the constructor that `path` names.
    fn unpack(&self, path: &syn::Path, value: Value, frame: &mut Frame) -> Flow<Option<Vec<Value>>> {
        let Value::Function(constructor) = self.expr(&syn::parse_quote!(#path), frame)? else { return Ok(None) };
        if let Function::Constructor(ty, variant) = &*constructor {
            let Value::Record(record) = self.converter().with_type(value, ty)? else { return Ok(None) };
            return Ok((record.variant == *variant).then(|| record.fields.borrow().clone()));
        }
        Ok(match (last_name(path).as_str(), value.without_into()) {
            (_, Value::Pending(_)) => return Err(cannot("a pattern on a value of unknown type").into()),
            ("Some", Value::Some(inner)) | ("Ok", Value::Ok(inner)) => Some(vec![(**inner).clone()]),
            ("Err", Value::Err)
            | ("Object", Value::Map(_))
            | ("Array" | "Vec", Value::List(_))
            | ("String", Value::Text(_))
            | ("Bool", Value::Bool(_))
            | ("Number", Value::Int(_) | Value::Float(_))
            | ("Single", Value::Map(_) | Value::Text(_)) => Some(vec![value.without_into().clone()]),
            _ => None,
        })
    }

    fn fields_match(&self, pattern: &syn::PatStruct, value: &Value, frame: &mut Frame) -> Flow<bool> {
        let (_, variant) = paths::resolve_struct(&pattern.path, frame, self.types)?;
        if matches!(value, Value::Record(record) if record.variant != variant) {
            return Ok(false);
        }
        pattern.fields.iter().try_fold(true, |matched, field| {
            let part = fields::get(value, &field.member, self.types, &self.converter())?;
            Ok(matched && self.match_pattern(&field.pat, part, frame)?)
        })
    }
}
