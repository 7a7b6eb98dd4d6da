//! Types and fields that are on the wire as something other than what they hold.

use crdsmith_schemas::Origin;
use quote::ToTokens;
use serde_json::{Number, json};

use super::Declarer;
use super::items::Subject;
use crate::diagnostics::Diagnostic;
use crate::input::rust::eval::Evaluation;
use crate::input::rust::names::{Def, Meaning};
use crate::input::rust::syntax::{all_tokens, entry};
use crate::input::rust::types::{self, Reach, Ty, give_schema};
use crate::model::Scalar;
use crate::model::declared::{Description, Shape, Type};

/// The derives that write a schema from the fields.
const SCHEMA_DERIVES: [&str; 4] = ["Api", "JsonSchema", "KubeSchema", "CELSchema"];

impl Declarer<'_> {
    /// What a type is on the wire, if it is not its fields.
    pub(super) fn other_wire_form(&mut self, subject: &Subject<'_>, origin: Origin) -> Option<Description> {
        if subject.adt.core_name.is_some() || self.cause.is_merely_held {
            return None;
        }
        let description = self.find_wire_form(subject, origin)?;
        Some(self.or_report(description).unwrap_or(Description::Like(Type { shape: Shape::Opaque, origin })))
    }

    fn find_wire_form(&mut self, subject: &Subject<'_>, origin: Origin) -> Option<Result<Description, Diagnostic>> {
        let Subject { def, ty, adt, scope } = subject;
        let (derives_schema, derives_deserialize) =
            (adt.derives_any(&SCHEMA_DERIVES), adt.derives_any(&["Deserialize"]));
        let reach = if derives_deserialize { Reach::Near } else { Reach::Crate };
        let types = self.types;
        let by_hand = |trait_name, function| types.trait_member(ty, trait_name, function, reach);

        if !derives_schema && let Some((function, scope)) = by_hand("JsonSchema", "json_schema") {
            let origin = self.program.origin(&function);
            return Some(self.schema_function(origin, |it, generator| it.call_item(&function, &scope, &[], generator)));
        }
        if let Some(stand_in) = adt.read_as.as_ref().or(adt.written_as.as_ref().filter(|_| !derives_deserialize)) {
            return Some(Ok(Description::Like(self.ty(&types.resolve(stand_in, scope), self.origin(stand_in)))));
        }
        if adt.derives_any(&["Deserialize_repr", "JsonSchema_repr"]) {
            return Some(self.discriminants(subject, origin));
        }
        if derives_schema || derives_deserialize {
            return None;
        }
        if adt.derives_any(&["DeserializeFromStr"]) {
            return Some(Ok(Description::Like(self.ty(&Ty::Scalar(Scalar::String), origin))));
        }
        let is_only_written = adt.derives_any(&["Serialize"]) && by_hand("Deserialize", "deserialize").is_none();
        (!is_only_written).then(|| Err(self.no_schema(def, origin)))
    }

    /// The schema of an enum that serde_repr writes as a number.
    fn discriminants(
        &mut self,
        Subject { ty, adt, .. }: &Subject<'_>,
        origin: Origin,
    ) -> Result<Description, Diagnostic> {
        let number = |variant| Evaluation::new(self.types).discriminant(ty, variant).map(Number::from_i128);
        let numbers: Vec<_> = (0..adt.variants.len()).map(number).collect::<Result<_, _>>()?;
        self.description(json!({"type": "integer", "enum": numbers}), &[], origin)
    }

    fn no_schema(&self, def: &Def, origin: Origin) -> Diagnostic {
        let path = self.program.canonical_path(&Ok(Meaning::Item(def.clone())));
        let message =
            format!("`{}` derives neither `Deserialize` nor a schema, so its form on the wire is not known", def.name);
        Diagnostic::error("unreadable-type", message)
            .at(origin)
            .help("say what it is with `#[crd(schema = ..)]` or `#[schemars(with = \"..\")]`, on the type or the field")
            .help(give_schema(&path))
    }

    /// The schema of a field under `#[serde(with)]` or `#[serde_as]`. schemars takes the first for a type.
    pub(super) fn adapted(&mut self, field: &types::Field, ty: &Ty, subject: &Subject<'_>) -> Option<Description> {
        let entry = entry(&field.attrs, "serde", "with").or_else(|| entry(&field.attrs, "serde_as", "as"))?;
        let origin = self.origin(entry.expr().ok()?);
        let adapter: syn::Type = self.or_report(self.syntax(entry.code()))?;
        let words: Vec<String> = all_tokens(adapter.to_token_stream()).map(|token| token.to_string()).collect();
        let mentions = |names: [&str; 2]| words.iter().any(|word| names.contains(&word.as_str()));
        if mentions(["double_option", "unwrap_or_skip"]) {
            return None;
        }
        let is_for_elements = words.iter().any(|word| word.ends_with("Map") || word == "Vec");
        let like = match self.types.resolve(&adapter, subject.scope) {
            _ if mentions(["DisplayFromStr", "humantime_serde"]) && !is_for_elements => {
                let text = Ty::Scalar(Scalar::String);
                if let Ty::Option(_) = ty { Ty::Option(text.into()) } else { text }
            }
            remote @ Ty::Adt(..) if entry.key == "with" => remote,
            _ => Ty::Unreadable(unknown_adapter(origin)),
        };
        Some(Description::Like(self.ty(&like, origin)))
    }
}

fn unknown_adapter(origin: Origin) -> Diagnostic {
    Diagnostic::error("unreadable-type", "this adapter writes the field in a form that is not known")
        .at(origin)
        .help("say what it is with `#[schemars(with = \"String\")]`, `#[crd(schema = ..)]` or `#[crd(schemaless)]`")
}
