//! Writes copy, compare, overlay and conversion code, and the exact CRDs: one file for each API crate.
//!
//! The code is thin. It says which *shape* of `crdsmith::shape` each field has, and the runtime does the rest. It never
//! spells the type of a field, only structs and enums, so it needs to know little of other crates.

mod conversions;
mod converter;
mod crds;
mod enums;
mod impls;
mod mirrors;
mod names;
mod round_trips;
mod sample;
mod shapes;
mod structs;
mod syntax;

use proc_macro2::TokenStream;
use quote::quote;

use super::Context;
#[doc(hidden)]
pub use crate::compat::emit_rust::emit;
use crate::config::Output;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::declared::CrateId;
use crate::model::{Build, Folder, HEADER};
use crds::EmbeddedCrds;
use names::TypeNames;
use shapes::Shapes;

/// The build must have its `topologies` resolved.
pub(crate) fn files(context: &Context<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
    let (build, crates) = (context.build, &context.build.declarations.crates);
    let mut folder = Folder::new(context.dir_of(Output::Rust));
    for (index, krate) in crates.iter().enumerate() {
        let mut names = TypeNames::new(&build.declarations, CrateId(index));
        let crds = EmbeddedCrds::new(build, CrateId(index), &mut names);
        let items = module(build, names, &crds, diagnostics);
        // A library and a binary can share a name.
        let earlier = crates[..index].iter().filter(|other| other.name == krate.name).count();
        let suffix = if earlier == 0 { String::new() } else { format!("-{}", earlier + 1) };
        match syn::parse2(items) {
            Ok(file) => folder.add(format!("{}{suffix}.rs", krate.name), text(&file, &crds)),
            Err(error) => diagnostics.push(Diagnostic::of(
                Code::RustSyntax,
                format!("a name in crate `{}` cannot be written as Rust: {error}", krate.name),
            )),
        }
    }
    vec![folder]
}

fn text(file: &syn::File, crds: &EmbeddedCrds<'_>) -> String {
    let mut text = format!("// {HEADER}\n");
    // prettyplease leaves no blank line between items.
    let mut item_ended = true;
    for line in prettyplease::unparse(file).lines() {
        text.extend([if item_ended && line != "}" { "\n" } else { "" }, line, "\n"]);
        item_ended = matches!(line, "    }" | "    };" | "}") || line.starts_with("pub use ");
    }
    crds.append_manifests(&mut text);
    text
}

/// Everything is inside one module, so that one attribute keeps rustfmt away, and `include!` works like `mod`.
fn module(build: &Build, names: TypeNames<'_>, crds: &EmbeddedCrds<'_>, diagnostics: &Diagnostics) -> TokenStream {
    let (relations, topologies, runtime) = (&build.relations, &build.topologies, names.runtime());
    let mut shapes = Shapes::new(names, diagnostics);
    let api_types = impls::api_types(&mut shapes);
    let mirrors =
        relations.mirrors.iter().filter_map(|mirror| mirrors::mirror(&mut shapes, topologies, mirror, diagnostics));
    let mirrors: Vec<_> = mirrors.collect();
    let names = &mut shapes.names;
    let conversions =
        relations.conversions.iter().filter(|conversion| conversions::can_write(names, conversion, diagnostics));
    let conversions: Vec<_> = conversions.collect();
    let converters = conversions::items(names, &conversions);
    let converter = converter::function(names, &relations.plans, crds, diagnostics);
    let tests = round_trips::module(names, &conversions, diagnostics);
    let impls = impls::compare_and_write(&mut shapes, topologies);
    let (aliases, functions, crds) = (shapes.names.aliases(), functions(), crds.items(&runtime));
    quote! {
        #[rustfmt::skip]
        #[allow(unused_imports)]
        pub use self::crdsmith_generated::*;

        #[rustfmt::skip]
        #[allow(dead_code, deprecated, unreachable_pub, unused_imports, unused_results, unused_variables)]
        #[allow(clippy::nursery, clippy::pedantic, clippy::restriction)]
        mod crdsmith_generated {
            use #runtime::conversion::carry::*;
            use #runtime::shape::*;
            #aliases
            #functions
            #crds
            #api_types
            #(#mirrors)*
            #converter
            #converters
            #impls
            #tests
        }
    }
}

/// The orphan rule keeps `ApiType` from other crates' types, so its methods are also functions.
fn functions() -> TokenStream {
    quote! {
        /// The types that this module's functions take: all that this crate's kinds hold, also those of other crates.
        #[derive(Clone, Copy, Debug, Default)]
        pub struct Types;

        /// A copy that shares no mutable state with `source`.
        pub fn deep_copy<T: Clone>(source: &T) -> T where Types: Write<T> {
            source.clone()
        }

        /// Makes `target` a copy of `source`, in the memory that `target` already has.
        pub fn deep_copy_into<T>(source: &T, target: &mut T) where Types: Write<T> {
            Types.write(Mode::Copy, target, source);
        }

        /// Whether the two mean the same to Kubernetes.
        pub fn semantic_eq<T>(old: &T, new: &T) -> bool where Types: Compare<T> {
            Types.same(old, new)
        }

        /// Where the two differ, by wire names.
        pub fn changed_paths<T>(old: &T, new: &T) -> Vec<String> where Types: Compare<T> {
            Changes::list(|changes| Types.compare(changes, old, new))
        }

        /// Lays `overrides` on `base`. Only `None` is unset, and keeps what is there.
        pub fn overlay<T>(base: &mut T, overrides: &T) where Types: Write<T> {
            Types.write(Mode::Overlay, base, overrides);
        }
    }
}
