//! Works out expressions, only as far as somebody asks. Each value keeps its origin, and what git does not hold stays
//! unknown without stopping the rest.
//!
//! Where a result is an `Option`, `None` is an error that `try` would catch.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::module::{Module, Modules};
use super::values::{joined, name_of_unknown, with_member};
use crate::build::builder::Builder;
use crate::build::template::unknown;
use crate::source::hcl::{Block, Expression};
use crate::source::{Source, Value};
use crate::text::quoted;

/// For one environment. A step is an expression, or a value that one makes. Real ones take some thousands.
pub const MAX_STEPS: usize = 2_000_000;
/// Of expressions within expressions, through all references.
const MAX_DEPTH: usize = 200;
const MAX_VALUE_DEPTH: usize = 64;
const BYTES_PER_STEP: usize = 64;
pub const WORKSPACE: &str = "terraform.workspace";

/// One instance of a module, or one file of Terragrunt's.
pub struct Scope {
    pub module: Rc<Module>,
    /// Such as `module.db["a"].`, and empty for the root.
    pub prefix: String,
    /// The block that calls it, and where that is evaluated.
    pub caller: Option<(Arc<Block>, Frame)>,
}

/// Where an expression is evaluated.
#[derive(Clone, Default)]
pub struct Frame {
    /// An index into the evaluator's scopes.
    pub scope: usize,
    /// Such as `each` and the variables of loops. The innermost is last.
    names: Vec<(String, Value)>,
}

/// A value that only the command line gives, such as the workspace, and one that it may have.
#[derive(Clone)]
pub struct Choice {
    pub input: String,
    pub value: String,
}

pub struct Evaluator<'e, 'a> {
    pub builder: &'e mut Builder<'a>,
    pub modules: &'e mut Modules,
    /// The working directory.
    pub folder: PathBuf,
    /// The variables of the root module.
    pub inputs: Value,
    pub choice: Option<Choice>,
    /// For each such input, the values that the code tells apart.
    pub choices: IndexMap<String, IndexSet<String>>,
    pub scopes: Vec<Rc<Scope>>,
    pub scope_by_prefix: HashMap<String, usize>,
    /// For the scope of a file of Terragrunt's: what its locals see of the files that it includes.
    pub frames: HashMap<usize, Frame>,
    /// All that have been read, by their keys.
    pub files: IndexMap<PathBuf, Arc<Source>>,
    /// How often a result has rested on a guess.
    pub guesses: usize,
    /// By scope and name: the value and whether it is a guess, or `None` while it is being worked out.
    known: HashMap<(usize, String), Option<(Value, bool)>>,
    steps: usize,
    depth: usize,
    /// Whether `try` or `can` waits for an error.
    is_trying: bool,
}

impl Frame {
    pub fn of(scope: usize) -> Self {
        Self { scope, names: Vec::new() }
    }

    pub fn with(&self, name: &str, value: Value) -> Self {
        let mut frame = self.clone();
        frame.names.push((name.to_owned(), value));
        frame
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.names.iter().rfind(|(own, _)| own == name).map(|(_, value)| value)
    }
}

impl<'e, 'a> Evaluator<'e, 'a> {
    pub fn new(
        builder: &'e mut Builder<'a>,
        modules: &'e mut Modules,
        folder: PathBuf,
        choice: Option<Choice>,
    ) -> Self {
        Self {
            builder,
            modules,
            folder,
            inputs: Value::default(),
            choice,
            choices: IndexMap::new(),
            scopes: Vec::new(),
            scope_by_prefix: HashMap::new(),
            frames: HashMap::new(),
            files: IndexMap::new(),
            guesses: 0,
            known: HashMap::new(),
            steps: 0,
            depth: 0,
            is_trying: false,
        }
    }

    pub fn add_scope(&mut self, scope: Scope) -> usize {
        self.files.extend(scope.module.files.iter().map(|source| (source.file.key.clone(), source.clone())));
        self.scopes.push(scope.into());
        self.scopes.len() - 1
    }

    pub fn scope(&self, index: usize) -> Option<Rc<Scope>> {
        self.scopes.get(index).cloned()
    }

