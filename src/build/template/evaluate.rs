//! Walks the tree of one template.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use gotmpl::TemplateError;
use gotmpl::parse::{BranchNode, CommandNode, DefineNode, Expr, ListNode, Node, Number, Parser, PipeNode, SmolStr};

use super::printing::sorted;
use super::unknown::Guess;
use super::{functions, is_open, is_unknown, member, printed, unknown};
use crate::source::Value;
use crate::text::quoted;

/// Of templates that call templates.
const MAX_DEPTH: usize = 10;
/// Of what a function gives, which a loop could otherwise wrap without end.
const MAX_VALUE_DEPTH: usize = 200;
/// What one node costs, as against one byte.
const NODE_FUEL: usize = 20;

type Tree = Rc<(ListNode, Vec<DefineNode>)>;
/// By their text.
pub type Trees = RefCell<HashMap<String, Tree>>;
/// Gives the text of a file for `readFile`.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> Option<Value>;
/// Or why the template fails.
type Outcome<T = Value> = Result<T, String>;

pub struct Run<'a> {
    trees: &'a Trees,
    guess: &'a Guess,
    read_file: ReadFile<'a>,
    pub fuel: usize,
    depth: usize,
    /// By name: the text that defines it, its tree, and its index there.
    defined: HashMap<String, (Value, Tree, usize)>,
}

/// What one template sees while it runs.
struct Scope<'t> {
    text: &'t Value,
    /// The innermost is last.
    variables: Vec<(String, Value)>,
    output: Vec<Value>,
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Continue,
    Break,
}

impl Scope<'_> {
    /// A literal with its origin. It starts at `offset`, or after a quote or white space there.
    fn literal(&self, offset: usize, literal: &str) -> Value {
        let rest = self.text.str().get(offset..).unwrap_or_default();
        let starts = [rest, rest.trim_start(), rest.get(1..).unwrap_or_default()];
        let start = starts.iter().find(|it| it.starts_with(literal)).map(|it| self.text.str().len() - it.len());
        start.map_or_else(|| literal.into(), |start| self.text.slice(start..start + literal.len()))
    }

    fn variable(&mut self, name: &str) -> Outcome<&mut Value> {
        let found = self.variables.iter_mut().rfind(|(own, _)| own == name);
        Ok(&mut found.ok_or_else(|| format!("the variable {} is not defined", quoted(name)))?.1)
    }
}

fn parse(text: &str) -> Outcome<(ListNode, Vec<DefineNode>)> {
    Parser::new(text, "{{", "}}").and_then(Parser::parse).map_err(|error| match error {
        TemplateError::Parse { line, .. } | TemplateError::Lex { line, .. } => {
            format!("line {line} of this template is not valid Go template syntax")
        }
        _ => "this template is not valid Go template syntax".to_owned(),
    })
}

impl<'a> Run<'a> {
    pub fn new(trees: &'a Trees, guess: &'a Guess, read_file: ReadFile<'a>, fuel: usize) -> Self {
        Self { trees, guess, read_file, fuel, depth: 0, defined: HashMap::new() }
    }

    pub fn template(&mut self, text: &Value, data: &Value) -> Outcome {
        let tree = self.parse(text.str())?;
        for (index, definition) in tree.1.iter().enumerate() {
            self.defined.insert(definition.name.to_string(), (text.clone(), tree.clone(), index));
        }
        self.body(text, &tree.0, data)
    }

    fn parse(&self, text: &str) -> Outcome<Tree> {
        if let Some(tree) = self.trees.borrow().get(text) {
            return Ok(tree.clone());
        }
        let tree = parse(text)?;
        // The parser lets an `end` be missing, and stops at one too many. Either way it misplaces what comes last.
        if !matches!(parse(&format!("{text}\0"))?.0.nodes.last(), Some(Node::Text(last)) if last.text.ends_with('\0')) {
            return Err("in this template, the blocks and their ends do not match".to_owned());
        }
        Ok(self.trees.borrow_mut().entry(text.to_owned()).or_insert(tree.into()).clone())
    }

