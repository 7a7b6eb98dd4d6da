//! Records the kinds, and every type that they use, as [`Declarations`].
//!
//! Nothing here recurses from one type into another: a struct or an enum gets an id when it is first used, and is
//! declared later from a queue. A function's parameters say what it can do: with `Values` it evaluates attributes,
//! with a [`Reporter`] it reports findings, and with `&mut` [`Shapes`] it queues more types.

mod adapted;
mod asymmetry;
mod attributes;
mod configured;
mod crates;
mod defaults;
mod fields;
mod forms;
mod item_source;
mod items;
mod kinds;
mod library;
mod queue;
mod relations;
mod reporter;
mod schema;
mod serde_functions;
mod shapes;
mod sharing;
mod typos;
mod unseen_changes;
mod values;
mod wire_form;

use std::collections::HashMap;

pub use attributes::without_rustdoc;
use crdsmith_schemas::Release;

use self::crates::KindCrates;
use self::queue::ItemQueue;
use self::reporter::Reporter;
use self::shapes::Shapes;
use super::discover::Discovered;
use super::k8s_openapi;
use super::names::{ModuleId, Program, Resolved};
use super::types::{Ty, Types};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::declared::{Declarations, Item, ItemId};

pub fn declare(types: &Types<'_>, found: Discovered, diagnostics: &Diagnostics) -> Declarations {
    let crates = KindCrates::new(types, &found);
    let reporter = Reporter::new(diagnostics);
    let mut queue = ItemQueue::default();

    let kinds =
        found.kinds.iter().filter_map(|root| kinds::declare(root, types, &crates, &reporter, &mut queue)).collect();
    let chosen = queue_terraform_types(&found.roots, types, &reporter, &mut queue);
    let mut items = HashMap::new();
    declare_queued(&mut items, types, &crates, &reporter, &mut queue);
    for mirror in &found.mirrors {
        relations::queue_unused_mirror(mirror, types, &crates, &reporter, &mut queue);
        declare_queued(&mut items, types, &crates, &reporter, &mut queue);
    }
    let declarations = Declarations {
        kinds,
        chosen,
        items: (0..items.len()).filter_map(|id| items.remove(&ItemId(id))).collect(),
        crates: crates.declared(),
        seen: found.seen,
        core_release: core_release(types.program, &queue, diagnostics),
    };
    configured::check_entries(&declarations, types, diagnostics);
    declarations
}

/// Declares the queued types, and those that they use in turn.
fn declare_queued(
    items: &mut HashMap<ItemId, Item>,
    types: &Types<'_>,
    crates: &KindCrates<'_>,
    reporter: &Reporter<'_>,
    queue: &mut ItemQueue,
) {
    while let Some((id, ty, site)) = queue.pop() {
        reporter.resume(site);
        items
            .entry(id)
            .or_insert_with(|| items::declare(&ty, types, crates, reporter, &mut Shapes::new(types, reporter, queue)));
    }
}

/// Queues the types that `[terraform] types` names by their Rust paths.
fn queue_terraform_types(
    roots: &[ModuleId],
    types: &Types<'_>,
    reporter: &Reporter<'_>,
    queue: &mut ItemQueue,
) -> Vec<ItemId> {
    let mut ids = Vec::new();
    for (index, path) in types.config.terraform.types.iter().enumerate().filter(|(_, path)| path.contains("::")) {
        reporter.start_at(types.config.origin(&["terraform", "types", &index.to_string()]));
        let found = roots.iter().find_map(|&root| match types.program.resolve_anywhere(root, path) {
            Ok(Resolved::Item(def)) => Some(types.resolve_item(&def)).filter(|ty| matches!(ty, Ty::Adt(..))),
            _ => None,
        });
        match found {
            Some(ty) => ids.push(queue.id_of(&ty, &reporter.site())),
            None => reporter.report(
                Diagnostic::of(Code::UnresolvedName, format!("cannot find the struct `{path}`"))
                    .help("write its full path, starting with a crate that the project depends on"),
            ),
        }
    }
    ids
}

/// Returns the Kubernetes release of the core types, and warns if a schema uses one and no feature picks the release.
fn core_release(program: &Program<'_>, queue: &ItemQueue, diagnostics: &Diagnostics) -> Option<Release> {
    let mut packages = queue.used_by_schemas().map(|def| program.package(def.module));
    let Some(package) = packages.find(|package| k8s_openapi::is_core(package)) else {
        return program.workspace.packages.iter().find_map(k8s_openapi::release);
    };
    let release = k8s_openapi::release(package)?;
    if k8s_openapi::chosen_release(package).is_none() {
        let message =
            format!("no feature of k8s-openapi picks a Kubernetes release, so core types are read at {release}");
        let help = format!("turn on its feature `v1_{}`, in `[dev-dependencies]` if this is a library", release.0);
        diagnostics.push(Diagnostic::of(Code::CoreReleaseUnknown, message).help(help));
    }
    Some(release)
}
