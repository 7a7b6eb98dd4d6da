//! The fields of a struct or a variant.

use crdsmith_markers::Place;
use crdsmith_schemas::Origin;
use quote::ToTokens;

use super::Declarer;
use super::items::Subject;
use crate::diagnostics::Diagnostic;
use crate::input::rust::limits::MAX_TYPE_SIZE;
use crate::input::rust::syntax::Keyword;
use crate::input::rust::types::{self, Names, Ty};
use crate::model::declared::{Description, Field, Fields, Markers, Missing, Style, Wire};

/// A schema and markers that are written on a variant, for the one value that it holds.
pub(super) type Content = (Option<Description>, Markers);

impl Declarer<'_> {
    pub(super) fn fields(
        &mut self,
        subject: &Subject<'_>,
        variant: &types::Variant,
        mut content: Option<Content>,
    ) -> Fields {
        let mut default_of_struct = None;
        let fields = variant.fields.iter().enumerate().map(|(index, field)| {
            let origin = self.origin(&field.span());
            if self.cause.foreign.is_none() {
                self.cause.used_at = origin;
            }
            let wire = match &field.names.wire {
                _ if subject.def.raw.keyword == Keyword::Root && index == 0 => Wire::Envelope,
                _ if field.is_skipped => Wire::Skipped,
                _ if field.is_flattened => Wire::Flattened,
                name => Wire::Named(name.clone()),
            };
            let ty = self.types.resolve(&field.ty, subject.scope);
            self.check_sharing(&ty, self.origin(&field.ty));
            self.held_if(matches!(wire, Wire::Envelope | Wire::Skipped), |this| {
                let (mut declared, is_default_given) = this.field(subject, field, &ty, wire, content.take());
                if variant.style == Style::Named && matches!(declared.wire, Wire::Named(_)) && !is_default_given {
                    let default = this.serde_default(subject, field, index, &ty, &mut default_of_struct);
                    this.set_default(&mut declared, field, default);
                }
                declared
            })
        });
        Fields { style: variant.style, fields: fields.collect() }
    }

    /// The field without serde's default, and whether a marker gives one.
    fn field(
        &mut self,
        subject: &Subject<'_>,
        field: &types::Field,
        ty: &Ty,
        wire: Wire,
        content: Option<Content>,
    ) -> (Field, bool) {
        let origin = self.origin(&field.span());
        let type_origin = self.origin(&field.ty).or(origin);
        let mut notes = self.notes(&field.attrs, Place::Field, ty, subject.scope, subject.adt.core_name.is_some());
        if let Some((description, markers)) = content {
            notes.wire = description.or(notes.wire);
            notes.markers.constraints = notes.markers.constraints.merged(&markers.constraints);
        }
        let declared_type = match notes.wire.or_else(|| self.adapted(field, ty, subject)) {
            Some(description) => self.described(ty, description, type_origin),
            None => self.ty(ty, type_origin),
        };
        self.warn_of_two_names(&field.names, origin);
        let is_default_given = notes.default.is_some();
        let missing = match notes.default {
            Some((default, origin)) => {
                notes.markers.constraints.origins.insert("default", origin);
                if default.is_null() { Missing::Unset } else { Missing::Default(default) }
            }
            // serde asks an adapter for the value, and so does not take a missing one for `None`.
            None if self.is_option(ty) && !field.has_deserialize_with => Missing::Unset,
            None => Missing::Fails,
        };
        let field = Field {
            member: field.member.to_token_stream().to_string(),
            wire,
            docs: notes.docs,
            ty: declared_type,
            missing,
            required: notes.is_required,
            may_be_omitted: field.skip_if.is_some() || field.is_never_written,
            markers: notes.markers,
            gate: notes.gate,
            terraform: notes.terraform,
            source: notes.source,
            origin,
        };
        (field, is_default_given)
    }

    fn is_option(&self, ty: &Ty) -> bool {
        let inside = |ty: &Ty| {
            let (adt, scope) = self.types.open(ty.held()).ok().filter(|(adt, _)| adt.is_transparent)?;
            Some(self.types.resolve(&adt.variants[0].fields.iter().find(|field| !field.is_skipped)?.ty, &scope))
        };
        let mut layers = std::iter::successors(Some(ty.clone()), inside).take(MAX_TYPE_SIZE);
        layers.any(|ty| matches!(ty.held(), Ty::Option(_)))
    }

    pub(super) fn warn_of_two_names(&self, names: &Names, origin: Origin) {
        if names.written != names.wire {
            let message =
                format!("serde reads `{}` but writes `{}`, which the server does not take", names.wire, names.written);
            let help = format!("use one name, or add `#[serde(alias = \"{}\")]`", names.written);
            self.report(Diagnostic::warning("two-wire-names", message).at(origin).help(help));
        }
    }
}
