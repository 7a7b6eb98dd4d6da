//! Finds a path by which one module can name an item: the reverse of a lookup.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet, VecDeque};

use super::{Def, LibraryPath, ModuleId, Namespace, Program, Resolved};

pub struct PathSpeller<'p, 'a> {
    program: &'p Program<'a>,
    pub site: ModuleId,
    /// The crates that the site can name, its own first.
    crates: Vec<NamedCrate>,
}

struct NamedCrate {
    root: ModuleId,
    prefix: String,
    /// The shortest path to each item that the crate exports to the site. Computing this reads the whole crate.
    exports: OnceCell<HashMap<Resolved, String>>,
}

impl<'p, 'a> PathSpeller<'p, 'a> {
    pub fn new(program: &'p Program<'a>, site: ModuleId) -> Self {
        let (krate, package) = (program.krate(site), program.package(site));
        let own_library = package.library.iter().map(|library| (&library.name, &krate.package));
        let foreign = own_library.chain(&package.dependencies).filter_map(|(name, &id)| {
            let target = program.workspace.packages[id].library.as_ref()?;
            // A path of the 2015 edition starts at the crate's root if it starts with `::`.
            let prefix = if krate.target.edition == 2015 { escaped(name) } else { format!("::{}", escaped(name)) };
            Some((program.root(id, target), prefix))
        });
        let crates = std::iter::once((krate.root, "crate".to_owned())).chain(foreign);
        let crates = crates.map(|(root, prefix)| NamedCrate { root, prefix, exports: OnceCell::new() }).collect();
        Self { program, site, crates }
    }

    pub fn spell(&self, def: &Def) -> Option<String> {
        let resolved = Resolved::Item(def.clone());
        [false, true].into_iter().find_map(|search| self.path_to(&resolved, &def.name, def.module, search))
    }

    pub fn spell_library(&self, path: &LibraryPath) -> Option<String> {
        let prefix = match path.package {
            None if path.segments.len() == 1 => return Some(path.name().to_owned()),
            None => "::std",
            Some(id) => &self.crates.iter().find(|krate| self.program.krate(krate.root).package == id)?.prefix,
        };
        Some(path.segments.iter().fold(prefix.to_owned(), |path, segment| format!("{path}::{}", escaped(segment))))
    }

    /// Tries the name in each module around its definition, which is where most crates export it, and then, if
    /// `search` allows, everywhere.
    fn path_to(&self, resolved: &Resolved, name: &str, home: ModuleId, search: bool) -> Option<String> {
        let nearby = self.program.ancestors(home).find_map(|module| {
            let names_it = |namespace| self.visible(module, name, namespace).as_ref() == Some(resolved);
            let prefix = NAMESPACES.into_iter().any(names_it).then(|| self.path_to_module(module, search))??;
            Some(format!("{prefix}::{}", escaped(name)))
        });
        nearby.or_else(|| search.then(|| self.search(resolved, home))?)
    }

    fn path_to_module(&self, id: ModuleId, search: bool) -> Option<String> {
        let (module, resolved) = (self.program.module(id), Resolved::Module(id));
        match module.parent {
            Some(parent) => self.path_to(&resolved, module.name.as_ref()?, parent, search),
            None => match self.crates.iter().find(|krate| krate.root == id) {
                Some(krate) => Some(krate.prefix.clone()),
                None => search.then(|| self.search(&resolved, id))?,
            },
        }
    }

    fn visible(&self, module: ModuleId, name: &str, namespace: Namespace) -> Option<Resolved> {
        let found = self.program.lookup(module, name, namespace).ok()?;
        self.program.is_visible(found.visibility, self.site).then_some(found.resolved)
    }

    fn search(&self, resolved: &Resolved, home: ModuleId) -> Option<String> {
        let package = self.program.krate(home).package;
        let mut candidates = self
            .crates
            .iter()
            .filter(|krate| self.program.with_dependencies(self.program.krate(krate.root).package).contains(&package));
        candidates.find_map(|krate| krate.exports.get_or_init(|| self.exports(krate)).get(resolved).cloned())
    }

    fn exports(&self, krate: &NamedCrate) -> HashMap<Resolved, String> {
        let mut paths = HashMap::from([(Resolved::Module(krate.root), krate.prefix.clone())]);
        let mut pending = VecDeque::from([(krate.root, krate.prefix.clone())]);
        while let Some((module, prefix)) = pending.pop_front() {
            for name in self.names_and_globbed_names(module) {
                for resolved in NAMESPACES.into_iter().filter_map(|namespace| self.visible(module, &name, namespace)) {
                    paths.entry(resolved).or_insert_with_key(|resolved| {
                        let path = format!("{prefix}::{}", escaped(&name));
                        match resolved {
                            Resolved::Module(child) if self.program.krate(*child).root == krate.root => {
                                pending.push_back((*child, path.clone()));
                            }
                            _ => {}
                        }
                        path
                    });
                }
            }
        }
        paths
    }

    /// Returns the names in a module that may be visible from the site.
    fn names_and_globbed_names(&self, module: ModuleId) -> Vec<String> {
        let (mut names, mut pending, mut seen) = (Vec::new(), vec![module], HashSet::from([module]));
        let is_visible = |visibility| self.program.is_visible(visibility, self.site);
        while let Some(module) = pending.pop() {
            for table in [self.program.table(module), self.program.expanded_table(module)] {
                let bound = table.names.iter().filter(|(name, bindings)| {
                    *name != "_" && bindings.iter().any(|binding| is_visible(binding.visibility))
                });
                names.extend(bound.map(|(name, _)| name.clone()));
                for (_, path) in table.globs.iter().filter(|(visibility, _)| is_visible(*visibility)) {
                    match self.program.resolve(module, path, Namespace::Types) {
                        Ok(Resolved::Module(source)) if seen.insert(source) => pending.push(source),
                        _ => {}
                    }
                }
            }
        }
        names
    }
}

const NAMESPACES: [Namespace; 2] = [Namespace::Types, Namespace::Values];

/// Returns the name as an identifier that is valid in every edition.
fn escaped(name: &str) -> String {
    const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final \
                            fn for gen if impl in let loop macro match mod move mut override priv pub ref return static \
                            struct trait true try type typeof unsafe unsized use virtual where while yield";
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { format!("r#{name}") } else { name.to_owned() }
}
