//! The example APIs as crates of their own, for crdsmith and for the tools that it is measured against.

use crdsmith_tests::{Project, Run};
use syn::visit_mut::VisitMut;
use syn::{Attribute, Item, parse_quote};

/// The examples as they are, with their settings.
pub fn whole() -> Project {
    let project = Project::examples();
    project.cargo().args(["tree", "--offline"]).run().succeeds();
    project
}

/// Only the examples' types, deriving `Api`.
pub fn with_api() -> Project {
    types_only(false)
}

/// The same types with `JsonSchema` and no markers, and the `crdgen` binary that such a crate needs.
pub fn with_json_schema() -> Project {
    let project = types_only(true);
    let kinds = [
        "infrastructure::Infrastructure",
        "redis::Redis",
        "budget::DisruptionBudget",
        "topology::Topology",
        "etcd::v1alpha2::EtcdCluster",
        "etcd::v1alpha2::EtcdMember",
    ];
    let print =
        |kind| format!(r#"println!("---\n{{}}", serde_yaml::to_string(&example_api::{kind}::crd()).unwrap());"#);
    let main = format!("use kube::CustomResourceExt;\nfn main() {{ {} }}", kinds.map(print).concat());
    project.write("src/bin/crdgen.rs", main).edit("Cargo.toml", "crdsmith = ", "serde_yaml = '0.9'\n# ");
    project
}

/// Gives `Resources` a field that it did not have in the round before.
pub fn edit_a_field(project: &Project, round: usize) {
    let field = format!("pub struct Resources {{\n    pub added_{round}: Option<i32>,");
    project.edit("src/redis.rs", "pub struct Resources {", &field);
}

fn types_only(is_plain: bool) -> Project {
    let project = Project::new_crate("example-api", "");
    project.copy("examples/src", "src");
    for (name, text) in project.files("src") {
        let mut file = syn::parse_file(std::str::from_utf8(&text).unwrap()).unwrap();
        file.attrs.push(parse_quote!(#![allow(unused)]));
        file.items.retain(declares_api);
        if is_plain {
            WithoutMarkers.visit_file_mut(&mut file);
        }
        file.items.push(if is_plain {
            parse_quote!(
                use schemars::JsonSchema as Api;
            )
        } else {
            parse_quote!(
                use crdsmith::Api;
            )
        });
        project.write(&format!("src/{name}"), prettyplease::unparse(&file));
    }
    project
}

/// Leaves out the code that needs generated Rust, which the other tools do not write.
fn declares_api(item: &Item) -> bool {
    let text = quote::quote!(#item).to_string();
    match item {
        Item::Struct(_) | Item::Enum(_) | Item::Const(_) => true,
        Item::Use(item) => {
            item.vis == syn::Visibility::Inherited && !text.contains("crdsmith") && !text.contains("generated")
        }
        Item::Mod(item) => item.content.is_none() && !text.contains("generated") && !text.contains("cfg (test)"),
        Item::Fn(item) => item.sig.ident.to_string().starts_with("default_"),
        Item::Impl(_) => text.starts_with("impl Default for"),
        _ => false,
    }
}

struct WithoutMarkers;

impl VisitMut for WithoutMarkers {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        attributes.retain(|attribute| !attribute.path().is_ident("crd"));
    }
}
