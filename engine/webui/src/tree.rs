//! Changes to the tree, within limits that keep Blitz's recursion on the stack.

use blitz_dom::{LocalName, Node, NodeData, NodeId, QualName, ns};

use crate::{document::Document, files};

const MAX_DEPTH: usize = 64;
const MAX_NODES: usize = 50_000;
pub(crate) const FRAGMENT: &str = "#document-fragment";

pub(crate) fn check_depth(depth: usize) -> Result<(), String> {
    if depth > MAX_DEPTH { Err(format!("elements are nested more than {MAX_DEPTH} deep")) } else { Ok(()) }
}

fn check_count(count: usize) -> Result<(), String> {
    if count > MAX_NODES { Err(format!("a page cannot have more than {MAX_NODES} nodes")) } else { Ok(()) }
}

/// Refuses, before it is parsed, markup that is plainly too large or too deep.
pub(crate) fn check_markup(html: &str, nodes_so_far: usize) -> Result<(), String> {
    const NEED_NO_END: &str =
        "area base br col dd dt embed hr img input li link meta option p source td th tr wbr";
    let (mut open, mut count, html) = (Vec::new(), nodes_so_far, html.to_ascii_lowercase());
    for tag in html.split('<').skip(1) {
        let end = tag.strip_prefix('/');
        let name = end.unwrap_or(tag).split(|it: char| it.is_whitespace() || "/>".contains(it)).next();
        let Some(name) = name.filter(|it| it.starts_with(|it: char| it.is_ascii_alphabetic())) else {
            continue;
        };
        if end.is_some() {
            open.truncate(open.iter().rposition(|it| *it == name).unwrap_or(open.len()));
        } else if !matches!(open.last(), Some(&("script" | "style"))) {
            count += 1;
            open.extend(NEED_NO_END.split(' ').all(|it| it != name).then_some(name));
            check_depth(open.len() / 4)?;
            if name == "style" {
                files::check_nesting(tag)?;
            }
        }
    }
    check_count(count)
}

pub(crate) fn attribute_name(name: &str) -> QualName {
    QualName::new(None, ns!(), LocalName::from(name.to_ascii_lowercase()))
}

impl Document {
    pub fn node(&self, id: NodeId) -> Result<&Node, String> {
        self.dom.get_node(id).ok_or_else(|| "the node no longer exists".into())
    }

    pub fn name(&self, id: NodeId) -> Result<&str, String> {
        Ok(match &self.node(id)?.data {
            NodeData::Element(element) | NodeData::AnonymousBlock(element) => &element.name.local,
            NodeData::Text(_) => "#text",
            NodeData::Comment { .. } => "#comment",
            _ => "#document",
        })
    }

