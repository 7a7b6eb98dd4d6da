//! The facts on built-in kinds, which `make builtin-kinds` reads from real servers.
//!
//! Each line of `facts.tsv` is one fact, and ends with the minor releases that it holds on:
//!
//! | Fact | Says that |
//! |---|---|
//! | `kind`, API version, kind, type, scope, rule for names | The server creates this kind |
//! | `field`, type, field, shape | The type has this field |
//! | `required`, type, field | The server refuses a value that lacks the field |
//! | `enum`, type, field, values | The server refuses any other value |
//! | `keys`, type, field, keys | The field is a list with these keys, each with its default, or with none a set |
//! | `unique`, type, field | The server refuses a duplicate in that list |
//! | `unchecked`, the kind's type, check, type, field | Within that kind, the server leaves out one of the three checks |

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::LazyLock;

use crate::core_types::CoreShape;
use crate::object_meta::NameRule;
use crate::release::Server;
use crate::{Release, Scope};

pub(super) static FACTS: LazyLock<Facts> = LazyLock::new(|| Facts::parse(include_str!("facts.tsv")));

/// A set of releases, written like `29-31,34`.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub struct ReleaseSet(u128);

impl ReleaseSet {
    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Option<Self> {
        let mut set = Self::default();
        for range in text.split(',') {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            for minor in first.parse().ok()?..=last.parse().ok()? {
                set.set(Release(minor), true);
            }
        }
        Some(set)
    }

    /// Adds a release, or removes it.
    pub fn set(&mut self, release: Release, is_member: bool) {
        self.0 = self.0 & !(1 << release.0) | u128::from(is_member) << release.0;
    }

    fn contains(self, minor: u32) -> bool {
        self.0.checked_shr(minor).is_some_and(|bits| bits & 1 == 1)
    }

    /// A release that has no facts of its own goes by the nearest that has.
    fn holds_on(self, server: &Server) -> bool {
        let (minor, newest) = (server.release.0.max(Release::OLDEST.0), FACTS.newest.0);
        let holds = self.contains(minor.min(newest));
        if let Some(change) = (minor..=newest).find(|later| self.contains(*later) != holds) {
            server.has(Release(change));
        }
        holds
    }
}

impl fmt::Display for ReleaseSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minors = Vec::from_iter((0..u128::BITS).filter(|minor| self.contains(*minor)));
        let ranges = minors.chunk_by(|first, next| first + 1 == *next).map(|range| match range {
            [first, .., last] => format!("{first}-{last}"),
            _ => range[0].to_string(),
        });
        f.write_str(&ranges.collect::<Vec<_>>().join(","))
    }
}

/// A fact whose value can differ between releases.
pub(super) struct ByRelease<T>(Vec<(ReleaseSet, T)>);

impl<T> Default for ByRelease<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByRelease<T> {
    pub fn on(&self, server: &Server) -> Option<&T> {
        self.0.iter().find(|(releases, _)| releases.holds_on(server)).map(|(_, value)| value)
    }
}

pub(super) struct Kind {
    pub ty: &'static str,
    pub scope: Scope,
    /// This is `None` for a kind whose objects need no name.
    pub names: Option<NameRule>,
}

#[derive(Default)]
pub(super) struct Field {
    pub shape: ByRelease<CoreShape>,
    pub required: ByRelease<()>,
    pub values: ByRelease<Vec<&'static str>>,
    /// Each key, with its default.
    pub keys: ByRelease<Vec<(&'static str, Option<&'static str>)>>,
    pub unique: ByRelease<()>,
}

pub(super) struct Facts {
    /// The newest release that was read.
    pub newest: Release,
    /// The kinds, by API version and name.
    pub kinds: BTreeMap<(&'static str, &'static str), ByRelease<Kind>>,
    pub types: HashMap<&'static str, BTreeMap<&'static str, Field>>,
    /// The key is the kind's type, the check, a type and its field.
    pub unchecked: HashMap<[&'static str; 4], ByRelease<()>>,
}

impl Facts {
    fn parse(text: &'static str) -> Self {
        let mut facts =
            Self { newest: Release::OLDEST, kinds: BTreeMap::new(), types: HashMap::new(), unchecked: HashMap::new() };
        for line in text.lines() {
            let mut columns: Vec<&str> = line.split('\t').collect();
            let releases = columns.pop().and_then(ReleaseSet::parse).expect("a test reads the facts");
            facts.newest = facts.newest.max(Release(releases.0.ilog2()));
            facts.add(&columns, releases);
        }
        facts
    }

    fn add(&mut self, columns: &[&'static str], releases: ReleaseSet) {
        match *columns {
            ["kind", api_version, name, ty, scope, names] => {
                let scope = if scope == "Cluster" { Scope::Cluster } else { Scope::Namespaced };
                let kind = Kind { ty, scope, names: name_rule(names) };
                self.kinds.entry((api_version, name)).or_default().0.push((releases, kind));
            }
            ["field", ty, name, shape] => self.field(ty, name).shape.0.push((releases, CoreShape::parse(shape))),
            ["required", ty, name] => self.field(ty, name).required.0.push((releases, ())),
            ["enum", ty, name, ref values @ ..] => self.field(ty, name).values.0.push((releases, values.to_vec())),
            ["keys", ty, name, ref keys @ ..] => {
                let key = |text: &&'static str| text.split_once('=').map_or((*text, None), |(key, it)| (key, Some(it)));
                self.field(ty, name).keys.0.push((releases, keys.iter().map(key).collect()));
            }
            ["unique", ty, name] => self.field(ty, name).unique.0.push((releases, ())),
            ["unchecked", kind, check, ty, name] => {
                self.unchecked.entry([kind, check, ty, name]).or_default().0.push((releases, ()));
            }
            _ => unreachable!("a test reads the facts"),
        }
    }

    fn field(&mut self, ty: &'static str, name: &'static str) -> &mut Field {
        self.types.entry(ty).or_default().entry(name).or_default()
    }
}

fn name_rule(text: &str) -> Option<NameRule> {
    match text {
        "subdomain" => Some(NameRule::Subdomain),
        "label" => Some(NameRule::Label),
        "rfc1035-label" => Some(NameRule::Rfc1035Label),
        "path-segment" => Some(NameRule::PathSegment),
        _ => None,
    }
}