    fn body(&mut self, text: &Value, list: &ListNode, data: &Value) -> Outcome {
        if self.depth == MAX_DEPTH {
            return Err(format!("its templates call one another more than {MAX_DEPTH} deep"));
        }
        let mut scope = Scope { text, variables: vec![("$".to_owned(), data.clone())], output: Vec::new() };
        self.depth += 1;
        self.list(list, data, &mut scope)?;
        self.depth -= 1;
        Ok(Value::join(scope.output))
    }

    fn include(&mut self, name: &str, data: &Value) -> Outcome {
        let Some((text, tree, index)) = self.defined.get(name).cloned() else { return Ok(self.guess.result_of(name)) };
        tree.1.get(index).map_or(Ok(Value::default()), |definition| self.body(&text, &definition.body, data))
    }

    fn spend(&mut self, fuel: usize) -> Outcome<()> {
        self.fuel = self.fuel.saturating_sub(fuel);
        if self.fuel == 0 { Err("its templates take more steps than the limit".to_owned()) } else { Ok(()) }
    }

    /// A value costs what printing it would, so that no loop can make one that is larger than the limit.
    fn pay_for(&mut self, value: &Value, depth: usize) -> Outcome<()> {
        self.spend(if depth > MAX_VALUE_DEPTH { usize::MAX } else { NODE_FUEL + value.str().len() })?;
        let mut children = value.items().iter().chain(value.members().map(|(_, member)| member));
        children.try_for_each(|child| self.pay_for(child, depth + 1))
    }

