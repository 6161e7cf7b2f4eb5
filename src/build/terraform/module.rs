//! The files of one folder, as Terraform puts them together.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::build::builder::{Builder, Problem};
use crate::source::hcl::{self, Block, Body, Expression};
use crate::source::{Contents, Source, Unreadable, Value};

#[derive(Default)]
pub struct Module {
    pub folder: PathBuf,
    pub files: Vec<Arc<Source>>,
    /// By what refers to each: `var.NAME`, `output.NAME`, `module.NAME`, `TYPE.NAME` or `data.TYPE.NAME`.
    pub blocks: IndexMap<String, Arc<Block>>,
    /// By its name, the block that holds it, and its index there.
    locals: HashMap<String, (Arc<Block>, usize)>,
    /// From and to, as addresses within the module.
    pub moves: Vec<[String; 2]>,
    /// It says where its state is kept, as only a root module does.
    pub has_backend: bool,
    /// One of its files cannot be read, and may change anything.
    pub is_partial: bool,
}

/// Those of one revision, each read once.
#[derive(Default)]
pub struct Modules(HashMap<PathBuf, Option<Rc<Module>>>);

impl Modules {
    /// `None` if the folder has no such files.
    pub fn get(&mut self, builder: &mut Builder<'_>, folder: &Path) -> Option<Rc<Module>> {
        let folder = builder.files.real_path(folder);
        self.0.entry(folder).or_insert_with_key(|folder| Module::read(builder, folder).map(Rc::new)).clone()
    }
}

/// `None` if it is broken, which is reported.
pub fn body_of<'c>(builder: &mut Builder<'_>, contents: &'c Contents) -> Option<&'c Body> {
    match &contents.hcl {
        Some(Ok(body)) => return Some(body),
        Some(Err(Unreadable { message, place: Some(place) })) => {
            let message = format!("this file cannot be read, so what it sets was not judged: {message}");
            builder.add(Problem { message, place: place.clone(), is_failure: true });
        }
        _ => {
            let message = "what this file sets was not judged; use --tf-plan to judge the result";
            builder.report(&Value::of_file(&contents.source), message.to_owned(), false);
        }
    }
    None
}

/// Such as `main.tf.json`.
pub fn is_json(key: &Path) -> bool {
    key.extension().is_some_and(|it| it == "json") && hcl::is_module_file(&key.with_extension(""))
}

impl Module {
    pub fn empty(folder: PathBuf) -> Self {
        Self { folder, ..Self::default() }
    }

    fn read(builder: &mut Builder<'_>, folder: &Path) -> Option<Self> {
        let keys = builder.files.in_folder(folder);

        // OpenTofu reads `main.tofu` in place of `main.tf`.
        let is_shadowed = |key: &Path| key.with_extension("tofu") != key && keys.contains(&key.with_extension("tofu"));
        let is_override = |key: &&PathBuf| {
            key.file_stem().and_then(|it| it.to_str()).is_some_and(|it| it == "override" || it.ends_with("_override"))
        };
        let own = keys.iter().filter(|key| is_json(key) || (hcl::is_module_file(key) && !is_shadowed(key)));
        let (overrides, plain): (Vec<_>, Vec<_>) = own.partition(is_override);

        let mut module = Self::empty(folder.to_owned());
        for contents in plain.into_iter().chain(overrides).filter_map(|key| builder.files.get(key)) {
            module.add_file(builder, &contents);
        }
        (!module.files.is_empty()).then_some(module)
    }

    pub fn add_file(&mut self, builder: &mut Builder<'_>, contents: &Contents) {
        self.files.push(contents.source.clone());
        match body_of(builder, contents) {
            Some(body) => body.blocks.iter().for_each(|block| self.add(block)),
            None => self.is_partial = true,
        }
    }

    fn add(&mut self, block: &Arc<Block>) {
        let (first, second) = (block.label(0), block.label(1));
        let address = |name| block.body.get(name)?.as_address();
        let key = match block.kind.str() {
            "resource" => format!("{first}.{second}"),
            "data" => format!("data.{first}.{second}"),
            "variable" => format!("var.{first}"),
            kind @ ("module" | "output") => format!("{kind}.{first}"),
            "locals" => {
                let names = block.body.attributes.iter().map(|(name, _)| name.clone());
                return self.locals.extend(names.zip(0..).map(|(name, index)| (name, (block.clone(), index))));
            }
            "moved" => return self.moves.extend(address("from").zip(address("to")).map(<[_; 2]>::from)),
            "terraform" => {
                return self.has_backend |=
                    ["backend", "cloud"].iter().any(|it| block.body.blocks_of(it).next().is_some());
            }
            _ => return,
        };
        let block = self.blocks.get(&key).map_or(block.clone(), |earlier| overridden(earlier, block).into());
        self.blocks.insert(key, block);
    }

    pub fn local(&self, name: &str) -> Option<&Expression> {
        let (block, index) = self.locals.get(name)?;
        block.body.attributes.get(*index).map(|(_, value)| value)
    }

    pub fn local_names(&self) -> impl Iterator<Item = &String> {
        self.locals.keys()
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.blocks.keys().filter_map(|key| key.strip_prefix("var."))
    }

    pub fn declares(&self, variable: &str) -> bool {
        self.blocks.contains_key(&format!("var.{variable}"))
    }
}

/// Each argument is replaced, and so are all nested blocks of one kind. Only `lifecycle` is merged.
fn overridden(earlier: &Block, later: &Block) -> Block {
    let mut body = earlier.body.clone();
    body.attributes.retain(|(name, _)| later.body.get(name).is_none());
    body.attributes.extend(later.body.attributes.iter().cloned());
    body.blocks.retain(|block| later.body.blocks_of(block.kind.str()).next().is_none());
    for block in &later.body.blocks {
        let lifecycle = earlier.body.blocks_of("lifecycle").next().filter(|_| block.kind.str() == "lifecycle");
        body.blocks.push(lifecycle.map_or(block.clone(), |own| overridden(own, block).into()));
    }
    Block { body, ..earlier.clone() }
}