    /// The node and all under it, level by level.
    pub fn levels(&self, id: NodeId) -> impl Iterator<Item = Vec<NodeId>> {
        std::iter::successors(Some(vec![id]), |level| {
            let nodes = level.iter().filter_map(|&id| self.dom.get_node(id));
            Some(nodes.flat_map(|node| node.children.iter().copied()).collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
        })
    }

    pub fn height(&self, id: NodeId) -> usize {
        self.levels(id).count()
    }

    pub fn create(&mut self, name: &str) -> Result<NodeId, String> {
        check_count(self.dom.tree().len())?;
        let id = match name {
            "#text" => self.dom.create_text_node(""),
            "#comment" => self.dom.mutate().create_comment_node(""),
            _ => self.dom.mutate().create_element(QualName::new(None, ns!(html), name.into()), Vec::new()),
        };
        self.loose.insert(id);
        Ok(id)
    }

    /// Blitz's own copy would share the original's layout.
    pub fn copy(&mut self, id: NodeId, is_deep: bool) -> Result<NodeId, String> {
        let (name, node) = (self.name(id)?.to_owned(), self.node(id)?);
        let attributes = node.attrs().unwrap_or_default().to_vec();
        let text = node.text_data().map(|it| it.content.clone());
        let children = if is_deep { node.children.to_vec() } else { Vec::new() };
        let copy = self.create(&name)?;
        text.iter().for_each(|text| self.dom.mutate().set_node_text(copy, text));
        attributes.into_iter().for_each(|it| self.dom.mutate().set_attribute(copy, it.name, &it.value));
        for child in children {
            let child = self.copy(child, true)?;
            self.insert(copy, child, None)?;
        }
        Ok(copy)
    }

    /// Blitz's own would write `<div />`, which does not read back as it was.
    pub fn markup(&self, id: NodeId) -> Result<String, String> {
        const EMPTY: &str = "area base br col embed hr img input link meta source track wbr";
        let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let (node, name) = (self.node(id)?, self.name(id)?);
        if let Some(text) = node.text_data() {
            let is_code = node.parent.is_some_and(|it| matches!(self.name(it), Ok("script" | "style")));
            return Ok(if is_code { text.content.clone() } else { escaped(&text.content) });
        }
        let Some(attributes) = node.attrs() else { return Ok(String::new()) };
        let mut html = format!("<{name}");
        for it in attributes {
            html += &format!(" {}=\"{}\"", it.name.local, escaped(&it.value).replace('"', "&quot;"));
        }
        html.push('>');
        if EMPTY.split(' ').all(|it| it != name) {
            node.children.iter().try_for_each(|&child| self.markup(child).map(|inner| html += &inner))?;
            html += &format!("</{name}>");
        }
        Ok(html)
    }

    /// Returns a fragment with what `html` means inside an element named `context`.
    pub fn parse_fragment(&mut self, context: &str, html: &str) -> Result<NodeId, String> {
        check_markup(html, self.dom.tree().len())?;
        let (holder, fragment) = (self.create(context)?, self.create(FRAGMENT)?);
        self.dom.mutate().set_inner_html(holder, html);
        self.dom.mutate().reparent_children(holder, fragment);
        self.needs_layout = true;
        Ok(fragment)
    }

    pub fn insert(&mut self, parent: NodeId, child: NodeId, before: Option<NodeId>) -> Result<(), String> {
        if !self.node(parent)?.is_element() || self.name(child)? == "#document" {
            return Err("only an element or a fragment takes children".into());
        }
        if self.ancestry(parent).any(|node| node.id == child) {
            return Err("a node cannot be put inside itself".into());
        }
        if before.is_some_and(|it| it == child || self.node(it).is_ok_and(|it| it.parent != Some(parent))) {
            return Err("the node to insert before is not a child of this one".into());
        }
        check_depth(self.ancestry(parent).count() + self.height(child))?;
        self.remove(child)?;
        match before {
            Some(before) => self.dom.mutate().insert_nodes_before(before, &[child]),
            None => self.dom.mutate().append_children(parent, &[child]),
        }
        self.loose.remove(&child);
        // One that has moved would keep what it had from its old parent.
        self.restyle(child);
        self.touch(parent);
        Ok(())
    }

    pub fn remove(&mut self, id: NodeId) -> Result<(), String> {
        let Some(parent) = self.node(id)?.parent else { return Ok(()) };
        if parent == self.dom.root_node().id {
            return Err("the document's own children cannot be removed".into());
        }
        self.dom.mutate().remove_node(id);
        self.loose.insert(id);
        self.touch(parent);
        // Selectors such as `:first-child` and `:empty` may match anew.
        self.restyle(parent);
        Ok(())
    }

    fn restyle(&mut self, id: NodeId) {
        if let Some(node) = self.dom.get_node_mut(id) {
            node.set_restyle_hint(blitz_dom::RestyleHint::restyle_subtree());
            self.is_reshaped |= node.flags.is_in_document();
        }
    }

    /// An element with one text keeps that node, and the same text again changes nothing.
    pub fn set_text(&mut self, id: NodeId, text: &str) -> Result<(), String> {
        let node = self.node(id)?;
        let children = node.children.to_vec();
        match children[..] {
            _ if self.name(id)? == "style" && files::check_nesting(text).is_err() => {
                files::check_nesting(text)?
            }
            _ if node.is_text_node() && node.text_content() != text => {
                self.dom.mutate().set_node_text(id, text);
                self.touch(id);
            }
            _ if !node.is_element() => {}
            [only] if self.node(only)?.is_text_node() && !text.is_empty() => self.set_text(only, text)?,
            _ => {
                children.into_iter().try_for_each(|child| self.remove(child))?;
                if !text.is_empty() {
                    let child = self.create("#text")?;
                    self.set_text(child, text)?;
                    self.insert(id, child, None)?;
                }
            }
        }
        Ok(())
    }

    pub fn attribute(&self, id: NodeId, name: &str) -> Result<Option<&str>, String> {
        let mut attributes = self.node(id)?.attrs().unwrap_or_default().iter();
        Ok(attributes.find(|it| str::eq_ignore_ascii_case(&it.name.local, name)).map(|it| &*it.value))
    }

    pub fn set_attribute(&mut self, id: NodeId, name: &str, value: Option<&str>) -> Result<(), String> {
        if self.attribute(id, name)? == value {
            return Ok(());
        }
        match value {
            Some(css) if name == "style" && files::check_nesting(css).is_err() => files::check_nesting(css)?,
            Some(value) => self.dom.mutate().set_attribute(id, attribute_name(name), value),
            None => self.dom.mutate().clear_attribute(id, attribute_name(name)),
        }
        self.is_reshaped |= name != "style" && self.node(id)?.flags.is_in_document();
        if name.eq_ignore_ascii_case("checked")
            && let Some(element) = self.dom.get_node_mut(id).and_then(Node::element_data_mut)
        {
            element.set_checkbox_input_checked(value.is_some());
        }
        self.touch(id);
        Ok(())
    }

    /// Notes that the node has changed.
    pub fn touch(&mut self, id: NodeId) {
        self.needs_layout |= self.dom.get_node(id).is_some_and(|node| node.flags.is_in_document());
    }
}
