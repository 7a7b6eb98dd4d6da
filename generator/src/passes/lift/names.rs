//! Names, qualifiers and docs for lifted objects and enums, from the fields that use them.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use crate::model::{Api, Kind, ObjectId, Shape, Type, words};

/// Names that need their owner's name as a prefix, because they say too little or a programming language uses them.
#[rustfmt::skip]
const GENERIC_NAMES: &[&str] = &[
    "Action", "Actions", "Box", "Client", "Config", "Custom", "Data", "Default", "Defaults", "Disabled", "Effect",
    "Enabled", "Error", "Format", "From", "Item", "Key", "Kind", "Level", "Match", "Metadata", "Method", "Mode", "Name",
    "Op", "Operator", "Option", "Options", "Phase", "Policy", "Port", "Profile", "Reason", "Ref", "Resource", "Result",
    "Rule", "Scope", "Self", "Server", "Set", "Source", "Spec", "State", "Status", "Strategy", "String", "Template",
    "To", "Type", "Url", "Value", "Version",
];

/// The verbs that follow a type's name at the start of its comment in Go.
#[rustfmt::skip]
const VERBS: &[&str] = &[
    "are", "configures", "contains", "defines", "describes", "has", "holds", "identifies", "is", "provides",
    "represents", "specifies",
];

/// The word that stands for the kind in the name of a type that several kinds use.
const SHARED: &str = "Shared";

/// The names of the kinds that use a type.
pub type Users = BTreeSet<String>;

/// The outermost type of a schema.
pub struct Root<'a> {
    pub ty: &'a mut Type,
    pub name: String,
    pub qualifiers: Vec<String>,
    pub is_kind: bool,
}

/// One use of an object.
#[derive(Clone)]
struct Usage {
    /// What the object would be called if this were its only use.
    name: String,
    /// The name includes the owner's, because the property's own says too little.
    repeats_owner: bool,
    qualifiers: Vec<String>,
    description: String,
    /// The description is of the type and not of a property, as on the items of a list.
    describes_type: bool,
    /// The kinds that have this use.
    kinds: Rc<Users>,
}

/// Names the objects and enums below `roots`, and gives the objects qualifiers and docs.
pub fn assign(api: &mut Api, roots: Vec<Root>) {
    let mut uses: HashMap<ObjectId, Vec<Usage>> = HashMap::new();
    let mut users: HashMap<ObjectId, Users> = HashMap::new();
    let objects = owners_first(api, roots.iter().filter_map(|root| root.ty.object()));
    for Root { ty, name, qualifiers, is_kind } in roots {
        if let Some(id) = ty.object().filter(|_| is_kind) {
            users.insert(id, [name.clone()].into());
            (api[id].name, api[id].qualifiers) = (name, qualifiers);
        } else {
            let description = ty.innermost().docs.clone();
            let kinds = Rc::default();
            record(
                ty,
                Usage { name, repeats_owner: false, qualifiers, description, describes_type: true, kinds },
                &mut uses,
            );
        }
    }
    for id in objects {
        let mut kinds = users.remove(&id).unwrap_or_default();
        if let Some(mut own) = uses.remove(&id) {
            own.reverse();
            kinds.extend(own.iter().flat_map(|usage| usage.kinds.iter().cloned()));
            describe(api, id, own, &kinds);
        }
        let (object, kinds) = (&mut api[id], Rc::new(kinds));
        let owner = as_owner(&object.name);
        for property in object.properties.iter_mut().rev() {
            let in_collection = property.ty.element().is_some();
            let name = name_at(owner, &property.name, &property.ty);
            let usage = Usage {
                repeats_owner: name != name_at("", &property.name, &property.ty),
                name,
                qualifiers: [owner.to_owned()].into_iter().chain(object.qualifiers.clone()).collect(),
                description: if in_collection { &property.ty.innermost().docs } else { &property.docs }.clone(),
                describes_type: in_collection,
                kinds: kinds.clone(),
            };
            record(&mut property.ty, usage, &mut uses);
        }
    }
}

