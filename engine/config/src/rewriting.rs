//! Changes to a file's text that leave the rest of it alone.

use diorama_scene::{Field, json};
use jsonc_parser::{
    ast,
    common::{Range, Ranged},
    cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode},
    tokens::{Token, TokenAndRange},
};
use serde_json::Value;

use crate::{key, schema::is_group, syntax};

/// Writes `value` at `path`. A group is written member by member, so what else it holds stays.
pub(crate) fn set(text: &str, path: &[String], field: &Field, value: &Value) -> Result<String, String> {
    let root = CstRootNode::parse(text, &syntax::DIALECT).map_err(|error| error.to_string())?;
    if let Some((name, parents)) = path.split_last() {
        let parent = parents.iter().fold(root.object_value_or_set(), |object, name| group_in(&object, name));
        set_member(&parent, name, field, value);
    }
    Ok(root.to_string())
}

fn set_member(parent: &CstObject, name: &str, field: &Field, value: &Value) {
    match (value, last_member(parent, name)) {
        (Value::Object(members), _) if is_group(field) => {
            let group = group_in(parent, name);
            for (name, value) in members {
                if let Some(member) = field.member(name) {
                    set_member(&group, name, member, value);
                }
            }
        }
        (_, Some(property)) => property.set_value(input(value)),
        (_, None) => drop(parent.append(name, input(value))),
    }
}

/// Of keys given twice, the later one counts.
fn last_member(object: &CstObject, name: &str) -> Option<CstObjectProp> {
    object.properties().into_iter().rfind(|property| property.decoded_name().as_deref() == Some(name))
}

fn group_in(parent: &CstObject, name: &str) -> CstObject {
    let property = last_member(parent, name).unwrap_or_else(|| parent.append(name, CstInputValue::Null));
    property.object_value_or_set()
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(_) => CstInputValue::Number(json::to_line(value)),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.iter().map(|(name, value)| (name.clone(), input(value))).collect())
        }
    }
}

/// Takes out the known settings whose paths `is_chosen` accepts, and the groups that this leaves empty.
/// The parser's own removal would take the comments on those lines too, so this cuts tokens instead.
pub(crate) fn remove(
    text: &str,
    shape: &Field,
    is_chosen: &dyn Fn(&[String]) -> bool,
) -> Result<String, String> {
    let tree = syntax::parse(text).map_err(|error| error.to_string())?;
    let mut cutter = Cutter { tokens: &tree.tokens, is_chosen, is_cut: vec![false; text.len()] };
    cutter.cut_members(&tree.root, shape, &[]);
    Ok(without_cuts(text, &cutter.is_cut))
}

struct Cutter<'a> {
    tokens: &'a [TokenAndRange<'a>],
    is_chosen: &'a dyn Fn(&[String]) -> bool,
    /// For each byte of the text.
    is_cut: Vec<bool>,
}

impl Cutter<'_> {
    /// Returns how many members are left.
    fn cut_members(&mut self, object: &ast::Object<'_>, group: &Field, parent: &[String]) -> usize {
        let mut kept = Vec::new();
        for property in &object.properties {
            let path = key::joined(parent, property.name.as_str());
            let goes = match (group.member(property.name.as_str()), &property.value) {
                (None, _) => false,
                (Some(field), ast::Value::Object(inner)) if is_group(field) => {
                    let is_empty = self.cut_members(inner, field, &path) == 0;
                    is_empty && ((self.is_chosen)(&path) || (!inner.properties.is_empty() && !field.nullable))
                }
                (Some(_), _) => (self.is_chosen)(&path),
            };
            if goes {
                self.cut(property.range);
                self.cut_comma_after(property);
            } else {
                kept.push(property);
            }
        }
        // A file without trailing commas must not gain one.
        if let (Some(last_kept), Some(last)) = (kept.last(), object.properties.last())
            && self.comma_after(last).is_none()
        {
            self.cut_comma_after(last_kept);
        }
        kept.len()
    }

    fn code_from(&self, offset: usize) -> impl Iterator<Item = &TokenAndRange<'_>> {
        let tokens = &self.tokens[self.tokens.partition_point(|token| token.range.start < offset)..];
        tokens.iter().filter(|token| !matches!(token.token, Token::CommentLine(_) | Token::CommentBlock(_)))
    }

    fn comma_after(&self, property: &ast::ObjectProp<'_>) -> Option<Range> {
        self.code_from(property.end())
            .next()
            .filter(|next| next.token == Token::Comma)
            .map(|comma| comma.range)
    }

    fn cut_comma_after(&mut self, property: &ast::ObjectProp<'_>) {
        if let Some(comma) = self.comma_after(property) {
            self.cut(comma);
        }
    }

    fn cut(&mut self, range: Range) {
        let inside = self.code_from(range.start).take_while(|token| token.range.end <= range.end);
        for token in inside.map(|token| token.range).collect::<Vec<_>>() {
            self.is_cut[token.start..token.end].fill(true);
        }
    }
}

/// Also closes the gaps that cuts leave in a line, and drops the lines that they leave blank.
fn without_cuts(text: &str, is_cut: &[bool]) -> String {
    let (mut out, mut start) = (String::with_capacity(text.len()), 0);
    for line in text.split_inclusive('\n') {
        let is_cut = &is_cut[start..start + line.len()];
        start += line.len();
        if !is_cut.contains(&true) {
            out.push_str(line);
            continue;
        }
        let content = line.trim_end_matches(['\r', '\n']);
        let (mut left, mut follows_cut) = (String::new(), false);
        for (index, character) in content.char_indices() {
            let is_spare =
                character == ' ' && follows_cut && (left.is_empty() || left.ends_with([' ', '\t']));
            follows_cut = is_cut[index] || is_spare;
            if !follows_cut {
                left.push(character);
            }
        }
        if !left.trim().is_empty() {
            out.extend([left.trim_end(), &line[content.len()..]]);
        }
    }
    out
}
