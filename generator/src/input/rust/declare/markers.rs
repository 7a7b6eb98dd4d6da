//! All that the attributes of a type, a variant or a field say, and the `#[crd]` markers among them.

use crdsmith_markers::{self as written, Marker, Meaning, Place, Takes, Word};
use crdsmith_schemas::{ExternalDocs, ListType, MapType, Origin, Rule};
use quote::ToTokens;
use serde_json::Value as Json;
use syn::{Attribute, Expr, LitStr};

use super::Declarer;
use crate::diagnostics::Diagnostic;
use crate::input::rust::eval::Evaluation;
use crate::input::rust::types::{Scope, Ty};
use crate::model::declared::{Description, Markers, Name, Shape, Type, VariantFilter};
use crate::model::{Gate, GatedRule, Immutability, Immutable, TerraformOptions};

#[derive(Default)]
pub(super) struct Notes {
    pub docs: String,
    pub markers: Markers,
    /// A schema that is given in place of the derived one.
    pub wire: Option<Description>,
    pub default: Option<(Json, Origin)>,
    pub is_required: bool,
    pub has_optional_spec: bool,
    pub gate: Option<Gate>,
    pub terraform: TerraformOptions,
    pub source: Option<Name>,
    /// The markers that are about a struct's fields, other types or a kind.
    pub others: Vec<Marker>,
}

