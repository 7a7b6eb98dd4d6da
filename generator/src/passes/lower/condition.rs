//! Conditions on which properties of an object are set, in three spellings: CEL, junctors and plain words.

use crdsmith_schemas::Schema;

use crate::model::cel::{has, select, string};
use crate::model::{Count, lay_over};

#[derive(Clone)]
pub(super) enum Condition {
    Is(State, Member),
    /// The tag has one of these values, or with `false` none of them. An unset tag fails either way.
    Tag {
        tag: Member,
        values: Vec<String>,
        among: bool,
    },
    All(Vec<Condition>),
    Count(Count, Vec<Condition>),
    /// It holds inside this member, or the member is unset.
    Inside(Member, Box<Condition>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    /// There, and not null.
    Set,
    /// Absent or null.
    Unset,
    /// There, if only as null.
    Present,
    Absent,
}

#[derive(Clone)]
pub(super) struct Member {
    pub name: String,
    /// If not, the server drops a null before it checks anything.
    pub nullable: bool,
}

impl Condition {
    /// `None` if it has to tell null from absent, which CEL cannot.
    pub fn cel(&self, object: &str) -> Option<String> {
        let each = |conditions: &[Self]| conditions.iter().map(|it| it.operand(object)).collect::<Option<Vec<_>>>();
        Some(match self {
            Self::Is(State::Present | State::Absent, member) if member.nullable => return None,
            Self::Is(State::Set | State::Present, member) => has(object, &member.name),
            Self::Is(State::Unset | State::Absent, member) => format!("!{}", has(object, &member.name)),
            Self::Tag { tag, values, among } => {
                let (relation, joiner) = if *among { ("==", " || ") } else { ("!=", " && ") };
                let compare = |value: &String| format!("{} {relation} {}", select(object, &tag.name), string(value));
                values.iter().map(compare).reduce(|all, next| all + joiner + &next).unwrap_or((!among).to_string())
            }
            Self::All(conditions) if conditions.is_empty() => "true".into(),
            Self::All(conditions) => each(conditions)?.join(" && "),
            Self::Count(Count::AtLeastOne, conditions) => each(conditions)?.join(" || "),
            Self::Count(count, conditions) => {
                let ones: Vec<_> = each(conditions)?.iter().map(|condition| format!("({condition} ? 1 : 0)")).collect();
                format!("{} {} 1", ones.join(" + "), if *count == Count::ExactlyOne { "==" } else { "<=" })
            }
            Self::Inside(member, condition) => {
                format!("!{} || {}", has(object, &member.name), condition.operand(&select(object, &member.name))?)
            }
        })
    }

    /// In brackets, unless it is a single test.
    pub fn operand(&self, object: &str) -> Option<String> {
        match self {
            Self::All(one) | Self::Count(Count::AtLeastOne, one) if one.len() == 1 => one[0].operand(object),
            Self::Is(..) => self.cel(object),
            Self::Tag { values, .. } if values.len() == 1 => self.cel(object),
            _ => Some(format!("({})", self.cel(object)?)),
        }
    }

    pub fn junctor(&self) -> Schema {
        let each = |conditions: &[Self]| conditions.iter().map(Self::junctor).collect::<Vec<_>>();
        let not = |schema| Schema { not: Some(Box::new(schema)), ..Schema::default() };
        let present = |member: &Member| Schema { required: vec![member.name.clone()], ..Schema::default() };
        let at = |member: &Member, schema| Schema {
            properties: [(member.name.clone(), schema)].into(),
            ..Schema::default()
        };
        match self {
            // Nothing passes `not: {}`, but the server runs no junctor on a null.
            Self::Is(State::Unset, member) if member.tells_null() => at(member, not(Schema::default())),
            Self::Is(State::Set, member) if member.tells_null() => not(at(member, not(Schema::default()))),
            Self::Is(State::Set | State::Present, member) => present(member),
            Self::Is(State::Unset | State::Absent, member) => not(present(member)),
            Self::Tag { tag, values, among } => {
                let listed =
                    Schema { values: Some(values.iter().map(|it| it.as_str().into()).collect()), ..Schema::default() };
                let test = match among {
                    true => listed,
                    false if values.is_empty() => Schema::default(),
                    false => not(listed),
                };
                Schema { required: vec![tag.name.clone()], ..at(tag, test) }
            }
            Self::All(conditions) => each(conditions).into_iter().fold(Schema::default(), |mut all, next| {
                if next.properties.keys().any(|name| all.properties.contains_key(name)) {
                    all.all_of.push(next);
                } else {
                    lay_over(&mut all, next);
                }
                all
            }),
            Self::Count(Count::ExactlyOne, conditions) => Schema { one_of: each(conditions), ..Schema::default() },
            Self::Count(Count::AtLeastOne, conditions) => Schema { any_of: each(conditions), ..Schema::default() },
            Self::Count(Count::AtMostOne, conditions) => {
                let none = not(Schema { any_of: each(conditions), ..Schema::default() });
                Schema { one_of: each(conditions).into_iter().chain([none]).collect(), ..Schema::default() }
            }
            Self::Inside(member, condition) => at(member, condition.junctor()),
        }
    }

    /// What must be so, with `prefix` before the names of members.
    pub fn words(&self, prefix: &str) -> String {
        match self {
            Self::Is(..) => Self::All(vec![self.clone()]).words(prefix),
            Self::Tag { tag, values, among } => {
                format!("{prefix}{} is {}{}", tag.name, if *among { "" } else { "not " }, values.join(" or "))
            }
            Self::All(conditions) => {
                let sentence = |states: [State; 2], verb: &str| {
                    let names = names(conditions, states, prefix);
                    (!names.is_empty()).then(|| format!("{} {verb}", names.join(", ")))
                };
                let set = sentence([State::Set, State::Present], "must be set");
                let unset = sentence([State::Unset, State::Absent], "must not be set");
                let others = conditions.iter().filter(|it| !matches!(it, Self::Is(..))).map(|it| it.words(prefix));
                set.into_iter().chain(unset).chain(others).collect::<Vec<_>>().join(" and ")
            }
            Self::Count(count, conditions) => {
                let names = names(conditions, [State::Set, State::Present], prefix);
                let list = names.join(", ");
                match count {
                    _ if names.len() < conditions.len() => {
                        conditions.iter().map(|it| it.words(prefix)).collect::<Vec<_>>().join("; or ")
                    }
                    Count::ExactlyOne => format!("exactly one of {list} must be set"),
                    Count::AtMostOne => format!("at most one of {list} may be set"),
                    Count::AtLeastOne => format!("at least one of {list} must be set"),
                }
            }
            Self::Inside(member, condition) => condition.words(&format!("{prefix}{}.", member.name)),
        }
    }
}

impl Member {
    /// Whether a junctor has to take care that a null counts as unset. See [`super::attempts::add_junctor`].
    fn tells_null(&self) -> bool {
        self.nullable && self.name != "metadata"
    }
}

fn names(conditions: &[Condition], states: [State; 2], prefix: &str) -> Vec<String> {
    let name = |condition: &Condition| match condition {
        Condition::Is(state, member) if states.contains(state) => Some(format!("{prefix}{}", member.name)),
        _ => None,
    };
    conditions.iter().filter_map(name).collect()
}
