//! What a name refers to: a variable, a local, a module's output, or an argument of a resource.

use std::sync::Arc;

use itertools::Itertools;

use super::evaluator::{Evaluator, Frame, Scope, WORKSPACE};
use super::files::shown_path;
use super::sources::Origin;
use super::values::{self, index_of};
use crate::build::template::{UNKNOWN, is_open, is_unknown, unknown};
use crate::source::Value;
use crate::source::hcl::{Block, Body, Expression, Step};
use crate::text::quoted;

/// What an instance costs, in steps.
const INSTANCE_STEPS: usize = 40;
const MAX_MODULE_DEPTH: usize = 32;

/// One of the resources or modules that a block makes.
pub struct Instance {
    /// Null without `count` and `for_each`, and unknown if they are.
    pub key: Value,
    pub address: String,
    pub frame: Frame,
}

impl Evaluator<'_, '_> {
    pub fn reference(&mut self, name: &Value, steps: &[Step], frame: &Frame) -> Option<Value> {
        if let Some(value) = frame.get(name.str()) {
            return self.follow(value.clone(), steps, frame);
        }
        let scope = self.scope(frame.scope)?;
        let names = attribute_names(steps.iter().take_while(|step| matches!(step, Step::Attribute(_))));
        let (value, taken) = match (name.str(), &names[..]) {
            ("var", [own, ..]) => (self.variable(frame.scope, own, name), 1),
            ("local", [own, ..]) => (self.local(frame.scope, own, name), 1),
            ("path", ["module", ..]) => (shown_path(&scope.module.folder), 1),
            ("path", [_, ..]) => (shown_path(&self.folder), 1),
            ("terraform" | "tofu", ["workspace", ..]) => (self.free_input(WORKSPACE), 1),
            ("data", [kind, own, ..]) => {
                (self.block(frame.scope, &format!("data.{kind}.{own}"), name, steps.get(2..)?), 2)
            }
            (kind, [own, ..]) => (self.block(frame.scope, &format!("{kind}.{own}"), name, steps.get(1..)?), 1),
            _ => (unknown(""), 0),
        };
        self.follow(value, steps.get(taken..)?, frame)
    }

    pub fn local(&mut self, scope: usize, name: &str, at: &Value) -> Value {
        self.once(scope, &format!("local.{name}"), at, |this| {
            let own = this.scope(scope);
            let expression = own.as_ref().and_then(|it| it.module.local(name));
            let frame = this.frames.get(&scope).cloned().unwrap_or(Frame::of(scope));
            expression.map_or_else(|| unknown(""), |it| this.value(it, &frame))
        })
    }

    fn variable(&mut self, index: usize, name: &str, at: &Value) -> Value {
        let (Some(scope), key) = (self.scope(index), format!("var.{name}")) else { return unknown("") };
        self.once(index, &key, at, |this| {
            let given = match &scope.caller {
                Some((call, frame)) => call.body.get(name).map(|argument| this.value(argument, frame)),
                None => values::member(&this.inputs, name).cloned(),
            };
            let (declared, frame) = (scope.module.blocks.get(&key), Frame::of(index));
            let setting = |name| declared?.body.get(name);
            let takes_null =
                setting("nullable").and_then(Expression::as_literal).and_then(Value::as_bool) != Some(false);
            let value = given.filter(|it| it.exists() || takes_null).or_else(|| {
                this.guesses +=
                    usize::from(scope.caller.is_none() && is_open(&this.inputs) && setting("default").is_some());
                Some(this.value(setting("default")?, &frame))
            });
            match (value, setting("type")) {
                (Some(value), Some(kind)) => this.converted(value, kind, &frame),
                (Some(value), None) => value,
                (None, _) if scope.caller.is_none() => this.free_input(&key),
                (None, _) => unknown(""),
            }
        })
    }

    /// A resource or a module, with only the attributes that `steps` may ask for.
    fn block(&mut self, scope: usize, key: &str, at: &Value, steps: &[Step]) -> Value {
        let Some(block) = self.scope(scope).and_then(|it| it.module.blocks.get(key).cloned()) else {
            return unknown("");
        };
        let wanted = attribute_names(steps.iter());
        self.once(scope, &[key].iter().chain(&wanted).join("."), at, |this| {
            let instances = this.instances(scope, key, &block);
            let mut objects =
                Vec::from_iter(instances.into_iter().map(|it| (this.attributes(&block, &it, &wanted), it.key)));
            if objects.iter().any(|(_, key)| is_unknown(key)) {
                unknown(&format!("{}{key}", this.scope(scope).map(|it| it.prefix.clone()).unwrap_or_default()))
            } else if block.body.get("count").is_some() {
                objects.into_iter().map(|(object, _)| object).collect()
            } else if block.body.get("for_each").is_some() {
                Value::mapping(objects.iter().map(|(object, key)| (key.str(), object.clone())))
            } else {
                objects.pop().unwrap_or_default().0
            }
        })
    }

    /// Whatever the code does not set is an unknown value that names the instance.
    fn attributes(&mut self, block: &Arc<Block>, instance: &Instance, wanted: &[&str]) -> Value {
        let mut object = Value::mapping([(UNKNOWN, unknown(&instance.address))]);
        let inner = (block.kind.str() == "module").then(|| self.enter(block, instance));
        for name in wanted {
            let value = match inner {
                Some(scope) => scope.and_then(|scope| self.output(scope, name)),
                None => Some(self.argument(&block.body, name, &instance.frame)).filter(Value::exists),
            };
            value.into_iter().for_each(|value| object.insert(name, value));
        }
        object
    }

