//! Patterns.

use syn::punctuated::Punctuated;
use syn::{Pat, Token};

use super::operators::compare;
use super::value::Function;
use super::{Evaluation, Flow, Frame, Value, cannot};
use crate::input::rust::syntax::{last_name, name_of};

impl Evaluation<'_> {
    /// Binds the pattern's variables in `frame`, and says whether it fits.
    pub(super) fn matches(&mut self, pattern: &Pat, value: Value, frame: &mut Frame) -> Flow<bool> {
        let _depth = self.descend()?;
        Ok(match pattern {
            Pat::Wild(_) | Pat::Rest(_) => true,
            Pat::Ident(binding) if binding.ident.to_string().starts_with(char::is_uppercase) => {
                let constant = self.expr(&syn::parse_quote!(#binding), frame)?;
                self.equal(&constant, &value)?
            }
            Pat::Ident(binding) => {
                frame.bind(name_of(&binding.ident), value.clone());
                binding.subpat.as_ref().map_or(Ok(true), |(_, inner)| self.matches(inner, value, frame))?
            }
            Pat::Type(typed) => {
                let settled = self.settle(value, &self.types.resolve(&typed.ty, &frame.scope))?;
                self.matches(&typed.pat, settled, frame)?
            }
            Pat::Paren(syn::PatParen { pat, .. }) | Pat::Reference(syn::PatReference { pat, .. }) => {
                self.matches(pat, value, frame)?
            }
            Pat::Guard(guarded) => {
                self.matches(&guarded.pat, value, frame)? && self.expr(&guarded.guard, frame)?.boolean()?
            }
            Pat::Or(choices) => choices
                .cases
                .iter()
                .try_fold(false, |fits, case| Flow::Ok(fits || self.matches(case, value.clone(), frame)?))?,
            Pat::Lit(literal) => {
                let constant = self.literal(&literal.lit)?;
                self.equal(&constant, &value)?
            }
            Pat::Path(path) => {
                let constant = self.path(path, frame)?;
                self.equal(&constant, &value)?
            }
            Pat::Range(range) => self.in_range(range, &value, frame)?,
            Pat::Tuple(syn::PatTuple { elems, .. }) | Pat::Slice(syn::PatSlice { elems, .. }) => {
                let items = self.items(&value)?;
                self.all_match(elems, items, frame)?
            }
            Pat::TupleStruct(tuple) => match self.unpack(&tuple.path, value, frame)? {
                Some(fields) => self.all_match(&tuple.elems, fields, frame)?,
                None => false,
            },
            Pat::Struct(fields) => self.fields_match(fields, &value, frame)?,
            _ => return Err(self.placed(cannot("this kind of pattern"), pattern).into()),
        })
    }

    fn in_range(&mut self, range: &syn::PatRange, value: &Value, frame: &mut Frame) -> Flow<bool> {
        let mut order = |bound: &Option<Box<syn::Expr>>| -> Flow<_> {
            bound.as_ref().map(|bound| Ok(compare(value, &self.expr(bound, frame)?)?)).transpose()
        };
        let is_closed = matches!(range.limits, syn::RangeLimits::Closed(_));
        Ok(order(&range.start)?.is_none_or(|start| start.is_ge())
            && order(&range.end)?.is_none_or(|end| end.is_lt() || is_closed && end.is_eq()))
    }

    fn all_match(
        &mut self,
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
        patterns
            .iter()
            .zip(values)
            .try_fold(same_length, |fits, (pattern, value)| Ok(fits && self.matches(pattern, value, frame)?))
    }

    /// The fields of `value`, if it was built by the constructor that `path` names.
    fn unpack(&mut self, path: &syn::Path, value: Value, frame: &mut Frame) -> Flow<Option<Vec<Value>>> {
        let Value::Function(constructor) = self.expr(&syn::parse_quote!(#path), frame)? else { return Ok(None) };
        if let Function::Constructor(ty, variant) = &*constructor {
            let Value::Record(record) = self.settle(value, ty)? else { return Ok(None) };
            return Ok((record.variant == *variant).then(|| record.fields.borrow().clone()));
        }
        Ok(match (last_name(path).as_str(), value.plain()) {
            (_, Value::Pending(_)) => return Err(cannot("a pattern on a value of unknown type").into()),
            ("Some", Value::Some(inner)) | ("Ok", Value::Ok(inner)) => Some(vec![(**inner).clone()]),
            ("Err", Value::Err)
            | ("Object", Value::Map(_))
            | ("Array" | "Vec", Value::List(_))
            | ("String", Value::Text(_))
            | ("Bool", Value::Bool(_))
            | ("Number", Value::Int(_) | Value::Float(_))
            | ("Single", Value::Map(_) | Value::Text(_)) => Some(vec![value.plain().clone()]),
            _ => None,
        })
    }

    fn fields_match(&mut self, pattern: &syn::PatStruct, value: &Value, frame: &mut Frame) -> Flow<bool> {
        let (_, variant) = self.constructed(&pattern.path, frame)?;
        if matches!(value, Value::Record(record) if record.variant != variant) {
            return Ok(false);
        }
        pattern.fields.iter().try_fold(true, |fits, field| {
            let part = self.field(value, &field.member)?;
            Ok(fits && self.matches(&field.pat, part, frame)?)
        })
    }
}
