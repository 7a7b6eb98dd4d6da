//! Applies a plan to JSON.
//!
//! During server-side apply, the server sends objects that no Rust type can hold: they lack required fields, and a
//! union has two cases or none. So nothing here assumes that a value is valid.

use serde_json::{Map, Value};

use super::code::{Code, Failure, Input};
use super::json::{member_at, object_at, schema_of_member};
use super::plan::{Case, Constant, EnumMapping, Mapping, Place, StructMapping, Tagging, Via};

/// Converts values in one direction.
pub struct Engine<'a> {
    pub mappings: &'a [Mapping],
    pub code: &'a Code,
    pub input: Input,
}

type Object = Map<String, Value>;

impl Engine<'_> {
    /// Converts `value`, which `schema` describes. The schema is null if it is unknown.
    pub fn convert(&self, via: &Via, value: &Value, schema: &Value) -> Result<Value, Failure> {
        match (via, value) {
            (_, Value::Null) => Ok(Value::Null),
            (Via::Mapping(index), _) => match &self.mappings[*index] {
                Mapping::Struct(mapping) => self.convert_struct(*index, mapping, value, schema),
                Mapping::Enum(mapping) => self.convert_enum(mapping, value, schema),
                Mapping::Code => self.code.conversion(*index)?.convert(value, schema, self.input),
            },
            (Via::Items(via), Value::Array(items)) => {
                items.iter().map(|item| self.convert(via, item, &schema["items"])).collect()
            }
            (Via::Entries { key: key_via, value: via }, Value::Object(entries)) => {
                let entry = |(key, value): (&String, &Value)| {
                    let converted_key = self.convert(key_via, &key.as_str().into(), &Value::Null)?;
                    let value = self.convert(via, value, schema_of_member(schema, key))?;
                    Ok((converted_key.as_str().unwrap_or(key).to_owned(), value))
                };
                entries.iter().map(entry).collect()
            }
            _ => Ok(value.clone()),
        }
    }

    fn convert_struct(
        &self,
        index: usize,
        mapping: &StructMapping,
        source: &Value,
        schema: &Value,
    ) -> Result<Value, Failure> {
        let copies = mapping.copies.iter().filter_map(|name| Some((name.clone(), source.get(name)?.clone())));
        let mut target = Value::Object(copies.collect());
        for moved in &mapping.moves {
            let default = || moved.default.clone().filter(|_| self.input == Input::Whole);
            let value = read(&moved.from, source).or_else(default);
            if let Some(value) = value.filter(|value| !(moved.drops_null && value.is_null())) {
                let schema = moved.from.path().iter().fold(schema, |schema, name| schema_of_member(schema, name));
                write(&moved.to, self.convert(&moved.via, &value, schema)?, &mut target);
            }
        }
        for fill in &mapping.fills {
            let Some((name, parent)) = fill.at.split_last() else { continue };
            if member_at(&target, parent).is_some_and(|parent| parent.is_object() && parent.get(name).is_none()) {
                object_at(&mut target, parent).insert(name.clone(), self.constant(&fill.value)?);
            }
        }
        if mapping.runs_code {
            return self.code.conversion(index)?.complete(mapping, source, schema, &target, self.input);
        }
        Ok(target)
    }

    fn convert_enum(&self, mapping: &EnumMapping, source: &Value, schema: &Value) -> Result<Value, Failure> {
        let name = match &mapping.tagging {
            Tagging::External => source.as_str(),
            Tagging::Internal { tag } | Tagging::Adjacent { tag, .. } => source[&tag[0]].as_str(),
        };
        if let Some(fallback) = self.fallback(mapping, name)? {
            return Ok(fallback);
        }
        let case = mapping.cases.iter().find(|case| Some(case.from.as_str()) == name);
        let renamed = case.map(|case| Value::from(case.to.as_str()));
        let Value::Object(members) = source else { return Ok(renamed.unwrap_or_else(|| source.clone())) };
        let mut members = members.clone();
        let (tag, mut target) = match &mapping.tagging {
            Tagging::External => return self.convert_keyed_cases(mapping, members, schema),
            Tagging::Internal { tag } => {
                members.remove(&tag[0]);
                (tag, self.convert_content(mapping, case, members, schema)?)
            }
            Tagging::Adjacent { tag, content: [from, to] } => {
                let schema = schema_of_member(schema, from);
                let content = match (members.remove(from), case) {
                    (Some(Value::Object(content)), _) => {
                        Some(self.convert_content(mapping, case, content, schema)?.into())
                    }
                    (Some(content), Some(case)) => Some(self.convert(&case.via, &content, schema)?),
                    (content, _) => content,
                };
                (tag, content.map(|content| (to.clone(), content)).into_iter().collect())
            }
        };
        target.extend(renamed.or_else(|| source.get(&tag[0]).cloned()).map(|name| (tag[1].clone(), name)));
        Ok(target.into())
    }

    /// Converts each case of an externally tagged enum, however many there are.
    fn convert_keyed_cases(&self, mapping: &EnumMapping, cases: Object, schema: &Value) -> Result<Value, Failure> {
        let (mut target, mut fallback) = (Object::new(), None);
        for (name, content) in cases {
            if let Some(case) = mapping.cases.iter().find(|case| case.from == name) {
                target.insert(case.to.clone(), self.convert(&case.via, &content, schema_of_member(schema, &name))?);
            } else if let Some(value) = self.fallback(mapping, Some(&name))? {
                fallback = Some(value);
            } else {
                target.insert(name, content);
            }
        }
        match fallback {
            Some(Value::Object(fallback)) => add_absent(&mut target, fallback),
            Some(unit_variant) if target.is_empty() => return Ok(unit_variant),
            _ => {}
        }
        Ok(target.into())
    }

    /// Converts the content of the `tagged` case, and the members that another case has left beside it.
    fn convert_content(
        &self,
        mapping: &EnumMapping,
        tagged: Option<&Case>,
        mut content: Object,
        schema: &Value,
    ) -> Result<Object, Failure> {
        let mut target = Object::new();
        for (position, case) in tagged.into_iter().chain(&mapping.cases).enumerate() {
            let is_tagged = position == 0 && tagged.is_some();
            let own: Object = if is_tagged && case.members.is_empty() && !case.via.is_copy() {
                // The content is a map, which can have any member.
                std::mem::take(&mut content)
            } else {
                case.members.iter().filter_map(|name| content.remove_entry(name)).collect()
            };
            if (is_tagged || !own.is_empty())
                && let Value::Object(converted) = self.convert(&case.via, &own.into(), schema)?
            {
                add_absent(&mut target, converted);
            }
        }
        add_absent(&mut target, content);
        Ok(target)
    }

    /// Returns the value that replaces a variant, if the target lacks it.
    fn fallback(&self, mapping: &EnumMapping, variant: Option<&str>) -> Result<Option<Value>, Failure> {
        let lacks = |variants: &[String]| variants.iter().any(|name| Some(name.as_str()) == variant);
        let fallback = mapping.fallback.as_ref().filter(|fallback| lacks(&fallback.variants));
        fallback.map(|fallback| self.constant(&fallback.value)).transpose()
    }

    fn constant(&self, constant: &Constant) -> Result<Value, Failure> {
        match constant {
            Constant::Value(value) => Ok(value.clone()),
            Constant::Default { index, member: None } => self.code.default_value(*index),
            Constant::Default { index, member: Some(member) } => Ok(self.code.default_value(*index)?[member].clone()),
        }
    }
}

fn read(place: &Place, source: &Value) -> Option<Value> {
    let value = member_at(source, place.path())?;
    if let Place::At(_) = place {
        return Some(value.clone());
    }
    let members = value.as_object()?.iter().filter(|(name, _)| place.has_member(name));
    let members: Object = members.map(|(name, member)| (name.clone(), member.clone())).collect();
    (!members.is_empty()).then(|| members.into())
}

fn write(place: &Place, value: Value, target: &mut Value) {
    match (place, value) {
        (Place::At(path), value) => match path.split_last() {
            Some((name, parent)) => drop(object_at(target, parent).insert(name.clone(), value)),
            None => *target = value,
        },
        (_, Value::Object(mut members)) => {
            members.retain(|name, _| place.has_member(name));
            object_at(target, place.path()).extend(members);
        }
        _ => {}
    }
}

fn add_absent(target: &mut Object, members: Object) {
    for (name, member) in members {
        target.entry(name).or_insert(member);
    }
}
