//! `matchConditions`, so that writes which no guard would judge never leave the API server.
//!
//! A condition may send too much, but never too little, and it must not fail to evaluate. `.?` on a
//! list is such a failure, and a CRD without a schema lets a list stand anywhere, so the type of each
//! parent is tested too. CEL lets the `&&` or `||` around a failure decide without it.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use itertools::Itertools;
use k8s_openapi::api::admissionregistration::v1::RuleWithOperations;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelectorRequirement;

use super::reach::Reach;
use crate::finding::ALLOW_ANNOTATION;
use crate::guards::{Owners, Trigger, Watch};
use crate::object::{FieldPath, SHORT_GRACE_SECONDS, Segment};
use crate::policy::format::{Condition, Parsed, Repository};

/// The API server is slow to compile a longer expression, so a coarser one is tried first.
const PREFERRED_LENGTH: usize = 16_000;
/// It takes 100,000 characters, and an entry may hold two of these.
const MAX_LENGTH: usize = 48_000;
/// Searching a longer list could exhaust a condition's budget, so the write is sent instead.
const MAX_ITEMS: usize = 200;
/// A longer path is cut. Comparing the parent sends more, never less.
const MAX_KEYS: usize = 16;

const HAS_NO_OWNER: &str = "size(object.metadata.?ownerReferences.orValue([])) == 0";
const HAS_NO_CONTROLLER: &str =
    "!object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false))";
const IS_UPDATE: &str = "request.operation == 'UPDATE'";
const REMOVES_A_FINALIZER: &str =
    "oldObject.metadata.?finalizers.orValue([]).exists(name, !(name in object.metadata.?finalizers.orValue([])))";

/// True for a request that one of the watches may want. A reach is given where no selector says it.
pub fn any<'a>(watches: impl Iterator<Item = (&'a Watch, Option<&'a Reach>)> + Clone) -> String {
    let exact = either(watches.clone(), |watch| Some(is_triggered(&[watch])));
    if exact.len() <= PREFERRED_LENGTH {
        return exact;
    }
    let triggered = is_triggered(&Vec::from_iter(watches.clone().map(|(watch, _)| watch)));
    let coarse = format!("({}) && {triggered}", either(watches, |_| None));
    [coarse, triggered].into_iter().find(|expression| expression.len() <= MAX_LENGTH).unwrap_or_else(|| "true".into())
}

/// True for an update that sets the annotation with the overrides, so that skewgate learns whose they are.
pub fn sets_overrides() -> String {
    let annotation = format!(".metadata.?annotations[?{}]", literal(ALLOW_ANNOTATION));
    format!("{IS_UPDATE} && object{annotation}.hasValue() && object{annotation} != oldObject{annotation}")
}

/// Watches that differ only in the values of their last condition, as presets do, make one alternative.
fn either<'a>(
    watches: impl Iterator<Item = (&'a Watch, Option<&'a Reach>)>,
    triggered: impl Fn(&Watch) -> Option<String>,
) -> String {
    let mut alternatives: IndexMap<_, Option<Condition>> = IndexMap::new();
    for (watch, reach) in watches {
        let mut terms = Vec::from_iter(reach.into_iter().flat_map(within));
        terms.extend(match watch.owners {
            Owners::Any => None,
            Owners::NoController => Some(HAS_NO_CONTROLLER.to_owned()),
            Owners::None => Some(HAS_NO_OWNER.to_owned()),
        });
        terms.extend(watch.is_implied().then(|| IS_UPDATE.to_owned()));
        terms.extend(is_not_exempt(watch));
        terms.extend(watch.required_field.iter().map(|path| format!("object{}.hasValue()", select(path.iter()))));
        terms.extend(watch.when.iter().rev().skip(1).map(holds));
        terms.extend(triggered(watch));
        let last = watch.when.last();
        let joined = alternatives.entry((terms, last.map(|last| &last.path.0.0))).or_default();
        match (joined.as_mut(), last) {
            (Some(joined), Some(last)) => joined.widen(last),
            _ => *joined = last.cloned(),
        }
    }
    let all = |((terms, _), last): ((Vec<String>, _), Option<Condition>)| {
        let terms = Vec::from_iter(last.iter().map(holds).chain(terms));
        if terms.is_empty() { "true".to_owned() } else { terms.join(" && ") }
    };
    alternatives.into_iter().map(all).join(" || ")
}

/// For watches of one trigger.
fn is_triggered(watches: &[&Watch]) -> String {
    match watches.first().map(|watch| watch.trigger) {
        Some(Trigger::FinalizerRemoval) => REMOVES_A_FINALIZER.to_owned(),
        Some(Trigger::HastyDelete) => has_short_grace("request.?options"),
        Some(Trigger::Write) | None => alters_watched_field(watches),
    }
}

