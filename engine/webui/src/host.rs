//! The functions that the scripts of `dom/` stand on. `dom/host.d.ts` describes them.

use blitz_dom::{NodeId, ScrollBehavior};
use diorama_diagnostics::Level;
use serde_json::{Value, json};

use crate::{document::Document, files, tree::attribute_name};

pub(crate) struct Arguments(pub Vec<Value>);

impl Arguments {
    fn get(&self, index: usize) -> &Value {
        self.0.get(index).unwrap_or(&Value::Null)
    }

    pub fn text(&self, index: usize) -> &str {
        self.get(index).as_str().unwrap_or_default()
    }

    fn number(&self, index: usize) -> f64 {
        self.get(index).as_f64().unwrap_or_default()
    }

    fn flag(&self, index: usize) -> bool {
        self.get(index) == true
    }

    fn optional_node(&self, index: usize) -> Option<NodeId> {
        self.text(index).parse().ok().map(NodeId::from_u64)
    }

    /// The first argument.
    fn node(&self, page: &Document) -> Result<NodeId, String> {
        page.node(self.optional_node(0).ok_or("that is not a node")?).map(|node| node.id)
    }
}

/// As text, since it has more bits than a number in JavaScript.
pub(crate) fn id(node: NodeId) -> Value {
    node.as_u64().to_string().into()
}

pub(crate) fn bad_selector(selector: &str) -> String {
    format!("\"{selector}\" is not a valid selector")
}

type HostFunction = fn(&mut Document, &Arguments) -> Result<Value, String>;

/// How much of the page a function may have to walk, which counts against the script.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Node,
    Page,
}

pub(crate) const FUNCTIONS: &[(&str, Reach, HostFunction)] = &[
    ("root", Reach::Node, |page, _| Ok(id(page.dom.root_node().id))),
    ("name", Reach::Node, |page, it| page.name(it.node(page)?).map(Value::from)),
    ("parent", Reach::Node, |page, it| Ok(page.node(it.node(page)?)?.parent.map(id).into())),
    ("children", Reach::Node, |page, it| {
        Ok(page.node(it.node(page)?)?.children.iter().copied().map(id).collect())
    }),
    ("sibling", Reach::Node, |page, it| {
        let node = Some(page.node(it.node(page)?)?).filter(|node| node.parent.is_some());
        let sibling =
            node.and_then(|node| if it.number(1) > 0.0 { node.forward(1) } else { node.backward(1) });
        Ok(sibling.map(|node| id(node.id)).into())
    }),
    ("create", Reach::Node, |page, it| page.create(it.text(0)).map(id)),
    ("clone", Reach::Node, |page, it| page.copy(it.node(page)?, it.flag(1)).map(id)),
    ("parse", Reach::Node, |page, it| page.parse_fragment(it.text(0), it.text(1)).map(id)),
    ("content", Reach::Node, |page, it| {
        let template = it.node(page)?;
        Ok(id(page.dom.mutate().template_contents(template)))
    }),
    ("insert", Reach::Node, |page, it| {
        let child = it.optional_node(1).ok_or("that is not a node")?;
        page.insert(it.node(page)?, child, it.optional_node(2)).map(Value::from)
    }),
    ("remove", Reach::Node, |page, it| page.remove(it.node(page)?).map(Value::from)),
    ("text", Reach::Node, |page, it| Ok(page.node(it.node(page)?)?.text_content().into())),
    ("setText", Reach::Node, |page, it| page.set_text(it.node(page)?, it.text(1)).map(Value::from)),
    ("html", Reach::Node, |page, it| page.markup(it.node(page)?).map(Value::from)),
    ("byId", Reach::Node, |page, it| Ok(page.dom.get_element_by_id(it.text(0)).map(id).into())),
    ("query", Reach::Page, query),
    ("closest", Reach::Node, |page, it| {
        let found = page.dom.closest(it.node(page)?, it.text(1)).map_err(|_| bad_selector(it.text(1)))?;
        Ok(found.map(id).into())
    }),
    ("at", Reach::Page, |page, it| {
        page.settle();
        Ok(page.dom.element_from_point(it.number(0) as f32, it.number(1) as f32).map(id).into())
    }),
    ("attribute", Reach::Node, |page, it| page.attribute(it.node(page)?, it.text(1)).map(Value::from)),
    ("attributeNames", Reach::Node, |page, it| {
        Ok(page.node(it.node(page)?)?.attrs().unwrap_or_default().iter().map(|it| &*it.name.local).collect())
    }),
    ("setAttribute", Reach::Node, |page, it| {
        page.set_attribute(it.node(page)?, it.text(1), it.get(2).as_str()).map(Value::from)
    }),
    ("style", Reach::Node, |page, it| {
        let own = page.attribute(it.node(page)?, "style")?.unwrap_or_default();
        Ok(page.dom.style_attr_get_property(own, it.text(1)).into())
    }),
    ("setStyle", Reach::Node, set_style),
    ("computedStyle", Reach::Node, |page, it| {
        page.settle();
        Ok(page.dom.resolved_style_value(it.node(page)?, it.text(1)).into())
    }),
    ("value", Reach::Node, |page, it| value(page, it.node(page)?).map(Value::from)),
    ("setValue", Reach::Node, set_value),
    ("setChecked", Reach::Node, |page, it| {
        page.set_attribute(it.node(page)?, "checked", it.flag(1).then_some("")).map(Value::from)
    }),
    ("select", Reach::Node, |page, it| {
        page.settle();
        page.dom.with_text_input(it.node(page)?, |mut field| field.select_all());
        page.needs_layout = true;
        Ok(Value::Null)
    }),
    ("focused", Reach::Node, |page, _| Ok(page.focused().map(id).into())),
    ("focus", Reach::Node, |page, it| {
        match it.node(page) {
            Ok(node) => _ = page.dom.set_focus_to(node),
            Err(_) => page.dom.clear_focus(),
        }
        page.needs_layout = true;
        Ok(Value::Null)
    }),
    ("listens", Reach::Node, |page, it| Ok(page.listening.insert(it.node(page)?).into())),
    ("measure", Reach::Node, measure),
    ("isRendered", Reach::Node, |page, it| {
        page.settle();
        Ok(page.is_rendered(it.node(page)?).into())
    }),
    ("scroll", Reach::Node, |page, it| {
        page.settle();
        page.dom.scroll_to(it.node(page)?, it.number(1), it.number(2), ScrollBehavior::Instant);
        page.needs_layout = true;
        Ok(Value::Null)
    }),
    ("view", Reach::Node, |page, _| {
        let size = (page.view.size.as_vec2() / page.view.scale).round();
        Ok(json!([size.x, size.y, page.view.scale]))
    }),
    ("state", Reach::Node, |page, it| page.trees.borrow().state.get(it.text(0)).cloned()),
    ("output", Reach::Node, |page, it| {
        let value = serde_json::from_str(it.text(1)).map_err(|error| format!("{}: {error}", it.text(0)))?;
        page.trees.borrow_mut().set_output(it.text(0), value).map(Value::from)
    }),
    ("now", Reach::Node, |page, _| Ok((page.time * 1000.0).into())),
    ("wake", Reach::Node, |page, it| {
        page.wake = page.wake.min(it.get(0).as_f64().unwrap_or(f64::INFINITY));
        Ok(Value::Null)
    }),
    ("random", Reach::Node, |page, _| Ok(page.random.f64().into())),
    ("log", Reach::Node, |page, it| {
        let level = serde_json::from_value(it.get(0).clone()).unwrap_or(Level::Info);
        page.messages.print(level, it.text(1), &page.path);
        Ok(Value::Null)
    }),
];

