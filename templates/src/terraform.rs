//! What a Terraform provider is made from.

macro_rules! embed {
    ($dir:literal: $($path:literal)*) => {
        &[$(($path, include_str!(concat!($dir, $path)))),*]
    };
}

/// The minijinja templates, by name.
pub const TEMPLATES: &[(&str, &str)] = embed! { "../terraform/":
    "index.md.j2"
    "main.go.j2"
    "page.md.j2"
    "provider.go.j2"
    "provider.tf.j2"
    "provider_test.go.j2"
    "types.go.j2"
    "types_test.go.j2"
};

/// The fixed Go packages, by path. They are tested where they stand, as part of [`GO_MODULE`].
pub const RUNTIME: &[(&str, &str)] = embed! { "../go/internal/":
    "tfconv/attribute.go"
    "tfconv/equivalent.go"
    "tfconv/expand.go"
    "tfconv/flatten.go"
    "tfconv/identity.go"
    "tfconv/immutable.go"
    "tfconv/limits.go"
    "tfconv/locate.go"
    "tfconv/merge.go"
    "tfconv/object.go"
    "tfconv/plan.go"
    "tfconv/quantity.go"
    "tfconv/salvage.go"
    "tfconv/schema.go"
    "tfconv/secrets.go"
    "tfconv/tfconvtest/tfconvtest.go"
    "tfconv/type.go"
    "tfconv/union.go"
    "tfconv/validate.go"
    "tfconv/values.go"
    "tfkube/acctest/acctest.go"
    "tfkube/acctest/server.go"
    "tfkube/cluster.go"
    "tfkube/datasource.go"
    "tfkube/errors.go"
    "tfkube/kind.go"
    "tfkube/labels.go"
    "tfkube/lifecycle.go"
    "tfkube/memory.go"
    "tfkube/metadata.go"
    "tfkube/object.go"
    "tfkube/operation.go"
    "tfkube/provider.go"
    "tfkube/ref.go"
    "tfkube/requests.go"
    "tfkube/resource.go"
    "tfkube/server.go"
    "tfkube/settings.go"
    "tfkube/state.go"
    "tfkube/wait.go"
};

/// The module path in [`RUNTIME`] and [`GO_MOD`], which a provider replaces with its own.
pub const GO_MODULE: &str = "example.com/provider";
pub const GO_MOD: &str = include_str!("../go/go.mod");
pub const GO_SUM: &str = include_str!("../go/go.sum");
pub const REGISTRY_MANIFEST: &str = include_str!("../terraform/terraform-registry-manifest.json");

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};

    fn files_below(path: &Path) -> Vec<PathBuf> {
        match path.read_dir() {
            Ok(entries) => entries.flat_map(|entry| files_below(&entry.unwrap().path())).collect(),
            Err(_) => vec![path.to_owned()],
        }
    }

    #[test]
    fn every_go_file_but_the_tests_is_embedded() {
        let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("go/internal");
        for file in files_below(&dir).iter().filter(|file| !file.to_string_lossy().ends_with("_test.go")) {
            assert!(super::RUNTIME.iter().any(|(path, _)| dir.join(path) == *file), "{} is left out", file.display());
        }
    }
}