/// Returns the part of an object's name that the names of its children start with.
fn as_owner(name: &str) -> &str {
    name.strip_suffix("Spec").filter(|rest| !rest.is_empty()).unwrap_or(name)
}

/// Returns `name` with [`SHARED`] in place of the kind that it starts with; `None` if it starts with none of `kinds`.
pub fn without_kind(name: &str, kinds: &Users) -> Option<String> {
    let words = words::split(name);
    let count = (1..=words.len()).rev().find(|count| {
        let start = words[..*count].concat();
        kinds.iter().any(|kind| kind.eq_ignore_ascii_case(&start))
    })?;
    Some(words::join(SHARED, &words[count..].concat()))
}

/// Returns the qualifiers for a type that `kinds` use. If they are several, none of the qualifiers names one.
pub fn qualifiers_among(qualifiers: Vec<String>, kinds: &Users) -> Vec<String> {
    let neutral = |name: String| without_kind(&name, kinds).filter(|_| kinds.len() > 1).unwrap_or(name);
    IndexSet::<String>::from_iter(qualifiers.into_iter().map(neutral)).into_iter().collect()
}

/// Lists the objects of a kind under each name that they could have if no other kind used them.
pub fn within(api: &Api, kind: &Kind) -> IndexSet<(ObjectId, String)> {
    let mut found: IndexSet<_> = kind.root.object().map(|id| (id, api[id].name.clone())).into_iter().collect();
    let mut visited = 0;
    while let Some((owner, name)) = found.get_index(visited).cloned() {
        for property in &api[owner].properties {
            if let Some(id) = property.ty.object() {
                found
                    .extend([(id, name_at(as_owner(&name), &property.name, &property.ty)), (id, api[id].name.clone())]);
            }
        }
        visited += 1;
    }
    found
}

/// Returns the objects below `roots`, each after all that hold it. Lifting adds them in the opposite order.
pub fn owners_first(api: &Api, roots: impl IntoIterator<Item = ObjectId>) -> Vec<ObjectId> {
    let mut objects = api.reachable(roots);
    objects.sort_by(|a, b| b.cmp(a));
    objects
}

fn record(ty: &mut Type, usage: Usage, uses: &mut HashMap<ObjectId, Vec<Usage>>) {
    match &mut ty.innermost_mut().shape {
        Shape::Enum(set) => set.name = usage.name,
        Shape::Object(id) => uses.entry(*id).or_default().push(usage),
        _ => {}
    }
}

fn describe(api: &mut Api, id: ObjectId, uses: Vec<Usage>, kinds: &Users) {
    let name = match &api[id].core {
        Some(core) => core.rsplit('.').next().unwrap_or(core).to_owned(),
        None if api[id].properties.is_empty() && uses.len() > 1 => "Empty".to_owned(),
        None if kinds.len() > 1 => shared_name(&uses, kinds),
        None => name_in_description(&uses).or_else(|| common_ending(&uses)).unwrap_or_else(|| most_common_name(&uses)),
    };
    let usage_with_name = uses.iter().find(|usage| usage.name == name).unwrap_or(&uses[0]);
    let mut qualifiers = usage_with_name.qualifiers.clone();
    if let Some(rest) = usage_with_name.name.strip_suffix(&name).filter(|rest| !rest.is_empty()) {
        qualifiers.insert(0, rest.to_owned());
    }
    let object = &mut api[id];
    object.qualifiers = qualifiers_among(qualifiers, kinds);
    object.docs = docs(&uses);
    object.name = name;
}

/// Returns an object's docs. They would show at any use without a description, so they are empty if there is one.
fn docs(uses: &[Usage]) -> String {
    let all_agree = uses.iter().all(|usage| usage.description == uses[0].description);
    let best = uses.iter().find(|usage| usage.describes_type || all_agree);
    let is_safe = uses.iter().all(|usage| !usage.description.is_empty());
    best.filter(|_| is_safe).map(|usage| usage.description.clone()).unwrap_or_default()
}

