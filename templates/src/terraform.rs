//! What a Terraform provider is made from.

/// The minijinja templates, by name.
pub const TEMPLATES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

/// The fixed Go packages without their tests, by path. They are tested where they stand, as part of [`GO_MODULE`].
pub const RUNTIME: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/runtime.rs"));

/// The module path in [`RUNTIME`] and [`GO_MOD`], which a provider replaces with its own.
pub const GO_MODULE: &str = "example.com/provider";
/// The `go.mod` of a new provider.
pub const GO_MOD: &str = include_str!("../go/go.mod");
/// The checksums of the dependencies in [`GO_MOD`].
pub const GO_SUM: &str = include_str!("../go/go.sum");
/// The file that tells a Terraform registry the provider's protocol version.
pub const REGISTRY_MANIFEST: &str = include_str!("../terraform/terraform-registry-manifest.json");
