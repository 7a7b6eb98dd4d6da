//! Names the types of the known libraries. Types that behave alike get one name.

use super::ty::{INTEGERS, Type};
use crate::input::rust::names::LibraryPath;

pub fn library_type(path: &LibraryPath, arguments: &[Type]) -> Type {
    let argument = |index: usize| arguments.get(index).cloned().unwrap_or_else(Type::hole);
    let with = |name: &str, count: usize| Type::generic(name, (0..count).map(argument));
    let error = || Type::named("Error");
    match (path.library, path.name()) {
        (_, name) if name.ends_with("Error") || name == "Infallible" => error(),
        ("std", "Result") if path.parent().name() == "fmt" => Type::generic("Result", [Type::unit(), error()]),
        ("std", "Result") if path.parent().name() != "io" => with("Result", 2),
        (_, "Result") => Type::generic("Result", [argument(0), error()]),
        (_, "LazyLock" | "LazyCell" | "Lazy") => with("Lazy", 1),
        (_, "OnceLock" | "OnceCell") => with("Once", 1),
        (_, "RefCell" | "Cell" | "Mutex" | "RwLock") => with("Cell", 1),
        (_, name @ ("BTreeMap" | "HashMap" | "IndexMap")) => with(name, 2),
        (_, name @ ("BTreeSet" | "HashSet" | "IndexSet")) => with(name, 1),
        ("schemars", "Map") => with("BTreeMap", 2),
        ("schemars", "Set") => with("BTreeSet", 1),
        ("smallvec", "SmallVec") => argument(0).argument(0).inside("Vec"),
        ("ordered_float", "OrderedFloat" | "NotNan") => with("OrderedFloat", 1),
        ("camino", "Utf8PathBuf") => Type::named("PathBuf"),
        ("camino", "Utf8Path") => Type::named("Path"),
        ("smol_str", "SmolStr") | ("compact_str", "CompactString") => Type::named("String"),
        ("serde_json" | "serde_yaml", "Value") => Type::named("Json"),
        ("serde_json", "Map") | ("serde_yaml", "Mapping") => {
            Type::generic("JsonMap", [Type::named("String"), Type::named("Json")])
        }
        ("std", "Range" | "RangeInclusive") => with("Iterator", 1),
        ("kube", "StructuralSchemaRewriter" | "OptionalEnum" | "OptionalIntOrString") | ("schemars", "AddNullable") => {
            Type::named("Rewriter")
        }
        ("std", name @ ("Option" | "Vec" | "VecDeque" | "LinkedList" | "Box" | "Rc" | "Arc" | "Cow")) => with(name, 1),
        ("std", name @ ("PhantomData" | "NonZero")) => with(name, 1),
        ("std", name)
            if let Some(integer) = name.strip_prefix("NonZero").map(str::to_lowercase)
                && INTEGERS.contains(&integer.as_str()) =>
        {
            Type::named(&integer).inside("NonZero")
        }
        ("std", name) => with(name, arguments.len()),
        ("chrono", "DateTime") => with("chrono::DateTime", 1),
        (library, name) => with(&format!("{library}::{name}"), arguments.len()),
    }
}
