//! Goes through a root module and those that it calls, and describes each resource that the catalogue knows.

use std::sync::Arc;

use super::description::{self, HELM_RELEASE};
use super::evaluator::{Evaluator, Frame, Scope};
use super::references::Instance;
use super::sources::Origin;
use crate::build::Resource;
use crate::build::template::{is_unknown, member, unknown};
use crate::finding::Doubt;
use crate::source::Value;
use crate::source::hcl::{Block, Expression};

/// Of one resource, along a chain of `moved` blocks.
const MAX_FORMER_ADDRESSES: usize = 8;

/// What a module's resources take over from the modules around it.
#[derive(Clone, Default)]
pub struct Call {
    pub is_guess: bool,
    /// From and to, as whole addresses.
    pub moves: Vec<[String; 2]>,
}

impl Evaluator<'_, '_> {
    /// `at` is the file that the run starts from.
    pub fn collect_root(&mut self, origin: Origin, at: &Value, call: Call, found: &mut Vec<Resource>) {
        match origin {
            Origin::Here(module) => {
                let scope = self.add_scope(Scope { module, prefix: String::new(), caller: None });
                self.collect(scope, call, found);
            }
            Origin::Known(name) => {
                let names = description::arguments_of(self.builder.catalog, &name);
                let arguments = Value::mapping(names.into_iter().map(|name| (name, member(&self.inputs, name))));
                let about = Value::mapping([("type", name.as_str().into())]);
                found.extend(self.describe("inputs", at.with(arguments), about).map(|it| doubted(it, call.is_guess)));
            }
            Origin::Elsewhere => {}
        }
    }

    fn collect(&mut self, index: usize, mut call: Call, found: &mut Vec<Resource>) {
        let Some(scope) = self.scope(index) else { return };
        call.is_guess |= scope.module.is_partial;
        call.moves
            .extend(scope.module.moves.iter().map(|ends| ends.clone().map(|end| format!("{}{end}", scope.prefix))));
        self.spend(scope.module.blocks.len() + call.moves.len());
        for (key, block) in &scope.module.blocks {
            let before = self.guesses;
            let kind = match block.kind.str() {
                "resource" => Some(block.label(0).to_owned()),
                "data" => Some(format!("data.{}", block.label(0))),
                "module" => {
                    let source = self.argument(&block.body, "source", &Frame::of(index));
                    match self.origin_of(&source, &scope.module.folder) {
                        Origin::Here(_) => None,
                        Origin::Known(name) => Some(name),
                        Origin::Elsewhere => continue,
                    }
                }
                _ => continue,
            };
            if kind.as_ref().is_some_and(|kind| description::arguments_of(self.builder.catalog, kind).is_empty()) {
                continue;
            }
            let instances = self.instances(index, key, block);
            let is_guess = call.is_guess || self.guesses > before;
            for instance in instances {
                let (is_guess, before) = (is_guess || is_unknown(&instance.key), self.guesses);
                if let Some(kind) = &kind {
                    let resource = self.resource(kind, block, &instance, &call.moves);
                    found.extend(resource.map(|it| doubted(it, is_guess || self.guesses > before)));
                } else if let Some(inner) = self.enter(block, &instance) {
                    self.collect(inner, Call { is_guess, moves: call.moves.clone() }, found);
                }
            }
        }
    }

    fn resource(
        &mut self,
        kind: &str,
        block: &Arc<Block>,
        instance: &Instance,
        moves: &[[String; 2]],
    ) -> Option<Resource> {
        let names = description::arguments_of(self.builder.catalog, kind);
        let arguments =
            Value::mapping(names.into_iter().map(|name| (name, self.argument(&block.body, name, &instance.frame))));
        let lifecycle = block.body.blocks_of("lifecycle").next();
        let protection = lifecycle.map(|it| self.argument(&it.body, "prevent_destroy", &instance.frame));
        self.spend(moves.len());
        let about = Value::mapping([
            ("type", kind.into()),
            ("id", unknown(&instance.address)),
            (
                "formerly",
                former_addresses(&instance.address, moves).iter().map(|it| Value::from(it.as_str())).collect(),
            ),
            ("ignored", lifecycle.and_then(|it| it.body.get("ignore_changes")).map(ignored_paths).unwrap_or_default()),
            ("isProtected", protection.unwrap_or_default()),
        ]);
        self.describe(&instance.address, block.kind.with(arguments), about)
    }

    /// `arguments` has the origin of its block.
    fn describe(&mut self, address: &str, arguments: Value, about: Value) -> Option<Resource> {
        let source = arguments.place()?.source;
        (self.spend_on(&arguments, 0) && self.builder.make_room(&arguments, 1)).then_some(())?;
        if about.get("type").str() != HELM_RELEASE {
            return description::describe(self.builder.catalog, &source, address, arguments, about);
        }
        let release = description::release_of(&arguments);
        let local = release.repository.text().is_none().then(|| self.key_of(&release.chart)).flatten();
        description::describe_release(self.builder.release(release, &source, local.as_deref())?, address, about)
    }
}

fn doubted(resource: Resource, is_guess: bool) -> Resource {
    resource.doubted(is_guess.then_some(Doubt::Terraform))
}

/// Each as it is spelt, or `all`.
fn ignored_paths(ignored: &Expression) -> Value {
    let items = if let Expression::List(items) = ignored { items.as_slice() } else { std::slice::from_ref(ignored) };
    let path = |item: &Expression| item.as_address().map(|path| path.as_str().into()).or(item.as_literal().cloned());
    items.iter().filter_map(path).collect()
}

/// The latest is first. Terraform also moves a resource by itself when it gains or loses a `count`.
fn former_addresses(address: &str, moves: &[[String; 2]]) -> Vec<String> {
    let (mut addresses, mut done) = (vec![address.to_owned()], 0);
    while let Some(own) = addresses.get(done).filter(|_| addresses.len() <= MAX_FORMER_ADDRESSES).cloned() {
        let before = |[from, to]: &[String; 2]| {
            let rest = own.strip_prefix(to).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))?;
            Some(format!("{from}{rest}")).filter(|former| !addresses.contains(former))
        };
        let earlier = Vec::from_iter(moves.iter().filter_map(before).take(MAX_FORMER_ADDRESSES));
        addresses.extend(earlier);
        done += 1;
    }
    let without_count = address.strip_suffix("[0]").map(str::to_owned);
    addresses.extend(without_count.or_else(|| (!address.ends_with(']')).then(|| format!("{address}[0]"))));
    addresses.split_off(1)
}
