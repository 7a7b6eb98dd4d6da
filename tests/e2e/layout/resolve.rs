//! Follows a path through imports and re-exports to the module that defines what it names.

use super::source::{Binding, Modules, Segments};

pub struct Resolved {
    /// The modules that the path passes through, in order.
    pub route: Vec<Segments>,
    pub destination: Destination,
}

pub enum Destination {
    Module(Segments),
    /// An item of the last module of the route.
    Item,
    /// A path that starts with another crate, the prelude or a generic parameter.
    External(Segments),
    /// The last module of the route has glob imports, and none of them shows the name.
    Unknown,
}

/// Resolves `path` as it is written in the module `from`.
pub fn resolve(modules: &Modules, from: &Segments, path: &[String]) -> Resolved {
    Resolver { modules, active: Vec::new() }.path(from, path, false)
}

struct Resolver<'a> {
    modules: &'a Modules,
    /// The look-ups under way. Glob imports may lead in a circle.
    active: Vec<(Segments, String, bool)>,
}

impl Resolver<'_> {
    fn path(&mut self, from: &Segments, path: &[String], wants_module: bool) -> Resolved {
        let (mut module, mut route) = (from.clone(), Vec::new());
        for (index, segment) in path.iter().enumerate() {
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                ident => {
                    let rest = &path[index + 1..];
                    let Some(found) = self.name(&module, ident, &module, wants_module || !rest.is_empty()) else {
                        let has_globs = self.modules[&module].names.iter().any(|name| name.ident == "*");
                        let destination = match (index, has_globs) {
                            (0, _) => Destination::External(path.to_vec()),
                            (_, true) => Destination::Unknown,
                            // The crate compiles, so a macro of that module defines the name.
                            (_, false) => Destination::Item,
                        };
                        return Resolved { route, destination };
                    };
                    route.extend(found.route);
                    match found.destination {
                        Destination::Module(next) => module = next,
                        Destination::External(start) => {
                            return Resolved { route, destination: Destination::External([&start, rest].concat()) };
                        }
                        destination => return Resolved { route, destination },
                    }
                }
            }
            route.push(module.clone());
        }
        Resolved { route, destination: Destination::Module(module) }
    }

    /// `viewer` is the module itself, or the one whose glob import looks into it and may miss its private names.
    fn name(&mut self, module: &Segments, ident: &str, viewer: &Segments, wants_module: bool) -> Option<Resolved> {
        let look_up = (module.clone(), ident.to_owned(), wants_module);
        if self.active.contains(&look_up) {
            return None;
        }
        self.active.push(look_up);
        let found = self
            .explicit_name(module, ident, viewer, wants_module)
            .or_else(|| self.glob_name(module, ident, viewer, wants_module));
        self.active.pop();
        found
    }

    /// A module and a function may share a name. `wants_module` tells which of them the path means.
    fn explicit_name(
        &mut self,
        module: &Segments,
        ident: &str,
        viewer: &Segments,
        wants_module: bool,
    ) -> Option<Resolved> {
        let mut found = Vec::new();
        for name in &self.modules[module].names {
            if name.ident == ident && (!name.is_private || viewer.starts_with(module)) {
                found.push(match &name.binding {
                    Binding::Item => Resolved { route: Vec::new(), destination: Destination::Item },
                    Binding::Module => {
                        let child = [module.as_slice(), &[ident.to_owned()]].concat();
                        Resolved { route: Vec::new(), destination: Destination::Module(child) }
                    }
                    Binding::Import(path) => self.path(module, path, wants_module),
                });
            }
        }
        found.into_iter().min_by_key(|found| matches!(found.destination, Destination::Module(_)) != wants_module)
    }

    fn glob_name(&mut self, module: &Segments, ident: &str, viewer: &Segments, wants_module: bool) -> Option<Resolved> {
        for name in &self.modules[module].names {
            if let ("*", Binding::Import(path)) = (name.ident.as_str(), &name.binding)
                && (!name.is_private || viewer.starts_with(module))
                && let Resolved { route, destination: Destination::Module(source) } = self.path(module, path, true)
                && let Some(found) = self.name(&source, ident, module, wants_module)
            {
                return Some(Resolved { route: [route, found.route].concat(), ..found });
            }
        }
        None
    }
}