pub fn is_hasty_eviction(watch: &Watch) -> String {
    is_not_exempt(watch).into_iter().chain([has_short_grace("object.?deleteOptions")]).join(" && ")
}

fn has_short_grace(options: &str) -> String {
    format!("{options}.?gracePeriodSeconds.orValue({}) <= {SHORT_GRACE_SECONDS}", SHORT_GRACE_SECONDS + 1)
}

fn is_not_exempt(Watch { exempt_users, .. }: &Watch) -> Option<String> {
    let user = "request.?userInfo.?username.orValue('')";
    (!exempt_users.is_empty())
        .then(|| format!("!{}.exists(start, {user}.startsWith(start))", list(exempt_users.iter())))
}

/// True for a create, and for an update that may alter a watched field. A parent that is no mapping
/// counts, since a guard may refuse the write for that.
fn alters_watched_field(watches: &[&Watch]) -> String {
    let paths = Vec::from_iter(watches.iter().flat_map(|watch| watch.fields()).map(|path| split(path).0));
    let differs = |field: String| format!("object{field} != oldObject{field}");
    let any = |terms: BTreeSet<String>| terms.iter().join(" || ");

    let top_differs = any(paths.iter().map(|keys| differs(select(keys.iter().take(1)))).collect());
    let is_mistyped = |parent| format!("type(o{parent}.orValue({{}})) != map");
    let mistyped = any(paths.iter().flat_map(|keys| parents(keys)).map(is_mistyped).collect());
    let sections = watches.iter().flat_map(|watch| watch.sections);
    let comes_or_goes = sections.map(|section| format!("{}.hasValue()", select(FieldPath::from(*section).iter())));
    let field_differs = |path: &FieldPath| match split(path) {
        (keys, [Segment::Each, key @ Segment::Key(_)]) => differs_in_items(&select(keys), key),
        (keys, _) => differs(select(keys)),
    };
    let fields = watches.iter().flat_map(|watch| watch.fields());
    let mut terms: BTreeSet<_> = fields.map(field_differs).chain(comes_or_goes.map(differs)).collect();
    terms.extend((!mistyped.is_empty()).then(|| format!("[object, oldObject].exists(o, {mistyped})")));
    format!("(request.operation != 'UPDATE' || ({top_differs}) && ({}))", any(terms))
}

/// True if the lists under `list` differ in this key of their items.
fn differs_in_items(list: &str, key: &Segment) -> String {
    let [new, old] = ["object", "oldObject"].map(|root| format!("{root}{list}.orValue(dyn([]))"));
    let values = format!("map(i, type(i) == map ? i{}.orValue(dyn(0)) : i)", select([key]));
    format!("[{new}, {old}].exists(l, type(l) != list || size(l) > {MAX_ITEMS}) || {new}.{values} != {old}.{values}")
}

/// True wherever a rule's `when` holds.
fn holds(Condition { path, equals, starts_with, ends_with, contains, images }: &Condition) -> String {
    let images = (!images.is_empty()).then(|| pattern_of(images));
    let is_match = |value: String| {
        let parts = [("startsWith", starts_with), ("endsWith", ends_with), ("contains", contains)];
        let by_part = (parts.into_iter().filter(|(_, parts)| !parts.is_empty()))
            .map(|(test, parts)| format!("{}.exists(s, {value}.{test}(s))", list(parts.iter())));
        let by_image = images.as_ref().map(|pattern| format!("{value}.matches({})", literal(pattern)));
        let of_strings = by_part.chain(by_image).map(|test| format!("type({value}) == string && {test}"));
        let by_equality = (!equals.is_empty()).then(|| format!("{value} in {}", list(equals.iter())));
        format!("({})", by_equality.into_iter().chain(of_strings).join(" || "))
    };
    let (keys, rest) = split(path);
    let Some((pick, in_item)) = rest.split_first() else { return test("object", keys, is_match) };
    if pick.as_key().is_some() || !split(in_item).1.is_empty() {
        return "true".to_owned();
    }
    let is_picked = match pick {
        Segment::Item { key, value } => {
            format!("i{}.orValue(0) == {} && ", select(&[key.as_str().into()]), literal(value))
        }
        _ => String::new(),
    };
    let is_sound = if in_item.is_empty() && is_picked.is_empty() { "" } else { "type(i) == map && " };
    let in_item = test("i", in_item, is_match);
    test("object", keys, |items| {
        format!(
            "type({items}) == list && (size({items}) > {MAX_ITEMS} || {items}.exists(i, {is_sound}{is_picked}{in_item}))"
        )
    })
}