    fn list(&mut self, list: &ListNode, dot: &Value, scope: &mut Scope<'_>) -> Outcome<Flow> {
        for node in &list.nodes {
            let flow = self.node(node, dot, scope)?;
            if flow != Flow::Next {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    fn node(&mut self, node: &Node, dot: &Value, scope: &mut Scope<'_>) -> Outcome<Flow> {
        let text = match node {
            Node::List(list) => return self.list(list, dot, scope),
            Node::Break(_) => return Ok(Flow::Break),
            Node::Continue(_) => return Ok(Flow::Continue),
            Node::If(branch) | Node::With(branch) | Node::Range(branch) => {
                let outer = scope.variables.len();
                let flow = self.branch(node, branch, dot, scope)?;
                scope.variables.truncate(outer);
                return Ok(flow);
            }
            Node::Define(_) => return Ok(Flow::Next),
            Node::Text(text) => scope.literal(text.pos.offset, &text.text),
            Node::Template(call) => {
                let data = call.pipe.as_ref().map(|pipe| self.pipe(pipe, dot, scope)).transpose()?;
                self.include(&call.name, &data.unwrap_or_default())?
            }
            Node::Action(action) => match self.pipe(&action.pipe, dot, scope)? {
                _ if !action.pipe.decl.is_empty() => return Ok(Flow::Next),
                value if value.exists() => printed(&value),
                _ => "<no value>".into(),
            },
        };
        self.pay_for(&text, 0)?;
        scope.output.push(text);
        Ok(Flow::Next)
    }

    fn branch(&mut self, node: &Node, branch: &BranchNode, dot: &Value, scope: &mut Scope<'_>) -> Outcome<Flow> {
        let value = self.pipe(&branch.pipe, dot, scope)?;
        match node {
            _ if !functions::holds(&value, self.guess) => {
                branch.else_body.as_ref().map_or(Ok(Flow::Next), |body| self.list(body, dot, scope))
            }
            Node::If(_) => self.list(&branch.body, dot, scope),
            Node::With(_) => self.list(&branch.body, &value, scope),
            _ => self.range(branch, &value, scope),
        }
    }

    fn range(&mut self, branch: &BranchNode, over: &Value, scope: &mut Scope<'_>) -> Outcome<Flow> {
        let members = sorted(over).map(|(key, member)| (key.as_str().into(), member.clone()));
        let items = over.items().iter().enumerate().map(|(index, item)| (functions::number(index), item.clone()));
        let has_more = is_unknown(over) || (is_open(over) && self.guess.make());
        for (key, item) in members.chain(items).chain(has_more.then(|| (unknown("key"), unknown("item")))) {
            self.spend(NODE_FUEL)?;
            let outer = scope.variables.len();
            let names = branch.pipe.decl.iter().rev().map(ToString::to_string);
            scope.variables.extend(names.zip([item.clone(), key]));
            let flow = self.list(&branch.body, &item, scope)?;
            scope.variables.truncate(outer);
            if flow == Flow::Break {
                break;
            }
        }
        Ok(Flow::Next)
    }

    fn pipe(&mut self, pipe: &PipeNode, dot: &Value, scope: &mut Scope<'_>) -> Outcome {
        let mut piped = None;
        for command in &pipe.commands {
            piped = Some(self.command(command, piped, dot, scope)?);
        }
        let value = piped.unwrap_or_default();
        for name in &pipe.decl {
            if pipe.is_assign {
                *scope.variable(name)? = value.clone();
            } else {
                scope.variables.push((name.to_string(), value.clone()));
            }
        }
        Ok(value)
    }

    fn command(&mut self, command: &CommandNode, piped: Option<Value>, dot: &Value, scope: &mut Scope<'_>) -> Outcome {
        self.spend(NODE_FUEL)?;
        let Some((first, rest)) = command.args.split_first() else { return Ok(Value::default()) };
        let Expr::Identifier(_, name) = first else { return self.expression(first, dot, scope) };
        let mut arguments = Vec::new();
        for argument in rest {
            let value = self.expression(argument, dot, scope)?;
            // These two stop at the first argument that decides.
            if matches!(&**name, "and" | "or") && functions::holds(&value, self.guess) == (name == "or") {
                return Ok(value);
            }
            arguments.push(value);
        }
        arguments.extend(piped);
        self.call(name, &arguments)
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Outcome {
        let value = match (name, arguments) {
            ("include", [name, data]) => self.include(name.str(), data)?,
            ("tpl", [text, data]) => self.template(text, data)?,
            ("readFile", [path]) => (self.read_file)(path.str()).unwrap_or_else(|| unknown(name)),
            ("fail", _) => return Err("its template calls fail".to_owned()),
            _ => {
                // What is only picked has been paid for.
                if let Some(part) = functions::picking(name, arguments, self.guess) {
                    return Ok(part);
                }
                self.spend(functions::growth(name, arguments))?;
                functions::call(name, arguments).unwrap_or_else(|| self.guess.result_of(name))
            }
        };
        self.pay_for(&value, 0).map(|()| value)
    }

    fn expression(&mut self, expression: &Expr, dot: &Value, scope: &mut Scope<'_>) -> Outcome {
        let descend = |from: &Value, keys: &[SmolStr]| keys.iter().fold(from.clone(), |value, key| member(&value, key));
        Ok(match expression {
            Expr::Dot(_) => dot.clone(),
            Expr::Field(_, keys) => descend(dot, keys),
            Expr::Variable(_, name, keys) => descend(scope.variable(name)?, keys),
            Expr::Chain(_, inner, keys) => descend(&self.expression(inner, dot, scope)?, keys),
            Expr::Pipe(_, pipe) => self.pipe(pipe, dot, scope)?,
            Expr::Identifier(_, name) => self.call(name, &[])?,
            Expr::String(position, text) => scope.literal(position.offset, text),
            Expr::Bool(_, value) => (*value).into(),
            Expr::Nil(_) => Value::default(),
            Expr::Number(_, Number::Int(number)) => functions::number(*number),
            Expr::Number(_, Number::Uint(number)) => functions::number(*number),
            Expr::Number(_, Number::Float(number)) => serde_json::Number::from_f64(*number).unwrap_or(0.into()).into(),
        })
    }
}
