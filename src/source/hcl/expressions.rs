//! From the crate's tree to ours.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use hcl_edit::expr::{self, ObjectKey, TraversalOperator, UnaryOperator};
use hcl_edit::template::{Directive, Element, Strip};
use hcl_edit::{Span, structure};
use itertools::Itertools;
use serde_json::Number;

use super::{Block, Body, Expression, Loop, Operator, Step};
use crate::source::value::Origin;
use crate::source::{Source, Value, tree};

pub struct Converter<'a> {
    pub source: &'a Arc<Source>,
    /// By where each starts, the bytes of the keys that the crate was not shown.
    pub repeated_keys: &'a HashMap<usize, Range<usize>>,
}

impl Converter<'_> {
    fn placed(&self, value: impl Into<Value>, span: Option<Range<usize>>) -> Value {
        Value { origin: Origin::File(self.source.clone(), span.unwrap_or_default()), ..value.into() }
    }

    pub fn body(&self, body: &structure::Body) -> Body {
        let attribute = |it: &structure::Attribute| (it.key.to_string(), self.expression(&it.value));
        let block = |it: &structure::Block| Block {
            kind: self.placed(it.ident.as_str(), it.ident.span()),
            labels: it.labels.iter().map(|label| label.as_str().to_owned()).collect(),
            body: self.body(&it.body),
        };
        Body {
            attributes: body.attributes().map(attribute).collect(),
            blocks: body.blocks().map(block).map(Arc::new).collect(),
        }
    }

    fn expression(&self, written: &expr::Expression) -> Expression {
        let (span, convert) = (written.span(), |inner| self.expression(inner));
        let literal = |value: Value| Expression::Literal(self.placed(value, span.clone()));
        match written {
            expr::Expression::Null(_) => literal(Value::default()),
            expr::Expression::Bool(value) => literal((*value.value()).into()),
            expr::Expression::Number(number) => {
                literal(number.as_f64().and_then(tree::number).map(Value::from).unwrap_or_default())
            }
            expr::Expression::String(text) => {
                let inside_quotes = span.map(|span| span.start + 1..span.end.saturating_sub(1));
                Expression::Literal(self.placed(text.as_str(), inside_quotes))
            }
            expr::Expression::Array(items) => Expression::List(items.iter().map(convert).collect()),
            expr::Expression::Object(members) => {
                Expression::Object(members.iter().map(|(key, it)| [self.key(key), convert(it.expr())]).collect())
            }
            expr::Expression::StringTemplate(template) => match template.iter().exactly_one() {
                Ok(Element::Interpolation(only)) => convert(&only.expr),
                _ => self.template(template.iter(), [false; 2]),
            },
            expr::Expression::HeredocTemplate(heredoc) => self.template(heredoc.template.iter(), [false; 2]),
            expr::Expression::Parenthesis(inner) => convert(inner.inner()),
            expr::Expression::Variable(name) => Expression::Name(self.placed(name.as_str(), span)),
            expr::Expression::Conditional(it) => {
                Expression::If([&it.cond_expr, &it.true_expr, &it.false_expr].map(convert).into())
            }
            expr::Expression::FuncCall(call) => {
                let name = call.name.namespace.iter().chain([&call.name.name]).map(|it| it.as_str()).join("::");
                let arguments = call.args.iter().map(convert).collect();
                Expression::Call { name: self.placed(&*name, span), arguments, expands: call.args.expand_final() }
            }
            expr::Expression::Traversal(it) => {
                Expression::Steps(convert(&it.expr).into(), it.operators.iter().map(|step| self.step(step)).collect())
            }
            expr::Expression::UnaryOp(it) => {
                let (operator, left) = match it.operator.value() {
                    UnaryOperator::Neg => (Operator::Minus, Number::from(0).into()),
                    UnaryOperator::Not => (Operator::Eq, false.into()),
                };
                Expression::Operation(operator, [literal(left), convert(&it.expr)].into())
            }
            expr::Expression::BinaryOp(it) => {
                Expression::Operation(*it.operator.value(), [&it.lhs_expr, &it.rhs_expr].map(convert).into())
            }
            expr::Expression::ForExpr(it) => Expression::For(Box::new(Loop {
                key_name: it.intro.key_var.as_ref().map(|name| name.to_string()),
                value_name: it.intro.value_var.to_string(),
                collection: convert(&it.intro.collection_expr),
                key: it.key_expr.as_ref().map(convert),
                value: convert(&it.value_expr),
                groups: it.grouping,
                condition: it.cond.as_ref().map(|condition| convert(&condition.expr)),
            })),
        }
    }

    fn key(&self, key: &ObjectKey) -> Expression {
        let repeated = key.span().and_then(|span| self.source.text.get(self.repeated_keys.get(&span.start)?.clone()));
        match (repeated, key) {
            (Some(written), _) => Expression::Literal(written.trim_matches('"').into()),
            (None, ObjectKey::Ident(name)) => Expression::Literal(name.as_str().into()),
            (None, ObjectKey::Expression(key)) => self.expression(key),
        }
    }

    fn step(&self, step: &TraversalOperator) -> Step {
        match step {
            TraversalOperator::GetAttr(name) => Step::Attribute(name.to_string()),
            TraversalOperator::Index(key) => Step::Index(self.expression(key)),
            TraversalOperator::LegacyIndex(index) => {
                Step::Index(Expression::Literal(Number::from(*index.value()).into()))
            }
            TraversalOperator::FullSplat(_) => Step::Each,
            TraversalOperator::AttrSplat(_) => Step::EachAttribute,
        }
    }

    /// `strips` says whether a `~` before it, and one after it, takes the white space off that end.
    pub fn template<'e>(&self, elements: impl Iterator<Item = &'e Element>, strips: [bool; 2]) -> Expression {
        let elements = elements.collect_vec();
        let part = |(index, element): (usize, &&Element)| match element {
            Element::Literal(text) => {
                let before = index.checked_sub(1).and_then(|index| elements.get(index));
                let strips_start = before.map_or(strips[0], |it| marks_of(it)[1].strip_end());
                let strips_end = elements.get(index + 1).map_or(strips[1], |it| marks_of(it)[0].strip_start());
                Expression::Literal(self.placed(stripped(text, strips_start, strips_end), text.span()))
            }
            Element::Interpolation(it) => self.expression(&it.expr),
            Element::Directive(directive) => self.directive(directive),
        };
        Expression::Template(elements.iter().enumerate().map(part).collect())
    }

    fn directive(&self, directive: &Directive) -> Expression {
        let between = |first: Strip, last: Strip| [first.strip_end(), last.strip_start()];
        match directive {
            Directive::If(it) => {
                let (own, end) = (&it.if_expr, it.endif_expr.strip);
                let next = it.else_expr.as_ref().map_or(end, |other| other.strip);
                let then = self.template(own.template.iter(), between(own.strip, next));
                let otherwise =
                    self.template(it.else_expr.iter().flat_map(|other| other.template.iter()), between(next, end));
                Expression::If([self.expression(&own.cond_expr), then, otherwise].into())
            }
            Directive::For(it) => {
                let own = &it.for_expr;
                let parts = Expression::For(Box::new(Loop {
                    key_name: own.key_var.as_ref().map(|name| name.to_string()),
                    value_name: own.value_var.to_string(),
                    collection: self.expression(&own.collection_expr),
                    key: None,
                    value: self.template(own.template.iter(), between(own.strip, it.endfor_expr.strip)),
                    groups: false,
                    condition: None,
                }));
                Expression::Call {
                    name: "join".into(),
                    arguments: vec![Expression::Literal("".into()), parts],
                    expands: false,
                }
            }
        }
    }
}

/// Those of its first and of its last pair of braces.
fn marks_of(element: &Element) -> [Strip; 2] {
    match element {
        Element::Literal(_) => [Strip::None; 2],
        Element::Interpolation(it) => [it.strip; 2],
        Element::Directive(directive) => match &**directive {
            Directive::If(it) => [it.if_expr.strip, it.endif_expr.strip],
            Directive::For(it) => [it.for_expr.strip, it.endfor_expr.strip],
        },
    }
}

/// Terraform reads a template line by line, so a `~` reaches no further than one line.
fn stripped(text: &str, strips_start: bool, strips_end: bool) -> &str {
    let mut lines = text.split_inclusive('\n');
    let first = lines.clone().next().filter(|_| strips_start).unwrap_or_default();
    let last = lines.next_back().filter(|_| strips_end).unwrap_or_default();
    let (start, end) = (first.len() - first.trim_start().len(), text.len() - (last.len() - last.trim_end().len()));
    text.get(start..end).unwrap_or_default()
}
