//! Lists the known libraries. Their source is never read, so a path into one resolves to a [`LibraryPath`].

use std::fmt;

use crate::input::cargo::{Package, PackageId};

/// `std` also stands for `core` and `alloc`.
const LIBRARIES: &str = "std arrayvec bigdecimal bytes camino chrono compact_str hashbrown indexmap ipnet jiff kube \
                         once_cell ordered_float parking_lot regex rust_decimal schemars semver serde serde_json \
                         serde_yaml smallvec smol_str tokio url uuid";

/// The names that a glob import provides. Each row has a library, the last segments of its modules, and the names.
const EXPORTS: &[(&str, &str, &str)] = &[
    ("std", "borrow", "Cow"),
    ("std", "cell", "Cell RefCell"),
    ("std", "collections", "BTreeMap BTreeSet BinaryHeap HashMap HashSet LinkedList VecDeque"),
    ("std", "marker", "PhantomData"),
    ("std", "net", "IpAddr Ipv4Addr Ipv6Addr SocketAddr SocketAddrV4 SocketAddrV6"),
    ("std", "num", "NonZero NonZeroU8 NonZeroU16 NonZeroU32 NonZeroU64 NonZeroUsize"),
    ("std", "num", "NonZeroI8 NonZeroI16 NonZeroI32 NonZeroI64 NonZeroIsize Wrapping"),
    ("std", "path", "Path PathBuf"),
    ("std", "rc", "Rc"),
    ("std", "std", "borrow cell collections marker net num path rc sync time"),
    ("std", "sync", "Arc LazyLock Mutex OnceLock RwLock"),
    ("std", "time", "Duration SystemTime"),
    ("chrono", "chrono prelude", "DateTime NaiveDate NaiveDateTime NaiveTime Weekday Utc Local FixedOffset"),
    ("indexmap", "indexmap", "IndexMap IndexSet"),
    ("ipnet", "ipnet", "IpNet Ipv4Net Ipv6Net"),
    ("jiff", "civil", "Date DateTime Time"),
    ("jiff", "jiff", "Timestamp Zoned SignedDuration Span"),
    ("kube", "api core metadata", "ObjectMeta ListMeta TypeMeta GroupVersionKind"),
    ("kube", "core cel", "Rule Message Reason ListMerge MapMerge StructMerge"),
    ("kube", "core duration", "Duration"),
    ("kube", "kube", "api core"),
    ("once_cell", "sync", "Lazy OnceCell"),
    ("regex", "regex", "Regex"),
    ("rust_decimal", "rust_decimal prelude", "Decimal"),
    ("schemars", "gen generate", "SchemaGenerator"),
    ("schemars", "schema", "Schema SchemaObject InstanceType SingleOrVec Metadata SubschemaValidation"),
    ("schemars", "schema", "NumberValidation StringValidation ArrayValidation ObjectValidation"),
    ("schemars", "schemars", "JsonSchema Schema SchemaGenerator schema"),
    ("semver", "semver", "Version VersionReq"),
    ("serde_json", "serde_json value", "Value Map Number from_value from_str to_value"),
    ("url", "url", "Url"),
    ("uuid", "uuid", "Uuid"),
];

const PRELUDE_TYPES: &str = "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize \
                             String Vec Box Option Some None Result Ok Err";
const PRELUDE_TRAITS: &str = "Default From Into TryFrom FromIterator IntoIterator ToString ToOwned Clone";

/// The types of kube that are read from the source of kube-core, as any dependency's are.
const KUBE_CORE_TYPES: &str = "ObjectMeta ListMeta TypeMeta GroupVersion GroupVersionKind GroupVersionResource \
                               ApiResource NotUsed Object ObjectList";

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct LibraryPath {
    pub library: &'static str,
    pub segments: Vec<String>,
    /// The package of the library; `None` for std.
    pub package: Option<PackageId>,
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

pub fn root(id: PackageId, package: &Package) -> Option<LibraryPath> {
    let name = match package.name.replace('-', "_").as_str() {
        _ if package.is_member => return None,
        "kube_core" | "kube_client" => "kube".to_owned(),
        "serde_core" => "serde".to_owned(),
        "serde_yml" | "serde_yaml_ng" | "serde_norway" => "serde_yaml".to_owned(),
        other => other.to_owned(),
    };
    let library = LIBRARIES.split(' ').find(|library| *library == name)?;
    Some(LibraryPath { library, segments: Vec::new(), package: Some(id) })
}

pub fn prelude(name: &str) -> Option<LibraryPath> {
    (lists(PRELUDE_TYPES, name) || lists(PRELUDE_TRAITS, name)).then(|| LibraryPath::new("std", &[name]))
}

/// Returns the path of a well-known type of the standard library.
pub fn usual_import(name: &str) -> Option<String> {
    let (_, module, _) = EXPORTS.iter().find(|(library, _, names)| *library == "std" && lists(names, name))?;
    name.starts_with(char::is_uppercase).then(|| format!("std::{module}::{name}"))
}

impl LibraryPath {
    pub fn new(library: &'static str, segments: &[&str]) -> Self {
        Self { library, segments: segments.iter().map(|&segment| segment.to_owned()).collect(), package: None }
    }

    /// Returns the last segment.
    pub fn name(&self) -> &str {
        self.segments.last().map_or("", String::as_str)
    }

    /// Returns the path without its last segment.
    pub fn parent(&self) -> Self {
        let mut parent = self.clone();
        parent.segments.pop();
        parent
    }

    pub fn is_trait(&self) -> bool {
        lists(PRELUDE_TRAITS, self.name())
    }

    /// Returns whether the child `name` is read from the library's source after all.
    pub(super) fn has_in_source(&self, name: &str) -> bool {
        self.library == "kube" && lists(KUBE_CORE_TYPES, name)
    }

    /// Returns whether a glob import of this path provides `name`.
    pub fn exports(&self, name: &str) -> bool {
        let module = self.segments.last().map_or(self.library, String::as_str);
        EXPORTS
            .iter()
            .any(|(library, modules, names)| *library == self.library && lists(modules, module) && lists(names, name))
    }
}

impl fmt::Display for LibraryPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.library)?;
        self.segments.iter().try_for_each(|segment| write!(f, "::{segment}"))
    }
}
