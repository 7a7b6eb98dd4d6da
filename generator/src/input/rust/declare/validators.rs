//! The checks of `#[validate]` and `#[garde]` that a schema can state, which `#[schemars]` also takes.

use std::collections::HashSet;

use crdsmith_schemas::JsonType;
use syn::{Attribute, Expr};

use super::Declarer;
use super::markers::Notes;
use crate::diagnostics::Diagnostic;
use crate::input::rust::limits::MAX_TYPE_SIZE;
use crate::input::rust::syntax::{Entry, EntryValue, entries, named};
use crate::input::rust::types::{Scope, Ty};
use crate::model::Scalar;
use crate::model::declared::{Description, Markers, Style, Tagging};

pub(super) const KEYS: [&str; 13] = [
    "length", "range", "regex", "pattern", "contains", "required", "inner", "email", "url", "ip", "ipv4", "ipv6",
    "phone",
];

/// What is checked. `json_type` is `None` if it has several, or if that is not known.
struct Checked {
    ty: Ty,
    json_type: Option<JsonType>,
}

impl Declarer<'_> {
    pub(super) fn read_validators(
        &self,
        attrs: &[Attribute],
        of_schemars: &[Entry],
        ty: &Ty,
        scope: &Scope,
        notes: &mut Notes,
    ) {
        // These crates have more syntax than concerns a schema, so what does not parse is passed over, as in schemars.
        let foreign = ["validate", "garde"].into_iter().flat_map(|name| {
            named(attrs, name).flat_map(move |attr| entries(std::slice::from_ref(attr), name).unwrap_or_default())
        });
        let mut seen = HashSet::new();
        let is_first = |entry: &Entry| entry.key == "inner" || seen.insert(entry.key.replace("regex", "pattern"));
        let checks: Vec<Entry> = of_schemars
            .iter()
            .cloned()
            .chain(foreign)
            .filter(|it| KEYS.contains(&it.key.as_str()))
            .filter(is_first)
            .collect();
        if checks.is_empty() {
            return;
        }
        let mut checked = self.checked(ty);
        if let Some(Description::Schema { schema, .. }) = &notes.wire {
            checked.json_type = schema.ty.or(checked.json_type);
        }
        for check in &checks {
            if check.key == "required" {
                notes.is_required = true;
                notes.markers.constraints.nullable.get_or_insert(false);
            }
            self.or_report(self.check(check, &checked, scope, &mut notes.markers));
        }
    }

    fn check(&self, check: &Entry, checked: &Checked, scope: &Scope, markers: &mut Markers) -> Result<(), Diagnostic> {
        use JsonType::{Array, Integer, Number, Object, String};
        let origin = self.origin(&check.ident);
        match (check.key.as_str(), checked.json_type) {
            ("required", _) => Ok(()),
            ("length", None | Some(String)) => self.bounds(check, ["minLength", "maxLength"], scope, markers),
            ("length", Some(Array)) => self.bounds(check, ["minItems", "maxItems"], scope, markers),
            ("length", Some(Object)) if matches!(checked.ty, Ty::Map(..) | Ty::AnyObject) => {
                self.bounds(check, ["minProperties", "maxProperties"], scope, markers)
            }
            ("range", None | Some(Integer | Number)) => self.bounds(check, ["minimum", "maximum"], scope, markers),
            ("regex" | "pattern" | "contains", None | Some(String)) => {
                let expr = self.syntax(pattern_expr(check))?;
                let text = self.text(&expr, scope)?;
                let pattern = if check.key == "contains" { regex_syntax::escape(&text) } else { text };
                self.set_keyword(markers, "pattern", pattern.into(), self.origin(&expr))
            }
            ("inner", Some(Array | Object)) if let Some(item) = checked.ty.parts().last() => {
                self.inner_checks(check, &self.checked(item), scope, markers.each.get_or_insert_default())
            }
            // garde reaches into an option as it does into a list.
            ("inner", _) => self.inner_checks(check, checked, scope, markers),
            ("url", None | Some(String)) => self.set_keyword(markers, "format", "uri".into(), origin),
            (format @ ("email" | "ip" | "ipv4" | "ipv6" | "phone"), None | Some(String)) => {
                self.set_keyword(markers, "format", format.into(), origin)
            }
            (key, json_type) => {
                let message =
                    format!("`{key}` says nothing of a value of type {}", json_type.map_or("any", JsonType::name));
                let help = "remove it, or put it in `inner(..)` if it is meant for the items";
                self.report(Diagnostic::warning("ignored-attribute", message).at(origin).help(help));
                Ok(())
            }
        }
    }

    fn inner_checks(
        &self,
        inner: &Entry,
        checked: &Checked,
        scope: &Scope,
        markers: &mut Markers,
    ) -> Result<(), Diagnostic> {
        let checks = self.syntax(inner.list::<Entry>())?;
        let mut known = checks.iter().filter(|check| KEYS.contains(&check.key.as_str()));
        known.try_for_each(|check| self.check(check, checked, scope, markers))
    }

    fn bounds(
        &self,
        check: &Entry,
        [least, most]: [&str; 2],
        scope: &Scope,
        markers: &mut Markers,
    ) -> Result<(), Diagnostic> {
        for bound in self.syntax(check.list::<Entry>())? {
            let keywords = match bound.key.as_str() {
                "min" => vec![least],
                "max" => vec![most],
                "equal" => vec![least, most],
                "exclusive_min" => vec!["exclusiveMinimum"],
                "exclusive_max" => vec!["exclusiveMaximum"],
                _ => continue,
            };
            let expr: Expr = self.syntax(bound.code())?;
            let value = self.value(&expr, scope)?;
            for keyword in keywords {
                self.set_keyword(markers, keyword, value.clone(), self.origin(&expr))?;
            }
        }
        Ok(())
    }

    /// Looks through options, pointers and newtypes.
    fn checked(&self, ty: &Ty) -> Checked {
        let inside = |ty: &Ty| match ty.held() {
            Ty::Option(inner) => Some((**inner).clone()),
            Ty::Library(path, arguments) => super::library::stands_for(path, arguments),
            Ty::Adt(def, _) if let Some(leaf) = self.types.core_leaf(def) => Some(leaf),
            ty => {
                let (adt, scope) = self.types.open(ty).ok()?;
                let only = adt.variants.first().filter(|only| adt.tagging.is_none() && only.style == Style::Newtype);
                let field = only.and_then(|only| only.fields.iter().find(|field| !field.is_skipped));
                Some(self.types.resolve(adt.read_as.as_ref().or(field.map(|field| &field.ty))?, &scope))
            }
        };
        let innermost = std::iter::successors(Some(ty.clone()), inside).take(MAX_TYPE_SIZE).last();
        let ty = innermost.as_ref().unwrap_or(ty).held().clone();
        let json_type = match &ty {
            Ty::Scalar(Scalar::IntOrString | Scalar::AnyIntOrString | Scalar::Quantity) => None,
            Ty::Scalar(Scalar::Boolean) => Some(JsonType::Boolean),
            Ty::Scalar(Scalar::Integer(_) | Scalar::Number(_)) => Some(JsonType::Number),
            Ty::Scalar(_) => Some(JsonType::String),
            Ty::Sequence(..) => Some(JsonType::Array),
            Ty::Map(..) | Ty::AnyObject => Some(JsonType::Object),
            Ty::Adt(..) => self.types.open(&ty).ok().and_then(|(adt, _)| {
                let is_derived = adt.derives_any(&["Deserialize"]) && adt.tagging != Some(Tagging::Untagged);
                (is_derived && adt.variants.iter().any(|variant| variant.style != Style::Unit))
                    .then_some(JsonType::Object)
            }),
            _ => None,
        };
        Checked { ty, json_type }
    }
}

/// The expression in `regex(pattern = e)`, `regex(path = e)`, `pattern(e)` or `regex = "path"`.
fn pattern_expr(check: &Entry) -> syn::Result<Expr> {
    let options = check.list::<Entry>().unwrap_or_default();
    let given = |key: &str| options.iter().find(|option| option.key == key && option.expr().is_ok());
    match (&check.value, given("pattern"), given("path")) {
        (_, Some(pattern), _) => pattern.expr().cloned(),
        (_, _, Some(path)) => path.code(),
        (EntryValue::Expr(_), ..) if check.key == "regex" => check.code(),
        (EntryValue::Expr(text), ..) => Ok((**text).clone()),
        _ => check
            .list::<Expr>()?
            .into_iter()
            .next()
            .ok_or_else(|| syn::Error::new(check.ident.span(), "expected a pattern")),
    }
}
