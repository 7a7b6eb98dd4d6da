//! The crates whose source is never read, because what matters of them is known: a path into one stays a path.

use std::fmt;

use super::{Meaning, Namespace, Program};
use crate::cargo::{Package, PackageId};

/// Each library with the names that a glob import from it can bring. `std` also stands for `core` and `alloc`.
const LIBRARIES: &[(&str, &str)] = &[
    (
        "std",
        "BTreeMap BTreeSet BinaryHeap HashMap HashSet LinkedList VecDeque Arc Rc Cow Cell RefCell Mutex RwLock OnceLock \
         LazyLock PathBuf Path IpAddr Ipv4Addr Ipv6Addr SocketAddr SocketAddrV4 SocketAddrV6 PhantomData Duration \
         NonZero NonZeroU8 NonZeroU16 NonZeroU32 NonZeroU64 NonZeroUsize NonZeroI8 NonZeroI16 NonZeroI32 NonZeroI64",
    ),
    ("arrayvec", "ArrayString ArrayVec"),
    ("bytes", "Bytes BytesMut"),
    ("camino", "Utf8Path Utf8PathBuf"),
    ("chrono", "DateTime NaiveDate NaiveDateTime NaiveTime Utc Local FixedOffset"),
    ("compact_str", "CompactString"),
    ("hashbrown", "HashMap HashSet"),
    ("indexmap", "IndexMap IndexSet"),
    ("ipnet", "IpNet Ipv4Net Ipv6Net"),
    ("jiff", "Timestamp Zoned SignedDuration Span Date DateTime Time"),
    ("kube", "Duration Rule Message Reason ListMerge MapMerge StructMerge ObjectMeta ListMeta TypeMeta"),
    ("once_cell", "Lazy OnceCell"),
    ("ordered_float", "OrderedFloat NotNan"),
    ("parking_lot", "Mutex RwLock"),
    ("regex", "Regex"),
    (
        "schemars",
        "JsonSchema Schema SchemaGenerator SchemaObject InstanceType SingleOrVec Metadata SubschemaValidation \
         NumberValidation StringValidation ArrayValidation ObjectValidation Map Set",
    ),
    ("semver", "Version VersionReq"),
    ("serde", "Serialize Deserialize"),
    ("serde_json", "Value Map Number from_value from_str to_value"),
    ("serde_yaml", "Value Mapping"),
    ("smallvec", "SmallVec"),
    ("smol_str", "SmolStr"),
    ("tokio", "Mutex RwLock"),
    ("url", "Url"),
    ("uuid", "Uuid"),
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
    /// `None` for std.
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
    let (library, _) = LIBRARIES.iter().find(|(library, _)| *library == name)?;
    Some(LibraryPath { library, segments: Vec::new(), package: Some(id) })
}

pub fn prelude(name: &str) -> Option<LibraryPath> {
    (lists(PRELUDE_TYPES, name) || lists(PRELUDE_TRAITS, name)).then(|| LibraryPath::new("std", &[name]))
}

impl LibraryPath {
    pub fn new(library: &'static str, segments: &[&str]) -> Self {
        Self { library, segments: segments.iter().map(|&segment| segment.to_owned()).collect(), package: None }
    }

    /// The last segment.
    pub fn name(&self) -> &str {
        self.segments.last().map_or("", String::as_str)
    }

    /// The path without its last segment.
    pub fn parent(&self) -> Self {
        let mut parent = self.clone();
        parent.segments.pop();
        parent
    }

    pub fn is_trait(&self) -> bool {
        lists(PRELUDE_TRAITS, self.name())
    }

    pub fn exports(&self, name: &str) -> bool {
        // kube's prelude has only traits, and its runtime none of these types.
        let is_bare = self.library == "kube" && self.segments.iter().any(|part| part == "prelude" || part == "runtime");
        !is_bare && LIBRARIES.iter().any(|(library, names)| *library == self.library && lists(names, name))
    }
}

impl fmt::Display for LibraryPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.library)?;
        self.segments.iter().try_for_each(|segment| write!(f, "::{segment}"))
    }
}

impl Program<'_> {
    pub(super) fn library_child(&self, parent: &LibraryPath, name: &str) -> Meaning {
        let in_source =
            (parent.library == "kube" && lists(KUBE_CORE_TYPES, name)).then(|| self.in_kube_core(parent, name));
        in_source.flatten().unwrap_or_else(|| {
            let mut child = parent.clone();
            child.segments.push(name.to_owned());
            Meaning::Library(child)
        })
    }

    fn in_kube_core(&self, kube: &LibraryPath, name: &str) -> Option<Meaning> {
        let id = kube.package?;
        let id = self.workspace.packages[id].dependencies.get("kube_core").copied().unwrap_or(id);
        let root = self.root(id, self.workspace.packages[id].library.as_ref()?);
        Some(self.lookup(root, name, Namespace::Types).ok()?.meaning)
    }
}
