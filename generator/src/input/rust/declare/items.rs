//! Declares a struct or an enum.

use std::collections::BTreeMap;

use crdsmith_markers::MarkerTarget;
use crdsmith_schemas::{Keyword, Origin};

use super::attributes::{Attributes, deprecated, markers};
use super::crates::KindCrates;
use super::item_source::ItemSource;
use super::kinds::KindMarkers;
use super::reporter::Reporter;
use super::shapes::Shapes;
use super::{asymmetry, configured, fields, typos, unseen_changes, wire_form};
use crate::config::schemas::SchemaTarget;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::limits::{ReadBudget, STEPS_PER_FIELD};
use crate::input::rust::names::Def;
use crate::input::rust::syntax::ItemKind;
use crate::input::rust::types::{Adt, ImplSearch, SerdeVariant, Ty, Types};
use crate::model::declared::{Body, Description, Fields, Item, Markers, Missing, Style, Variant};
use crate::model::with_deprecation;

/// Declares a type from the queue. One that cannot be read is reported, and is declared as a unit struct.
pub fn declare(
    ty: &Ty,
    types: &Types<'_>,
    crates: &KindCrates<'_>,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) -> Item {
    let Ty::Adt(def, arguments) = ty else { unreachable!("only structs and enums are queued") };
    let program = types.program;
    let (origin, module) = (program.origin(def), program.module_path(def.module));
    let mut item = Item {
        name: def.name.clone(),
        module,
        arguments: arguments.iter().map(|argument| shapes.declare_outside_schema(argument, origin)).collect(),
        defined_in: crates.id_of(def.module),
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
    let is_foreign = !program.package(def.module).is_member;
    reporter.enter_item(schema_target(def, item.path()), is_foreign.then(|| item.path()));

    if let Some((adt, scope)) = reporter.ok(types.definition(ty))
        && charge(&program.budget, def, &adt, origin)
    {
        fill(&mut item, &ItemSource { types, def, ty, adt: &adt, scope: &scope }, crates, reporter, shapes);
    }
    item
}

fn schema_target(def: &Def, path: String) -> SchemaTarget {
    if def.raw.kind == ItemKind::Root { SchemaTarget::Root(path) } else { SchemaTarget::Type(path) }
}

/// Charges for declaring a type, and returns whether the budget allows it. A generic type is read again for each use,
/// so its text counts too.
fn charge(budget: &ReadBudget, def: &Def, adt: &Adt, origin: Origin) -> bool {
    let fields: usize = adt.variants.iter().map(|variant| 1 + variant.fields.len()).sum();
    let text = || if adt.generics.params.is_empty() { 0 } else { def.raw.tokens().to_string().len() / 4 };
    !budget.is_exhausted() && budget.spend(fields * STEPS_PER_FIELD + text(), || origin)
}

fn fill(
    item: &mut Item,
    source: &ItemSource<'_>,
    crates: &KindCrates<'_>,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) {
    let (ItemSource { types, def, ty, adt, .. }, values) = (source, source.values());
    let is_root = def.raw.kind == ItemKind::Root;
    let given = is_root.then(|| configured::of_root(&item.path(), types, reporter, shapes)).flatten();
    let mut attributes = if adt.core_name.is_some() {
        Attributes::of_core_type(&adt.attrs, values, reporter)
    } else {
        let target =
            if adt.tagging.is_some() { MarkerTarget::of_enum(&adt.attrs) } else { MarkerTarget::of_struct(&adt.attrs) };
        Attributes::read(&adt.attrs, target, ty, given, values, reporter, shapes)
    };
    let mut has_optional_spec = false;
    if is_root {
        let of_kind = KindMarkers::parse(def, values.files(), reporter);
        markers::apply(&of_kind.root, &mut attributes, values, reporter, shapes);
        has_optional_spec = of_kind.has_optional_spec;
    }

    let is_from_attribute = attributes.wire.is_some();
    let wire = attributes.wire.or_else(|| wire_form::of_type(source, item.origin, reporter, shapes));
    item.body =
        reporter.outside_schema_if(wire.is_some(), || body(source, &item.path(), has_optional_spec, reporter, shapes));
    reporter.set_target(None);
    item.wire_as = wire.map(|wire| match wire {
        Description::Like(ty) if !is_from_attribute => ty,
        wire => shapes.described(&Ty::Unknown, wire, item.origin),
    });
    for relation in &attributes.relations {
        relation.add_to(item, values, crates, reporter, shapes);
    }
    if let Some((default, origin)) = attributes.default {
        // A field of this type inherits the default.
        attributes.markers.constraints.default = Some(default);
        attributes.markers.constraints.origins.insert(Keyword::Default.name(), origin);
    }
    for variant in &adt.variants {
        let sentence = deprecated::sentence(&variant.attrs).filter(|_| adt.tagging.is_some());
        attributes.markers.constraints.deprecations.values.extend(sentence.map(|it| (variant.names.wire.clone(), it)));
    }
    (item.docs, item.markers) = (attributes.docs, attributes.markers);
    item.core.clone_from(&adt.core_name);
    item.constants.clone_from(&adt.constants);
    item.denies_unknown_fields = adt.denies_unknown_fields;
    item.spellings = crates.spellings(source);
    let implemented = types.impls(ty, ImplSearch::SameModule, |block| block.trait_name.is_some());
    item.traits =
        adt.derives.iter().cloned().chain(implemented.filter_map(|(block, _)| block.trait_name.clone())).collect();
    if item.wire_as.is_none() {
        asymmetry::warn_of_aliases(source, item, reporter);
    }
    unseen_changes::warn_of_attribute_macros(source, reporter);
    typos::refuse(source, reporter);
}

fn body(
    source: &ItemSource<'_>,
    path: &str,
    has_optional_spec: bool,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) -> Body {
    if let Some(tagging) = &source.adt.tagging {
        let variants =
            source.adt.variants.iter().map(|variant| declare_variant(source, path, variant, reporter, shapes));
        return Body::Enum { tagging: tagging.clone(), variants: variants.collect() };
    }
    let mut fields = fields::declare(source, &source.adt.variants[0], None, reporter, shapes);
    if has_optional_spec && let Some(spec) = fields.fields.iter_mut().find(|field| field.member == "spec") {
        spec.missing = Missing::Unset;
    }
    Body::Struct(fields)
}

fn declare_variant(
    source: &ItemSource<'_>,
    enum_path: &str,
    variant: &SerdeVariant,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) -> Variant {
    let values = source.values();
    let origin = values.origin(&variant.ident);
    reporter.set_target(Some(SchemaTarget::Type(enum_path.to_owned())));
    let content = variant.fields.first().filter(|_| variant.style == Style::Newtype);
    let given = content.and_then(|content| {
        configured::enter_field(source.field_path(variant, content), origin, source.types, reporter, shapes).schema
    });
    let mut attributes =
        Attributes::read(&variant.attrs, MarkerTarget::Variant, &Ty::Unknown, given, values, reporter, shapes);
    asymmetry::warn_of_two_names(&variant.names, origin, reporter);
    // schemars applies the attributes of a newtype variant to its content.
    let inherited = (variant.style == Style::Newtype).then(|| fields::FromVariant {
        wire: attributes.wire.take(),
        constraints: std::mem::take(&mut attributes.markers.constraints),
    });
    if attributes.wire.is_some() || !attributes.markers.constraints.origins.is_empty() {
        let message = "a schema or a keyword is given for a variant that does not hold exactly one value";
        reporter.report(
            Diagnostic::of(Code::IgnoredAttribute, message).at(origin).help("put it on the enum or on a field"),
        );
    }
    Variant {
        ident: variant.ident.to_string(),
        wire: (!variant.is_skipped).then(|| variant.names.wire.clone()),
        fields: reporter
            .outside_schema_if(variant.is_skipped, || fields::declare(source, variant, inherited, reporter, shapes)),
        docs: with_deprecation(&attributes.docs, deprecated::sentence(&variant.attrs).as_deref()),
        other: variant.is_other,
        untagged: variant.is_untagged,
        gate: attributes.gate,
        origin,
    }
}