    /// Whether there is room for so many more steps.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.steps > MAX_STEPS
    }

    /// Copies share their parts, so a few lines can make a value that is too large to look at.
    pub fn spend_on(&mut self, value: &Value, depth: usize) -> bool {
        let mut parts = value.items().iter().chain(value.members().map(|(_, member)| member));
        let steps = if depth > MAX_VALUE_DEPTH { MAX_STEPS } else { 1 + value.str().len() / BYTES_PER_STEP };
        self.spend(steps) && parts.all(|part| self.spend_on(part, depth + 1))
    }

    /// Works something out once for its scope. `at` is blamed if it turns out to need itself.
    pub fn once(&mut self, scope: usize, name: &str, at: &Value, work_out: impl FnOnce(&mut Self) -> Value) -> Value {
        let key = (scope, name.to_owned());
        match self.known.get(&key) {
            Some(Some((value, is_guess))) => {
                self.guesses += usize::from(*is_guess);
                return value.clone();
            }
            Some(None) => {
                self.builder.refuse(at, format!("{} depends on itself", quoted(name)));
                return unknown("");
            }
            None => self.known.insert(key.clone(), None),
        };
        let (guesses, was_trying) = (self.guesses, std::mem::take(&mut self.is_trying));
        let value = work_out(self);
        self.is_trying = was_trying;
        self.known.insert(key, Some((value.clone(), self.guesses > guesses)));
        value
    }

    /// The value of an input that no file sets.
    pub fn free_input(&self, name: &str) -> Value {
        self.choice.as_ref().filter(|it| it.input == name).map_or_else(|| unknown(name), |it| it.value.as_str().into())
    }

    /// Takes note that the code tells these values apart, if `input` is such a one.
    pub fn offer<'v>(&mut self, input: &Value, values: impl IntoIterator<Item = &'v str>) {
        if let Some(name) = name_of_free_input(input) {
            self.choices.entry(name.to_owned()).or_default().extend(values.into_iter().map(str::to_owned));
        }
    }

    /// An error gives an unknown value.
    pub fn value(&mut self, expression: &Expression, frame: &Frame) -> Value {
        self.evaluate(expression, frame).unwrap_or_else(|| unknown(""))
    }

    pub fn attempt(&mut self, expression: &Expression, frame: &Frame) -> Option<Value> {
        let was_trying = std::mem::replace(&mut self.is_trying, true);
        let value = self.evaluate(expression, frame);
        self.is_trying = was_trying;
        value
    }

    /// An error in one part of a collection spares the others, unless `try` waits for it.
    pub fn part(&mut self, expression: &Expression, frame: &Frame) -> Option<Value> {
        self.evaluate(expression, frame).or_else(|| (!self.is_trying).then(|| unknown("")))
    }

    pub fn evaluate(&mut self, expression: &Expression, frame: &Frame) -> Option<Value> {
        if let Expression::Literal(value) = expression {
            return Some(value.clone());
        }
        self.deeper(1, |this| match expression {
            Expression::Name(name) => this.reference(name, &[], frame),
            Expression::Steps(start, steps) => match &**start {
                Expression::Name(name) => this.reference(name, steps, frame),
                _ => this.evaluate(start, frame).and_then(|value| this.follow(value, steps, frame)),
            },
            Expression::If(parts) => this.choose(parts, frame),
            _ => this.make(expression, frame).map(|made| if this.spend_on(&made, 0) { made } else { unknown("") }),
        })
    }

    /// Does some work one level down, at the cost of `steps`. Past a limit, its value is unknown.
    pub fn deeper(&mut self, steps: usize, work: impl FnOnce(&mut Self) -> Option<Value>) -> Option<Value> {
        if !self.spend(if self.depth < MAX_DEPTH { steps } else { MAX_STEPS }) {
            return Some(unknown(""));
        }
        self.depth += 1;
        let value = work(self);
        self.depth -= 1;
        value
    }

    pub fn parts(&mut self, expressions: &[Expression], frame: &Frame) -> Option<Vec<Value>> {
        expressions.iter().map(|expression| self.part(expression, frame)).collect()
    }

    /// For the expressions that make a new value.
    fn make(&mut self, expression: &Expression, frame: &Frame) -> Option<Value> {
        match expression {
            Expression::List(items) => self.parts(items, frame).map(Value::from_iter),
            Expression::Template(parts) => self.parts(parts, frame).map(|parts| joined(&parts)),
            Expression::Object(members) => {
                let mut object = Value::mapping([]);
                for [key, member] in members {
                    object = with_member(object, &self.part(key, frame)?, self.part(member, frame)?);
                }
                Some(object)
            }
            Expression::Call { name, arguments, expands } => self.call(name, arguments, *expands, frame),
            Expression::Operation(operator, sides) => self.operate(*operator, sides, frame),
            Expression::For(each) => self.repeat(each, frame),
            _ => None,
        }
    }
}

/// `None` unless the value is an input that no file sets.
pub fn name_of_free_input(value: &Value) -> Option<&str> {
    name_of_unknown(value).filter(|name| *name == WORKSPACE || name.starts_with("var."))
}
