//! The exact CRDs, as JSON inside the Rust.

use std::collections::{HashMap, HashSet};

use crdsmith_schemas::Crd;
use heck::ToShoutySnakeCase;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use rayon::prelude::*;

use super::{Context, Module, names};

/// The CRDs of one crate's kinds.
#[derive(Default)]
pub struct Embedded<'a> {
    /// Each distinct CRD, with the constant that holds it.
    constants: Vec<(&'a Crd, Ident)>,
    taken_names: HashSet<String>,
    default_set: Vec<Entry<'a>>,
    other_sets: Vec<(&'a str, Vec<Entry<'a>>)>,
    /// The struct of each version of each kind.
    kinds: Vec<(Ident, Entry<'a>)>,
}

#[derive(Clone)]
struct Entry<'a> {
    name: &'a str,
    constant: Ident,
}

impl<'a> Embedded<'a> {
    pub fn new(context: &Context<'a>, module: &mut Module<'_>) -> Self {
        let mut roots: HashMap<_, Vec<_>> = HashMap::new();
        for kind in context.build.declarations.kinds.iter().filter(|kind| kind.declared_in == module.krate) {
            roots.entry((&kind.resource.group, &kind.resource.names.kind)).or_default().push(kind.root);
        }
        let roots_of = |crd: &'a Crd| roots.get(&(&crd.spec.group, &crd.spec.names.kind));

        let mut embedded = Self::default();
        for (crd, roots) in context.build.crds.iter().filter_map(|crd| Some((crd, roots_of(crd)?))) {
            let entry = embedded.entry(crd);
            embedded.kinds.extend(roots.iter().filter_map(|root| Some((module.name(*root)?, entry.clone()))));
            embedded.default_set.push(entry);
        }
        for (set, crds) in &context.build.feature_sets {
            let entries = crds.iter().filter(|crd| roots_of(crd).is_some()).map(|crd| embedded.entry(crd)).collect();
            embedded.other_sets.push((set, entries));
        }
        embedded
    }

    fn entry(&mut self, crd: &'a Crd) -> Entry<'a> {
        let name = &crd.metadata.name;
        if let Some((_, constant)) = self.constants.iter().find(|(known, _)| *known == crd) {
            return Entry { name, constant: constant.clone() };
        }
        let stem = format!("CRD_{}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_shouty_snake_case());
        let mut candidates = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        let free = candidates.find(|name| self.taken_names.insert(name.clone())).expect("there is no end to numbers");
        let constant = format_ident!("{free}");
        self.constants.push((crd, constant.clone()));
        Entry { name, constant }
    }

    /// The name of the CRD of a kind's struct, if the default feature set has one.
    pub fn name_of(&self, kind: &Ident) -> Option<&'a str> {
        self.kinds.iter().find(|(name, _)| name == kind).map(|(_, entry)| entry.name)
    }

    pub fn items(&self, runtime: &TokenStream) -> TokenStream {
        let crd = |Entry { name, constant }: &Entry<'_>| quote!(#runtime::Crd { name: #name, json: super::#constant });
        let list = |entries: &[Entry<'_>]| {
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

    /// The constants, which are too large to be worth parsing and printing.
    pub fn append_manifests(&self, file: &mut String) {
        let (crds, names): (Vec<&Crd>, Vec<&Ident>) = self.constants.iter().map(|(crd, name)| (*crd, name)).unzip();
        let literals: Vec<String> = crds.par_iter().map(|crd| raw(&format!("{:#}", crd.to_json()))).collect();
        let constants = names.into_iter().zip(literals);
        file.extend(constants.map(|(name, json)| format!("\n#[rustfmt::skip]\nconst {name}: &str = {json};\n")));
    }
}

/// JSON text as a literal.
pub fn string(json: &str) -> TokenStream {
    names::tokens(&raw(json))
}

/// All in ASCII, because rustc and clippy refuse some invisible characters in literals.
fn raw(json: &str) -> String {
    let mut ascii = String::with_capacity(json.len());
    for run in json.split_inclusive(|character: char| !character.is_ascii()) {
        let plain = run.trim_end_matches(|character: char| !character.is_ascii());
        ascii.push_str(plain);
        ascii.extend(run[plain.len()..].encode_utf16().map(|unit| format!("\\u{unit:04x}")));
    }
    // Then no run of hashes can end the literal, however long it is.
    format!("r#\"{}\"#", ascii.replace("\"#", "\"\\u0023"))
}
