//! Finds the kinds that implement `CustomResourceExt` by hand. Only a run of the program shows their CRDs.

use proc_macro2::TokenTree;

use crate::input::rust::names::{Def, Impl, Namespace, Program, Resolved, SimplePath};
use crate::input::rust::syntax::{ItemKind, all_tokens, is_word, last_name, name_of};

/// Returns the group, if the source shows it, and the name of the kind that an `impl` makes of its type.
pub fn kind_of(program: &Program<'_>, item: &Def) -> Option<(Option<String>, String)> {
    let header = item.raw.head();
    let mut before_for = header.windows(2).filter(|pair| is_word(pair.get(1), "for"));
    if !before_for.any(|pair| program.imported_name(item.module, pair[0].to_string()) == "CustomResourceExt") {
        return None;
    }
    let block = program.read_impl(item).filter(|block| block.is_of("CustomResourceExt"))?;
    let syn::Type::Path(ty) = &block.self_type else { return None };
    let type_name = last_name(&ty.path);
    // A wrapper such as `impl<K: CustomResourceExt> CustomResourceExt for Cached<K>` is no kind of its own.
    if block.generics.type_params().next().is_some() {
        return None;
    }

    let mut blocks = Vec::new();
    if let Ok(Resolved::Item(def)) = program.resolve(item.module, &SimplePath::of(&ty.path), Namespace::Types) {
        blocks = [program.impls_beside(&def), program.impls_elsewhere(&def)].concat();
    }
    let text_in = |block: &Impl, member: &str| only_string(program, block.member(member)?, true);
    let of_resource = |members: [&str; 2]| {
        let mut resources = blocks.iter().filter(|block| block.is_of("Resource"));
        resources.find_map(|block| members.iter().find_map(|member| text_in(block, member)))
    };
    let group_of_crd = || Some(text_in(&block, "crd_name")?.split_once('.')?.1.to_owned());
    Some((of_resource(["group", "GROUP"]).or_else(group_of_crd), of_resource(["kind", "KIND"]).unwrap_or(type_name)))
}

/// Returns the one string in a function or a constant: a literal, or with `follows_constants` also a named constant.
fn only_string(program: &Program<'_>, def: &Def, follows_constants: bool) -> Option<String> {
    let mut strings = all_tokens(def.raw.tail().iter().cloned().collect()).filter_map(|token| match token {
        TokenTree::Literal(literal) if let syn::Lit::Str(string) = syn::Lit::new(literal.clone()) => {
            Some(string.value())
        }
        TokenTree::Ident(name) if follows_constants => {
            match program.resolve(def.module, &SimplePath::parse(&name_of(&name)), Namespace::Values) {
                Ok(Resolved::Item(constant)) if constant.raw.kind == ItemKind::Const => {
                    only_string(program, &constant, false)
                }
                _ => None,
            }
        }
        _ => None,
    });
    strings.next().filter(|string| strings.next().is_none() && !string.contains('{'))
}