/// Returns the name for the innermost type of a property.
pub fn name_at(owner: &str, property: &str, ty: &Type) -> String {
    let name = words::pascal_case(property);
    let name = match ty.element() {
        Some(_) => name_in_go_comment(&ty.innermost().docs).unwrap_or_else(|| words::singular(&name)),
        None => name,
    };
    match name.as_str() {
        "" => format!("{owner}Value"),
        _ if owner.ends_with(&name) && is_generic(&name) => format!("{owner}{name}"),
        _ if name.starts_with(|c: char| c.is_ascii_digit()) || is_generic(&name) => words::join(owner, &name),
        _ => name,
    }
}

fn is_generic(name: &str) -> bool {
    GENERIC_NAMES.contains(&name)
}

/// By Go's convention, the description of a type starts with its name: "HostAlias holds the mapping…".
fn name_in_go_comment(description: &str) -> Option<String> {
    let mut text = description.split_whitespace().skip_while(|word| matches!(*word, "A" | "An"));
    let (name, verb) = (text.next()?, text.next()?);
    let is_name = name.starts_with(|c: char| c.is_ascii_uppercase()) && name.bytes().all(|b| b.is_ascii_alphanumeric());
    let is_pronoun = matches!(name, "This" | "These" | "It" | "Each" | "There");
    (is_name && !is_pronoun && VERBS.contains(&verb)).then(|| {
        if name.bytes().any(|byte| byte.is_ascii_lowercase()) { name.to_owned() } else { words::pascal_case(name) }
    })
}

/// Names an object that several kinds use. A use where it is named after the kind counts only if there is no other.
fn shared_name(uses: &[Usage], kinds: &Users) -> String {
    let (mut neutral, mut renamed) = (Vec::new(), Vec::new());
    for usage in uses {
        match without_kind(&usage.name, &usage.kinds) {
            None => neutral.push(usage.clone()),
            Some(name) => renamed.push(Usage { name, ..usage.clone() }),
        }
    }
    let most_common = || most_common_name(if neutral.is_empty() { &renamed } else { &neutral });
    // `IssuerSpec` also ends `ClusterIssuerSpec`, while `ImageRef` may be the name of the field in every kind.
    let comes_from_kind =
        |name: &String| uses.iter().any(|usage| usage.repeats_owner) && without_kind(name, kinds).is_some();
    let ending = || common_ending(uses).filter(|ending| !comes_from_kind(ending));
    name_in_description(&neutral).or_else(ending).unwrap_or_else(most_common)
}

fn name_in_description(uses: &[Usage]) -> Option<String> {
    let mut of_type = uses.iter().filter(|usage| usage.describes_type);
    of_type.find_map(|usage| name_in_go_comment(&usage.description)).filter(|name| !is_generic(name))
}

/// Returns the words that end the name at every use, if they make a name.
fn common_ending(uses: &[Usage]) -> Option<String> {
    let mut ending = words::split(&uses[0].name);
    for usage in uses {
        let shared =
            words::split(&usage.name).iter().rev().zip(ending.iter().rev()).take_while(|(a, b)| a == b).count();
        ending.drain(..ending.len() - shared);
    }
    Some(ending.concat()).filter(|ending| ending.starts_with(|c: char| c.is_ascii_uppercase()) && !is_generic(ending))
}

/// A tie goes to the name that is nearest to the root.
fn most_common_name(uses: &[Usage]) -> String {
    let mut counts: IndexMap<&str, (usize, usize)> = IndexMap::new();
    for usage in uses {
        counts.entry(&usage.name).or_insert((0, usage.qualifiers.len())).0 += 1;
    }
    let most_common = counts.into_iter().min_by_key(|(_, (count, depth))| (std::cmp::Reverse(*count), *depth));
    most_common.map(|(name, _)| name.to_owned()).unwrap_or_default()
}
