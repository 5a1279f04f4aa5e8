//! The text of the F1 help.

use std::collections::HashMap;

use anyhow::{Context, Result};
use roxmltree::{Document, Node};

/// BBCode, by class, kind of member and name. A class's own text has an empty kind and name.
pub struct Help(HashMap<[String; 3], String>);

impl Help {
    pub fn parse(xml: &str) -> Result<Self> {
        let document = Document::parse(xml).context("the F1 help is not valid XML")?;
        let mut texts = HashMap::new();
        for class in document.root_element().children().filter(Node::is_element) {
            let name = class.attribute("name").unwrap_or_default();
            let parts = ["brief_description", "description"].map(|tag| text_in(class, tag));
            texts.insert([name, "", ""].map(String::from), parts.join("[br][br]"));
            for node in class.descendants() {
                let (kind, text) = match node.tag_name().name() {
                    "member" => ("property", node.text().unwrap_or_default()),
                    "constant" => ("constant", node.text().unwrap_or_default()),
                    kind @ ("method" | "signal") => (kind, text_in(node, "description")),
                    _ => continue,
                };
                let member = node.attribute("name").unwrap_or_default();
                texts.insert([name, kind, member].map(String::from), text.to_owned());
            }
        }
        Ok(Self(texts))
    }

    pub fn get(&self, class: &str, kind: &str, name: &str) -> Option<&str> {
        let text = self.0.get(&[class, kind, name].map(String::from))?;
        Some(text.trim().trim_end_matches("[br]")).filter(|text| !text.is_empty())
    }
}

fn text_in<'a>(parent: Node<'a, '_>, tag: &str) -> &'a str {
    let child = parent.children().find(|child| child.has_tag_name(tag));
    child.and_then(|child| child.text()).unwrap_or_default()
}