/// Matches an image of any of these. Each publisher is spelt once, since several conditions hold the whole catalogue.
fn pattern_of(repositories: &[Parsed<Repository>]) -> String {
    let mut by_publisher: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for path in repositories.iter().map(|repository| repository.as_str()) {
        let (publisher, name) = path.split_at(path.find('/').map_or(0, |slash| slash + 1));
        by_publisher.entry(publisher).or_default().insert(name);
    }
    let of_publisher = |(publisher, names): (&str, BTreeSet<&str>)| match Vec::from_iter(names).as_slice() {
        [name] => format!("{publisher}{name}"),
        names => format!("{publisher}({})", names.join("|")),
    };
    let paths = by_publisher.into_iter().map(of_publisher).join("|");
    // A repository holds no other character that means something in a regular expression.
    format!("(^|/)({})([:@]|$)", paths.replace('.', "[.]").replace('*', "[^/]+"))
}

/// False unless the parents of the value under `keys` are mappings, and otherwise `of_value`.
fn test(root: &str, keys: &[Segment], of_value: impl Fn(String) -> String) -> String {
    let value = |selection| format!("{root}{selection}.orValue(dyn(0))");
    let parents = parents(keys).map(|parent| format!("type({}) == map && ", value(parent)));
    parents.chain([of_value(if keys.is_empty() { root.to_owned() } else { value(select(keys)) })]).collect()
}

/// As the selectors would decide: a cluster-scoped object is in every namespace, and old labels count too.
fn within(Reach { namespaces, labels, .. }: &Reach) -> impl Iterator<Item = String> {
    let in_namespace = |LabelSelectorRequirement { operator, values, .. }: &LabelSelectorRequirement| match &**operator
    {
        "In" => in_namespaces(&[&[String::new()], values.as_deref().unwrap_or_default()].concat()),
        _ => format!("!{}", in_namespaces(values.as_deref().unwrap_or_default())),
    };
    let has_label = |LabelSelectorRequirement { key, operator, values }: &LabelSelectorRequirement| {
        let not = if matches!(&**operator, "NotIn" | "DoesNotExist") { "!" } else { "" };
        match values {
            // No label can have the value `!`.
            Some(values) => format!("{not}({}.orValue('!') in {})", label(key), list(values.iter())),
            None => format!("{not}{}.hasValue()", label(key)),
        }
    };
    let labelled = (!labels.is_empty()).then(|| {
        format!("[object, oldObject].exists(o, o != null && ({}))", labels.iter().map(has_label).join(" && "))
    });
    namespaces.iter().map(in_namespace).chain(labelled)
}

pub fn in_namespaces(names: &[String]) -> String {
    format!("(request.?namespace.orValue('') in {})", list(names.iter()))
}

/// For an entry that several resources share: the expression holds for those of these rules.
pub fn only_for(rules: &[&RuleWithOperations], expression: &str) -> String {
    let is_of = |rule: &&RuleWithOperations| {
        let [groups, plurals] = [&rule.api_groups, &rule.resources].map(|names| list(names.iter().flatten()));
        format!("request.resource.group in {groups} && request.resource.resource in {plurals}")
    };
    format!("!({}) || ({expression})", rules.iter().map(is_of).join(" || "))
}

fn label(key: &str) -> String {
    format!("o.metadata.?labels[?{}]", literal(key))
}

/// The keys at the start of a path, and the rest.
fn split(path: &[Segment]) -> (&[Segment], &[Segment]) {
    path.split_at(path.iter().take(MAX_KEYS).map_while(Segment::as_key).count())
}

fn parents(keys: &[Segment]) -> impl Iterator<Item = String> {
    (1..keys.len()).map(|length| select(keys.iter().take(length)))
}

fn select<'a>(keys: impl IntoIterator<Item = &'a Segment>) -> String {
    const RESERVED: &str = "as break const continue else false for function if import in let loop namespace null package return true var void while";
    let is_identifier = |key: &str| {
        key.starts_with(|c: char| c.is_ascii_alphabetic())
            && key.chars().all(|c| c.is_ascii_alphanumeric())
            && RESERVED.split(' ').all(|word| word != key)
    };
    let spelt = |key| if is_identifier(key) { format!(".?{key}") } else { format!("[?{}]", literal(key)) };
    keys.into_iter().filter_map(Segment::as_key).map(spelt).collect()
}

fn list(texts: impl Iterator<Item = impl AsRef<str>>) -> String {
    format!("[{}]", texts.map(|text| literal(text.as_ref())).sorted().dedup().join(", "))
}

/// The only way in which a policy's text gets into an expression.
fn literal(text: &str) -> String {
    let is_plain = |c: char| matches!(c, ' '..='~') && !matches!(c, '\'' | '\\');
    let escape = |c: char| if is_plain(c) { c.to_string() } else { format!("\\U{:08x}", u32::from(c)) };
    format!("'{}'", text.chars().map(escape).collect::<String>())
}
