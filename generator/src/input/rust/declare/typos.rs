//! Refuses the slips that parse and would change a schema, and that rustc refuses.

use syn::Attribute;

use super::item_source::ItemSource;
use super::reporter::Reporter;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::syntax::is_word;

/// The attributes that a schema is read from.
const HELPERS: [&str; 5] = ["crd", "kube", "schemars", "serde", "x_kube"];
/// The derives that take no other attribute with a name like one of those.
const KNOWN_DERIVES: &str = "Api Clone Copy CustomResource Debug Default Deserialize Eq Hash JsonSchema KubeSchema Ord PartialEq PartialOrd Serialize";

pub fn refuse(ItemSource { types, def, adt, .. }: &ItemSource<'_>, reporter: &Reporter<'_>) {
    let files = &types.program.files;
    let variants = def.raw.body().filter(|_| adt.tagging.is_some()).into_iter().flat_map(|body| body.stream());
    for keyword in variants.filter(|token| is_word(Some(token), "pub")) {
        let error = Diagnostic::of(Code::RustSyntax, "a variant cannot be `pub`").at(files.origin(&keyword));
        reporter.report(error.help("make the crate pass `cargo check`"));
    }

    if !adt.derives.iter().all(|name| KNOWN_DERIVES.split(' ').any(|known| known == name)) {
        return;
    }
    // What comes before the derives can be an attribute macro.
    let of_type = adt.attrs.iter().skip_while(|attr| !attr.path().is_ident("derive"));
    let of_fields = adt.variants.iter().flat_map(|variant| &variant.fields).flat_map(|field| &field.attrs);
    let of_variants = adt.variants.iter().filter(|_| adt.tagging.is_some()).flat_map(|variant| &variant.attrs);
    for attr in of_type.chain(of_variants).chain(of_fields) {
        if let Some((name, meant)) =
            misspelt(attr).filter(|(name, _)| types.program.import_of(def.module, name).is_none())
        {
            let error = Diagnostic::of(Code::RustSyntax, format!("no derive of `{}` takes `#[{name}]`", def.name));
            reporter.report(error.at(files.origin(attr.path())).help(format!("did you mean `{meant}`?")));
        }
    }
}

/// Returns the name of an attribute that is nearly a helper's, and that helper.
fn misspelt(attr: &Attribute) -> Option<(String, &'static str)> {
    let name = attr.path().get_ident()?.to_string();
    let is_near = |helper: &&str| {
        let has_suffix = name.strip_prefix(helper).is_some_and(|rest| !rest.contains('_'));
        has_suffix || strsim::osa_distance(&name, helper) == 1
    };
    let meant = HELPERS.into_iter().find(is_near).filter(|_| !HELPERS.contains(&name.as_str()))?;
    Some((name, meant))
}