impl Declarer<'_> {
    /// `ty` is the type that the attributes are about. The docs of a core type are not Markdown.
    pub(super) fn notes(&mut self, attrs: &[Attribute], place: Place, ty: &Ty, scope: &Scope, is_core: bool) -> Notes {
        let mut notes = Notes::default();
        self.read_docs(attrs, scope, is_core, &mut notes);
        if !is_core {
            self.apply_markers(&self.parse_markers(attrs, place), &mut notes, scope);
            self.read_schemars(attrs, ty, scope, &mut notes);
        }
        notes
    }

    pub(super) fn parse_markers(&self, attrs: &[Attribute], place: Place) -> Vec<Marker> {
        let (markers, errors) = written::parse(attrs, place);
        for error in errors {
            let diagnostic = self.program.files.error("marker", &error.span, error.message);
            self.report(error.help.into_iter().fold(diagnostic, Diagnostic::help));
        }
        markers
    }

    pub(super) fn apply_markers(&mut self, markers: &[Marker], notes: &mut Notes, scope: &Scope) {
        for marker in markers {
            let applied = self.apply_marker(marker, notes, scope);
            self.or_report(applied);
        }
    }

    fn nested(&mut self, markers: &[Marker], scope: &Scope) -> Markers {
        let mut notes = Notes::default();
        self.apply_markers(markers, &mut notes, scope);
        notes.markers
    }

    fn apply_marker(&mut self, marker: &Marker, notes: &mut Notes, scope: &Scope) -> Result<(), Diagnostic> {
        let origin = self.origin(&marker.span);
        let markers = &mut notes.markers;
        match &marker.meaning {
            Meaning::Variants { keep_listed, listed } => {
                markers.variants =
                    Some(VariantFilter { keep_listed: *keep_listed, listed: self.names(listed), origin });
            }
            Meaning::Each(inner) => markers.each = Some(Box::new(self.nested(inner, scope))),
            Meaning::At(path, inner) => markers.at.push((self.name(path), self.nested(inner, scope))),
            Meaning::ListKeys(keys) => markers.list_keys = self.names(keys),
            Meaning::IntOrPercent => {
                markers.constraints.int_or_percent = true;
                markers.constraints.origins.insert("x-kubernetes-int-or-string", origin);
            }
            Meaning::Immutable { once_set } => {
                let when = if *once_set { Immutability::OnceSet } else { Immutability::Always };
                markers.constraints.immutable = Some(Immutable { when, stated: false, origin });
            }
            Meaning::Rule(rule) => markers.constraints.rules.push(self.rule(rule, scope)?),
            Meaning::Descriptions(are_kept) => markers.constraints.hide_descriptions = !are_kept,
            Meaning::Keywords(json) => {
                let keywords = self.decode_schema(self.json(json, scope)?, origin)?;
                markers.constraints.junctors.push(keywords);
            }
            Meaning::Required => notes.is_required = true,
            Meaning::Default(json) => {
                notes.default = Some((self.json(json, scope)?, self.json_origin(json).or(origin)))
            }
            Meaning::Schemaless => notes.wire = Some(Description::Like(Type { shape: Shape::AnyValue, origin })),
            Meaning::Schema(json) => {
                // Even a schema with a mistake stands in for the type, which may well be unreadable.
                notes.wire = Some(Description::Like(Type { shape: Shape::Opaque, origin }));
                notes.wire = Some(self.description(self.json(json, scope)?, &[], origin)?);
            }
            Meaning::From(path) => notes.source = Some(self.name(path)),
            Meaning::Gate(name) => notes.gate = Some(self.gate(name)),
            Meaning::Terraform(options) => notes.terraform = terraform_options(options, origin),
            other => match self.keyword_of(other, scope)? {
                Some((keyword, value, at)) => self.set_keyword(markers, keyword, value, at.or(origin))?,
                None => notes.others.push(marker.clone()),
            },
        }
        Ok(())
    }

    /// The keyword that a marker sets, with its value and the place of that.
    fn keyword_of(&self, meaning: &Meaning, scope: &Scope) -> Result<Option<(&'static str, Json, Origin)>, Diagnostic> {
        let (keyword, value) = match meaning {
            Meaning::Keyword(keyword, expr) => {
                let value = if keyword.takes() == Takes::Text {
                    self.text(expr, scope)?.into()
                } else {
                    self.value(expr, scope)?
                };
                return Ok(Some((keyword.name(), value, self.origin(expr))));
            }
            Meaning::Values(values) => {
                ("enum", values.iter().map(|value| self.value(value, scope)).collect::<Result<_, _>>()?)
            }
            Meaning::ListType(list_type) => (
                "x-kubernetes-list-type",
                serde_json::json!(match list_type {
                    written::ListType::Atomic => ListType::Atomic,
                    written::ListType::Set => ListType::Set,
                    written::ListType::Map => ListType::Map,
                }),
            ),
            Meaning::MapType(map_type) => (
                "x-kubernetes-map-type",
                serde_json::json!(match map_type {
                    written::MapType::Atomic => MapType::Atomic,
                    written::MapType::Granular => MapType::Granular,
                }),
            ),
            Meaning::PreserveUnknownFields => ("x-kubernetes-preserve-unknown-fields", true.into()),
            Meaning::EmbeddedResource => ("x-kubernetes-embedded-resource", true.into()),
            Meaning::Nullable(nullable) => ("nullable", (*nullable).into()),
            Meaning::Example(json) => ("example", self.json(json, scope)?),
            Meaning::ExternalDocs(docs) => {
                let (url, description) =
                    (self.optional_text(&docs.url, scope)?, self.optional_text(&docs.description, scope)?);
                ("externalDocs", serde_json::json!(ExternalDocs { description, url }))
            }
            _ => return Ok(None),
        };
        Ok(Some((keyword, value, Origin::default())))
    }

    fn rule(&self, rule: &written::Rule, scope: &Scope) -> Result<GatedRule, Diagnostic> {
        let evaluated = Rule {
            origin: self.origin(&rule.rule),
            rule: self.text(&rule.rule, scope)?,
            message: self.optional_text(&rule.message, scope)?,
            message_expression: self.optional_text(&rule.message_expression, scope)?,
            reason: self.optional_text(&rule.reason, scope)?,
            field_path: self.optional_text(&rule.field_path, scope)?,
            optional_old_self: rule.optional_old_self.then_some(true),
        };
        Ok(GatedRule { rule: evaluated, gate: rule.gate.as_ref().map(|name| self.gate(name)) })
    }

    pub(super) fn value(&self, expr: &Expr, scope: &Scope) -> Result<Json, Diagnostic> {
        Evaluation::new(self.types).json(expr, &Ty::Unknown, scope)
    }

    pub(super) fn text(&self, expr: &Expr, scope: &Scope) -> Result<String, Diagnostic> {
        Evaluation::new(self.types).string(expr, scope)
    }

    pub(super) fn optional_text(&self, expr: &Option<Expr>, scope: &Scope) -> Result<Option<String>, Diagnostic> {
        expr.as_ref().map(|expr| self.text(expr, scope)).transpose()
    }

    pub(super) fn json(&self, json: &impl ToTokens, scope: &Scope) -> Result<Json, Diagnostic> {
        let mut evaluation = Evaluation::new(self.types);
        let value = evaluation.json_tokens(json.to_token_stream(), scope)?;
        evaluation.serialize(value, &Ty::Unknown)
    }

    fn json_origin(&self, json: &written::Json) -> Origin {
        if let written::Json::Expr(expr) = json { self.origin(expr) } else { Origin::default() }
    }

    pub(super) fn names(&self, words: &[Word]) -> Vec<Name> {
        words.iter().map(|word| Name { text: word.text.clone(), origin: self.origin(&word.span) }).collect()
    }

    fn name(&self, string: &LitStr) -> Name {
        Name { text: string.value(), origin: self.origin(string) }
    }

    pub(super) fn gate(&self, name: &LitStr) -> Gate {
        Gate { name: name.value(), origin: self.origin(name) }
    }
}

pub(super) fn terraform_options(options: &written::Terraform, origin: Origin) -> TerraformOptions {
    let written::Terraform { ref name, sensitive, computed, json, skip } = *options;
    TerraformOptions { name: name.as_ref().map(LitStr::value), sensitive, computed, json, skip, origin }
}
