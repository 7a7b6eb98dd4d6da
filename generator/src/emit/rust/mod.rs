//! Copy, compare, overlay and conversion code, and the exact CRDs: one file for each API crate.
//!
//! The code is thin. It says which *shape* of `crdsmith::shape` each field has, and the runtime does the rest. It never
//! spells the type of a field, only structs and enums, so it needs to know little of other crates.

mod conversions;
mod crds;
mod enums;
mod mirrors;
mod names;
mod nodes;
mod round_trips;
mod sample;
mod shapes;
mod structs;
mod topology;

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::Context;
#[doc(hidden)]
pub use crate::compat::wiring::emit_rust::emit;
use crate::config::Output;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::declared::{CrateId, Declarations, ItemId, Relations};
use crate::model::{Folder, HEADER};
use names::Names;
use nodes::Nodes;
use topology::Topology;

pub(crate) fn files(context: &Context<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
    let declarations = &context.build.declarations;
    let mut folder = Folder::new(context.dir_of(Output::Rust));
    for (index, krate) in declarations.crates.iter().enumerate() {
        let mut module = Module::new(declarations, CrateId(index), diagnostics);
        let crds = crds::Embedded::new(context, &mut module);
        let items = module.items(&context.build.relations, &crds);
        // A library and a binary can share a name.
        let namesakes = declarations.crates[..index].iter().filter(|other| other.name == krate.name).count();
        let suffix = if namesakes == 0 { String::new() } else { format!("-{}", namesakes + 1) };
        match syn::parse2(items) {
            Ok(file) => folder.add(format!("{}{suffix}.rs", krate.name), text(&file, &crds)),
            Err(error) => diagnostics.push(Diagnostic::error(
                "rust-syntax",
                format!("a name in crate `{}` cannot be written as Rust: {error}", krate.name),
            )),
        }
    }
    vec![folder]
}

fn text(file: &syn::File, crds: &crds::Embedded<'_>) -> String {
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

/// The generated module of one crate, as it is being written.
struct Module<'a> {
    declarations: &'a Declarations,
    diagnostics: &'a Diagnostics,
    krate: CrateId,
    /// The path of the `crdsmith` crate.
    runtime: TokenStream,
    names: Names,
    nodes: Nodes,
}

impl<'a> Module<'a> {
    fn new(declarations: &'a Declarations, krate: CrateId, diagnostics: &'a Diagnostics) -> Self {
        let runtime = names::tokens(declarations.crates[krate.0].runtime.as_deref().unwrap_or("crdsmith"));
        Self {
            declarations,
            diagnostics,
            krate,
            runtime: quote!(::#runtime),
            names: Names::new(&declarations.items),
            nodes: Nodes::default(),
        }
    }

    fn defines(&self, id: ItemId) -> bool {
        self.declarations[id].defined_in == Some(self.krate)
    }

    /// Everything is inside one module, so that one attribute keeps rustfmt away, and `include!` works like `mod`.
    fn items(&mut self, relations: &Relations, crds: &crds::Embedded<'_>) -> TokenStream {
        let api_types = self.api_types();
        let mirrors: Vec<_> = relations.mirrors.iter().filter_map(|mirror| self.mirror(mirror)).collect();
        let conversions: Vec<_> =
            relations.conversions.iter().filter(|conversion| self.can_convert(conversion)).collect();
        let converters = self.conversions(&conversions, crds);
        let tests = self.round_trips(&conversions);
        let shapes = self.node_impls();
        let (aliases, functions, crds) = (self.names.aliases(), functions(), crds.items(&self.runtime));
        let runtime = &self.runtime;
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
                #converters
                #shapes
                #tests
            }
        }
    }

    fn api_types(&mut self) -> TokenStream {
        let declarations = self.declarations;
        let roots: HashSet<_> = declarations.kinds.iter().map(|kind| kind.root).collect();
        let can_be_copied = |id: &ItemId| roots.contains(id) || declarations[*id].implements("Clone");
        let mut implemented = HashSet::new();
        let mut impls = TokenStream::new();
        for id in declarations.ids().filter(can_be_copied) {
            if self.defines(id)
                && let Some(shape) = self.node(id, &Topology::default())
                && let Some(name) = self.name(id).filter(|name| implemented.insert(name.clone()))
            {
                let runtime = &self.runtime;
                impls.extend(quote!(impl #runtime::ApiType for #name { type Shape = #shape; }));
            }
        }
        impls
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