fn query(page: &mut Document, it: &Arguments) -> Result<Value, String> {
    let (node, selector) = (it.node(page)?, it.text(1));
    files::check_nesting(selector)?;
    let found = match it.flag(2) {
        true => page.dom.query_selector_all_in(node, selector).map(|all| all.into_iter().map(id).collect()),
        false => page.dom.query_selector_in(node, selector).map(|one| one.into_iter().map(id).collect()),
    };
    found.map_err(|_| bad_selector(selector))
}

/// As in a browser, a value that does not parse is passed over.
fn set_style(page: &mut Document, it: &Arguments) -> Result<Value, String> {
    let (node, property, value) = (it.node(page)?, it.text(1), it.text(2));
    files::check_nesting(value)?;
    let own = page.attribute(node, "style")?.unwrap_or_default();
    let changed = match value {
        "" => page.dom.style_attr_remove_property(own, property).map(|(style, _)| style),
        _ => page.dom.style_attr_set_property(own, property, value, it.flag(3)),
    };
    changed.map_or(Ok(()), |style| page.set_attribute(node, "style", Some(&style))).map(Value::from)
}

pub(crate) fn value(page: &Document, id: NodeId) -> Result<String, String> {
    let node = page.node(id)?;
    Ok(match node.element_data().and_then(|it| it.text_input_data()) {
        Some(field) => field.editor.raw_text().to_owned(),
        None if page.name(id)? == "textarea" => node.text_content(),
        None => page.attribute(id, "value")?.unwrap_or_default().to_owned(),
    })
}

fn set_value(page: &mut Document, it: &Arguments) -> Result<Value, String> {
    let (node, text) = (it.node(page)?, it.text(1));
    if value(page, node)? != text {
        if page.name(node)? == "textarea" {
            page.set_text(node, text)?;
        }
        page.dom.mutate().set_attribute(node, attribute_name("value"), text);
        page.dom.with_text_input(node, |mut field| field.move_to_text_end());
        page.touch(node);
    }
    Ok(Value::Null)
}

/// Left, top, width and height.
fn measure(page: &mut Document, it: &Arguments) -> Result<Value, String> {
    page.settle();
    let node = page.node(it.node(page)?)?;
    if !node.flags.is_in_document() || !node.has_boxes() {
        return Ok(json!([0, 0, 0, 0]));
    }
    let (border, scroll) = (node.final_layout().border, node.scroll_offset());
    let found = match it.text(1) {
        "client" => Some(json!([border.left, border.top, node.client_width(), node.client_height()])),
        "scroll" => Some(json!([scroll.x, scroll.y, node.scroll_width(), node.scroll_height()])),
        "offset" => page.dom.offset_rect(node.id).map(|it| json!([it.x, it.y, it.width, it.height])),
        _ => page.border_box(node.id).map(|it| json!([it.x0, it.y0, it.width(), it.height()])),
    };
    Ok(found.unwrap_or(json!([0, 0, 0, 0])))
}
