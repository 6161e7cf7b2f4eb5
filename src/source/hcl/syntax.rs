//! What is kept of an HCL file.

use std::sync::Arc;

pub use hcl_edit::expr::BinaryOperator as Operator;

use crate::source::Value;

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub attributes: Vec<(String, Expression)>,
    pub blocks: Vec<Arc<Block>>,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// Such as `resource`. Its origin is the block's.
    pub kind: Value,
    pub labels: Vec<String>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub enum Expression {
    Literal(Value),
    List(Vec<Self>),
    Object(Vec<[Self; 2]>),
    /// Its parts make one text.
    Template(Vec<Self>),
    /// A name with no more than its origin, such as `var`.
    Name(Value),
    Steps(Box<Self>, Vec<Step>),
    /// With `expands`, the last argument is a list of further ones.
    Call {
        name: Value,
        arguments: Vec<Self>,
        expands: bool,
    },
    If(Box<[Self; 3]>),
    Operation(Operator, Box<[Self; 2]>),
    For(Box<Loop>),
}

#[derive(Clone, Debug)]
pub enum Step {
    Attribute(String),
    Index(Expression),
    /// `[*]`: all later steps are taken from each item.
    Each,
    /// `.*`: only the attributes that follow are.
    EachAttribute,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub key_name: Option<String>,
    pub value_name: String,
    pub collection: Expression,
    /// `None` if it makes a list.
    pub key: Option<Expression>,
    pub value: Expression,
    /// The values of one key are gathered in a list.
    pub groups: bool,
    pub condition: Option<Expression>,
}

impl Body {
    pub fn get(&self, name: &str) -> Option<&Expression> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Arc<Block>> {
        self.blocks.iter().filter(move |block| block.kind.str() == kind)
    }
}

impl Block {
    /// Empty if it has none.
    pub fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", String::as_str)
    }
}

impl Expression {
    pub fn as_literal(&self) -> Option<&Value> {
        if let Self::Literal(value) = self { Some(value) } else { None }
    }

    /// How it is spelt if it only refers to something, as in `module.db["a"].version`.
    pub fn as_address(&self) -> Option<String> {
        let (start, steps) = match self {
            Self::Name(name) => return Some(name.str().to_owned()),
            Self::Steps(start, steps) => (start, steps),
            _ => return None,
        };
        steps.iter().try_fold(start.as_address()?, |address, step| match step {
            Step::Attribute(name) => Some(format!("{address}.{name}")),
            Step::Index(key) => Some(format!("{address}[{}]", serde_json::to_string(key.as_literal()?).ok()?)),
            Step::Each | Step::EachAttribute => None,
        })
    }
}