    fn output(&mut self, scope: usize, name: &str) -> Option<Value> {
        let key = format!("output.{name}");
        let block = self.scope(scope)?.module.blocks.get(&key)?.clone();
        let expression = block.body.get("value")?;
        Some(self.once(scope, &key, &block.kind, |this| this.value(expression, &Frame::of(scope))))
    }

    /// An argument, or the list of the nested blocks of that name. Null if there is neither.
    pub fn argument(&mut self, body: &Body, name: &str, frame: &Frame) -> Value {
        if let Some(expression) = body.get(name) {
            return self.value(expression, frame);
        }
        let mut items = Vec::new();
        for block in body.blocks.iter().filter(|block| nested_name(block) == name) {
            let Some(content) = block.body.blocks_of("content").next().filter(|_| block.kind.str() == "dynamic") else {
                items.push(self.nested(block, frame));
                continue;
            };
            let collection = self.argument(&block.body, "for_each", frame);
            let iterator = block.body.get("iterator").and_then(Expression::as_address).unwrap_or(name.to_owned());
            for (key, value) in Self::entries(&collection, false) {
                items.push(
                    self.nested(content, &frame.with(&iterator, Value::mapping([("key", key), ("value", value)]))),
                );
            }
            items
                .extend((is_unknown(&collection) || is_open(&collection)).then(|| values::unknown_from([&collection])));
        }
        if items.is_empty() { Value::default() } else { Value::from_iter(items) }
    }

    fn nested(&mut self, block: &Block, frame: &Frame) -> Value {
        let names = block.body.attributes.iter().map(|(name, _)| name.as_str());
        let names = names.chain(block.body.blocks.iter().map(|inner| nested_name(inner))).unique().collect_vec();
        if !self.spend(1 + names.len()) {
            return unknown("");
        }
        block.kind.with(Value::mapping(names.into_iter().map(|name| (name, self.argument(&block.body, name, frame)))))
    }

    /// If it is not known how many there are, one stands for them all.
    pub fn instances(&mut self, scope: usize, key: &str, block: &Block) -> Vec<Instance> {
        let (frame, prefix) = (Frame::of(scope), self.scope(scope).map(|it| it.prefix.clone()).unwrap_or_default());
        let Some(name) = ["count", "for_each"].into_iter().find(|name| block.body.get(name).is_some()) else {
            let instance = Instance { key: Value::default(), address: format!("{prefix}{key}"), frame };
            return Vec::from_iter(self.spend(INSTANCE_STEPS).then_some(instance));
        };
        let given =
            self.once(scope, &format!("{key}.{name}"), &block.kind, |this| this.argument(&block.body, name, &frame));
        let count = index_of(&given).filter(|_| name == "count");
        let size = count.unwrap_or(given.items().len() + given.members().count());
        if !self.spend(size.saturating_add(1).saturating_mul(INSTANCE_STEPS)) {
            return Vec::new();
        }
        let mut entries = match count {
            Some(count) => Self::entries(&Value::from_iter(vec![Value::default(); count]), false),
            None => Self::entries(&given, true),
        };
        if is_unknown(&given) {
            entries.push((unknown(""), given.clone()));
        }
        let instance = |(own, value): (Value, Value)| {
            let own = if count.is_some() { own } else { values::text_of(&own).unwrap_or_else(|| unknown("")) };
            let index = if is_unknown(&own) { "*".to_owned() } else { serde_json::to_string(&own).unwrap_or_default() };
            let frame = match name {
                "count" => frame.with("count", Value::mapping([("index", own.clone())])),
                _ => frame.with("each", Value::mapping([("key", own.clone()), ("value", value)])),
            };
            Instance { key: own, address: format!("{prefix}{key}[{index}]"), frame }
        };
        entries.into_iter().map(instance).unique_by(|it| it.address.clone()).collect()
    }

    /// The scope of a module's instance. `None` if its code is not at hand.
    pub fn enter(&mut self, call: &Arc<Block>, instance: &Instance) -> Option<usize> {
        let prefix = format!("{}.", instance.address);
        let source = self.argument(&call.body, "source", &instance.frame);
        let Origin::Here(module) = self.origin_of(&source, &self.scope(instance.frame.scope)?.module.folder) else {
            return None;
        };
        if let Some(scope) = self.scope_by_prefix.get(&prefix) {
            return Some(*scope);
        }
        let callers =
            std::iter::successors(self.scope(instance.frame.scope), |it| self.scope(it.caller.as_ref()?.1.scope));
        let callers = callers.collect_vec();
        if callers.iter().any(|it| it.module.folder == module.folder) {
            self.builder.refuse(&source, format!("the module at {} calls itself", quoted(source.str())));
            return None;
        } else if callers.len() > MAX_MODULE_DEPTH {
            self.builder.refuse(&source, format!("modules are nested more than {MAX_MODULE_DEPTH} deep"));
            return None;
        }
        let caller = Some((call.clone(), instance.frame.clone()));
        let scope = self.add_scope(Scope { module, prefix: prefix.clone(), caller });
        self.scope_by_prefix.insert(prefix, scope);
        Some(scope)
    }
}

fn attribute_names<'s>(steps: impl Iterator<Item = &'s Step>) -> Vec<&'s str> {
    steps.filter_map(|step| if let Step::Attribute(name) = step { Some(name.as_str()) } else { None }).collect()
}

/// That of the blocks which it stands for.
fn nested_name(block: &Block) -> &str {
    if block.kind.str() == "dynamic" { block.label(0) } else { block.kind.str() }
}
