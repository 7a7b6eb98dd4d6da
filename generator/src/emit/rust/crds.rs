//! Embeds the exact CRDs in the Rust, as JSON.

use std::collections::HashMap;

use crdsmith_schemas::Crd;
use heck::ToShoutySnakeCase;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use rayon::prelude::*;

use super::names::TypeNames;
use super::syntax::json_literal;
use crate::model::declared::CrateId;
use crate::model::{Build, NameScope};

/// The CRDs of one crate's kinds.
#[derive(Default)]
pub(super) struct EmbeddedCrds<'a> {
    /// Each distinct CRD, with the constant that holds it.
    constants: Vec<(&'a Crd, Ident)>,
    constant_names: NameScope,
    default_set: Vec<CrdConstant<'a>>,
    other_sets: Vec<(&'a str, Vec<CrdConstant<'a>>)>,
    /// The struct of each version of each kind.
    kinds: Vec<(Ident, CrdConstant<'a>)>,
}

#[derive(Clone)]
struct CrdConstant<'a> {
    name: &'a str,
    constant: Ident,
}

impl<'a> EmbeddedCrds<'a> {
    pub fn new(build: &'a Build, krate: CrateId, names: &mut TypeNames<'_>) -> Self {
        let mut roots: HashMap<_, Vec<_>> = HashMap::new();
        for kind in build.declarations.kinds.iter().filter(|kind| kind.declared_in == krate) {
            roots.entry((&kind.resource.group, &kind.resource.names.kind)).or_default().push(kind.root);
        }
        let roots_of = |crd: &'a Crd| roots.get(&(&crd.spec.group, &crd.spec.names.kind));

        let mut embedded = Self::default();
        for (crd, roots) in build.crds.iter().filter_map(|crd| Some((crd, roots_of(crd)?))) {
            let entry = embedded.entry(crd);
            embedded.kinds.extend(roots.iter().filter_map(|root| Some((names.name(*root)?, entry.clone()))));
            embedded.default_set.push(entry);
        }
        for (set, crds) in &build.feature_sets {
            let entries = crds.iter().filter(|crd| roots_of(crd).is_some()).map(|crd| embedded.entry(crd)).collect();
            embedded.other_sets.push((set, entries));
        }
        embedded
    }

    fn entry(&mut self, crd: &'a Crd) -> CrdConstant<'a> {
        let name = &crd.metadata.name;
        if let Some((_, constant)) = self.constants.iter().find(|(known, _)| *known == crd) {
            return CrdConstant { name, constant: constant.clone() };
        }
        let stem = format!("CRD_{}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_shouty_snake_case());
        let free = self.constant_names.claim([stem.clone()], |number| format!("{stem}_{number}"));
        let constant = format_ident!("{free}");
        self.constants.push((crd, constant.clone()));
        CrdConstant { name, constant }
    }

    /// Returns the name of the CRD of a kind's struct, if the default feature set has one.
    pub fn name_of(&self, kind: &Ident) -> Option<&'a str> {
        self.kinds.iter().find(|(name, _)| name == kind).map(|(_, entry)| entry.name)
    }

    pub fn items(&self, runtime: &TokenStream) -> TokenStream {
        let crd = |CrdConstant { name, constant }: &CrdConstant<'_>| quote!(#runtime::Crd { name: #name, json: super::#constant });
        let list = |entries: &[CrdConstant<'_>]| {
            let crds = entries.iter().map(crd);
            quote!(&[#(#crds),*])
        };
        let default_set = list(&self.default_set);
        let (set_names, sets): (Vec<&str>, Vec<_>) =
            self.other_sets.iter().map(|(name, set)| (*name, list(set))).unzip();
        let feature_sets = (!sets.is_empty()).then(|| {
            quote! {
                /// The same in each other feature set, by the name of the set.
                pub const FEATURE_SETS: &[(&str, &[#runtime::Crd])] = &[#((#set_names, #sets)),*];
            }
        });
        let (kinds, crds): (Vec<_>, Vec<_>) = self.kinds.iter().map(|(kind, entry)| (kind, crd(entry))).unzip();
        quote! {
            /// The CRDs of this crate's kinds, exactly as in the generated YAML.
            pub const CRDS: &[#runtime::Crd] = #default_set;
            #feature_sets
            #(impl #runtime::ExactCrd for #kinds { const CRD: #runtime::Crd = #crds; })*
        }
    }

    /// Appends the constants as text, since they are too large to be worth parsing and printing.
    pub fn append_manifests(&self, file: &mut String) {
        let (crds, names): (Vec<&Crd>, Vec<&Ident>) = self.constants.iter().map(|(crd, name)| (*crd, name)).unzip();
        let literals: Vec<String> = crds.par_iter().map(|crd| json_literal(&format!("{:#}", crd.to_json()))).collect();
        let constants = names.into_iter().zip(literals);
        file.extend(constants.map(|(name, json)| format!("\n#[rustfmt::skip]\nconst {name}: &str = {json};\n")));
    }
}
