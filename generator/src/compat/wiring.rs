pub mod conventions {
    use std::collections::BTreeSet;

    use crate::model::declared::Declarations;
    pub use crate::passes::conventions::{Convention, condition_limits, note, with_trimmed_metadata};

    pub fn apply(written: &Declarations) -> (Declarations, BTreeSet<Convention>) {
        let applied = crate::passes::conventions::apply(written);
        (applied.declarations, applied.in_crds)
    }
}

pub mod declared {
    pub use crate::model::declared::{
        Body, ConvertsFrom, Crate, CrateId, Declarations, Described, Description, Field, FieldSource, Fields, Item,
        ItemId, Kind, Markers, Mirror, Missing, Name, OneOf, Pointer, Sequence, Shape, Spelling, Style, Tagging, Type,
        Variant, VariantFilter, Wire,
    };
}

pub mod emit_rust {
    use crate::diagnostics::Diagnostics;
    use crate::emit::{self, Context, Input};
    use crate::model::{Build, Folder};
    use crate::passes::{relations, wire};

    pub fn emit(input: &Input<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
        let build = resolved(input.build(), diagnostics);
        emit::rust::files(&Context { build: &build, config: input.config, out: input.out }, diagnostics)
    }

    /// Resolves what the Rust emitter needs from `build.declarations`, which a caller may have built or changed.
    pub(in crate::compat) fn resolved(mut build: Build, diagnostics: &Diagnostics) -> Build {
        let (mut converted, changed) = Default::default();
        build.relations = relations::resolve(&build.declarations, diagnostics);
        build.topologies = wire::resolve_topologies(&build.declarations, &mut converted, &changed, diagnostics);
        build
    }
}

/// The relations with references in place of ids.
pub mod relations {
    use crdsmith_schemas::Origin;

    use crate::diagnostics::Diagnostics;
    use crate::model::declared::{self, Declarations, Field, Item, ItemId, Kind, Variant};
    pub use crate::model::declared::{Carry, Fill, unaccounted};
    use crate::passes::relations;

    pub struct Mirroring<'a> {
        pub mirror: ItemId,
        pub source: ItemId,
        pub fields: Vec<MirroredField<'a>>,
        pub origin: Origin,
    }

    pub struct MirroredField<'a> {
        pub source: &'a Field,
        pub wrapped: bool,
    }

    pub struct Conversion<'a> {
        pub old: ItemId,
        pub new: ItemId,
        pub links: Links<'a>,
        pub functions: Option<[&'a str; 2]>,
        left_to_functions: Vec<&'a Field>,
        pub kinds: Option<[&'a Kind; 2]>,
        pub origin: Origin,
    }

    impl Conversion<'_> {
        pub fn hands_over(&self, old: &Item, field: &Field) -> bool {
            old.struct_fields().iter().any(|own| std::ptr::eq(own, field))
                && self.left_to_functions.iter().any(|left| std::ptr::eq(*left, field))
        }
    }

    pub enum Links<'a> {
        Fields(Vec<Link<'a>>),
        Variants(Vec<VariantLink<'a>>),
    }

    pub struct Link<'a> {
        pub new: &'a Field,
        pub old: Vec<&'a Field>,
        pub carry: Carry,
    }

    impl Link<'_> {
        pub fn old_is_optional(&self) -> bool {
            self.old.iter().any(|field| field.ty.optional().is_some())
        }
    }

    pub struct VariantLink<'a> {
        pub old: &'a Variant,
        pub new: &'a Variant,
        pub carries: Vec<Carry>,
    }

    pub fn check(declarations: &Declarations, diagnostics: &Diagnostics) {
        relations::resolve(declarations, diagnostics);
    }

    pub fn mirrors<'a>(declarations: &'a Declarations, diagnostics: &Diagnostics) -> Vec<Mirroring<'a>> {
        let field =
            |declared::MirroredField { source, wrapped }| MirroredField { source: &declarations[source], wrapped };
        let borrowed = |declared::Mirroring { mirror, source, fields, origin }| Mirroring {
            mirror,
            source,
            fields: fields.into_iter().map(field).collect(),
            origin,
        };
        relations::resolve_mirrors(declarations, diagnostics).into_iter().map(borrowed).collect()
    }

    pub fn conversions<'a>(declarations: &'a Declarations, diagnostics: &Diagnostics) -> Vec<Conversion<'a>> {
        let borrowed = |conversion: declared::Conversion| {
            let declared::Conversion { old, new, links, functions, left_to_functions, kinds, origin } = conversion;
            let field = |link: declared::FieldLink| Link {
                new: &declarations[link.new],
                old: declarations.fields(&link.old),
                carry: link.carry,
            };
            let variant = |link: declared::VariantLink| VariantLink {
                old: &declarations[old].variants()[link.old],
                new: &declarations[new].variants()[link.new],
                carries: link.carries,
            };
            let marker = declarations[new].converts_from.iter().find(|marker| marker.source == old);
            let paths = functions.and(marker).and_then(|marker| marker.with.as_ref().zip(marker.back.as_ref()));
            Conversion {
                old,
                new,
                links: match links {
                    declared::Links::Fields(links) => Links::Fields(links.into_iter().map(field).collect()),
                    declared::Links::Variants(links) => Links::Variants(links.into_iter().map(variant).collect()),
                },
                functions: paths.map(|(with, back)| [with.text.as_str(), back.text.as_str()]),
                left_to_functions: declarations.fields(&left_to_functions),
                kinds: kinds.map(|indexes| indexes.map(|index| &declarations.kinds[index])),
                origin,
            }
        };
        relations::resolve_conversions(declarations, diagnostics).into_iter().map(borrowed).collect()
    }
}

pub mod wire {
    use crate::diagnostics::Diagnostics;
    use crate::model::Api;
    use crate::model::declared::Declarations;
    use crate::passes::{controller_gen, idioms, wire};

    pub fn to_api(declarations: &Declarations, diagnostics: &Diagnostics) -> Api {
        let mut api = wire::convert(declarations, diagnostics).into_api();
        controller_gen::apply(&mut api);
        idioms::recognise(&mut api, 0);
        api
    }
}
