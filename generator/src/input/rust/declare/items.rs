//! Structs and enums.

use std::collections::BTreeMap;

use crdsmith_markers::{Meaning, Place};
use crdsmith_schemas::{Origin, Schema};

use super::Declarer;
use super::markers::Notes;
use crate::diagnostics::Diagnostic;
use crate::input::rust::limits::EFFORT_OF_A_FIELD;
use crate::input::rust::names::Def;
use crate::input::rust::syntax::{Keyword, custom_option, last_name};
use crate::input::rust::types::{self, Adt, Reach, Scope, Ty};
use crate::model::declared::{Body, Description, Fields, Item, ItemId, Markers, Missing, Style, Variant};

/// A type that is being declared.
pub(super) struct Subject<'s> {
    pub def: &'s Def,
    pub ty: &'s Ty,
    pub adt: &'s Adt,
    pub scope: &'s Scope,
}

impl Declarer<'_> {
    pub(super) fn item(&mut self, id: ItemId) -> Item {
        let ty = self.ids[id.0].clone();
        let Ty::Adt(def, arguments) = &ty else { unreachable!("only structs and enums get ids") };
        let (origin, module) = (self.program.origin(def), self.program.module_path(def.module));
        let is_foreign = !self.program.package(def.module).is_member;
        self.cause.foreign = is_foreign.then(|| format!("{}::{}", module.join("::"), def.name));
        let mut item = Item {
            name: def.name.clone(),
            module,
            arguments: self.held_if(true, |this| arguments.iter().map(|argument| this.ty(argument, origin)).collect()),
            defined_in: self.crate_id(def.module),
            spellings: BTreeMap::new(),
            core: None,
            docs: String::new(),
            body: Body::Struct(Fields { style: Style::Unit, fields: Vec::new() }),
            constants: Vec::new(),
            wire_as: None,
            denies_unknown_fields: false,
            markers: Markers::default(),
            one_ofs: Vec::new(),
            mirrors: Vec::new(),
            converts_from: Vec::new(),
            traits: Vec::new(),
            origin,
        };
        if let Some((adt, scope)) = self.or_report(self.types.open(&ty))
            && self.can_afford(def, &adt, origin)
        {
            self.fill(&mut item, &Subject { def, ty: &ty, adt: &adt, scope: &scope });
        }
        item
    }

    /// A generic type is read again for each use, so its text counts too.
    fn can_afford(&self, def: &Def, adt: &Adt, origin: Origin) -> bool {
        let effort = &self.program.effort;
        let fields: usize = adt.variants.iter().map(|variant| 1 + variant.fields.len()).sum();
        let text = || if adt.generics.params.is_empty() { 0 } else { def.raw.tokens().to_string().len() / 4 };
        !effort.is_spent() && effort.spend(fields * EFFORT_OF_A_FIELD + text(), || origin)
    }

    fn fill(&mut self, item: &mut Item, subject: &Subject<'_>) {
        let Subject { adt, scope, .. } = subject;
        let mut notes = self.notes_of_type(subject);
        let is_given = notes.wire.is_some();
        let wire = notes.wire.take().or_else(|| self.other_wire_form(subject, item.origin));
        item.body = self.held_if(wire.is_some(), |this| this.body(subject, &notes));
        item.wire_as = wire.map(|wire| match wire {
            Description::Like(ty) if !is_given => ty,
            wire => self.described(&Ty::Unknown, wire, item.origin),
        });
        for marker in &notes.others {
            self.relation(item, marker, scope);
        }
        if let Some((default, origin)) = notes.default {
            // The property that has this type takes its default from here.
            notes.markers.constraints.junctors.push(Schema { default: Some(default), origin, ..Schema::default() });
        }
        (item.docs, item.markers) = (notes.docs, notes.markers);
        item.core.clone_from(&adt.core_name);
        item.constants.clone_from(&adt.constants);
        item.denies_unknown_fields = adt.denies_unknown_fields;
        item.spellings = self.spellings(subject);
        let implemented = self.types.impls(subject.ty, Reach::Near, |block| block.trait_name.is_some());
        item.traits =
            adt.derives.iter().cloned().chain(implemented.filter_map(|(block, _)| block.trait_name.clone())).collect();
        self.warn_of_attribute_macros(subject);
        self.warn_of_build_script(subject.def);
    }

    fn notes_of_type(&mut self, subject: &Subject<'_>) -> Notes {
        let Subject { def, adt, scope, .. } = subject;
        let place = if adt.tagging.is_some() { Place::of_enum(&adt.attrs) } else { Place::of_struct(&adt.attrs) };
        let mut notes = self.notes(&adt.attrs, place, subject.ty, scope, adt.core_name.is_some());
        if def.raw.keyword == Keyword::Root {
            for marker in self.markers_of_kind(def) {
                match marker.meaning {
                    Meaning::Root(inner) => self.apply_markers(&inner, &mut notes, scope),
                    Meaning::OptionalSpec => notes.has_optional_spec = true,
                    _ => {}
                }
            }
        }
        notes
    }

    fn body(&mut self, subject: &Subject<'_>, notes: &Notes) -> Body {
        match &subject.adt.tagging {
            Some(tagging) => {
                let variants = subject.adt.variants.iter().map(|variant| self.variant(subject, variant)).collect();
                Body::Enum { tagging: tagging.clone(), variants }
            }
            None => {
                let mut fields = self.fields(subject, &subject.adt.variants[0], None);
                for spec in fields.fields.iter_mut().filter(|field| notes.has_optional_spec && field.member == "spec") {
                    spec.missing = Missing::Unset;
                }
                Body::Struct(fields)
            }
        }
    }

    fn variant(&mut self, subject: &Subject<'_>, variant: &types::Variant) -> Variant {
        let origin = self.origin(&variant.ident);
        let mut notes = self.notes(&variant.attrs, Place::Variant, &Ty::Unknown, subject.scope, false);
        self.warn_of_two_names(&variant.names, origin);
        // What schemars is told of a variant is about its content.
        let content =
            (variant.style == Style::Newtype).then(|| (notes.wire.take(), std::mem::take(&mut notes.markers)));
        if notes.wire.is_some() || !notes.markers.constraints.origins.is_empty() {
            let message = "a schema or a keyword is given for a variant that does not hold exactly one value";
            self.report(
                Diagnostic::warning("ignored-attribute", message).at(origin).help("put it on the enum or on a field"),
            );
        }
        Variant {
            ident: variant.ident.to_string(),
            wire: (!variant.is_skipped).then(|| variant.names.wire.clone()),
            fields: self.held_if(variant.is_skipped, |this| this.fields(subject, variant, content)),
            docs: notes.docs,
            other: variant.is_other,
            untagged: variant.is_untagged,
            gate: notes.gate,
            origin,
        }
    }

    /// A build script can set any `cfg` option.
    fn warn_of_build_script(&self, def: &Def) {
        let package = self.program.package(def.module);
        let option = package.is_member.then(|| custom_option(def.raw.tokens())).flatten();
        if let Some(option) = option.filter(|_| package.dir.join("build.rs").exists()) {
            let message = format!("`{option}` is read as not set, because build scripts are not run");
            let help = "use a Cargo feature for what shapes the API";
            self.report(Diagnostic::warning("unknown-cfg", message).at(self.origin(&option)).help(help));
        }
    }

    /// An attribute macro can rewrite its item at will.
    fn warn_of_attribute_macros(&self, subject: &Subject<'_>) {
        const HARMLESS: [&str; 6] =
            ["skip_serializing_none", "serde_as", "serde_inline_default", "skip", "derive", "non_exhaustive"];
        let is_before_derives = |attr: &&syn::Attribute| !attr.path().is_ident("derive");
        for attr in subject.adt.attrs.iter().take_while(is_before_derives) {
            let name = last_name(attr.path());
            let is_macro =
                attr.path().segments.len() > 1 || self.program.import_of(subject.def.module, &name).is_some();
            if is_macro && !HARMLESS.contains(&name.as_str()) && !self.types.config.ignore_macros.contains(&name) {
                let message =
                    format!("`{}` is read as it is written, but the macro `{name}` may change it", subject.def.name);
                let help =
                    format!("if it changes nothing on the wire, put `ignore-macros = [\"{name}\"]` in crdsmith.toml");
                self.report(Diagnostic::warning("attribute-macro", message).at(self.origin(attr.path())).help(help));
            }
        }
    }
}
