//! Works out a `crd-command` for kinds that only a build can make.

use heck::ToKebabCase;
use proc_macro2::TokenTree;

use crate::input::cargo::{Executable, PackageId};
use crate::input::rust::names::Program;
use crate::input::rust::syntax::{all_tokens, is_punct, is_word};

/// Returns the help line with the setting that prints the CRDs of a package.
pub fn help(program: &Program<'_>, package: PackageId) -> String {
    let packages = &program.workspace.packages;
    let can_print_them = |executable: &Executable| {
        let own = packages.iter().position(|member| member.is_member && member.name == executable.package);
        own.is_some_and(|own| program.with_dependencies(own).contains(&package))
    };
    let mut executables = Executable::all(&program.workspace.root);
    executables.retain(can_print_them);
    executables
        .sort_by_key(|executable| (!is_named_for_crds(executable), executable.package != packages[package].name));
    let found = executables.iter().find_map(|executable| Some(executable.command(&arguments(program, executable)?)));
    if let Some(command) = found {
        return format!("to take the CRDs from your program, put this in crdsmith.toml: crd-command = {command:?}");
    }
    let (package, name) = (packages[package].name.clone(), "crdgen".to_owned());
    let new = Executable {
        package,
        name,
        root_file: "src/bin/crdgen.rs".into(),
        is_example: false,
        required_features: Vec::new(),
    };
    format!(
        "write a {} that prints the CRDs, and put this in crdsmith.toml: crd-command = {:?}",
        new.root_file.display(),
        new.command(&[])
    )
}

fn is_named_for_crds(executable: &Executable) -> bool {
    executable.name.contains("crd")
}

/// Returns the arguments with which a program prints CRDs; `None` unless its main file shows that it does. A guess
/// could start the operator.
fn arguments(program: &Program<'_>, executable: &Executable) -> Option<Vec<String>> {
    let source = program.files.read(&executable.root_file).ok()?;
    let tokens: Vec<TokenTree> = all_tokens(program.files.lex(&source, source.text.len()).ok()?).collect();
    let mentions = |words: &[&str]| tokens.iter().any(|token| words.iter().any(|word| is_word(Some(token), word)));

    let subcommand = tokens.windows(4).find_map(|path| match path {
        [TokenTree::Ident(owner), colon, _, TokenTree::Ident(variant)] if is_punct(Some(colon), ':') => {
            let owner = owner.to_string().to_lowercase();
            let is_command = ["command", "commands", "cmd"].iter().any(|end| owner.ends_with(end));
            Some(variant.to_string().to_kebab_case()).filter(|name| is_command && asks_for_crds(name))
        }
        _ => None,
    });
    let compared_argument = || {
        let mut strings = tokens.iter().filter(|token| matches!(token, TokenTree::Literal(_)));
        let found = strings.find_map(|string| {
            Some(string.to_string().trim_matches('"').to_owned()).filter(|text| asks_for_crds(text))
        });
        found.filter(|_| mentions(&["args", "subcommand"]) && !is_named_for_crds(executable))
    };
    let only_prints = mentions(&["crd", "merged_crd", "merge_crds"]) && !mentions(&["await", "args", "Parser"]);
    match subcommand.or_else(compared_argument) {
        Some(argument) => Some(vec![argument]),
        None => (is_named_for_crds(executable) || only_prints).then(Vec::new),
    }
}

/// Returns whether an argument is one such as `crd`, `print-crds` or `--crdgen`, and not one such as `install-crds`.
fn asks_for_crds(argument: &str) -> bool {
    let is_crd = |word: &str| ["crd", "crds", "crdgen"].contains(&word);
    let is_verb = |word: &str| ["", "dump", "export", "gen", "generate", "print", "show"].contains(&word);
    argument.split('-').any(is_crd) && argument.split('-').all(|word| is_crd(word) || is_verb(word))
}
